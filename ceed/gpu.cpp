#include <sumfact/detail/hip_backend.hpp>
#include <sumfact/path.hpp>

#include "calls.hpp"
#include "machine.hpp"

namespace sumfact::detail::ceed {
namespace {

using HipPath = hip::detail::Backend<CeedScalar>;

const HipPath* find_hip_path() {
  return hip::detail::backend_for<CeedScalar>(hip::detail::Memory::device);
}

class Gpu final : public Machine {
 public:
  Gpu(Ceed ceed, const HipPath& hip_path)
      : ceed_(ceed), hip_path_(hip_path), queue_{hip_path.current_device(), nullptr} {}

  CeedMemType memory() const override { return CEED_MEM_DEVICE; }

  std::shared_ptr<const CeedScalar> upload(const std::vector<CeedScalar>& entries) override {
    CeedVector made = nullptr;
    check(CeedVectorCreate(ceed_, std::ssize(entries), &made));
    const std::shared_ptr<CeedVector_private> vector(
        made, [](CeedVector old) { CeedVectorDestroy(&old); });
    check(CeedVectorSetArray(made, CEED_MEM_HOST, CEED_COPY_VALUES,
                             const_cast<CeedScalar*>(entries.data())));
    return {vector,
            reading(made, CEED_MEM_DEVICE).data()};  // No later call moves the vector's array.
  }

  Verb verbs_of(const TensorTables<CeedScalar>& tables) override {
    return [this, shape = tables.shape(), contract = contractions_of(tables)](
               Op op, const Batch<CeedScalar>& batch) {
      shape.copies(op) ? hip_path_.copy(queue_, batch, shape.num_points()) : contract(op, batch);
    };
  }

  Verb verbs_of(const DenseTables<CeedScalar>& tables) override { return contractions_of(tables); }

  PointVerb verb_of(const PointTables<CeedScalar>& tables, Op op) override {
    return [this, kernel = std::shared_ptr(hip_path_.make(queue_.device, tables, op))](
               const PointWork<CeedScalar>& work) { kernel->apply(queue_, work); };
  }

 private:
  template <class Tables>
  Verb contractions_of(const Tables& tables) {
    return [this,
            kernels = std::shared_ptr(hip_path_.make(queue_.device, tables, Mapping::automatic))](
               Op op, const Batch<CeedScalar>& batch) { kernels->contract(queue_, op, batch); };
  }

  Ceed ceed_;
  const HipPath& hip_path_;
  hip::detail::Queue queue_;
};

}  // namespace

bool has_gpu() { return find_hip_path() != nullptr; }

std::unique_ptr<Machine> make_gpu(Ceed ceed) {
  const HipPath* const hip_path = find_hip_path();
  if (hip_path == nullptr) {
    throw Unavailable("this build has no HIP path");
  }
  return std::make_unique<Gpu>(ceed, *hip_path);
}

}  // namespace sumfact::detail::ceed
