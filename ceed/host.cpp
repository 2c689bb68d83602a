#include <array>

#include <sumfact/detail/simd/kernels.hpp>

#include "machine.hpp"

namespace sumfact::detail::ceed {
namespace {

/// It works on the calling thread.
class Host final : public Machine {
 public:
  CeedMemType memory() const override { return CEED_MEM_HOST; }

  std::shared_ptr<const CeedScalar> upload(const std::vector<CeedScalar>& entries) override {
    const auto copy = std::make_shared<const std::vector<CeedScalar>>(entries);
    return {copy, copy->data()};
  }

  Verb verbs_of(const TensorTables<CeedScalar>& tables) override {
    return [this, shape = tables.shape(), contract = contractions_of(tables)](
               Op op, const Batch<CeedScalar>& batch) {
      shape.copies(op) ? simd::copy(batch, shape.num_points(), worker(0)) : contract(op, batch);
    };
  }

  Verb verbs_of(const DenseTables<CeedScalar>& tables) override { return contractions_of(tables); }

  PointVerb verb_of(const PointTables<CeedScalar>& tables, Op op) override {
    return [this, kernel = simd::make_kernel(tables, op)](const PointWork<CeedScalar>& work) {
      kernel.run(work, worker(kernel.scratch_bytes));
    };
  }

 private:
  struct alignas(simd::cache_line_bytes) CacheLine {
    std::byte bytes[simd::cache_line_bytes];
  };

  template <class Tables>
  Verb contractions_of(const Tables& tables) {
    std::array<simd::Kernel<Batch<CeedScalar>>, num_contractions> kernels;
    for (const Op op : contractions) {
      kernels[index_of(op)] = simd::make_kernel(tables, op);
    }
    return [this, kernels](Op op, const Batch<CeedScalar>& batch) {
      kernels[index_of(op)].run(batch, worker(kernels[index_of(op)].scratch_bytes));
    };
  }

  simd::Worker worker(std::size_t scratch_bytes) {
    scratch_.resize(larger(scratch_.size(), divide_up(scratch_bytes, sizeof(CacheLine))));
    return {0, 1, scratch_.data()};
  }

  std::vector<CacheLine> scratch_;
};

}  // namespace

std::unique_ptr<Machine> make_host() { return std::make_unique<Host>(); }

}  // namespace sumfact::detail::ceed
