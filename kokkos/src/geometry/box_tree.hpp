// A tree of bounding boxes, for finding the elements that may hold a point.
//
// Each node gives one half of its elements to each child, split across the direction in which their
// centres spread most. So its depth is the logarithm of their number, however the mesh is graded.
#pragma once

#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

/// Below three dimensions, the rest of it is zero.
struct alignas(16) Box {
  double lower[max_dim];
  double upper[max_dim];
};

/// The root is node 1, and the children of node k are 2k and 2k + 1. All leaves have one depth, so
/// some have no element.
struct BoxTreeAccess {
  const Box* boxes;
  const int* elements;  ///< Of each leaf.
  Index leaves;         ///< That is also the number of the first.

  /// The next node that is not below this one, or 0 at the end. If it is inlined in `find`, Intel's
  /// OpenCL runtime for CPUs vectorizes that loop wrongly, and points are lost.
#if defined(__SYCL_DEVICE_ONLY__)
  [[gnu::noinline]]
#endif
  KOKKOS_FUNCTION static Index
  after(Index node) {
    while ((node & 1) != 0) {
      node >>= 1;
    }
    return node == 0 ? 0 : node + 1;
  }

  /// The first leaf from `node` on whose box holds `x`, or 0.
  template <int Dim>
  KOKKOS_FUNCTION Index find(const double* x, Index node) const {
    while (node != 0) {
      const Box box = boxes[node];
      bool holds = true;
      for (int i = 0; i < Dim; ++i) {
        holds = holds && x[i] >= box.lower[i] && x[i] <= box.upper[i];
      }
      if (holds && node >= leaves) {
        break;
      }
      node = holds ? 2 * node : after(node);
    }
    return node;
  }

  KOKKOS_FUNCTION int element(Index leaf) const { return elements[leaf - leaves]; }
};

template <class Exec>
class BoxTree {
 public:
  /// `boxes` has those of the elements, in the memory of `exec`. Allocates and fences `exec`.
  BoxTree(const Exec& exec, int dim, const Box* boxes, int elements);

  BoxTreeAccess access() const { return {boxes_.data(), elements_.data(), std::ssize(elements_)}; }

 private:
  Kokkos::View<Box*, typename Exec::memory_space> boxes_;
  Kokkos::View<int*, typename Exec::memory_space> elements_;
};

}  // namespace sumfact::detail
