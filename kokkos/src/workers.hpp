// Runs the SIMD kernels, which know nothing of Kokkos, on the threads of a host execution space.
#pragma once

#include <string>

#include <sumfact/detail/simd/kernels.hpp>
#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

/// Calls `run(worker)` once for each thread of the instance, but at most `most` times. Each worker
/// is a Kokkos team of one thread, which gives it `scratch_bytes` of scratch memory of its own,
/// aligned to a cache line. The work is complete when this returns.
template <class Exec, class Run>
void run_workers(const Exec& exec, const std::string& label, Index most, std::size_t scratch_bytes,
                 const Run& run) {
  using Policy = Kokkos::TeamPolicy<Exec>;
  Policy policy(exec, static_cast<int>(smaller<Index>(exec.concurrency(), most)), 1);
  const std::size_t bytes = round_up<std::size_t>(scratch_bytes, simd::cache_line_bytes);
  // The extra cache line is the space that aligning the start may skip.
  policy.set_scratch_size(1, Kokkos::PerTeam(static_cast<int>(bytes) + simd::cache_line_bytes));
  const auto lock = lock_launch<Exec, Run>();
  Kokkos::parallel_for(label, policy, [&](const typename Policy::member_type& team) {
    run(simd::Worker{team.league_rank(), team.league_size(),
                     team.team_scratch(1).get_shmem_aligned(bytes, simd::cache_line_bytes)});
  });
#if defined(KOKKOS_ENABLE_HPX)
  // HPX launches asynchronously, and the kernel refers to local variables of this function.
  fence(exec, label);
#endif
}

}  // namespace sumfact::detail
