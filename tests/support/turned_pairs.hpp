// A mesh of separate pairs of elements, which meet in every way that two elements can.
#pragma once

#include <cmath>
#include <functional>
#include <numeric>

#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/faces/orientation.hpp>

#include "support/meshes.hpp"

namespace sumfact::tests {

/// Each pair fills the same block, [-2, 2] along its first axis and [-1, 1] along the others, which
/// is then skewed and may be bent. An element's axis a runs along the block's axis `frame.axes[a]`.
template <int Dim>
class TurnedPairs {
 public:
  using Position = std::array<double, Dim>;

  /// It has every `step`th of all pairs of frames.
  TurnedPairs(int step, double bend) : bend_(bend) {
    std::vector<detail::FaceOrientation> all;
    detail::FaceOrientation frame;
    do {
      for (int bits = 0; bits < 1 << Dim; ++bits) {
        frame.reversed = {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0};
        all.push_back(frame);
      }
    } while (std::next_permutation(frame.axes.begin(), frame.axes.begin() + Dim));
    for (std::size_t k = 0; k < all.size() * all.size(); k += step) {
      frames_.insert(frames_.end(), {all[k / all.size()], all[k % all.size()]});
    }
  }

  int elements() const { return static_cast<int>(frames_.size()); }

  /// Of the point of an element with these reference coordinates.
  Position position(int e, const Position& reference) const {
    Position block{};
    for (int a = 0; a < Dim; ++a) {
      block[frames_[e].axes[a]] = frames_[e].reversed[a] ? -reference[a] : reference[a];
    }
    block[0] += e % 2 == 0 ? -1 : 1;
    Position x{};
    for (int i = 0; i < Dim; ++i) {
      const double next = block[(i + 1) % Dim];
      x[i] = (1 + i) * block[i] + next / 4 + bend_ * next * next;
    }
    return x;
  }

  /// The reference coordinates of a node.
  static Position node_of(const std::vector<Basis1D>& axes, int node) {
    Position reference{};
    for (int a = 0; a < Dim; node /= axes[a++].num_nodes()) {
      reference[a] = axes[a].nodes()[node % axes[a].num_nodes()];
    }
    return reference;
  }

  /// `value(x, comp)` at the nodes, as (elem, comp, node).
  template <class Scalar = double>
  Kokkos::View<Scalar***, Kokkos::LayoutRight, Kokkos::HostSpace> interpolate(
      const std::vector<Basis1D>& axes, int components,
      const std::function<double(const Position&, int)>& value) const {
    const int nodes = detail::shape_of(axes).num_nodes();
    Kokkos::View<Scalar***, Kokkos::LayoutRight, Kokkos::HostSpace> all("nodal", elements(),
                                                                        components, nodes);
    for (int k = 0; k < std::ssize(all); ++k) {
      all.data()[k] = static_cast<Scalar>(value(
          position(k / nodes / components, node_of(axes, k % nodes)), k / nodes % components));
    }
    return all;
  }

  template <class Scalar = double>
  Geometry<Scalar, Dim> geometry(const std::vector<Basis1D>& axes, Options options) const {
    return {Exec(), TensorBasis<Scalar>(Exec(), axes, options),
            interpolate<Scalar>(axes, Dim, [](const Position& x, int i) { return x[i]; })};
  }

  HostMatrix<int> pairs() const {
    HostMatrix<int> rows("pairs", elements() / 2, 4);
    for (int e = 0; e < elements(); ++e) {
      const auto& axes = frames_[e].axes;
      const auto a = static_cast<int>(std::find(axes.begin(), axes.end(), 0) - axes.begin());
      rows(e / 2, e % 2 * 2) = e;
      rows(e / 2, e % 2 * 2 + 1) = 2 * a + (frames_[e].reversed[a] == (e % 2 == 1) ? 1 : 0);
    }
    return rows;
  }

  /// Every side of every element.
  HostMatrix<std::int64_t> sides() const {
    HostMatrix<std::int64_t> rows("sides", 2 * Dim * elements(), 2);
    for (int face = 0; face < rows.extent_int(0); ++face) {
      rows(face, 0) = face / (2 * Dim);
      rows(face, 1) = face % (2 * Dim);
    }
    return rows;
  }

  /// Each node has an unknown of its own.
  Restriction<> discontinuous(int nodes, Scatter scatter = Scatter::atomic) const {
    return tests::discontinuous(elements(), nodes, scatter);
  }

 private:
  double bend_;
  std::vector<detail::FaceOrientation> frames_;
};

/// The sum of an operator's result, which for Lagrange functions is the integral of its one value.
template <class X>
double integral_of(const Operator<double>& a, const X& x) {
  const View<double*> y("y", a.output_sizes()[0].unknowns);
  a.apply(Exec(), x, y);
  const std::vector<double> parts = words_of(y);
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

}  // namespace sumfact::tests
