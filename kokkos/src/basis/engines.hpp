// The SIMD and HIP engines of a basis, which hand its verbs to core/src/simd and to hip/, and the
// choice among all engines.
#pragma once

#include <algorithm>
#include <array>

#include <sumfact/detail/dispatcher.hpp>

#include "basis/engine.hpp"
#include "hip_bridge.hpp"
#include "workers.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
class SimdEngine final : public BasisEngine<Scalar, Exec> {
 public:
  template <class Tables>
  explicit SimdEngine(const Tables& tables) : BasisEngine<Scalar, Exec>(Path::portable) {
    for (const Op op : contractions) {
      kernels_[index_of(op)] = simd::make_kernel(tables, op);
    }
  }

  /// Whether a pack of elements fits a worker's scratch memory.
  bool fits() const {
    return std::all_of(kernels_.begin(), kernels_.end(), [](const auto& kernel) {
      return kernel.scratch_bytes <= simd::most_worker_bytes;
    });
  }

  void contract(const Exec& exec, Op op, const Batch<Scalar>& batch) const override {
    const auto& kernel = kernels_[index_of(op)];
    run_workers(exec, this->label(op), batch.groups * batch.items, kernel.scratch_bytes,
                [&](const simd::Worker& worker) { kernel.run(batch, worker); });
  }

  void copy(const Exec& exec, Op op, const Batch<Scalar>& batch, int item_size) const override {
    run_workers(exec, this->label(op), batch.items, 0,
                [&](const simd::Worker& worker) { simd::copy(batch, item_size, worker); });
  }

  KernelInfo describe(Op op, Order /*order*/) const override {
    const auto& kernel = kernels_[index_of(op)];
    return {kernel.name, kernel.items, kernel.gains_from_listing};
  }

 private:
  std::array<simd::Kernel<Batch<Scalar>>, std::size(contractions)> kernels_;
};

template <class Scalar, class Exec>
class HipEngine final : public BasisEngine<Scalar, Exec> {
 public:
  /// Throws Unavailable.
  template <class Tables>
  HipEngine(const Exec& exec, const Tables& tables, Mapping mapping)
      : BasisEngine<Scalar, Exec>(Path::hip),
        backend_(hip_backend<Scalar, Exec>()),
        kernels_(backend_.make(device_of(exec), tables, mapping)) {}

  void contract(const Exec& exec, Op op, const Batch<Scalar>& batch) const override {
    const RawLaunch launch(exec, this->label(op));
    kernels_->contract(launch.queue(), op, batch);
  }

  void copy(const Exec& exec, Op op, const Batch<Scalar>& batch, int item_size) const override {
    const RawLaunch launch(exec, this->label(op));
    backend_.copy(launch.queue(), batch, item_size);
  }

  KernelInfo describe(Op op, Order order) const override { return kernels_->describe(op, order); }

 private:
  const hip::detail::Backend<Scalar>& backend_;
  std::unique_ptr<const hip::detail::BasisKernels<Scalar>> kernels_;
};

/// For TensorTables or DenseTables. Throws Unavailable if a forced path cannot run.
template <template <class> class Tables, class Scalar, class Exec>
Choice<BasisEnginePointer<Scalar, Exec>> choose_basis_engine(const Exec& exec,
                                                             const Dispatcher& dispatcher,
                                                             const Tables<Scalar>& tables) {
  using Pointer = BasisEnginePointer<Scalar, Exec>;
  const auto hip = [&]() -> Pointer {
    return std::make_unique<HipEngine<Scalar, Exec>>(exec, tables, dispatcher.mapping());
  };
  const auto packs = [&]() -> Pointer {
    Pointer engine;
    if constexpr (is_host<Exec>) {
      if (dispatcher.mapping() != Mapping::team) {
        auto simd = std::make_unique<SimdEngine<Scalar, Exec>>(tables);
        engine = simd->fits() ? std::move(simd) : nullptr;
      }
    }
    return engine;
  };
  const auto teams = [&] { return make_team_engine<Scalar, Exec>(tables); };
  return dispatcher.choose<Pointer>(hip, packs, teams);
}

}  // namespace sumfact::detail
