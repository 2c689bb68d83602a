// Bases by the names that the command line and the shape list give them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <sumfact/basis_1d.hpp>
#include <sumfact/detail/check/reference.hpp>

namespace sumfact::command {

struct NamedShape {
  std::string name;
  bool single = false;
  std::vector<Basis1D> axes{};  ///< Lagrange bases, or none if it is dense.
  detail::DenseData dense{};    ///< Arbitrary numbers.
  std::optional<Conformity>
      conformity{};            ///< If it is a vector basis, whose closed axes are the above.
  int application_degree = 0;  ///< If it is no basis, but stands for the operators of applications.
};

/// Throws std::invalid_argument.
std::vector<NamedShape> parse_shapes(const std::vector<std::string>& names);

std::vector<NamedShape> application_shapes();

/// 3D with P = 2 to 9 and Q = P + 1.
std::vector<NamedShape> usual_shapes();

}  // namespace sumfact::command
