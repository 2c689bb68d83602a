#include <sumfact/detail/check/reference_geometry.hpp>

#include <algorithm>
#include <cmath>

namespace sumfact::detail {

std::vector<double> ReferenceGeometry::add(std::span<const double> jacobians) {
  const auto [dim, nodes, points] = sizes_;
  std::vector<double> volumes(points);
  for (int point = 0; point < points; ++point) {
    Matrix3& matrix = inverses_.emplace_back(Matrix3{1, 0, 0, 0, 1, 0, 0, 0, 1});
    for (int k = 0; k < dim * dim; ++k) {
      matrix[k / dim * max_dim + k % dim] = jacobians[k * points + point];
    }
    volumes[point] = std::abs(invert(matrix));
  }
  return volumes;
}

void ReferenceGeometry::map_gradients(const FieldSet& side, bool transposed,
                                      std::span<double> planes) const {
  const int dim = sizes_.dim;
  const Index pitch = std::ssize(inverses_);
  for (int k = 0; k < side.count; ++k) {
    const Quantities& field = side.fields[k];
    for (int c = 0; field.gradients && c < field.components; ++c) {
      const auto gradient =
          planes.subspan((side.first_plane(dim, k) + field.plane(dim, c, 1)) * pitch, dim * pitch);
      std::vector<double> mapped(gradient.size());
      for (Index at = 0; at < dim * pitch; ++at) {
        const Index row = at / pitch;
        const Index point = at % pitch;
        for (int column = 0; column < dim; ++column) {
          const Index entry = transposed ? column * max_dim + row : row * max_dim + column;
          mapped[at] += inverses_[point][entry] * gradient[column * pitch + point];
        }
      }
      std::copy(mapped.begin(), mapped.end(), gradient.begin());
    }
  }
}

}  // namespace sumfact::detail
