// The shapes that each mapping can serve.
#pragma once

#include "basis/kernels/spec.hpp"
#include "runtime/architecture.hpp"

namespace sumfact::hip::detail {

inline constexpr int max_block_threads = 1024;

/// A line must fit a thread's registers, and a 3D element the 48 KiB that any GPU gives a block.
constexpr bool lines_fit(const Shape& shape) {
  return shape.longest_line() <= (shape.dim == 3 ? 17 : 32);
}

/// What keeps a mapping from serving a shape, or null if nothing does.
constexpr const char* unmet_requirement(Mapping mapping, const Architecture& architecture,
                                        const Shape& shape, int scalar_bytes) {
  switch (mapping) {
    case Mapping::lines:
      return lines_fit(shape) ? nullptr : "at most 32 nodes and points on an axis, or 17 in 3D";
    case Mapping::slab:
      return shape.dim > 1 ? nullptr : "2D or 3D";
    case Mapping::flat:
      return shape.largest_size() <= max_block_threads
                 ? nullptr
                 : "at most 1024 entries in an element, between any two contractions";
    case Mapping::mfma:
      if (!architecture.has_mfma || scalar_bytes != 8) {
        return "double on gfx90a, gfx942 or gfx950";
      }
      // Shorter lines leave most of a 16 x 16 product idle.
      for (int axis = 0; axis < shape.dim; ++axis) {
        if (shape.dim == 1 || shape.nodes[axis] < 12) {
          return "2D or 3D with at least 12 nodes on every axis";
        }
      }
      return unmet_requirement(Mapping::lines, architecture, shape, scalar_bytes);
    case Mapping::automatic:
    case Mapping::team:
      break;
  }
  return nullptr;
}

}  // namespace sumfact::hip::detail
