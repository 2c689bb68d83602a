#include <sumfact/dense_basis.hpp>

#include "device_store.hpp"
#include "dispatcher.hpp"
#include "hip_bridge.hpp"
#include "portable/engines.hpp"

namespace sumfact {
namespace detail {
namespace {

/// All that a DenseBasis owns.
template <class Scalar, class Exec>
struct DenseParts {
  DenseTables<Scalar> tables;
  Dispatcher<Scalar, Exec> dispatcher;

  DenseParts(const Exec& exec, DenseTables<Scalar> given, Options options)
      : tables(std::move(given)),
        dispatcher(exec, {"DenseBasis", tables.sizes(), false, tables.point_weights()}, options,
                   [&](Path path) {
                     return path == Path::hip ? make_hip_engine(exec, tables, options.mapping)
                                              : make_portable_engine<Exec>(tables, options.mapping);
                   }) {}
};

template <class Scalar, class Exec>
std::shared_ptr<const Dispatcher<Scalar, Exec>> make_dispatcher(const Exec& exec,
                                                                DenseTables<Scalar> tables,
                                                                Options options) {
  const auto parts =
      std::make_shared<const DenseParts<Scalar, Exec>>(exec, std::move(tables), options);
  return {parts, &parts->dispatcher};
}

}  // namespace
}  // namespace detail

template <class Scalar, class Exec>
DenseBasis<Scalar, Exec>::DenseBasis(const Exec& exec, int dim, const std::vector<double>& interp,
                                     const std::vector<double>& grad,
                                     const std::vector<double>& weights, Options options)
    : detail::Verbs<Scalar, Exec>(detail::make_dispatcher<Scalar>(
          exec, {dim, interp, grad, weights, detail::DeviceStore<Scalar, Exec>(exec)}, options)) {}

#define SUMFACT_INSTANTIATE(Exec)         \
  template class DenseBasis<float, Exec>; \
  template class DenseBasis<double, Exec>;
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE)

}  // namespace sumfact
