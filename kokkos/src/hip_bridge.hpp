// The one place where the Kokkos side meets hip/.
#pragma once

#include <cstdint>
#include <memory>

#include <sumfact/detail/spaces.hpp>
#include <sumfact/detail/tensor_tables.hpp>

#include "engine.hpp"

#if defined(SUMFACT_WITH_HIP)
#include "dense_kernels.hpp"
#include "launch_copy.hpp"
#include "point_kernels.hpp"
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

template <class Exec>
hip::detail::Queue queue_of(const Exec& exec) {
  return {device_of(exec), stream_of(exec)};
}

template <class Scalar, class Exec, class Kernels>
class HipEngine final : public Engine<Scalar, Exec> {
 public:
  template <class Tables>
  HipEngine(const Exec& exec, const Tables& tables, Mapping mapping)
      : Engine<Scalar, Exec>(Path::hip), kernels_(device_of(exec), tables, mapping) {}

  void contract(const Exec& exec, Op op, const Batch<Scalar>& batch) const override {
    const ToolsKernel shown(this->label(op), exec);
    kernels_.contract(queue_of(exec), op, batch);
  }

  void copy(const Exec& exec, Op op, const Batch<Scalar>& batch, int item_size) const override {
    const ToolsKernel shown(this->label(op), exec);
    hip::detail::launch_copy(queue_of(exec), batch, item_size);
  }

  std::string kernel(Op op, Order order) const override { return kernels_.describe(op, order); }

 private:
  Kernels kernels_;
};

template <class Scalar, class Exec>
class HipPointEngine final : public PointEngine<Scalar, Exec> {
 public:
  HipPointEngine(const Exec& exec, const PointTables<Scalar>& tables)
      : PointEngine<Scalar, Exec>(Path::hip), kernels_(device_of(exec), tables) {}

  void prepare(Op op) const override { kernels_.prepare(op); }

  void apply(const Exec& exec, Op op, const PointWork<Scalar>& work) const override {
    const ToolsKernel shown(this->label(op), exec);
    kernels_.apply(queue_of(exec), op, work);
  }

  std::string kernel(Op op) const override { return name_of(kernels_.plan(op), flow_of(op)); }

 private:
  hip::detail::PointKernels<Scalar> kernels_;
};

#endif

template <class Exec>
Unavailable not_built_for() {
  return Unavailable(text("it is not built for ", Exec::name(),
                          "; it needs Kokkos::HIP or Kokkos::Cuda, and SUMFACT_HIP=ON in CMake"));
}

/// For TensorTables or DenseTables. Throws Unavailable.
template <template <class> class Tables, class Scalar, class Exec>
std::unique_ptr<const Engine<Scalar, Exec>> make_hip_engine(
    [[maybe_unused]] const Exec& exec, [[maybe_unused]] const Tables<Scalar>& tables,
    [[maybe_unused]] Mapping mapping) {
#if defined(SUMFACT_WITH_HIP)
  using Kernels =
      std::conditional_t<std::is_same_v<Tables<Scalar>, TensorTables<Scalar>>,
                         hip::detail::TensorKernels<Scalar>, hip::detail::DenseKernels<Scalar>>;
  if (has_hip_path<Exec>) {
    return std::make_unique<HipEngine<Scalar, Exec, Kernels>>(exec, tables, mapping);
  }
#endif
  throw not_built_for<Exec>();
}

template <class Scalar, class Exec>
std::unique_ptr<const PointEngine<Scalar, Exec>> make_hip_engine(
    [[maybe_unused]] const Exec& exec, [[maybe_unused]] const PointTables<Scalar>& tables) {
#if defined(SUMFACT_WITH_HIP)
  if (has_hip_path<Exec>) {
    return std::make_unique<HipPointEngine<Scalar, Exec>>(exec, tables);
  }
#endif
  throw not_built_for<Exec>();
}

}  // namespace sumfact::detail
