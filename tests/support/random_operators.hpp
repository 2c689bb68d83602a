// Seeded ingredients of operators: a physics for any fields, restrictions, meshes and points.
#pragma once

#include <array>
#include <numeric>

#include <algorithm>
#include <random>
#include <type_traits>
#include <vector>

#include <sumfact/detail/check/reference.hpp>

#include "support/paths.hpp"

namespace sumfact::tests {

/// A nonlinear physics for any fields on any domain. Each output depends on each input, on the
/// element and on the point, with factors of its own, so that no swap goes unseen.
struct Mixing {
  bool is_linear = false;

  template <class... Fields>
  KOKKOS_FUNCTION void operator()(int e, std::int64_t q, Fields&... fields) const {
    mix(static_cast<int>((5 * e + 3 * q) % 17), 0.25, fields...);
  }

  template <class Scalar, int Dim, class... Fields>
  KOKKOS_FUNCTION void operator()(const Site<Scalar, Dim>& at, Fields&... fields) const {
    mix(5 * at.element + 3 * at.point + 2 * (at.face + 1),
        at.x[0] - 0.5 * at.x[Dim - 1] + at.dx + at.normal[0], fields...);
  }

  template <class... Fields>
  KOKKOS_FUNCTION void mix(int seed, double source, Fields&... fields) const {
    double sums[2] = {is_linear ? 0 : source, 0};
    (take_or_give(fields, seed, sums), ...);
  }

  template <class Point>
  KOKKOS_FUNCTION void take_or_give(Point& point, int& seed, double* sums) const {
    const auto visit = [&](auto& scalar) {
      seed = (seed + 7) % 23;
      const double a = (seed - 11.5) / 16;
      const double b = (seed % 5 - 1.5) / 4;
      if constexpr (std::is_const_v<Point>) {
        sums[0] += a * scalar;
        sums[1] += b * scalar;
      } else {
        scalar += a * sums[0] + b * sums[1] + (is_linear ? 0 : sums[0] * sums[1] / 16);
      }
    };
    detail::each_scalar(visit, point);
  }
};

template <class T>
using HostMatrix = Kokkos::View<T**, Kokkos::LayoutRight, Kokkos::HostSpace>;

template <class Scalar>
DenseBasis<Scalar> dense_basis_of(const std::vector<Basis1D>& axes, Options options) {
  const detail::DenseData tables = dense_data_of(axes);
  return {Exec(), tables.dim, tables.interp, tables.grad, tables.weights, options};
}

/// Draws what an operator on one mesh needs.
class Dice {
 public:
  Dice(unsigned seed, int most_elements) : engine_(seed), elements_(1 + roll(most_elements)) {}

  /// For a mesh that has been made otherwise.
  Dice& on_elements(int count) {
    elements_ = count;
    return *this;
  }

  int roll(int sides) { return static_cast<int>(engine_() % sides); }
  double real() { return std::uniform_real_distribution<float>(-1, 1)(engine_); }
  int elements() const { return elements_; }

  /// It may have signs, and a mask with or without components.
  Restriction<> restriction(int nodes, int components) {
    return with_signs_and_mask(indexed(nodes), components);
  }

  /// Unknowns have any number of nodes, but those at the end have one each, as inside an element.
  Restriction<> indexed(int nodes) {
    const int size = elements_ * nodes;
    const bool discontinuous = roll(5) == 0;
    const int unknowns = discontinuous ? size : 1 + roll(3 * size);
    const HostMatrix<int> indices("indices", elements_, nodes);
    for (int k = 0; k < size; ++k) {
      indices.data()[k] = discontinuous ? size - 1 - k : roll(unknowns);
    }
    const int inner = discontinuous ? 0 : size / 2;
    for (int k = 0; k < inner; ++k) {
      indices.data()[2 * k + 1] = unknowns + k;
    }
    return {Exec(), indices, unknowns + inner,
            roll(3) == 0 ? Scatter::repeatable : Scatter::atomic};
  }

  /// No element has an unknown twice, and each shares some with the next.
  Restriction<> chain(int nodes) {
    const HostMatrix<int> indices("indices", elements_, nodes);
    const int step = 1 + roll(nodes);
    for (int k = 0; k < elements_ * nodes; ++k) {
      indices.data()[k] = k / nodes * step + k % nodes;
    }
    return {Exec(), indices, elements_ * step + nodes,
            roll(3) == 0 ? Scatter::repeatable : Scatter::atomic};
  }

  HostMatrix<int> signs_for(const Restriction<>& made) {
    const HostMatrix<int> signs("signs", made.num_elements(), made.num_nodes());
    std::generate_n(signs.data(), signs.size(), [&] { return 2 * roll(2) - 1; });
    return signs;
  }

