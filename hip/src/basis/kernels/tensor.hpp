// The entry point of every kernel that contracts a tensor basis at its quadrature points, whether
// it is compiled with the library or at run time.
#pragma once

#include "basis/kernels/elementwise.hpp"
#include "basis/kernels/lines.hpp"

namespace sumfact::hip::detail {

/// Selects the class that implements the mapping of `Kernel::spec`.
template <class Kernel, bool = Kernel::spec.moves_lines()>
struct BodyOf {
  using Type = Lines<Kernel>;
};

template <class Kernel>
struct BodyOf<Kernel, false> {
  using Type = Elementwise<Kernel>;
};

/// The type in which a kernel takes its tables as an argument.
template <class Kernel>
using TablesOf = typename BodyOf<Kernel>::Type::Tables;

/// Runs the verb on chunk blockIdx.x of group blockIdx.y.
template <class Kernel>
__device__ __forceinline__ void run_block(const Batch<typename Kernel::Scalar>& batch,
                                          const TablesOf<Kernel>& tables) {
  constexpr int items = Kernel::spec.items;
  __shared__ Lds<typename Kernel::Scalar, Kernel::spec.lds_size()> tile;
  typename BodyOf<Kernel>::Type(batch.chunk(blockIdx.y, blockIdx.x, items), tables, tile).run();
}

}  // namespace sumfact::hip::detail

/// Defines the kernel `name`. It is a macro because a kernel that is compiled at run time needs C
/// linkage, which a template cannot have.
#define SUMFACT_KERNEL(name, Kernel)                                                        \
  __global__ __launch_bounds__(Kernel::spec.threads, Kernel::spec.min_occupancy) void name( \
      const Batch<typename Kernel::Scalar> batch,                                           \
      const SUMFACT_GRID_CONSTANT TablesOf<Kernel> tables) {                                \
    run_block<Kernel>(batch, tables);                                                       \
  }
