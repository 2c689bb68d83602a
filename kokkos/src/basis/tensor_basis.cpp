#include <sumfact/tensor_basis.hpp>

#include <utility>

#include <sumfact/detail/basis/internals.hpp>
#include <sumfact/detail/operator/basis.hpp>

#include "basis/device_store.hpp"
#include "basis/impl.hpp"
#include "hip_bridge.hpp"
#include "planned_launch.hpp"
#include "points/verbs.hpp"

namespace sumfact {
namespace detail {
namespace {

template <class Scalar, class Exec>
class TensorImpl final : public BasisImpl<Scalar, Exec> {
  using Base = BasisImpl<Scalar, Exec>;

 public:
  TensorImpl(const Exec& exec, std::vector<Basis1D> axes, Options options)
      : Base(exec, "TensorBasis", options), tables_(std::move(axes), store_.uploader(exec)) {
    this->choose_engine(exec, tables_);
    at_points_ = std::make_unique<PointVerbs<Scalar, Exec>>(*this, tables_, device_of(exec));
    this->serve_operators(std::make_unique<OperatorBasis<Scalar>>(
        tables_, &at_points_->tables(), this->dispatcher(), style_of<Exec>()));
  }

  static const TensorImpl& of(const TensorBasis<Scalar, Exec>& basis) {
    return static_cast<const TensorImpl&>(*SharedState::of<BasisVerbs<Scalar, Exec>>(basis));
  }

  const DeviceStore<Scalar, Exec>& store() const { return store_; }
  const TensorTables<Scalar>& tables() const { return tables_; }

  std::span<const Basis1D> axes() const override { return tables_.axes(); }
  const PointVerbs<Scalar, Exec>* at_points() const override { return at_points_.get(); }
  Oracle make_oracle(const Exec& /*exec*/) const override {
    return {tables_.axes(), Base::precision};
  }

  std::shared_ptr<const Base> remake(const Exec& exec, Options options) const override {
    return std::make_shared<const TensorImpl>(exec, tables_.axes(), options);
  }

 private:
  DeviceStore<Scalar, Exec> store_;
  TensorTables<Scalar> tables_;
  std::unique_ptr<const PointVerbs<Scalar, Exec>> at_points_;
};

}  // namespace

template <class Scalar, class Exec>
TableOwner<Scalar> TensorInternals<Scalar, Exec>::table_owner(
    const TensorBasis<Scalar, Exec>& basis) {
  return TensorImpl<Scalar, Exec>::of(basis).store().first_upload();
}

SUMFACT_INSTANTIATE_CLASS(TensorInternals)

}  // namespace detail

template <class Scalar, class Exec>
TensorBasis<Scalar, Exec>::TensorBasis(const Exec& exec, int dim, const Basis1D& line,
                                       Options options)
    : TensorBasis(exec, detail::repeat_axis(dim, line), options) {}

template <class Scalar, class Exec>
TensorBasis<Scalar, Exec>::TensorBasis(const Exec& exec, std::vector<Basis1D> axes, Options options)
    : AtQuadrature(std::make_shared<const detail::TensorImpl<Scalar, Exec>>(exec, std::move(axes),
                                                                            options)) {}

template <class Scalar, class Exec>
const Basis1D& TensorBasis<Scalar, Exec>::axis(int d) const {
  if (d < 0 || d >= this->dim()) {
    detail::refuse("TensorBasis::axis", "expected d from 0 to ", this->dim() - 1, ", got ", d);
  }
  return detail::TensorImpl<Scalar, Exec>::of(*this).tables().axes()[d];
}

template <class Scalar, class Exec>
DeviceTables<Scalar> TensorBasis<Scalar, Exec>::device_tables() const {
  return detail::TensorImpl<Scalar, Exec>::of(*this).tables().on_device();
}

template <class Scalar, class Exec>
void TensorBasis<Scalar, Exec>::run_at_points(const Exec& exec, Op op,
                                              const detail::PointSet<Scalar, Exec>& at,
                                              const detail::PointArrays<Scalar>& arrays,
                                              Update update) const {
  const auto& impl = detail::TensorImpl<Scalar, Exec>::of(*this);
  if (const auto* const verifier = impl.verifier()) {
    verifier->apply(exec, op, at, arrays, update);
  } else {
    impl.at_points()->apply(exec, op, at, arrays, update);
  }
}

template <class Scalar, class Exec>
Description TensorBasis<Scalar, Exec>::describe_at_points(Op op) const {
  return detail::TensorImpl<Scalar, Exec>::of(*this).at_points()->describe(op);
}

template <class Exec>
bool available(const Exec& /*exec*/, Path path) {
  if (path < Path::automatic || path > Path::hip) {
    detail::refuse("available", "expected a Path, got ", detail::index_of(path));
  }
  return path != Path::hip || detail::find_hip_backend<double, Exec>() != nullptr;
}

SUMFACT_INSTANTIATE_CLASS(TensorBasis)

#define SUMFACT_INSTANTIATE(function, Exec) template bool function(const Exec&, Path);
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE, available)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact
