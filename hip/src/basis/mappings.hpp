// The limits of the HIP path's mappings: which shapes each can serve, and on which GPUs.
#pragma once

#include <sumfact/detail/architecture.hpp>

#include "basis/kernels/spec.hpp"

namespace sumfact::hip::detail {

/// The most threads that HIP and CUDA allow in a block.
inline constexpr int max_block_threads = 1024;

/// Whether the lines mapping can serve a shape. The messages below quote these limits.
constexpr bool lines_fit(const Shape& shape) {
  // A line must fit in the registers of a thread.
  constexpr int max_line = 32;
  // The padded tile of one element must fit in the 48 KiB of LDS that every GPU gives a block.
  constexpr int max_line_3d = 17;
  return shape.longest_line() <= (shape.dim == 3 ? max_line_3d : max_line);
}

/// Returns null if a mapping can serve a shape. Otherwise it returns what the mapping needs, as a
/// phrase for an error message.
constexpr const char* unmet_requirement(Mapping mapping, const Architecture& architecture,
                                        const Shape& shape, int scalar_bytes) {
  constexpr int double_bytes = 8;
  // With fewer nodes on an axis, much of each 16 x 16 matrix product would be padding.
  constexpr int min_mfma_nodes = 12;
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
      if (!architecture.has_mfma || scalar_bytes != double_bytes) {
        return "double on gfx90a, gfx942, gfx950, or sm_80 and later";
      }
      for (int axis = 0; axis < shape.dim; ++axis) {
        if (shape.dim == 1 || shape.nodes[axis] < min_mfma_nodes) {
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
