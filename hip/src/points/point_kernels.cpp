// Plans, compiles and launches the HIP kernels at arbitrary points.
#include "points/point_kernels.hpp"

#include <sumfact/detail/kernels/points/functions.hpp>

#include "plain_kernels.hpp"
#include "runtime/jit.hpp"
#include "runtime/programs.hpp"

namespace sumfact::hip::detail {
namespace {

/// Calls `use` with a pointer to the basis's RunTimeFunctions. Their type depends on the dimension,
/// which this finds by counting down from `Dim`.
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
  } else if (gpu.vendor == Vendor::nvidia && point_tables_fit_in_arguments(shape, scalar_bytes)) {
    tables = PointTablesBy::value;
  }
  const int strip = tables == PointTablesBy::run_time_sizes ? run_time_strip : shape.points[0];
  // With no bound, AMD's compiler would give every load of an element a register of its own. So for
  // short lines it must leave registers for three waves on a SIMD, the occupancy that
  // `architecture_of` aims for. nvcc does best with no bound.
  constexpr int max_short_line = 8;
  constexpr int simd_waves = 3;
  const int min_occupancy =
      gpu.vendor == Vendor::amd ? (shape.longest_line() <= max_short_line ? simd_waves : 1) : 0;
  return {shape, kernel, tables, min_occupancy,
          plan_points(gpu.budget(), shape, strip, scalar_bytes, kernel)};
}

Program make_program(const PointSpec& spec, int scalar_bytes, const std::string& architecture) {
  const auto& [threads, tile, pitch, slices, partial_sums] = spec.plan;
  const std::string functions = spec.tables == PointTablesBy::run_time_sizes
                                    ? text("RunTimeFunctions<Scalar, ", spec.shape.dim, ">")
                                    : text(std::boolalpha, "FixedFunctions<Compiled, ",
                                           spec.tables == PointTablesBy::value, ">");
  const std::string members =
      constant_source("Shape", "shape", source_of(spec.shape)) +
      constant_source("int", "number", text(spec.kernel.number())) +
      constant_source("int", "min_occupancy", text(spec.min_occupancy)) +
      constant_source("PointPlan", "plan", braced(threads, tile, pitch, slices, partial_sums)) +
      text("using Functions = ", functions, ";\n");
  const std::string name =
      text(spec.kernel.flow == Flow::forward ? "sumfact_evaluate" : "sumfact_deposit",
           spec.kernel.gradients ? "_gradients" : "_values");
  return kernel_program("points/kernels/points.hpp", "SUMFACT_POINT_KERNEL", name, members,
                        scalar_bytes, architecture);
}

template <class Scalar>
CompiledPointKernel<Scalar>::CompiledPointKernel(int device, const PointTables<Scalar>& tables,
                                                 Op op)
    : tables_(tables) {
  // The weights are all 1 whatever the basis, so the library has their kernel already.
  if (op == Op::weights) {
    spec_ = {{}, point_kernel_of(op), PointTablesBy::address, 0, {plain_threads}};
    handle_ = ones_kernel<Scalar>();
    return;
  }
  const std::string architecture = runtime::architecture(device);
  spec_ = choose_point_spec(architecture_of(architecture), tables.shape, sizeof(Scalar),
                            point_kernel_of(op));
  handle_ = obtain_kernels(device, {make_program(spec_, sizeof(Scalar), architecture)}).front();
}

template <class Scalar>
void CompiledPointKernel<Scalar>::apply(Queue queue, PointWork<Scalar> work) const {
  const Grid grid{spec_.plan.teams(spec_.kernel.flow, work.cloud.size, work.cloud.elements), 1,
                  spec_.plan.threads};
  const auto launch = [&](const void* functions) {
    void* arguments[] = {&work, const_cast<void*>(functions)};
    runtime::launch(queue, handle_, grid, arguments);
  };
  switch (spec_.tables) {
    case PointTablesBy::value:
      return launch(tables_.entries.data());
    case PointTablesBy::address:
      return launch(static_cast<const void*>(&tables_.on_device));
    case PointTablesBy::run_time_sizes:
      return with_run_time_functions(tables_, launch);
  }
}

template class CompiledPointKernel<float>;
template class CompiledPointKernel<double>;

}  // namespace sumfact::hip::detail
