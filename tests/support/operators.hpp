// A physics that couples everything it is given, and what an operator must make of it.
#pragma once

#include <algorithm>
#include <vector>

#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/check/reference.hpp>
#include <sumfact/detail/kernels/operator/mesh_domain.hpp>
#include <sumfact/detail/operator/access.hpp>

#include "support/checks.hpp"

namespace sumfact::tests {

/// Depends on every index, so that no swap goes unseen. Parts are numbered as in PointEntry.
SUMFACT_INLINE double coupling(int e, int q, int c_out, int part_out, int c_in, int part_in) {
  return (e * 5 + q * 3 + c_out * 7 + part_out * 11 + c_in * 2 + part_in * (part_out + 1)) % 17 /
             16.0 -
         0.5;
}

template <class In, class Out>
struct Coupled {
  SUMFACT_INLINE void operator()(int e, int q, const In& in, Out& out) const {
    each_part(out, [&](auto& result, int c_out, int part_out) {
      each_part(in, [&](const auto& given, int c_in, int part_in) {
        result += given * coupling(e, q, c_out, part_out, c_in, part_in);
      });
    });
  }

  template <class Point, class Visit>
  SUMFACT_INLINE static void each_part(Point& point, const Visit& visit) {
    using Traits = detail::PointTraits<std::remove_const_t<Point>>;
    for (int c = 0; c < Traits::components; ++c) {
      if constexpr (Traits::derivatives.has_value()) {
        visit(point.value[c], c, 0);
      }
      if constexpr (Traits::derivatives.has_gradient()) {
        for (int d = 0; d < Traits::dim; ++d) {
          visit(point.grad[c][d], c, 1 + d);
        }
      }
    }
  }
};

/// An operator's data on the host. Vectors are (unknown, comp), row-major.
struct OperatorCase {
  std::vector<Basis1D> axes;
  detail::Signature signature;
  int elements;
  detail::Shape shape = detail::shape_of(axes);
  int unknowns = elements * shape.num_nodes() / 2 + 3;
  std::vector<int> indices = random_indices();
  std::vector<double> x =
      random_values(std::size_t(unknowns) * signature.in.fields[0].components, 2);

  mutable std::vector<double> known{};  ///< What `expected` gave when `expect` first called it.

  /// Unknowns have any number of nodes, none and one included.
  std::vector<int> random_indices() const {
    std::mt19937 engine(1);
    std::vector<int> all(static_cast<std::size_t>(elements) * shape.num_nodes());
    std::generate(all.begin(), all.end(), [&] { return static_cast<int>(engine() % unknowns); });
    return all;
  }

  /// What a fused kernel on the host makes of x. `launch` gets the vectors as a Restriction would
  /// give them.
  template <class Launch>
  std::vector<double> result_of(const Launch& launch) const {
    std::vector<int> counts(unknowns);
    for (const int index : indices) {
      ++counts[index];
    }
    std::vector<int> marked = indices;
    for (int& index : marked) {
      index |= counts[index] == 1 ? detail::unshared_bit : 0;
    }
    const int components = signature.out.fields[0].components;
    std::vector<double> y(static_cast<std::size_t>(unknowns) * components);
    const detail::FieldAccess<const double> from{
        marked.data(), {}, {x.data(), signature.in.fields[0].components, 1}, shape.num_nodes(), {}};
    const detail::FieldAccess<double> to{marked.data(),
                                         {},
                                         {y.data(), components, 1},
                                         shape.num_nodes(),
                                         detail::ScatterMode::atomic};
    launch(detail::IndexedAccess<double, 1, 1>::with({&from, &to}));
    return y;
  }

  /// By the reference evaluator.
  std::vector<double> expected() const {
    std::vector<double> y(static_cast<std::size_t>(unknowns) * signature.out.fields[0].components);
    for (int e = 0; e < elements; ++e) {
      const std::vector<Reals> in = at_points(e);
      for (int c = 0; c < signature.out.fields[0].components; ++c) {
        for (const Op op : {Op::interp_transpose, Op::grad_transpose}) {
          const Reals u = detail::evaluate_reference(axes, op, coupled(e, c, op, in)).values;
          for (int node = 0; node < shape.num_nodes(); ++node) {
            y[unknown(e, node) * signature.out.fields[0].components + c] +=
                static_cast<double>(u[node]);
          }
        }
      }
    }
    return y;
  }

  /// `y` is `before` plus the expected result.
  void expect(const std::vector<double>& y, double epsilon, double before = 0) const {
    if (known.empty()) {
      known = expected();
    }
    const std::vector<double>& right = known;
    double largest = before;
    for (const double value : right) {
      largest = std::max(largest, std::abs(value));
    }
    ASSERT_EQ(y.size(), right.size());
    for (std::size_t k = 0; k < y.size(); ++k) {
      ASSERT_NEAR(y[k], before + right[k], 200 * epsilon * largest) << "at " << k;
    }
  }

  using Reals = std::vector<long double>;

  int unknown(int e, int node) const { return indices[e * shape.num_nodes() + node]; }

  /// (part, point) for each component. Parts that the physics does not take are 0.
  std::vector<Reals> at_points(int e) const {
    std::vector<Reals> all(signature.in.fields[0].components);
    for (int c = 0; c < signature.in.fields[0].components; ++c) {
      Reals u;
      for (int node = 0; node < shape.num_nodes(); ++node) {
        u.push_back(x[unknown(e, node) * signature.in.fields[0].components + c]);
      }
      for (const Op op : {Op::interp, Op::grad}) {
        const bool taken = signature.in.fields[0].derivatives.has(op == Op::interp ? 0 : 1);
        for (const long double value : detail::evaluate_reference(axes, op, u).values) {
          all[c].push_back(taken ? value : 0);
        }
      }
    }
    return all;
  }

  /// The input of a transposed verb.
  Reals coupled(int e, int c, Op op, const std::vector<Reals>& in) const {
    const bool gradient = op == Op::grad_transpose;
    const int points = shape.num_points();
    Reals out(static_cast<std::size_t>(shape.directions(op)) * points);
    for (int k = 0;
         k < std::ssize(out) && signature.out.fields[0].derivatives.has(gradient ? 1 : 0); ++k) {
      for (int c_in = 0; c_in < signature.in.fields[0].components; ++c_in) {
        for (int part = 0; part <= shape.dim; ++part) {
          out[k] += in[c_in][part * points + k % points] *
                    coupling(e, k % points, c, gradient ? 1 + k / points : 0, c_in, part);
        }
      }
    }
    return out;
  }
};

template <class In, class Out>
using CoupledPhysics = detail::Physics<detail::QuadratureDomain, detail::FieldsOf<In>,
                                       detail::FieldsOf<Out>, Coupled<In, Out>>;

template <class In, class Out>
inline constexpr detail::Signature signature_of = CoupledPhysics<In, Out>::signature;

}  // namespace sumfact::tests
