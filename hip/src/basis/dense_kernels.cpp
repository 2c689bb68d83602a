// Plans, compiles and launches the HIP kernels of a dense basis.
#include "basis/dense_kernels.hpp"

#include <sumfact/path.hpp>

#include "basis/launch_chunks.hpp"
#include "runtime/jit.hpp"
#include "runtime/programs.hpp"

namespace sumfact::hip::detail {

DensePlan choose_dense_plan(const Architecture& gpu, ElementSizes sizes, int scalar_bytes, Op op,
                            Order order) {
  const auto [in, out] = sides_of(sizes, op);
  return plan_dense(gpu.budget(), in, out, order, best_band(out), scalar_bytes);
}

Program make_program(const DensePlan& plan, Op op, int scalar_bytes,
                     const std::string& architecture) {
  const auto& [in, out, order, band, row_lanes, item_lanes, columns, threads] = plan;
  const std::string value =
      braced(braced(in.directions, in.entries), braced(out.directions, out.entries),
             source_of(order), band, row_lanes, item_lanes, columns, threads);
  return kernel_program("basis/kernels/dense.hpp", "SUMFACT_DENSE_KERNEL",
                        text("sumfact_dense_", op, "_", index_of(order)),
                        constant_source("DensePlan", "plan", value), scalar_bytes, architecture);
}

DenseCorePlan choose_core_plan(const Architecture& gpu, ElementSizes sizes, Op op, Order order) {
  // These measured best on an H200. With them a thread's sums and loads fit the registers of a
  // dozen resident waves, and the tiles the LDS that those leave a block on AMD.
  constexpr int waves = 4;
  const int most_rows = gpu.vendor == Vendor::nvidia ? 96 : 32;
  const int most_columns = gpu.vendor == Vendor::nvidia ? 16 : 8;
  const int threads = waves * gpu.wave;
  const auto [in, out] = sides_of(sizes, op);
  const auto evenly = [](int count, int most, int multiple) {
    return round_up(divide_up(count, divide_up(count, most)), multiple);
  };
  return {in,
          out,
          order,
          gpu.wave,
          threads,
          evenly(out.size(), most_rows, gpu.wave / MatrixBlocks::columns),
          evenly(in.size(), most_columns, MatrixBlocks::columns)};
}

Program make_program(const DenseCorePlan& plan, Op op, const std::string& architecture) {
  const auto& [in, out, order, wave, threads, rows, columns] = plan;
  const std::string value =
      braced(braced(in.directions, in.entries), braced(out.directions, out.entries),
             source_of(order), wave, threads, rows, columns);
  return kernel_program("basis/kernels/dense_cores.hpp", "SUMFACT_DENSE_CORE_KERNEL",
                        text("sumfact_dense_mfma_", op, "_", index_of(order)),
                        constant_source("DenseCorePlan", "plan", value), sizeof(double),
                        architecture);
}

template <class Scalar>
DenseKernels<Scalar>::DenseKernels(int device, const DenseTables<Scalar>& tables, Mapping mapping) {
  if (mapping != Mapping::automatic) {
    throw Unavailable(text("Mapping::", mapping, " needs a TensorBasis"));
  }
  const std::string architecture = runtime::architecture(device);
  const Architecture gpu = architecture_of(architecture);
  const ElementSizes sizes = tables.sizes();
  // With fewer nodes or points the vector units keep up with memory, for longer in a forward verb.
  const auto on_cores = [&](Op op) {
    return gpu.has_mfma && tables.matrix_in_blocks(op) != nullptr &&
           smaller(sizes.nodes, sizes.points) >= (flow_of(op) == Flow::forward ? 32 : 16);
  };
  std::vector<Program> programs;
  for (const Order order : orders) {
    for (const Op op : contractions) {
      Kernel& kernel = kernels_[index_of(order)][index_of(op)];
      if (!on_cores(op)) {
        const DensePlan plan = choose_dense_plan(gpu, sizes, sizeof(Scalar), op, order);
        kernel = {{name_of(plan), plan.items()}, plan.threads, tables.matrix(op), {}};
        programs.push_back(make_program(plan, op, sizeof(Scalar), architecture));
        continue;
      }
      const DenseCorePlan plan = choose_core_plan(gpu, sizes, op, order);
      kernel = {{text("dense ", plan.out.size(), " x ", plan.in.size(), " on the matrix cores, ",
                      plan.items(), " items on ", plan.threads, " threads, ", name_of(order)),
                 plan.items()},
                plan.threads,
                tables.matrix_in_blocks(op),
                {}};
      programs.push_back(make_program(plan, op, architecture));
    }
  }
  // The handles come in the order of the programs.
  const std::vector<KernelHandle> handles = obtain_kernels(device, std::move(programs));
  for (std::size_t k = 0; k < handles.size(); ++k) {
    kernels_[k / num_contractions][k % num_contractions].handle = handles[k];
  }
}

template <class Scalar>
void DenseKernels<Scalar>::contract(Queue queue, Op op, const Batch<Scalar>& batch) const {
  const Kernel& kernel = kernels_[index_of(batch.order())][index_of(op)];
  launch_chunks(queue, kernel.handle, batch, kernel.info.items, kernel.threads,
                static_cast<const void*>(&kernel.matrix));
}

template <class Scalar>
KernelInfo DenseKernels<Scalar>::describe(Op op, Order order) const {
  return kernels_[index_of(order)][index_of(op)].info;
}

template class DenseKernels<float>;
template class DenseKernels<double>;

}  // namespace sumfact::hip::detail
