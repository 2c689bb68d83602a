#include <sumfact/dense_basis.hpp>

#include "basis/device_store.hpp"
#include "basis/impl.hpp"

namespace sumfact {
namespace detail {
namespace {

template <class Scalar, class Exec>
class DenseImpl final : public BasisImpl<Scalar, Exec> {
  using Base = BasisImpl<Scalar, Exec>;

 public:
  DenseImpl(const Exec& exec, std::shared_ptr<const DenseData> given, Options options)
      : Base(exec, "DenseBasis", options),
        given_(std::move(given)),
        tables_(given_->dim, given_->interp, given_->grad, given_->weights, store_.uploader(exec)) {
    this->choose_engine(exec, tables_);
  }

  const PointVerbs<Scalar, Exec>* at_points() const override { return nullptr; }
  Oracle make_oracle() const override { return {given_, Base::precision}; }

  std::shared_ptr<const Base> remake(const Exec& exec, Options options) const override {
    return std::make_shared<const DenseImpl>(exec, given_, options);
  }

 private:
  std::shared_ptr<const DenseData> given_;  // The reference of a check works from these.
  DeviceStore<Scalar, Exec> store_;
  DenseTables<Scalar> tables_;
};

}  // namespace
}  // namespace detail

template <class Scalar, class Exec>
DenseBasis<Scalar, Exec>::DenseBasis(const Exec& exec, int dim, const std::vector<double>& interp,
                                     const std::vector<double>& grad,
                                     const std::vector<double>& weights, Options options)
    : BasisVerbs<Scalar, Exec>(std::make_shared<const detail::DenseImpl<Scalar, Exec>>(
          exec,
          std::make_shared<const detail::DenseData>(detail::DenseData{dim, interp, grad, weights}),
          options)) {}

SUMFACT_INSTANTIATE_CLASS(DenseBasis)

}  // namespace sumfact
