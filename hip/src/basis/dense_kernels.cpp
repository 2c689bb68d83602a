// Plans, compiles and launches the HIP kernels of a dense basis.
#include "basis/dense_kernels.hpp"

#include <sumfact/path.hpp>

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

template <class Scalar>
DenseKernels<Scalar>::DenseKernels(int device, const DenseTables<Scalar>& tables, Mapping mapping) {
  if (mapping != Mapping::automatic) {
    throw Unavailable(text("Mapping::", mapping, " needs a TensorBasis"));
  }
  const std::string architecture = runtime::architecture(device);
  std::vector<Program> programs;
  for (const Order order : orders) {
    for (const Op op : contractions) {
      Kernel& kernel = kernels_[index_of(order)][index_of(op)];
      kernel.plan = choose_dense_plan(architecture_of(architecture), tables.sizes(), sizeof(Scalar),
                                      op, order);
      kernel.matrix = tables.matrix(op);
      programs.push_back(make_program(kernel.plan, op, sizeof(Scalar), architecture));
    }
  }
  const std::vector<KernelHandle> handles = obtain_kernels(device, std::move(programs));
  // The handles come in the order of the programs: the four contractions for each Order.
  for (std::size_t k = 0; k < handles.size(); ++k) {
    kernels_[k / 4][k % 4].handle = handles[k];
  }
}

template <class Scalar>
void DenseKernels<Scalar>::contract(Queue queue, Op op, const Batch<Scalar>& batch) const {
  Kernel kernel = kernels_[index_of(batch.order())][index_of(op)];
  for_each_launch(batch, kernel.plan.items(), 1, [&](Batch<Scalar> part, int chunks) {
    void* arguments[] = {&part, static_cast<void*>(&kernel.matrix)};
    runtime::launch(queue, kernel.handle,
                    {chunks, static_cast<int>(part.groups), kernel.plan.threads}, arguments);
  });
}

template <class Scalar>
KernelInfo DenseKernels<Scalar>::describe(Op op, Order order) const {
  const DensePlan& plan = kernels_[index_of(order)][index_of(op)].plan;
  return {name_of(plan), plan.items()};
}

template class DenseKernels<float>;
template class DenseKernels<double>;

}  // namespace sumfact::hip::detail
