#include "point_kernels.hpp"

#include <sumfact/detail/points/functions.hpp>

#include "built.hpp"
#include "jit.hpp"

namespace sumfact::hip::detail {
namespace {

/// Hands a basis's functions to `use` in the form that takes any sizes.
template <class Scalar, int Dim = max_dim, class Use>
void with_run_time_functions(const PointTables<Scalar>& tables, const Use& use) {
  if (tables.shape.dim == Dim) {
    RunTimeFunctions<Scalar, Dim> functions(tables.shape, tables.on_device);
    use(&functions);
  } else if constexpr (Dim > 1) {
    with_run_time_functions<Scalar, Dim - 1>(tables, use);
  }
}

}  // namespace

PointSpec choose_point_spec(const Architecture& gpu, const Shape& shape, int scalar_bytes,
                            PointKernel kernel) {
  PointTablesBy tables = PointTablesBy::address;
  if (shape.longest_line() > longest_fixed_line) {
    tables = PointTablesBy::run_time_sizes;
  } else if (gpu.vendor == Vendor::nvidia &&
             fits_in_arguments(shape, Flow::forward, scalar_bytes)) {
    tables = PointTablesBy::value;
  }
  const int strip = tables == PointTablesBy::run_time_sizes ? run_time_strip : shape.points[0];
  // AMD's compiler would give every load of an element a register of its own, and nvcc does best
  // alone.
  const int residents = gpu.vendor == Vendor::amd ? (shape.longest_line() <= 8 ? 3 : 1) : 0;
  return {shape, kernel, tables, residents,
          plan_points(gpu.budget(), shape, strip, scalar_bytes, kernel)};
}

template <class Scalar>
PointKernels<Scalar>::PointKernels(int device, const PointTables<Scalar>& tables)
    : device_(device), architecture_(runtime::architecture(device)), tables_(tables) {
  for (int number = 0; number < PointKernel::count; ++number) {
    specs_[number] = choose_point_spec(architecture_of(architecture_), tables.shape, sizeof(Scalar),
                                       PointKernel::numbered(number));
  }
}

template <class Scalar>
void PointKernels<Scalar>::prepare(Op op) const {
  static_cast<void>(handle(op));
}

template <class Scalar>
void PointKernels<Scalar>::apply(Queue queue, Op op, PointWork<Scalar> work) const {
  const PointPlan planned = plan(op);
  const Grid grid{planned.teams(flow_of(op), work.cloud.places, work.cloud.elements), 1,
                  planned.threads};
  const auto launch = [&](const void* functions) {
    void* arguments[] = {&work, const_cast<void*>(functions)};
    runtime::launch(queue, handle(op), grid, arguments);
  };
  switch (specs_[point_kernel_of(op).number()].tables) {
    case PointTablesBy::value:
      return launch(tables_.entries.data());
    case PointTablesBy::address:
      return launch(static_cast<const void*>(&tables_.on_device));
    case PointTablesBy::run_time_sizes:
      return with_run_time_functions(tables_, launch);
  }
}

template <class Scalar>
PointPlan PointKernels<Scalar>::plan(Op op) const {
  return op == Op::weights ? PointPlan{copy_threads} : specs_[point_kernel_of(op).number()].plan;
}

template <class Scalar>
KernelHandle PointKernels<Scalar>::handle(Op op) const {
  if (op == Op::weights) {
    return ones_kernel<Scalar>();
  }
  const int number = point_kernel_of(op).number();
  std::call_once(started_[number], [&] {
    // The future keeps a failure too, so that it is not compiled again at every call.
    const Program program = make_program(specs_[number], sizeof(Scalar), architecture_);
    handles_[number] = std::async(std::launch::deferred, [device = device_, program] {
      return obtain_kernels(device, {program}).front();
    });
    handles_[number].wait();
  });
  return std::shared_future(handles_[number]).get();  // Each thread needs a copy of its own.
}

template class PointKernels<float>;
template class PointKernels<double>;

}  // namespace sumfact::hip::detail
