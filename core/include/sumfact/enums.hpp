#pragma once

namespace sumfact {

/// The verbs of a basis.
enum class Op {
  interp,
  grad,
  interp_transpose,
  grad_transpose,
  weights,
  interp_grad,            ///< At points only.
  interp_grad_transpose,  ///< Likewise.
};

/// What an apply does with its output. `overwrite` never reads it.
enum class Update { overwrite, add };

/// Whose kernels run. `automatic` takes the HIP path where it serves the basis, else the portable.
enum class Path { automatic, portable, hip };

/// How an element is spread over threads. docs/paths.md gives the range of each.
enum class Mapping {
  automatic,  ///< The path's own choice. The next four are those of the HIP path.
  lines,      ///< A thread for each line of the axis that is being contracted.
  slab,       ///< A thread for each entry of a plane; the third axis stays in registers.
  flat,       ///< A thread for each node or point.
  mfma,       ///< Lines on AMD's FP64 matrix cores. Never chosen by `automatic`.
  team,       ///< The portable team kernels, also on a host, which otherwise takes SIMD packs.
};

}  // namespace sumfact
