// Operators to time, as plain data from which sumfact and libCEED each make their own. Benchmarks
// are named family/case/operator/contender.
#pragma once

#include <vector>

#include <sumfact/sumfact.hpp>

#include "case.hpp"

namespace bench {

/// One field, which is both an input and an output.
struct Space {
  using Vector = Kokkos::View<double**, Kokkos::LayoutLeft>;

  int p;  ///< The nodes of an axis, or of a whole dense element.
  Kokkos::View<int**, Kokkos::LayoutRight, Kokkos::HostSpace> indices;
  Vector x;
  Vector y;
};

struct OperatorCase {
  enum class Physics { mass, poisson, stokes, neo_hookean, curl_curl };

  /// What is timed. The last two go from and to half the degree, and only sumfact runs them.
  enum class Task { apply, diagonal, assemble, prolong, coarsen };

  Physics physics;
  int q;  ///< The points of an axis, or of a whole dense element.
  Kokkos::View<const double***, Kokkos::LayoutRight> data;  ///< (elem, entry, point)
  std::vector<Space> spaces{};
  bool dense = false;
  bool collocated = false;
  Kokkos::View<double**, Kokkos::LayoutRight> points{};  ///< (point, dir), if they are arbitrary.
  Task task = Task::apply;
  bool lists_sizes = true;

  int elements() const { return data.extent_int(0); }

  /// Takes a space's vectors from the arrays of random numbers, after the first `used` entries.
  void add_space(int p, const decltype(Space::indices)& indices, int unknowns, int components,
                 std::size_t& used) {
    const Arrays<double> arrays = Arrays<double>::get();
    spaces.push_back({p, indices, Space::Vector(arrays.in + used, unknowns, components),
                      Space::Vector(arrays.out + used, unknowns, components)});
    used += spaces.back().x.size();
  }

  /// Times a call. Its bytes are the point data and coordinates, 4 for each node of each element,
  /// and 16 for each unknown.
  void time(benchmark::State& state, const Call& call) const {
    double nodes = 0;
    double unknowns = 0;
    for (const Space& space : spaces) {
      nodes += static_cast<double>(space.indices.size());
      unknowns += static_cast<double>(space.x.size());
    }
    report(state, 8.0 * (data.size() + points.size()) + 4 * nodes + 16 * unknowns, unknowns, call);
  }
};

/// One way to apply an operator.
struct OperatorEntrant {
  enum class Variant { fields, one_basis, unfused, repeatable };

  std::string name;
  sumfact::Path path = sumfact::Path::portable;
  Variant variant = Variant::fields;
  std::function<Call(const OperatorCase&)> libceed{};  ///< Empty for sumfact.
};

/// Each path, the variants on the faster one, and libCEED's backends if that was found.
std::vector<OperatorEntrant> operator_entrants(
    const std::vector<OperatorEntrant::Variant>& variants);

/// Empty if libCEED was not found.
std::function<Call(const OperatorCase&)> ceed_operator(const std::string& resource);

void add_bakeoff();

/// High degrees, unlisted sizes, elasticity, Stokes, tetrahedra, and arbitrary points.
void add_operators();

/// Operators on a Geometry: Laplacians, curl-curl, and faces.
void add_geometries();

/// Poisson, elasticity and the Euler equations as applications write them, and their set-up.
void add_applications();

/// Tensors, linearized inputs, integrals, point data and the inverse mass, beside plainer forms.
void add_forms();

/// Hanging nodes, and points in physical space.
void add_real_meshes();

}  // namespace bench
