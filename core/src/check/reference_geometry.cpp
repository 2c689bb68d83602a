#include <sumfact/detail/check/reference_geometry.hpp>

#include <algorithm>
#include <cmath>

namespace sumfact::detail {

void ReferenceGeometry::add(std::span<const double> positions, std::span<const double> jacobians,
                            const Matrix3& rotation) {
  const int dim = sizes_.dim;
  const Index points = sizes_.points;
  positions_.insert(positions_.end(), positions.begin(), positions.end());
  for (Index point = 0; point < points; ++point) {
    Matrix3& inverse = covariant_.emplace_back(identity_matrix);
    Matrix3& scaled = contravariant_.emplace_back(identity_matrix);
    for (int k = 0; k < dim * dim; ++k) {
      double entry = 0;
      for (int j = 0; j < dim; ++j) {
        entry += rotation[k / dim * max_dim + j] * jacobians[(j * dim + k % dim) * points + point];
      }
      scaled[k / dim * max_dim + k % dim] = inverse[k % dim * max_dim + k / dim] = entry;
    }
    const double det = determinants_.emplace_back(invert(inverse));
    std::for_each(scaled.begin(), scaled.end(), [=](double& entry) { entry /= det; });
  }
}

ReferenceMaps ReferenceGeometry::maps() const {
  const int dim = sizes_.dim;
  const Index points = sizes_.points;
  const MapEntries layout{dim, part_};
  const int offset = layout.curved_size();
  ReferenceMaps maps{{}, std::vector<double>(covariant_.size() * 2 * offset), offset};
  for (Index k = 0; k < std::ssize(covariant_); ++k) {
    const Index start = k / points * points * 2 * offset;
    if (k % points == 0) {
      maps.handles.push_back(MapHandle::of(start, MapKind::curved));
    }
    const auto entry = [&](int number) -> double& {
      return maps.entries[start + number * points + k % points];
    };
    // On a face, the gradient of the last reference coordinate points inwards.
    const auto inwards = [&](int i) { return covariant_[k][i * max_dim + dim - 1]; };
    const bool on_faces = part_ != MeshPart::cells;
    const double length = on_faces ? std::hypot(inwards(0), inwards(1), inwards(2)) : 1;
    entry(layout.measure()) = std::abs(determinants_[k]) * length;
    for (int i = 0; i < dim; ++i) {
      entry(layout.position(i)) = positions_[(k / points * dim + i) * points + k % points];
      if (on_faces) {
        entry(layout.normal(i)) = -inwards(i) / length;
      }
      for (int a = 0; a < dim; ++a) {
        entry(offset + layout.inverse(a, i)) = covariant_[k][i * max_dim + a];
      }
      for (int side = 0; side < sides_of(part_); ++side) {
        entry(layout.inverse(i, i, side)) = entry(offset + layout.determinant(side)) = 1;
      }
    }
  }
  return maps;
}

void ReferenceGeometry::map_gradients(const Quantities& field, Flow flow,
                                      std::span<double> planes) const {
  for (int c = 0; field.derivatives.has_gradient() && c < field.components; ++c) {
    multiply(covariant_, flow, 1, planes.subspan(field.plane(c, 1) * covariant_.size()));
  }
}

void ReferenceGeometry::map_directions(const Quantities& direction, FunctionSpace space, Flow flow,
                                       std::span<double> planes) const {
  const int parts = direction.parts();
  for (int part = 0; part < parts; ++part) {
    multiply(space == FunctionSpace::curl ? covariant_ : contravariant_, flow, parts,
             planes.subspan(part * covariant_.size()));
  }
}

void ReferenceGeometry::multiply(const std::vector<Matrix3>& matrices, Flow flow, Index step,
                                 std::span<double> planes) const {
  const Index pitch = std::ssize(matrices);
  for (Index point = 0; point < pitch; ++point) {
    std::array<double, max_dim> mapped{};
    for (int k = 0; k < sizes_.dim * sizes_.dim; ++k) {
      const int row = k / sizes_.dim;
      const int column = k % sizes_.dim;
      const int entry = flow == Flow::forward ? row * max_dim + column : column * max_dim + row;
      mapped[row] += matrices[point][entry] * planes[column * step * pitch + point];
    }
    for (int row = 0; row < sizes_.dim; ++row) {
      planes[row * step * pitch + point] = mapped[row];
    }
  }
}

}  // namespace sumfact::detail
