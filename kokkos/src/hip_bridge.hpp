// The one place where the Kokkos side meets hip/.
#pragma once

#include <cstdint>
#include <memory>

#include <sumfact/detail/tensor_tables.hpp>

#include "engine.hpp"
#include "spaces.hpp"

#if defined(SUMFACT_WITH_HIP)
#include "tensor_kernels.hpp"
#endif

namespace sumfact::detail {

template <class Exec>
inline constexpr bool has_hip_path =
#if defined(SUMFACT_HIP_EMULATED)
    true;
#elif defined(SUMFACT_WITH_HIP)
    !is_host<Exec>;
#else
    false;
#endif

#if defined(SUMFACT_WITH_HIP)

/// Shows raw launches to Kokkos Tools as one kernel on the instance, while it lives.
class ToolsKernel {
 public:
  template <class Exec>
  ToolsKernel(const std::string& label, const Exec& exec) {
    if (Kokkos::Tools::profileLibraryLoaded()) {
      Kokkos::Tools::beginParallelFor(label, Kokkos::Tools::Experimental::device_id(exec), &id_);
    }
  }

  ToolsKernel(const ToolsKernel&) = delete;
  ToolsKernel& operator=(const ToolsKernel&) = delete;

  ~ToolsKernel() {
    if (Kokkos::Tools::profileLibraryLoaded()) {
      Kokkos::Tools::endParallelFor(id_);
    }
  }

 private:
  std::uint64_t id_ = 0;
};

template <class Scalar, class Exec>
class HipEngine final : public Engine<Scalar, Exec> {
 public:
  HipEngine(const Exec& exec, const TensorTables<Scalar>& tables, Mapping mapping)
      : Engine<Scalar, Exec>(Path::hip), kernels_(device_of(exec), tables, mapping) {}

  void contract(const Exec& exec, Op op, const Batch<Scalar>& batch) const override {
    const ToolsKernel shown(this->label(op), exec);
    kernels_.contract({device_of(exec), stream_of(exec)}, op, batch);
  }

  void copy(const Exec& exec, Op op, const Batch<Scalar>& batch, int item_size) const override {
    const ToolsKernel shown(this->label(op), exec);
    kernels_.copy({device_of(exec), stream_of(exec)}, batch, item_size);
  }

  std::string kernel(Op op, Order order) const override { return kernels_.describe(op, order); }

 private:
  hip::detail::TensorKernels<Scalar> kernels_;
};

#endif

/// Throws Unavailable.
template <class Scalar, class Exec>
std::unique_ptr<const Engine<Scalar, Exec>> make_hip_engine(
    [[maybe_unused]] const Exec& exec, [[maybe_unused]] const TensorTables<Scalar>& tables,
    [[maybe_unused]] Mapping mapping) {
#if defined(SUMFACT_WITH_HIP)
  if constexpr (has_hip_path<Exec>) {
    return std::make_unique<HipEngine<Scalar, Exec>>(exec, tables, mapping);
  }
#endif
  throw Unavailable(text("it is not built for ", Exec::name(),
                         "; it needs Kokkos::HIP or Kokkos::Cuda, and SUMFACT_HIP=ON in CMake"));
}

}  // namespace sumfact::detail
