// Small aids that many tests share.
#pragma once

#include <cstdlib>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <sumfact/basis_1d.hpp>
#include <sumfact/detail/check/reference.hpp>
#include <sumfact/detail/environment.hpp>

#include "support/labels.hpp"

/// The statement throws an `Exception` whose message holds `part`.
#define EXPECT_THROWS_WITH(statement, Exception, part) \
  EXPECT_THAT([&] { statement; }, testing::ThrowsMessage<Exception>(testing::HasSubstr(part)))

#define EXPECT_REFUSED(statement, part) EXPECT_THROWS_WITH(statement, std::invalid_argument, part)

namespace sumfact::tests {

/// Sets an environment variable while it lives.
class Setting {
 public:
  Setting(const char* name, const std::string& value)
      : name_(name), before_(detail::environment(name)) {
    setenv(name, value.c_str(), 1);
  }

  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;
  ~Setting() { setenv(name_, before_.c_str(), 1); }

 private:
  const char* name_;
  std::string before_;
};

/// In [-1, 1], and exact in float.
inline std::vector<double> random_values(std::size_t count, unsigned seed) {
  std::mt19937 engine(seed);
  std::uniform_real_distribution<float> uniform(-1, 1);
  std::vector<double> values(count);
  for (double& value : values) {
    value = uniform(engine);
  }
  return values;
}

/// Tables with no symmetry, so that no swap of indices goes unseen.
inline Basis1D random_basis(int p, int q, unsigned seed = 0) {
  const auto size = static_cast<std::size_t>(p) * q;
  return Basis1D::from_tables(random_values(size, 3 * seed + 1), random_values(size, 3 * seed + 2),
                              {gauss(q).points, random_values(q, 3 * seed + 3)});
}

/// The same tables, as a basis that does not know its nodes.
inline Basis1D without_nodes(const Basis1D& axis) {
  std::vector<double> interp;
  std::vector<double> grad;
  for (int k = 0; k < axis.num_points() * axis.num_nodes(); ++k) {
    interp.push_back(axis.interp(k / axis.num_nodes(), k % axis.num_nodes()));
    grad.push_back(axis.grad(k / axis.num_nodes(), k % axis.num_nodes()));
  }
  return Basis1D::from_tables(interp, grad, {axis.points(), axis.weights()});
}

inline Basis1D collocated_basis(int p) {
  return lagrange({.nodes = p, .points = p, .point_rule = Rule::lobatto});
}

/// A tensor basis as full matrices.
inline detail::DenseData dense_data_of(const std::vector<Basis1D>& axes) {
  const auto weights = detail::evaluate_reference(axes, Op::weights, {}).values;
  const auto table = [&](Op op, std::size_t rows) {
    std::vector<double> entries;
    for (std::size_t row = 0; row < rows; ++row) {
      std::vector<long double> unit(rows);
      unit[row] = 1;
      const auto found = detail::evaluate_reference(axes, op, unit).values;
      entries.insert(entries.end(), found.begin(), found.end());
    }
    return entries;
  };
  return {static_cast<int>(axes.size()),
          table(Op::interp_transpose, weights.size()),
          table(Op::grad_transpose, axes.size() * weights.size()),
          {weights.begin(), weights.end()}};
}

}  // namespace sumfact::tests