  Restriction<> with_signs_and_mask(Restriction<> made, int components) {
    const HostMatrix<int> signs = signs_for(made);
    const HostMatrix<bool> mask("mask", made.num_unknowns(), components);
    std::generate_n(mask.data(), mask.size(), [&] { return roll(4) == 0; });
    made = roll(2) == 0 ? made : made.with_signs(Exec(), signs);
    const int masks = roll(3);
    return masks == 0   ? made
           : masks == 1 ? made.constrained(Exec(), mask)
                        : made.constrained(Exec(), Kokkos::subview(mask, Kokkos::ALL, 0));
  }

  template <class T, class... Listed, class Basis>
  auto field(const Basis& basis) {
    return sumfact::field<T, Listed...>(
        basis, restriction(basis.num_nodes(), detail::PointTraits<T>::components));
  }

  /// Skewed elements, of which some are curved and some mirrored. `axis` has the nodes of `shape`.
  template <class Scalar, int Dim>
  Geometry<Scalar, Dim> geometry(const BasisVerbs<Scalar, Exec>& shape, const Basis1D& axis) {
    const Kokkos::View<Scalar***, Kokkos::HostSpace> x("x", elements_, Dim, shape.num_nodes());
    for (int row = 0; row < elements_ * Dim; ++row) {
      const int e = row / Dim;
      const double centre = 3 * real();
      double slopes[Dim];
      for (int a = 0; a < Dim; ++a) {
        slopes[a] = a == row % Dim ? (e % 5 == 1 && a == 0 ? -1 : 1) : real() / 5;
      }
      for (int node = 0; node < shape.num_nodes(); ++node) {
        double sum = centre + (e % 2 == 0 ? real() / 50 : 0);
        for (int a = 0; a < Dim; ++a) {
          sum += slopes[a] *
                 axis.nodes()[node / detail::power(axis.num_nodes(), a) % axis.num_nodes()];
        }
        x(e, row % Dim, node) = static_cast<Scalar>(sum);
      }
    }
    return {Exec(), shape, x};
  }

  /// Deals the elements, in a random order, to two lists.
  std::array<View<int*>, 2> partition() {
    std::vector<int> all(elements_);
    std::iota(all.begin(), all.end(), 0);
    std::shuffle(all.begin(), all.end(), engine_);
    const auto middle = all.begin() + 1 + roll(elements_);
    return {view_of(std::vector(all.begin(), middle)), view_of(std::vector(middle, all.end()))};
  }

  template <class Scalar>
  View<Scalar*> reals(int size) {
    std::vector<Scalar> values(size);
    std::generate(values.begin(), values.end(), [&] { return static_cast<Scalar>(real()); });
    return view_of(values);
  }

  /// The first element has several tiles of points, the second none, and the others `usual` or so.
  std::vector<int> counts(int usual) {
    std::vector<int> all(elements_);
    std::generate(all.begin(), all.end(), [&] { return usual + roll(usual); });
    all[1 % elements_] = 0;
    all[0] = 2 * usual + 70;
    return all;
  }

  template <class Scalar>
  Points<Scalar> points(int dim, int usual) {
    std::vector<int> offsets{0};
    for (const int count : counts(usual)) {
      offsets.push_back(offsets.back() + count);
    }
    const View<Scalar**, Kokkos::LayoutLeft> x("x", offsets.back() + 2, dim);
    Kokkos::deep_copy(View<Scalar*>(x.data(), x.size()), reals<Scalar>(x.size()));
    return {Exec(), x, view_of(offsets)};
  }

  template <class Scalar>
  PaddedPoints<Scalar> padded_points(int dim, int usual) {
    const std::vector<int> all = counts(usual);
    const View<Scalar***> x("x", elements_, dim, all[0] + 1);
    Kokkos::deep_copy(View<Scalar*>(x.data(), x.size()), reals<Scalar>(x.size()));
    return {Exec(), x, view_of(all)};
  }

 private:
  std::mt19937 engine_;
  int elements_;
};

/// For operators whose file compiles the HIP path's kernels, if the program has that path.
class OperatorsOnEachPath : public OnEachPath {
 protected:
  void SetUp() override {
    OnEachPath::SetUp();
    allow_partial_waves(true);
  }

  void TearDown() override { allow_partial_waves(false); }

  static Options options() { return {.path = GetParam()}; }

  /// Whether the path in use runs the kernels of GPUs.
  static bool is_gpu_like() { return GetParam() == Path::hip || !detail::is_host<Exec>; }
};

}  // namespace sumfact::tests
