// Makes and moves a Geometry.
#include "geometry/impl.hpp"

#include <algorithm>

#include <sumfact/detail/basis/interval.hpp>
#include <sumfact/detail/kernels/operator/mesh_domain.hpp>

#include "labels.hpp"
#include "strips.hpp"

namespace sumfact::detail {

/// Copies coordinates that have gaps between them to LayoutRight. A row is one direction of one
/// element, and its entries are the nodes.
template <class Scalar>
struct PackCoordinates {
  MeshShape<Scalar> given;
  Scalar* packed;

  template <class AnyStrip>
  KOKKOS_FUNCTION void operator()(const AnyStrip& strip) const {
    const int dim = given.tables.dim;
    for (int k = 0; k < strip.count; ++k) {
      packed[strip.first + k] = given.at(strip.row / dim, static_cast<int>(strip.row % dim),
                                         static_cast<int>(strip.start) + k);
    }
  }
};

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

template <class Scalar, class Exec>
CellTables upload_tables(const Exec& exec, const BasisImpl<Scalar, Exec>& shape,
                         const Monomials& monomials, Uploads<Exec>& uploads) {
  const ElementSizes sizes = shape.sizes();
  const auto one = std::span(monomials.nodal).first(sizes.nodes);
  const auto is_smaller = [](double a, double b) { return std::abs(a) < std::abs(b); };
  const MonomialFit fit = fit_of(monomials, sizes.dim);
  const CornerTable corners =
      shape.simplex() ? corners_of(shape.simplex()->vertices) : corners_of(shape.axes());
  // Only the nodes of a Lagrange basis are known to all digits, whatever the scalar type.
  const bool has_nodes =
      !shape.axes().empty() &&
      std::ranges::none_of(shape.axes(), [](const Basis1D& axis) { return axis.nodes().empty(); });
  return {sizes.dim,
          sizes.nodes,
          static_cast<int>(std::ranges::max_element(one, is_smaller) - one.begin()),
          uploads.add(exec, monomials.nodal),
          uploads.add(exec, fit.samples),
          uploads.add(exec, fit.matrices),
          has_nodes ? 4 * epsilon_of<double> : 8 * epsilon_of<Scalar>,
          std::ranges::count(one, 1.0) == sizes.nodes,
          uploads.add(exec, corners.starts),
          uploads.add(exec, corners.nodes),
          uploads.add(exec, corners.weights),
          corners.gains};
}

}  // namespace

template <class Scalar, class Exec>
GeometryImpl<Scalar, Exec>::GeometryImpl(const Exec& exec, int dim,
                                         const BasisPointer<Scalar, Exec>& shape,
                                         const Array<const Scalar>& coordinates, bool on_host)
    : elements(static_cast<int>(coordinates.layout.extents[0])), shape_(shape) {
  const char* const call = "Geometry";
  if (shape->sizes().dim != dim) {
    refuse(call, "expected a shape basis of dimension ", dim, ", got ", shape->sizes().dim);
  }
  if (!shape->directions().empty()) {
    refuse(call, "expected a TensorBasis or a DenseBasis as the shape, got a VectorBasis");
  }
  if (const Index count = coordinates.layout.extents[0]; count != elements) {
    refuse(call, "expected from 0 to 2^31 - 1 elements, got ", count);
  }
  if (const std::string why = mismatch_of_intervals(shape->axes()); !why.empty()) {
    refuse(call, "expected the shape basis to have ", why);
  }
  MeshShape<Scalar> given = checked(exec, call, coordinates);
  const Monomials& monomials = shape->monomials(exec);
  given.tables = upload_tables(exec, *shape, monomials, tables_);
  coordinates_ = allocate_large<Scalar>(exec, "sumfact::geometry", count_of(coordinates.layout));
  copy_in(exec, given, coordinates.layout, on_host);
  orientations_ = allocate<signed char>(exec, "sumfact::geometry", elements);
  report_ = allocate<Index>(exec, "sumfact::geometry", 1);
  cells_ = std::make_unique<ElementMaps<Scalar, Exec>>(
      exec, *this, MeshPart::cells,
      std::vector{Sampler<Scalar, Exec>(exec, shape, given.tables.first_node,
                                        given.tables.sums_to_one, Derivatives::all(dim))},
      monomials.offsets, FaceBatch<Exec>{});
  cells_->adopt(cells_->find(exec, call, present_, false));
}

template <class Scalar, class Exec>
void GeometryImpl<Scalar, Exec>::move(const Exec& exec, const Array<const Scalar>& coordinates,
                                      bool on_host) const {
  const char* const call = "Geometry::move";
  const auto held = lock();
  MeshShape<Scalar> given = checked(exec, call, coordinates);
  Kokkos::fence();  // An operator on any instance may still be reading the maps.
  const DeviceArray<Scalar, Exec> source(exec, coordinates, on_host);
  given.coordinates = source.data();

  std::vector<FaceMaps> alive;
  std::vector<ElementMaps<Scalar, Exec>*> all{cells_.get()};
  for (const auto& faces : faces_) {
    if (alive.emplace_back(faces.lock()) != nullptr) {
      all.push_back(alive.back().get());
    }
  }
  // The maps are overwritten in place. The old coordinates are kept until all are known to be good,
  // since finding the maps from those again restores every bit.
  std::vector<typename ElementMaps<Scalar, Exec>::Arrays> found;
  try {
    for (const auto* const maps : all) {
      found.push_back(maps->find(exec, call, given, true));
    }
  } catch (...) {
    const std::size_t touched = found.size() + 1;
    found.clear();
    for (const auto* const maps : std::span(all).first(touched)) {
      maps->find(exec, call, present_, true);
    }
    throw;
  }
  for (std::size_t k = 0; k < all.size(); ++k) {
    all[k]->adopt(found[k]);
  }
  copy_in(exec, given, coordinates.layout, false);
  for (const auto& known : followers_) {
    if (const auto follower = known.lock()) {
      follower->follow(exec);
    }
  }
}

