// Runs the kernels of simd/ on a host's execution space.
#pragma once

#include <algorithm>
#include <array>
#include <memory>

#include <sumfact/detail/spaces.hpp>

#include "engine.hpp"
#include "simd/kernels.hpp"

namespace sumfact::detail {

/// Kokkos promises a host's team 20 MB of level-1 scratch.
inline constexpr std::size_t most_worker_bytes = std::size_t{16} << 20;

/// Calls `run(worker)` for each thread of the instance, or for `most` of them.
template <class Exec, class Run>
void run_workers(const Exec& exec, const std::string& label, Index most, std::size_t scratch_bytes,
                 const Run& run) {
  using Policy = Kokkos::TeamPolicy<Exec>;
  Policy policy(exec, static_cast<int>(smaller<Index>(exec.concurrency(), most)), 1);
  const std::size_t bytes = round_up<std::size_t>(scratch_bytes, simd::cache_line_bytes);
  policy.set_scratch_size(1, Kokkos::PerTeam(static_cast<int>(bytes) + simd::cache_line_bytes));
  Kokkos::parallel_for(label, policy, [&](const typename Policy::member_type& team) {
    run(simd::Worker{team.league_rank(), team.league_size(),
                     team.team_scratch(1).get_shmem_aligned(bytes, simd::cache_line_bytes)});
  });
#if defined(KOKKOS_ENABLE_HPX)
  fence(exec,
        label);  // HPX returns before the kernel has run, and the kernel refers to this frame.
#endif
}

template <class Scalar, class Exec>
class SimdEngine final : public Engine<Scalar, Exec> {
 public:
  template <class Tables>
  explicit SimdEngine(const Tables& tables) : Engine<Scalar, Exec>(Path::portable) {
    for (const Op op : contractions) {
      kernels_[index_of(op)] = simd::make_kernel(tables, op);
    }
  }

  bool fits() const {
    return std::all_of(kernels_.begin(), kernels_.end(),
                       [](const auto& each) { return each.scratch_bytes <= most_worker_bytes; });
  }

  void contract(const Exec& exec, Op op, const Batch<Scalar>& batch) const override {
    const auto& chosen = kernels_[index_of(op)];
    run_workers(exec, this->label(op), batch.groups * batch.items, chosen.scratch_bytes,
                [&](const simd::Worker& worker) { chosen.run(batch, worker); });
  }

  void copy(const Exec& exec, Op op, const Batch<Scalar>& batch, int item_size) const override {
    run_workers(exec, this->label(op), batch.items, 0,
                [&](const simd::Worker& worker) { simd::copy(batch, item_size, worker); });
  }

  std::string kernel(Op op, Order /*order*/) const override { return kernels_[index_of(op)].name; }

 private:
  std::array<simd::Kernel<Batch<Scalar>>, std::size(contractions)> kernels_;
};

template <class Scalar, class Exec>
class SimdPointEngine final : public PointEngine<Scalar, Exec> {
 public:
  explicit SimdPointEngine(const PointTables<Scalar>& tables)
      : PointEngine<Scalar, Exec>(Path::portable) {
    for (std::size_t op = 0; op < kernels_.size(); ++op) {
      kernels_[op] = simd::make_kernel(tables, static_cast<Op>(op));
    }
  }

  void prepare(Op /*op*/) const override {}

  void apply(const Exec& exec, Op op, const PointWork<Scalar>& work) const override {
    const auto& chosen = kernels_[index_of(op)];
    run_workers(exec, this->label(op), work.cloud.elements, chosen.scratch_bytes,
                [&](const simd::Worker& worker) { chosen.run(work, worker); });
  }

  std::string kernel(Op op) const override { return kernels_[index_of(op)].name; }

 private:
  std::array<simd::Kernel<PointWork<Scalar>>, index_of(Op::interp_grad_transpose) + 1> kernels_;
};

/// For TensorTables or DenseTables. Null if a pack outgrows scratch memory.
template <class Exec, template <class> class Tables, class Scalar>
std::unique_ptr<const Engine<Scalar, Exec>> make_simd_engine(const Tables<Scalar>& tables) {
  auto engine = std::make_unique<SimdEngine<Scalar, Exec>>(tables);
  return engine->fits() ? std::move(engine) : nullptr;
}

template <class Exec, class Scalar>
std::unique_ptr<const PointEngine<Scalar, Exec>> make_simd_engine(
    const PointTables<Scalar>& tables) {
  return std::make_unique<SimdPointEngine<Scalar, Exec>>(tables);
}

}  // namespace sumfact::detail
