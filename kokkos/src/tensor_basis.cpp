#include <sumfact/tensor_basis.hpp>

#include <utility>

#include <sumfact/detail/fused/basis.hpp>

#include "device_store.hpp"
#include "hip_bridge.hpp"
#include "point_dispatcher.hpp"
#include "portable/engines.hpp"

namespace sumfact {
namespace detail {

/// All that a TensorBasis owns.
template <class Scalar, class Exec>
struct TensorParts {
  TensorTables<Scalar> tables;
  Dispatcher<Scalar, Exec> dispatcher;
  PointDispatcher<Scalar, Exec> at_points;
  FusedBasis<Scalar, Exec> fused;

  TensorParts(const Exec& exec, std::vector<Basis1D> axes, Options options)
      : tables(std::move(axes), DeviceStore<Scalar, Exec>(exec)),
        dispatcher(exec, outline(), options,
                   [&](Path path) {
                     return path == Path::hip ? make_hip_engine(exec, tables, options.mapping)
                                              : make_portable_engine<Exec>(tables, options.mapping);
                   }),
        at_points(exec, tables, dispatcher, options.mapping),
        fused(exec, tables, options.mapping) {}

  Outline<Scalar> outline() const {
    const Shape& shape = tables.shape();
    return {"TensorBasis",
            {shape.dim, shape.num_nodes(), shape.num_points()},
            shape.collocated,
            tables.point_weights()};
  }
};

template <class Scalar, class Exec>
const FusedBasis<Scalar, Exec>& FusedBasis<Scalar, Exec>::of(const TensorBasis<Scalar, Exec>& basis) {
  return basis.parts_->fused;
}

}  // namespace detail

template <class Scalar, class Exec>
TensorBasis<Scalar, Exec>::TensorBasis(const Exec& exec, int dim, const Basis1D& line,
                                       Options options)
    : TensorBasis(exec, detail::repeat_axis(dim, line), options) {}

template <class Scalar, class Exec>
TensorBasis<Scalar, Exec>::TensorBasis(const Exec& exec, std::vector<Basis1D> axes, Options options)
    : TensorBasis(std::make_shared<const Parts>(exec, std::move(axes), options)) {}

template <class Scalar, class Exec>
TensorBasis<Scalar, Exec>::TensorBasis(const std::shared_ptr<const Parts>& parts)
    : AtQuadrature({parts, &parts->dispatcher}),
      AtPoints({parts, &parts->at_points}),
      parts_(parts.get()) {}

template <class Scalar, class Exec>
const Basis1D& TensorBasis<Scalar, Exec>::axis(int d) const {
  if (d < 0 || d >= this->dim()) {
    detail::refuse("TensorBasis::axis", "expected d from 0 to ", this->dim() - 1, ", got ", d);
  }
  return parts_->tables.axes()[d];
}

template <class Scalar, class Exec>
DeviceTables<Scalar> TensorBasis<Scalar, Exec>::device_tables() const {
  return parts_->tables.on_device();
}

template <class Exec>
bool available(const Exec& /*exec*/, Path path) {
  return path != Path::hip || detail::has_hip_path<Exec>;
}

#define SUMFACT_INSTANTIATE(Exec)           \
  template class TensorBasis<float, Exec>;  \
  template class TensorBasis<double, Exec>; \
  template const detail::FusedBasis<float, Exec>& detail::FusedBasis<float, Exec>::of(const TensorBasis<float, Exec>&); \
  template const detail::FusedBasis<double, Exec>& detail::FusedBasis<double, Exec>::of(const TensorBasis<double, Exec>&); \
  template bool available(const Exec&, Path);
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE)

}  // namespace sumfact
