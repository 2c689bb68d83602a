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

namespace {

/// Takes the arguments of Geometry. Throws std::invalid_argument.
template <class Scalar, class Exec>
MeshSide<Scalar, Exec> copy_mesh(const Exec& exec, int dim,
                                 const std::shared_ptr<const BasisImpl<Scalar, Exec>>& shape,
                                 const Array<const Scalar>& given, bool on_host) {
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
  MeshSide<Scalar, Exec> mesh{shape, static_cast<int>(count), {}};
  mesh.coordinates.reserve(count * dim * sizes.nodes);
  for (Index row = 0; row < count * dim; ++row) {
    for (int node = 0; node < sizes.nodes; ++node) {
      mesh.coordinates.push_back(x(row / dim, row % dim, node));
    }
  }
  return mesh;
}

/// The shape basis applied to the coordinates of consecutive elements.
class MappedElements {
 public:
  template <class Scalar, class Exec>
  MappedElements(const Exec& exec, const MeshSide<Scalar, Exec>& mesh, Index first, Index count)
      : count_(count) {
    const Index dim = mesh.shape->sizes().dim;
    const Index nodes = mesh.shape->sizes().nodes;
    const Index points = mesh.shape->sizes().points;
    const Index rows = count * dim;
    const auto start = mesh.coordinates.begin() + first * dim * nodes;
    x_.assign(start, start + rows * nodes);
    const auto nodal =
        to_device(exec, "sumfact::geometry", std::vector(start, start + rows * nodes));
    const auto evaluate = [&](Op op, const Layout& layout) {
      const auto out = allocate<Scalar>(exec, "sumfact::geometry", count_of(layout));
      mesh.shape->apply(exec, op, {nodal.data(), {2, {rows, nodes}, {nodes, 1}}},
                        {out.data(), layout}, Update::overwrite);
      const std::vector<Scalar> values = to_host(exec, out);
      return std::vector<double>(values.begin(), values.end());
    };
    positions_ = evaluate(Op::interp, {2, {rows, points}, {points, 1}});
    jacobians_ = evaluate(Op::grad, {3, {rows, dim, points}, {dim * points, points, 1}});
  }

  MappedElement element(Index k, FaceName name = {}) const {
    const auto part = [&](const std::vector<double>& all) {
      return std::span(all).subspan(k * (all.size() / count_), all.size() / count_);
    };
    return {part(x_), part(positions_), part(jacobians_), name};
  }

 private:
  Index count_;
  std::vector<double> x_;
  std::vector<double> positions_;
  std::vector<double> jacobians_;
};

}  // namespace

template <class Scalar, class Exec>
GeometryImpl<Scalar, Exec>::GeometryImpl(const Exec& exec, MeshPart which,
                                         std::vector<MeshSide<Scalar, Exec>> given)
    : part(which), sides(std::move(given)), elements(sides[0].elements) {
  std::vector<MapBuilder<Scalar>> built;
  built.reserve(sides.size());
  for (const MeshSide<Scalar, Exec>& side : sides) {
    built.emplace_back(side.shape->make_oracle(exec), side.shape->sizes(), part != MeshPart::cells);
  }
  // The Jacobians of this many points are held at once.
  constexpr Index points_at_a_time = 1 << 18;
  const Index step =
      divide_up<Index>(points_at_a_time, larger(shape().sizes().nodes, shape().sizes().points));
  for (Index first = 0; first < elements; first += step) {
    const Index count = smaller(step, elements - first);
    std::vector<MappedElements> mapped;
    mapped.reserve(sides.size());
    for (const MeshSide<Scalar, Exec>& side : sides) {
      mapped.emplace_back(exec, side, first, count);
    }
    for (Index k = 0; k < count; ++k) {
      // Both sides of a face are stored alike, so that one handle serves them.
      MapKind kind = built[0].kind_of(mapped[0].element(k));
      if (sides.size() == 2 && kind != built[1].kind_of(mapped[1].element(k))) {
        kind = MapKind::curved;
      }
      for (std::size_t side = 0; side < sides.size(); ++side) {
        built[side].add(mapped[side].element(k, name(first + k, side)), kind);
      }
      affine_elements += kind == MapKind::affine ? 1 : 0;
    }
  }
  for (const MapBuilder<Scalar>& side : built) {
    on_device_.emplace_back(exec, side);
  }
  names_ = to_device(exec, "sumfact::geometry", sides[0].names);
}

template <class Scalar, class Exec>
Maps<Scalar> GeometryImpl<Scalar, Exec>::maps() const {
  Maps<Scalar> all = on_device_.front().maps(shape().sizes().points, 0);
  all.faces = names_.data();
  all.other_entries = on_device_.back().maps(all.points, 0).entries;
  return all;
}

SUMFACT_INSTANTIATE_CLASS(GeometryImpl)

}  // namespace detail

template <class Scalar, int Dim, class Exec>
void Geometry<Scalar, Dim, Exec>::measure_elements(const Exec& exec,
                                                   const BasisVerbs<Scalar, Exec>& shape,
                                                   const detail::Array<const Scalar>& coordinates,
                                                   bool on_host) {
  std::vector<detail::MeshSide<Scalar, Exec>> cells;
  cells.push_back(
      detail::copy_mesh(exec, Dim, detail::SharedState::of(shape), coordinates, on_host));
  impl_ = std::make_shared<const detail::GeometryImpl<Scalar, Exec>>(exec, detail::MeshPart::cells,
                                                                     std::move(cells));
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
  return impl_->shape().sizes().points;
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)   \
  template class Geometry<Scalar, 1, Exec>; \
  template class Geometry<Scalar, 2, Exec>; \
  template class Geometry<Scalar, 3, Exec>;
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact
