#include <sumfact/tensor_basis.hpp>

#include <utility>

#include <sumfact/detail/fused/basis.hpp>

#include "device_store.hpp"
#include "hip_bridge.hpp"
#include "parts.hpp"
#include "portable/engines.hpp"

namespace sumfact {
namespace detail {
namespace {

template <class Scalar, class Exec>
class TensorParts final : public Parts<Scalar, Exec> {
  using Base = Parts<Scalar, Exec>;

 public:
  TensorParts(const Exec& exec, std::vector<Basis1D> axes, Options options)
      : Base("TensorBasis"),
        tables_(std::move(axes), DeviceStore<Scalar, Exec>(exec)),
        dispatcher_(exec, outline(), options,
                    [&](Path path) {
                      return path == Path::hip
                                 ? make_hip_engine(exec, tables_, options.mapping)
                                 : make_portable_engine<Exec>(tables_, options.mapping);
                    }),
        at_points_(exec, tables_, dispatcher_, options.mapping),
        fused_(exec, tables_, options.mapping) {}

  static const TensorParts& of(const TensorBasis<Scalar, Exec>& basis) {
    return static_cast<const TensorParts&>(*Base::of(basis));
  }

  const TensorTables<Scalar>& tables() const { return tables_; }
  const FusedBasis<Scalar, Exec>& fused() const { return fused_; }

  const Dispatcher<Scalar, Exec>& dispatcher() const override { return dispatcher_; }
  const PointDispatcher<Scalar, Exec>* at_points() const override { return &at_points_; }
  Oracle make_oracle() const override { return {tables_.axes(), Base::precision}; }

  std::shared_ptr<const Base> remake(const Exec& exec, Options options) const override {
    return std::make_shared<const TensorParts>(exec, tables_.axes(), options);
  }

 private:
  Outline<Scalar> outline() const {
    const Shape& shape = tables_.shape();
    return {"TensorBasis",
            {shape.dim, shape.num_nodes(), shape.num_points()},
            shape.collocated,
            tables_.point_weights()};
  }

  TensorTables<Scalar> tables_;
  Dispatcher<Scalar, Exec> dispatcher_;
  PointDispatcher<Scalar, Exec> at_points_;
  FusedBasis<Scalar, Exec> fused_;
};

}  // namespace

template <class Scalar, class Exec>
const FusedBasis<Scalar, Exec>& fused_of(const TensorBasis<Scalar, Exec>& basis) {
  return TensorParts<Scalar, Exec>::of(basis).fused();
}

}  // namespace detail

template <class Scalar, class Exec>
TensorBasis<Scalar, Exec>::TensorBasis(const Exec& exec, int dim, const Basis1D& line,
                                       Options options)
    : TensorBasis(exec, detail::repeat_axis(dim, line), options) {}

template <class Scalar, class Exec>
TensorBasis<Scalar, Exec>::TensorBasis(const Exec& exec, std::vector<Basis1D> axes, Options options)
    : TensorBasis(std::make_shared<const detail::TensorParts<Scalar, Exec>>(exec, std::move(axes),
                                                                            options)) {}

template <class Scalar, class Exec>
TensorBasis<Scalar, Exec>::TensorBasis(
    const std::shared_ptr<const detail::Parts<Scalar, Exec>>& parts)
    : AtQuadrature(parts), AtPoints(parts) {}

template <class Scalar, class Exec>
const Basis1D& TensorBasis<Scalar, Exec>::axis(int d) const {
  if (d < 0 || d >= this->dim()) {
    detail::refuse("TensorBasis::axis", "expected d from 0 to ", this->dim() - 1, ", got ", d);
  }
  return detail::TensorParts<Scalar, Exec>::of(*this).tables().axes()[d];
}

template <class Scalar, class Exec>
DeviceTables<Scalar> TensorBasis<Scalar, Exec>::device_tables() const {
  return detail::TensorParts<Scalar, Exec>::of(*this).tables().on_device();
}

template <class Exec>
bool available(const Exec& /*exec*/, Path path) {
  return path != Path::hip || detail::has_hip_path<Exec>;
}

#define SUMFACT_INSTANTIATE(Exec)                                    \
  template class TensorBasis<float, Exec>;                           \
  template class TensorBasis<double, Exec>;                          \
  template const detail::FusedBasis<float, Exec>& detail::fused_of(  \
      const TensorBasis<float, Exec>&);                              \
  template const detail::FusedBasis<double, Exec>& detail::fused_of( \
      const TensorBasis<double, Exec>&);                             \
  template bool available(const Exec&, Path);
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE)

}  // namespace sumfact