template <class Scalar, class Exec>
void GeometryImpl<Scalar, Exec>::write_sites(const Exec& exec, const PointField<Scalar>& out,
                                             SiteQuantity quantity) const {
  const Maps<Scalar>& maps = cells_->maps();
  const auto launch = [&](const auto& kernel) {
    launch_range(exec, kernel_labels().sites, Index{elements} * maps.points, kernel);
  };
  const bool positions = quantity == SiteQuantity::position;
  const int dim = shape_->sizes().dim;
  dim == 1   ? launch(WriteSites<Scalar, 1>{maps, out, positions})
  : dim == 2 ? launch(WriteSites<Scalar, 2>{maps, out, positions})
             : launch(WriteSites<Scalar, 3>{maps, out, positions});
}

template <class Scalar, class Exec>
MeshShape<Scalar> GeometryImpl<Scalar, Exec>::checked(
    const Exec& exec, const char* call, const Array<const Scalar>& coordinates) const {
  shape_->dispatcher().check_device(call, "exec", device_of(exec));
  const ElementSizes sizes = shape_->sizes();
  const Index count = elements;
  const auto strides = Argument(call, "coordinates", coordinates)
                           .match({{"elem", count}, {"dir", sizes.dim}, {"node", sizes.nodes}});
  return {present_.tables, coordinates.data, strides[0], strides[1], strides[2]};
}

template <class Scalar, class Exec>
void GeometryImpl<Scalar, Exec>::copy_in(const Exec& exec, const MeshShape<Scalar>& given,
                                         const Layout& layout, bool on_host) const {
  const auto size = static_cast<Index>(coordinates_.size());
  present_ = given;
  present_.coordinates = coordinates_.data();
  if (span_of(layout) != size) {
    const DeviceArray<Scalar, Exec> source(exec, {given.coordinates, layout}, on_host);
    PackCoordinates<Scalar> pack{given, coordinates_.data()};
    pack.given.coordinates = source.data();
    const Index dim = given.tables.dim;
    launch_strips(exec, kernel_labels().geometry, elements * dim, given.tables.nodes, pack);
    present_.element_stride = dim * given.tables.nodes;
    present_.direction_stride = given.tables.nodes;
    present_.node_stride = 1;
    fence(exec, kernel_labels().geometry);
  } else if (on_host) {  // An array with no gaps is copied as it is, and keeps its strides.
    Kokkos::deep_copy(exec, coordinates_, Borrowed<const Scalar>(given.coordinates, size));
  } else {
    Kokkos::deep_copy(exec, coordinates_,
                      Borrowed<const Scalar, typename Exec::memory_space>(given.coordinates, size));
  }
  fence(exec, kernel_labels().geometry);
}

template <class Scalar, class Exec>
std::shared_ptr<const HostArray<Scalar>> GeometryImpl<Scalar, Exec>::coordinates_on_host(
    const Exec& exec) const {
  const auto size = static_cast<Index>(coordinates_.size());
  const Array<const Scalar> all{coordinates_.data(), {1, {size}, {1}}};
  const std::array<Index, max_rank> strides{present_.element_stride, present_.direction_stride,
                                            present_.node_stride};
  return std::make_shared<const HostArray<Scalar>>(exec, all, is_host<Exec>, strides);
}

template <class Scalar, class Exec>
void GeometryImpl<Scalar, Exec>::keep_moving(const FaceMaps& faces) const {
  std::erase_if(faces_, [](const auto& earlier) { return earlier.expired(); });
  faces_.push_back(faces);
}

template <class Scalar, class Exec>
void GeometryImpl<Scalar, Exec>::keep_following(
    const std::shared_ptr<MeshFollower<Exec>>& follower) const {
  std::erase_if(followers_, [](const auto& earlier) { return earlier.expired(); });
  followers_.push_back(follower);
}

template <class Scalar, class Exec>
Index* GeometryImpl<Scalar, Exec>::clear_report(const Exec& exec) const {
  Kokkos::deep_copy(exec, report_, DefectReport::nothing);
  return report_.data();
}

template <class Scalar, class Exec>
std::optional<DefectReport> GeometryImpl<Scalar, Exec>::read_report(const Exec& exec) const {
  const Index least = to_host(exec, report_)[0];
  return least == DefectReport::nothing ? std::nullopt : std::optional(DefectReport::of(least));
}

SUMFACT_INSTANTIATE_CLASS(GeometryImpl)

}  // namespace sumfact::detail
