#include "geometry/maps.hpp"

#include <algorithm>
#include <numeric>

#include "counting.hpp"
#include "geometry/cell_kernels.hpp"
#include "geometry/impl.hpp"
#include "hip_bridge.hpp"
#include "labels.hpp"
#include "strips.hpp"

namespace sumfact::detail {

/// A scan that puts the maps of the elements one after another.
struct PlaceMaps {
  MapHandle* handles;
  MapEntries layout;
  int points;

  KOKKOS_FUNCTION void operator()(Index k, Index& before, bool is_final) const {
    const MapKind kind = handles[k].kind();
    if (is_final) {
      handles[k] = MapHandle::of(before, kind);
    }
    before += layout.size(kind, points);
  }
};

struct CountKind {
  const MapHandle* handles;
  MapKind kind;

  KOKKOS_FUNCTION void operator()(Index k, Index& count) const {
    count += handles[k].kind() == kind ? 1 : 0;
  }
};

namespace {

/// If only the point at the centre is pinned, the constant term of a map can be its position.
/// This then makes its offsets exactly zero and returns it, and otherwise returns -1.
int anchor_offsets(const std::vector<int>& pins, std::vector<double>& offsets) {
  const auto is_pinned = [](int node) { return node >= 0; };
  if (std::ranges::count_if(pins, is_pinned) != 1) {
    return -1;
  }
  const auto anchor = static_cast<int>(std::ranges::find_if(pins, is_pinned) - pins.begin());
  const double radius = offsets.empty() ? 0 : std::ranges::max(offsets);
  for (std::size_t k = anchor; k < offsets.size(); k += pins.size()) {
    if (std::abs(offsets[k]) > epsilon_of<double> * radius) {
      return -1;
    }
    offsets[k] = 0;
  }
  return anchor;
}

/// A weight times det J must be a normal number, and so must det J and its reciprocal. A product of
/// two entries must leave room for the sums and the data that an operator multiplies it by.
template <class Scalar>
MapRange range_for(std::span<const double> weights) {
  constexpr double least = std::numeric_limits<Scalar>::min();
  constexpr double headroom = 1024;
  MapRange range{least, 1 / least, 1 / std::sqrt(least) / headroom};
  for (const double weight : weights) {
    if (weight != 0) {
      range.least_det = std::max(range.least_det, least / std::abs(weight));
      range.most_det = std::min(range.most_det, 1 / least / std::abs(weight));
    }
  }
  return range;
}

}  // namespace

template <class Scalar, class Exec>
ElementMaps<Scalar, Exec>::ElementMaps(const Exec& exec, const GeometryImpl<Scalar, Exec>& mesh,
                                       MeshPart part, std::vector<Sampler<Scalar, Exec>> sides,
                                       std::vector<double> offsets, FaceBatch<Exec> batch)
    : mesh_(mesh),
      layout_{mesh.shape().sizes().dim, part},
      sides_(std::move(sides)),
      batch_(std::move(batch)),
      anchor_(anchor_offsets(sides_[0].pins(), offsets)),
      handles_(allocate<MapHandle>(exec, "sumfact::geometry",
                                   part == MeshPart::cells ? mesh.elements : batch_.faces.size())) {
  const BasisImpl<Scalar, Exec>& basis = sides_[0].basis();
  const int points = basis.sizes().points;
  const std::vector<Scalar> weights = to_host(exec, basis.point_weights(), points);
  range_ = range_for<Scalar>(std::vector<double>(weights.begin(), weights.end()));
  std::vector<Scalar> rule = weights;
  rule.insert(rule.end(), offsets.begin(), offsets.end());
  rule.resize(std::size_t{1} * points * (1 + 2 * layout_.dim));
  rule_ = to_device(exec, "sumfact::geometry", rule);
  maps_.handles = handles_.data();
  maps_.rule = rule_.data();
  maps_.orientations = mesh.orientations();
  maps_.faces = batch_.faces.data();
  maps_.points = points;
}

template <class Scalar, class Exec>
void ElementMaps<Scalar, Exec>::adopt(const Arrays& arrays) {
  arrays_ = arrays;
  maps_.entries = arrays.entries.data();
  maps_.positions = arrays.positions.size() == 0 ? nullptr : arrays.positions.data();
  maps_.step = arrays.step;
  maps_.kind = arrays.kind;
  maps_.quadratics = arrays.quadratics.data();
}

template <class Scalar, class Exec>
auto ElementMaps<Scalar, Exec>::lay_out(const Exec& exec, const MeshShape<Scalar>& shape) const
    -> Arrays {
  const std::string& label = kernel_labels().geometry;
  if (part() == MeshPart::cells) {
    with_dim(layout_.dim, [&](auto dim) {
      launch_range<set_up_threads>(exec, label, size(),
                                   SortCells<Scalar, dim()>{shape, handles_.data()});
    });
  } else {
    launch_range(
        exec, label, size(),
        SortFaces{maps_.faces, mesh_.cells().maps().handles, handles_.data(), layout_.dim});
  }
  const auto count = [&](MapKind kind) {
    return static_cast<int>(count_over(exec, label, size(), CountKind{handles_.data(), kind}));
  };
  const auto sized = [&](const View<Scalar>& present, Index scalars) {
    return static_cast<Index>(present.size()) == scalars
               ? present
               : allocate_large<Scalar>(exec, "sumfact::geometry", scalars);
  };
  const int affine = count(MapKind::affine);
  const int multilinear = count(MapKind::multilinear);
  const int straight = affine + multilinear;
  const bool keeps_positions = !sides_[0].pins().empty() && anchor_ < 0 && straight > 0;
  const PlaceMaps scan{handles_.data(), layout_, maps_.points};
  Arrays made{
      sized(arrays_.entries, scan_over(exec, label, size(), scan)),
      sized(arrays_.positions, keeps_positions ? Index{size()} * layout_.dim * maps_.points : 0),
      affine};
  const MapKind usual = affine > 0     ? MapKind::affine
                        : straight > 0 ? MapKind::multilinear
                                       : MapKind::curved;
  if (count(usual) == size()) {
    made.step = MapHandle::of(layout_.size(usual, maps_.points), usual);
  }
  // Only the HIP path has kernels for one kind of mesh, and only in 3D.
  if (part() != MeshPart::cells || layout_.dim != 3 || !find_hip_backend<Scalar, Exec>()) {
    return made;
  }
  const auto fit = quadratic_fit_of(mesh_.shape().axes());
  if (affine == size() || multilinear == size()) {
    made.kind = affine == size() ? MeshKind::affine : MeshKind::multilinear;
  } else if (fit && straight < size() - straight &&
             // A Jacobian that is found from coefficients would lose digits in a skewed cell.
             count_over(exec, label, size(), CountSkewed<Scalar>{shape}) == 0) {
    made.kind = MeshKind::quadratic;
    made.quadratics = sized(arrays_.quadratics, Index{size()} * quadratic_size(3));
    launch_range<set_up_threads>(exec, label, size(),
                                 FitQuadratics<Scalar>{shape, *fit, made.quadratics.data()});
  }
  return made;
}

template <class Scalar, class Exec>
template <int Dim>
void ElementMaps<Scalar, Exec>::fill(const Exec& exec, const MeshShape<Scalar>& shape,
                                     const MapTarget<Scalar>& target, Index kept_bytes,
                                     bool has_moved) const {
  const std::string& label = kernel_labels().geometry;
  const bool has_two_sides = sides_.size() == 2;
  const auto work = sides_[0].make_work(exec, size(), kept_bytes / std::ssize(sides_));
  const auto other_work = has_two_sides ? sides_[1].make_work(exec, size(), kept_bytes / 2) : work;
  const Index step = smaller(work.capacity, other_work.capacity);
  for (Index first = 0; first < size(); first += step) {
    const Index count = smaller(step, size() - first);
    const Samples<Scalar> chunk = sides_[0].evaluate(exec, shape, work, first, count);
    if (part() == MeshPart::cells) {
      launch_strips<set_up_threads>(exec, label, count, 1 << Dim,
                                    MapCells<Scalar, Dim>{chunk, target, has_moved});
      launch_strips<set_up_threads>(exec, label, count, target.points,
                                    MapCellPoints<Scalar, Dim>{chunk, target});
    } else {
      const auto axes = mesh_.shape().axes();
      const std::vector<double> weights = axes.empty() ? std::vector{1.0} : axes[0].weights();
      launch_strips<set_up_threads>(
          exec, label, count, target.points,
          MapFaces<Scalar, Dim>{
              chunk,
              has_two_sides ? sides_[1].evaluate(exec, shape, other_work, first, count) : chunk,
              target, leading_block<Dim>(batch_.rotation),
              std::accumulate(weights.begin(), weights.end(), 0.0)});
    }
  }
  fence(exec, label);
}

template <class Scalar, class Exec>
auto ElementMaps<Scalar, Exec>::find(const Exec& exec, const char* call,
                                     const MeshShape<Scalar>& shape, bool has_moved) const
    -> Arrays {
  const Arrays arrays = lay_out(exec, shape);
  const MapTarget<Scalar> target{layout_,
                                 handles_.data(),
                                 arrays.entries.data(),
                                 arrays.positions.size() == 0 ? nullptr : arrays.positions.data(),
                                 maps_.rule,
                                 maps_.points,
                                 anchor_,
                                 range_,
                                 mesh_.orientations(),
                                 mesh_.clear_report(exec)};
  const Index kept_bytes = std::ssize(arrays.entries) * Index{sizeof(Scalar)};
  with_dim(layout_.dim, [&](auto dim) {
    this->template fill<dim()>(exec, shape, target, kept_bytes, has_moved);
  });
  if (const std::optional<DefectReport> report = mesh_.read_report(exec)) {
    const bool is_face = part() != MeshPart::cells;
    const std::vector<Face> face =
        to_host(exec, maps_.faces + (is_face ? report->item : 0), is_face ? 1 : 0);
    refuse(call, explain(*report, is_face ? face.data() : nullptr, has_moved));
  }
  return arrays;
}

SUMFACT_INSTANTIATE_CLASS(ElementMaps)

}  // namespace sumfact::detail
