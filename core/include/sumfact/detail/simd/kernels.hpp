// The host kernels, as the Kokkos side sees them. Their sources include no Kokkos, so that the
// host's own compiler builds them for its own target, also in a GPU build.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include <sumfact/detail/basis/dense_tables.hpp>
#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/kernels/points/cloud.hpp>
#include <sumfact/detail/points/tables.hpp>

namespace sumfact::detail::simd {

inline constexpr int cache_line_bytes = 64;

/// The most scratch memory that a worker may need. Kokkos promises a host's team 20 MB at level 1.
inline constexpr std::size_t most_worker_bytes = std::size_t{16} << 20;

/// One of the threads that share an apply.
struct Worker {
  int index;
  int count;
  void* scratch;  ///< Its own, starting on a cache line.

  /// Its even part of `size` things starts here, and ends where that of the next worker starts.
  Index first(Index size, int ahead = 0) const {
    return size / count * (index + ahead) + smaller<Index>(index + ahead, size % count);
  }

  Index end(Index size) const { return first(size, 1); }
};

template <class Work>
struct Kernel {
  std::string name;
  std::size_t scratch_bytes = 0;  ///< For each worker, however much work there is.
  std::function<void(const Work&, const Worker&)> run;
  int items = 1;  ///< That a worker takes at a time.
};

// The tables must be on the host, and outlive their kernels.

template <class Scalar>
Kernel<Batch<Scalar>> make_kernel(const TensorTables<Scalar>& tables, Op op);

template <class Scalar>
Kernel<Batch<Scalar>> make_kernel(const DenseTables<Scalar>& tables, Op op);

template <class Scalar>
Kernel<PointWork<Scalar>> make_kernel(const PointTables<Scalar>& tables, Op op);

/// See Copy.
template <class Scalar>
void copy(const Batch<Scalar>& batch, int item_size, const Worker& worker);

}  // namespace sumfact::detail::simd
