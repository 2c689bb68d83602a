// The enumerations of the public interface. Kernels use them too, so this header includes no other.
#pragma once

namespace sumfact {

/// Names a verb, which is one of the operations of a basis, for `describe` and in a Finding.
enum class Op {
  interp,                 ///< From nodal values to values at the points.
  grad,                   ///< From nodal values to derivatives at the points.
  interp_transpose,       ///< The adjoint of `interp`.
  grad_transpose,         ///< The adjoint of `grad`.
  weights,                ///< The weight of each point.
  interp_grad,            ///< Values and derivatives in one pass, at arbitrary points only.
  interp_grad_transpose,  ///< The adjoint of `interp_grad`, at arbitrary points only.
  apply,                  ///< The action of an Operator, which no basis has.
  curl,                   ///< From nodal values to the curl at the points, for H(curl).
  div,                    ///< Likewise to the divergence, for H(div).
  curl_transpose,         ///< The adjoint of `curl`.
  div_transpose,          ///< The adjoint of `div`.
};

/// The space of a VectorBasis.
enum class Conformity {
  curl,  ///< H(curl), whose fields have continuous tangential components.
  div,   ///< H(div), whose fields have a continuous normal component.
};

/// What a call does with its output.
enum class Update {
  overwrite,  ///< The output is never read, so it may be uninitialized.
  add,        ///< The result is added to it.
};

/// Which of the library's two sets of kernels runs.
enum class Path {
  automatic,  ///< The HIP path where it can run, else the portable one. SUMFACT_PATH can override.
  portable,   ///< Kokkos team kernels on a GPU, and SIMD kernels on a host.
  hip         ///< Kernels in HIP, for Kokkos::HIP and Kokkos::Cuda. It never falls back.
};

/// How the work on an element is spread over threads. `lines`, `slab`, `flat` and `mfma` belong to
/// the HIP path, and apply to a tensor basis at its quadrature points. docs/paths.md gives the
/// sizes that each can serve.
enum class Mapping {
  automatic,  ///< The path chooses.
  lines,      ///< A thread for each line along the axis that is being contracted.
  slab,       ///< A thread for each entry of a plane; the third axis stays in registers.
  flat,       ///< A thread for each node or point.
  mfma,       ///< The FP64 matrix cores. A tensor basis takes it only if it is forced or tuned.
  team,       ///< The portable path's team kernels, even on a host, in place of its SIMD kernels.
};

}  // namespace sumfact
