#include <sumfact/tensor_basis.hpp>

#include <utility>

#include "device_store.hpp"
#include "dispatcher.hpp"
#include "hip_bridge.hpp"
#include "portable/portable_engine.hpp"

namespace sumfact {
namespace {

template <class Scalar, class Exec>
auto make_dispatcher(const Exec& exec, const detail::TensorTables<Scalar>& tables,
                     Options options) {
  const detail::Shape& shape = tables.shape();
  const detail::Outline<Scalar> outline{"TensorBasis",
                                        {shape.dim, shape.num_nodes(), shape.num_points()},
                                        shape.collocated,
                                        tables.point_weights()};
  return std::make_shared<const detail::Dispatcher<Scalar, Exec>>(
      exec, outline, options, [&](Path path) {
        return path == Path::hip ? detail::make_hip_engine(exec, tables, options.mapping)
                                 : detail::make_portable_engine<Scalar, Exec>(tables);
      });
}

}  // namespace

template <class Scalar, class Exec>
TensorBasis<Scalar, Exec>::TensorBasis(const Exec& exec, int dim, const Basis1D& line,
                                       Options options)
    : TensorBasis(exec, detail::repeat_axis(dim, line), options) {}

template <class Scalar, class Exec>
TensorBasis<Scalar, Exec>::TensorBasis(const Exec& exec, std::vector<Basis1D> axes, Options options)
    : TensorBasis(
          std::make_shared<const Tables>(std::move(axes), detail::DeviceStore<Scalar, Exec>(exec)),
          exec, options) {}

template <class Scalar, class Exec>
TensorBasis<Scalar, Exec>::TensorBasis(std::shared_ptr<const Tables> tables, const Exec& exec,
                                       Options options)
    : detail::Verbs<Scalar, Exec>(make_dispatcher(exec, *tables, options)),
      tables_(std::move(tables)) {}

template <class Scalar, class Exec>
const Basis1D& TensorBasis<Scalar, Exec>::axis(int d) const {
  if (d < 0 || d >= this->dim()) {
    detail::refuse("TensorBasis::axis", "expected d from 0 to ", this->dim() - 1, ", got ", d);
  }
  return tables_->axes()[d];
}

template <class Scalar, class Exec>
DeviceTables<Scalar> TensorBasis<Scalar, Exec>::device_tables() const {
  return tables_->on_device();
}

template <class Exec>
bool available(const Exec& /*exec*/, Path path) {
  return path != Path::hip || detail::has_hip_path<Exec>;
}

#define SUMFACT_INSTANTIATE(Exec)           \
  template class TensorBasis<float, Exec>;  \
  template class TensorBasis<double, Exec>; \
  template bool available(const Exec&, Path);
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE)

}  // namespace sumfact
