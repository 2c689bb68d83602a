#include <sumfact/detail/hip_backend.hpp>
#include <sumfact/detail/kernels/basis/copy.hpp>

#include "basis/dense_kernels.hpp"
#include "basis/tensor_kernels.hpp"
#include "basis/vector_kernels.hpp"
#include "plain_kernels.hpp"
#include "points/point_kernels.hpp"

namespace sumfact::hip::detail {
namespace {

template <class Scalar>
class HipBackend final : public Backend<Scalar> {
 public:
  std::unique_ptr<const BasisKernels<Scalar>> make(int device, const TensorTables<Scalar>& tables,
                                                   Mapping mapping) const override {
    return std::make_unique<TensorKernels<Scalar>>(device, tables, mapping);
  }

  std::unique_ptr<const BasisKernels<Scalar>> make(int device, const DenseTables<Scalar>& tables,
                                                   Mapping mapping) const override {
    return std::make_unique<DenseKernels<Scalar>>(device, tables, mapping);
  }

  std::unique_ptr<const BasisKernels<Scalar>> make(int device, const VectorAxes<Scalar>& tables,
                                                   Mapping mapping) const override {
    return std::make_unique<VectorKernels<Scalar>>(device, tables, mapping);
  }

  std::unique_ptr<const PointLauncher<Scalar>> make(int device, const PointTables<Scalar>& tables,
                                                    Op op) const override {
    return std::make_unique<CompiledPointKernel<Scalar>>(device, tables, op);
  }

  int current_device() const override { return runtime::current_device(); }

  void copy(Queue queue, const Batch<Scalar>& batch, int item_size) const override {
    for_each_copy(batch, item_size, plain_threads, [&](Copy<Scalar> work, int chunks) {
      void* arguments[] = {&work};
      runtime::launch(queue, copy_kernel<Scalar>(),
                      {chunks, static_cast<int>(work.batch.groups), plain_threads}, arguments);
    });
  }

  void launch(Queue queue, const void* kernel, int blocks, int threads, int lds_bytes,
              void** arguments) const override {
    runtime::launch(queue, {kernel}, {blocks, 1, threads, lds_bytes}, arguments);
  }

  int spilled_bytes(const void* kernel) const override { return runtime::spilled_bytes(kernel); }
};

}  // namespace

template <class Scalar>
const Backend<Scalar>* backend_for(Memory memory) {
  static const HipBackend<Scalar> backend;
  return memory == runtime::memory() ? &backend : nullptr;
}

template const Backend<float>* backend_for(Memory);
template const Backend<double>* backend_for(Memory);

}  // namespace sumfact::hip::detail
