#include <sumfact/detail/check/reference_geometry.hpp>

#include <algorithm>
#include <cmath>

namespace sumfact::detail {

std::vector<double> ReferenceGeometry::add(std::span<const double> jacobians) {
  const int dim = sizes_.dim;
  const Index points = sizes_.points;
  std::vector<double> measures((on_faces_ ? 1 + dim : 1) * points);
  for (Index point = 0; point < points; ++point) {
    Matrix3& inverse = covariant_.emplace_back(Matrix3{1, 0, 0, 0, 1, 0, 0, 0, 1});
    Matrix3& scaled = contravariant_.emplace_back(inverse);
    for (int k = 0; k < dim * dim; ++k) {
      scaled[k / dim * max_dim + k % dim] = inverse[k % dim * max_dim + k / dim] =
          jacobians[k * points + point];
    }
    const double det = invert(inverse);
    std::for_each(scaled.begin(), scaled.end(), [=](double& entry) { entry /= det; });

    // On a face, the gradient of the last reference coordinate points inwards.
    const auto inwards = [&](int i) { return inverse[i * max_dim + dim - 1]; };
    const double length = on_faces_ ? std::hypot(inwards(0), inwards(1), inwards(2)) : 1;
    measures[point] = std::abs(det) * length;
    for (int i = 0; on_faces_ && i < dim; ++i) {
      measures[(1 + i) * points + point] = -inwards(i) / length;
    }
  }
  return measures;
}

void ReferenceGeometry::map_gradients(const Quantities& field, Flow flow,
                                      std::span<double> planes) const {
  for (int c = 0; field.gradients && c < field.components; ++c) {
    multiply(covariant_, flow, 1,
             planes.subspan(field.plane(sizes_.dim, c, 1) * covariant_.size()));
  }
}

void ReferenceGeometry::map_directions(const Quantities& direction, FunctionSpace space, Flow flow,
                                       std::span<double> planes) const {
  const int parts = direction.parts(sizes_.dim);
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
