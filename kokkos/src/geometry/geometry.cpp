// Makes a Geometry. The verbs of its shape basis give the Jacobians, and the host judges and stores
// them an element at a time.
#include <sumfact/geometry.hpp>

#include <algorithm>

#include <sumfact/detail/kernels/operator/domain.hpp>

#include "geometry/impl.hpp"
#include "labels.hpp"

namespace sumfact {
namespace detail {

/// Writes the position or the measure of each point.
template <class Scalar, int Dim>
struct WriteSites {
  Maps<Scalar> maps;
  PointField<Scalar> out;
  bool positions;

  KOKKOS_FUNCTION void operator()(Index index) const {
    const auto e = static_cast<int>(index / maps.points);
    const Index q = index % maps.points;
    const Site<Scalar, Dim> site = CellDomain<Scalar, Dim>(maps).element(e).at(q).site;
    SUMFACT_UNROLL
    for (int d = 0; d < Dim; ++d) {
      if (positions || d == 0) {
        out(e, 0, d, q) = positions ? site.x[d] : site.dx;
      }
    }
  }
};

template <class Scalar, class Exec>
GeometryImpl<Scalar, Exec>::GeometryImpl(const Exec& exec, int dim,
                                         std::shared_ptr<const BasisImpl<Scalar, Exec>> basis,
                                         const Array<const Scalar>& given, bool on_host)
    : shape(std::move(basis)) {
  const ElementSizes sizes = shape->sizes();
  const Index count = given.layout.extents[0];
  if (sizes.dim != dim) {
    refuse("Geometry", "expected a shape basis of dimension ", dim, ", got ", sizes.dim);
  }
  if (count > std::numeric_limits<int>::max()) {
    refuse("Geometry", "expected from 0 to 2^31 - 1 elements, got ", count);
  }
  shape->dispatcher().check_device("Geometry", "exec", device_of(exec));
  const HostArray<Scalar> x(exec, given, on_host,
                            Argument("Geometry", "coordinates", given)
                                .match({{"elem", count}, {"dir", dim}, {"node", sizes.nodes}}));
  elements = static_cast<int>(count);
  coordinates.reserve(count * dim * sizes.nodes);
  for (Index row = 0; row < count * dim; ++row) {
    for (int node = 0; node < sizes.nodes; ++node) {
      coordinates.push_back(x(row / dim, row % dim, node));
    }
  }

  // The Jacobians of this many points are held at once.
  constexpr Index points_at_a_time = 1 << 18;
  const Index step = divide_up<Index>(points_at_a_time, larger(sizes.nodes, sizes.points));
  MapBuilder<Scalar> built(shape->make_oracle(exec), sizes);
  for (Index first = 0; first < count; first += step) {
    add_maps(exec, first, smaller(step, count - first), built);
  }
  affine_elements = static_cast<int>(std::count_if(built.handles().begin(), built.handles().end(),
                                                   [](MapHandle map) { return map.affine(); }));
  on_device_ = {exec, built};
}

template <class Scalar, class Exec>
void GeometryImpl<Scalar, Exec>::add_maps(const Exec& exec, Index first, Index count,
                                          MapBuilder<Scalar>& maps) const {
  const Index dim = shape->sizes().dim;
  const Index nodes = shape->sizes().nodes;
  const Index points = shape->sizes().points;
  const Index rows = count * dim;
  const auto start = coordinates.begin() + first * dim * nodes;
  const std::vector<double> x(start, start + rows * nodes);
  const auto nodal = to_device(exec, "sumfact::geometry", std::vector(start, start + rows * nodes));
  const auto evaluate = [&](Op op, const Layout& layout) {
    const auto out = allocate<Scalar>(exec, "sumfact::geometry", count_of(layout));
    shape->apply(exec, op, {nodal.data(), {2, {rows, nodes}, {nodes, 1}}}, {out.data(), layout},
                 Update::overwrite);
    const std::vector<Scalar> values = to_host(exec, out);
    return std::vector<double>(values.begin(), values.end());
  };
  const std::vector<double> positions = evaluate(Op::interp, {2, {rows, points}, {points, 1}});
  const std::vector<double> jacobians =
      evaluate(Op::grad, {3, {rows, dim, points}, {dim * points, points, 1}});
  for (Index k = 0; k < count; ++k) {
    const auto part = [&](const std::vector<double>& all) {
      return std::span(all).subspan(k * (all.size() / count), all.size() / count);
    };
    maps.add({part(x), part(positions), part(jacobians)});
  }
}

SUMFACT_INSTANTIATE_CLASS(GeometryImpl)

}  // namespace detail

template <class Scalar, int Dim, class Exec>
void Geometry<Scalar, Dim, Exec>::measure_elements(const Exec& exec,
                                                   const BasisVerbs<Scalar, Exec>& shape,
                                                   const detail::Array<const Scalar>& coordinates,
                                                   bool on_host) {
  impl_ = std::make_shared<const detail::GeometryImpl<Scalar, Exec>>(
      exec, Dim, detail::SharedState::of(shape), coordinates, on_host);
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
  impl_->shape->dispatcher().check_device(call, "exec", detail::device_of(exec));
  detail::launch_range(
      exec, detail::kernel_labels().sites, elements * points,
      detail::WriteSites<Scalar, Dim>{
          impl_->maps(), {out.data, strides[0], 0, strides[1], strides[2]}, positions});
}

template <class Scalar, int Dim, class Exec>
int Geometry<Scalar, Dim, Exec>::num_elements() const {
  return impl_->elements;
}

template <class Scalar, int Dim, class Exec>
int Geometry<Scalar, Dim, Exec>::num_affine_elements() const {
  return impl_->affine_elements;
}

template <class Scalar, int Dim, class Exec>
int Geometry<Scalar, Dim, Exec>::num_points() const {
  return impl_->shape->sizes().points;
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)   \
  template class Geometry<Scalar, 1, Exec>; \
  template class Geometry<Scalar, 2, Exec>; \
  template class Geometry<Scalar, 3, Exec>;
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact
