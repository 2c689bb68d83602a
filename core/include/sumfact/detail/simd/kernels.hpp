// The interface of the SIMD kernels for hosts, which the Kokkos side runs on its threads. Their
// sources include no Kokkos, so that the host's own compiler builds them for its own target, even
// in a GPU build.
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

/// The most scratch memory that a worker may need. It stays below the 20 MB that Kokkos promises a
/// host's team at scratch level 1.
inline constexpr std::size_t most_worker_bytes = std::size_t{16} << 20;

/// One of the threads that share an apply.
struct Worker {
  int index;      ///< This worker's number, from 0.
  int count;      ///< The number of workers.
  void* scratch;  ///< This worker's own scratch memory, which starts on a cache line.

  /// Where this worker's share starts when `size` things are divided evenly among the workers. With
  /// `ahead`, it is the start for the worker that many further on.
  Index first(Index size, int ahead = 0) const {
    return size / count * (index + ahead) + smaller<Index>(index + ahead, size % count);
  }

  /// Where this worker's share ends, which is where the next one's starts.
  Index end(Index size) const { return first(size, 1); }
};

/// A verb that is ready to run. Every worker calls `run` with the whole work, and does its own
/// share.
template <class Work>
struct Kernel {
  std::string name;
  std::size_t scratch_bytes = 0;  ///< What each worker needs, however much work there is.
  std::function<void(const Work&, const Worker&)> run;
  int items = 1;                    ///< The number of items that a worker takes at a time.
  bool gains_from_listing = false;  ///< As in KernelInfo.
};

// These make the kernel of one verb: for a tensor basis, for a dense basis, and at arbitrary
// points. The tables must be in host memory, and must outlive the kernel.

template <class Scalar>
Kernel<Batch<Scalar>> make_kernel(const TensorTables<Scalar>& tables, Op op);

template <class Scalar>
Kernel<Batch<Scalar>> make_kernel(const DenseTables<Scalar>& tables, Op op);

template <class Scalar>
Kernel<PointWork<Scalar>> make_kernel(const PointTables<Scalar>& tables, Op op);

/// Runs a worker's share of a verb that contracts nothing, for items of `item_size` entries. See
/// kernels/basis/copy.hpp.
template <class Scalar>
void copy(const Batch<Scalar>& batch, int item_size, const Worker& worker);

}  // namespace sumfact::detail::simd
