// Evaluates the shape of a mesh at the points of a basis, by that basis's own verbs and for one
// chunk of elements at a time. The elements are the cells, or those on one side of some faces.
#pragma once

#include <vector>

#include "basis/derived.hpp"
#include "geometry/shape.hpp"
#include "host_copy.hpp"

namespace sumfact::detail {

/// What a Sampler knows of its elements and its basis.
struct SampledElements {
  const Face* faces;  ///< It is null for cells.
  int side;
  const int* reoriented_nodes;  ///< On faces, the element's own node for each (orientation, node).
  int nodes;
  int points;
  int first_node;   ///< Its coordinates are the origin. On a face, it lies on that face.
  const int* pins;  ///< From `pins_of`, or null.
  Gains gains;

  KOKKOS_FUNCTION FaceSide operator[](Index item) const {
    return {faces == nullptr ? static_cast<int>(item) : faces[item].sides[side].element,
            faces == nullptr ? 0 : faces[item].sides[side].orientation};
  }

  KOKKOS_FUNCTION int own_node(FaceSide of, int node) const {
    return faces == nullptr ? node : reoriented_nodes[of.orientation * nodes + node];
  }
};

/// The shape of a chunk of elements. `k` counts from the first of those.
template <class Scalar>
struct Samples {
  MeshShape<Scalar> mesh;
  SampledElements elements;
  Index first;

  Frame* frames;   ///< (k, dir)
  Scalar* local;   ///< (k, dir, node), the coordinates less the origin.
  Scalar* values;  ///< (k, dir, point), their interpolant.
  Scalar* slopes;  ///< (k, dir, axis, point), its derivatives.

  KOKKOS_FUNCTION Index row(Index k, int i) const { return k * mesh.tables.dim + i; }
  KOKKOS_FUNCTION const Frame& frame(Index k, int i) const { return frames[row(k, i)]; }

  KOKKOS_FUNCTION double nodal(Index k, int i, int node) const {
    return local[row(k, i) * elements.nodes + node];
  }

  KOKKOS_FUNCTION double value(Index k, int i, Index q) const {
    return values[row(k, i) * elements.points + q];
  }

  /// A pinned point gets the very coordinate of its node, if only rounding sets the two apart.
  KOKKOS_FUNCTION Scalar position(Index k, int i, Index q) const {
    if (elements.pins != nullptr && elements.pins[q] >= 0) {
      const double pin = nodal(k, i, elements.pins[q]);
      const double rounding = 8 * epsilon_of<Scalar> * elements.gains.of_values;
      if (std::abs(value(k, i, q) - pin) <= rounding * larger(frame(k, i).extent, std::abs(pin))) {
        const FaceSide own = elements[first + k];
        return mesh.at(own.element, i, elements.own_node(own, elements.pins[q]));
      }
    }
    return static_cast<Scalar>(frame(k, i).origin + value(k, i, q));
  }

  template <int Dim>
  KOKKOS_FORCEINLINE_FUNCTION Tensor<double, Dim, Dim> jacobian(Index k, Index q) const {
    return tabulate<Dim, Dim>([&](int i, int a) -> double {
      return slopes[((k * Dim + i) * Dim + a) * elements.points + q];
    });
  }

  /// The magnitude of each coordinate.
  template <int Dim>
  KOKKOS_FUNCTION Tensor<double, Dim> largest(Index k) const {
    return tabulate<Dim>([&](int i) { return frame(k, i).largest; });
  }
};

template <class Scalar, class Exec>
class Sampler {
 public:
  /// The work space for `capacity` elements.
  struct Work {
    Index capacity;
    Kokkos::View<Frame*, typename Exec::memory_space> frames;
    Kokkos::View<Scalar*, typename Exec::memory_space> scalars;
  };

  /// For the cells. `basis` has the nodes of the mesh, and any points. The next two arguments
  /// are as in CellTables. Allocates and fences `exec`.
  Sampler(const Exec& exec, const BasisPointer<Scalar, Exec>& basis, int first_node,
          bool sums_to_one, Derivatives derivatives);

  /// For one side of `faces`, which must outlive this. `basis` is a reoriented one.
  Sampler(const Exec& exec, const BasisPointer<Scalar, Exec>& basis, bool sums_to_one,
          const Face* faces, int side, const std::vector<int>& reoriented_nodes);

  const BasisImpl<Scalar, Exec>& basis() const { return *basis_; }
  const SampledElements& elements() const { return elements_; }
  const std::vector<int>& pins() const { return pins_; }

  /// The work space takes at most a small part of `kept_bytes`, unless that is very little.
  Work make_work(const Exec& exec, Index elements, Index kept_bytes) const;

  /// Queues the work on `exec`.
  Samples<Scalar> evaluate(const Exec& exec, const MeshShape<Scalar>& mesh, const Work& work,
                           Index first, Index count) const;

 private:
  BasisPointer<Scalar, Exec> basis_;
  Derivatives derivatives_;
  std::vector<int> pins_;
  Uploads<Exec> uploads_;
  SampledElements elements_{};
};

}  // namespace sumfact::detail
