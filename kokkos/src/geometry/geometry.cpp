// The members of a Geometry.
#include <sumfact/geometry.hpp>

#include "geometry/impl.hpp"

namespace sumfact {

template <class Scalar, int Dim, class Exec>
void Geometry<Scalar, Dim, Exec>::set_up(const Exec& exec, const BasisVerbs<Scalar, Exec>& shape,
                                         const detail::Array<const Scalar>& coordinates,
                                         bool on_host) {
  impl_ = std::make_shared<const detail::GeometryImpl<Scalar, Exec>>(
      exec, Dim, detail::SharedState::of(shape), coordinates, on_host);
}

template <class Scalar, int Dim, class Exec>
void Geometry<Scalar, Dim, Exec>::move_to(const Exec& exec,
                                          const detail::Array<const Scalar>& coordinates,
                                          bool on_host) const {
  impl_->move(exec, coordinates, on_host);
}

template <class Scalar, int Dim, class Exec>
void Geometry<Scalar, Dim, Exec>::write_sites(const Exec& exec,
                                              const detail::Array<Scalar>& out) const {
  const bool positions = out.layout.rank == 3;
  const char* const call = positions ? "Geometry::positions" : "Geometry::measure";
  const detail::Argument output(call, positions ? "x" : "dx", out);
  const detail::Index elements = num_elements();
  const int points = num_points();
  const auto strides =
      output.match({{"elem", elements}, {positions ? "dir" : nullptr, Dim}, {"point", points}});
  output.check_distinct();
  impl_->shape().dispatcher().check_device(call, "exec", detail::device_of(exec));
  impl_->write_sites(exec, {out.data, strides[0], 0, strides[1], strides[2]},
                     positions ? detail::SiteQuantity::position : detail::SiteQuantity::measure);
}

template <class Scalar, int Dim, class Exec>
int Geometry<Scalar, Dim, Exec>::num_elements() const {
  return impl_->elements;
}

template <class Scalar, int Dim, class Exec>
int Geometry<Scalar, Dim, Exec>::num_affine_elements() const {
  return impl_->cells().affine_elements();
}

template <class Scalar, int Dim, class Exec>
int Geometry<Scalar, Dim, Exec>::num_points() const {
  return impl_->shape().sizes().points;
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)   \
  template class Geometry<Scalar, 1, Exec>; \
  template class Geometry<Scalar, 2, Exec>; \
  template class Geometry<Scalar, 3, Exec>;
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact
