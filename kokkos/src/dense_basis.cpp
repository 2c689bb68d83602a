#include <sumfact/dense_basis.hpp>

#include "device_store.hpp"
#include "hip_bridge.hpp"
#include "parts.hpp"
#include "portable/engines.hpp"

namespace sumfact {
namespace detail {
namespace {

template <class Scalar, class Exec>
class DenseParts final : public Parts<Scalar, Exec> {
  using Base = Parts<Scalar, Exec>;

 public:
  DenseParts(const Exec& exec, std::shared_ptr<const DenseData> given, Options options)
      : Base("DenseBasis"),
        given_(std::move(given)),
        tables_(given_->dim, given_->interp, given_->grad, given_->weights,
                DeviceStore<Scalar, Exec>(exec)),
        dispatcher_(exec, {"DenseBasis", tables_.sizes(), false, tables_.point_weights()}, options,
                    [&](Path path) {
                      return path == Path::hip
                                 ? make_hip_engine(exec, tables_, options.mapping)
                                 : make_portable_engine<Exec>(tables_, options.mapping);
                    }) {}

  const Dispatcher<Scalar, Exec>& dispatcher() const override { return dispatcher_; }
  const PointDispatcher<Scalar, Exec>* at_points() const override { return nullptr; }
  Oracle make_oracle() const override { return {given_, Base::precision}; }

  std::shared_ptr<const Base> remake(const Exec& exec, Options options) const override {
    return std::make_shared<const DenseParts>(exec, given_, options);
  }

 private:
  std::shared_ptr<const DenseData> given_;  // For checks.
  DenseTables<Scalar> tables_;
  Dispatcher<Scalar, Exec> dispatcher_;
};

}  // namespace
}  // namespace detail

template <class Scalar, class Exec>
DenseBasis<Scalar, Exec>::DenseBasis(const Exec& exec, int dim, const std::vector<double>& interp,
                                     const std::vector<double>& grad,
                                     const std::vector<double>& weights, Options options)
    : detail::Verbs<Scalar, Exec>(std::make_shared<const detail::DenseParts<Scalar, Exec>>(
          exec,
          std::make_shared<const detail::DenseData>(detail::DenseData{dim, interp, grad, weights}),
          options)) {}

#define SUMFACT_INSTANTIATE(Exec)         \
  template class DenseBasis<float, Exec>; \
  template class DenseBasis<double, Exec>;
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE)

}  // namespace sumfact
