// The kernels that judge the faces of a mesh, compare their two sides, and store their maps.
#pragma once

#include "geometry/jacobian.hpp"
#include "geometry/sampler.hpp"

namespace sumfact::detail {

/// What rotates the second side of each face onto the first. Below three dimensions, the rest of it
/// is the identity.
using Rotation = Tensor<double, max_dim, max_dim>;

template <int Dim>
KOKKOS_FUNCTION Tensor<double, Dim, Dim> leading_block(const Rotation& rotation) {
  return tabulate<Dim, Dim>([&](int i, int j) { return rotation[i][j]; });
}

/// The magnitudes that set the rounding of a difference between the two sides of a face.
template <int Dim>
KOKKOS_FUNCTION Tensor<double, Dim> joint_magnitudes(const Tensor<double, Dim>& first,
                                                     const Tensor<double, Dim>& second,
                                                     const Tensor<double, Dim, Dim>& rotation) {
  return first + tabulate<Dim>([&](int i) { return dot(magnitudes(rotation[i]), second); });
}

/// A face is affine if its elements are. An affine element does not say whether it is skewed, so
/// beside one of another kind it is taken to be.
struct SortFaces {
  const Face* faces;
  const MapHandle* cells;
  MapHandle* handles;
  int dim;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const MapKind a = cells[faces[k].sides[0].element].kind();
    const MapKind b = cells[faces[k].sides[1].element].kind();
    const auto is_either = [&](MapKind kind) { return a == kind || b == kind; };
    const bool may_be_skewed =
        dim == 3 && (is_either(MapKind::affine) || is_either(MapKind::skewed));
    handles[k] = MapHandle::of(0, a == b && a == MapKind::affine ? MapKind::affine
                                  : may_be_skewed                ? MapKind::skewed
                                                                 : MapKind::curved);
  }
};

/// The unit vector out of a reoriented element, whose last reference coordinate grows inwards.
template <int Dim>
KOKKOS_FUNCTION Tensor<double, Dim> normal_of(const Jacobian<Dim>& j) {
  const Tensor<double, Dim> inwards = j.inverse()[Dim - 1];
  return inwards / -norm(inwards);
}

/// Says whether a difference between the two sides of a face is too small to be one of shape. It is
/// measured against each extent of the face by itself, and off the face against the least.
template <class Scalar, int Dim>
class FaceGauge {
  using Vector = Tensor<double, Dim>;

 public:
  /// `length` is that of the reference interval, and `largest` from `joint_magnitudes`.
  KOKKOS_FUNCTION FaceGauge(const Jacobian<Dim>& j, double length, const Vector& largest)
      : largest_(largest) {
    const Vector normal = directions_[Dim - 1] = normal_of(j);
    repeat<Dim - 1>([&](int a) {
      const Vector along = j.inverse()[a] - dot(j.inverse()[a], normal) * normal;
      directions_[a] = along / norm(along);
      extents_[a] = length / norm(along);
      extents_[Dim - 1] = smaller(extents_[0], extents_[a]);
    });
  }

  /// `gain` is by how much `miss` magnifies errors in the coordinates.
  KOKKOS_FUNCTION bool admits(const Vector& miss, double gain) const {
    // Meshes are often saved with 8 digits, which is allowed for while it is a small part of a
    // face.
    constexpr double saved_rounding = 1e-7;
    constexpr double most_saved_miss = 1e-3;
    constexpr double negligible = sizeof(Scalar) == sizeof(double) ? 1e-8 : 1e-4;
    double distance = 0;
    repeat<Dim>([&](int i) { distance = larger(distance, largest_[i]); });
    bool is_small = true;
    repeat<Dim>([&](int a) {
      const double allowed =
          4 * epsilon_of<Scalar> * gain * dot(magnitudes(directions_[a]), largest_) +
          smaller(saved_rounding * gain * distance, most_saved_miss * extents_[a]) +
          negligible * extents_[a];
      is_small = is_small && std::abs(dot(directions_[a], miss)) <= allowed;
    });
    return is_small;
  }

 private:
  Vector largest_;
  Tensor<double, Dim, Dim> directions_;
  Vector extents_;
};

/// A row is a face, and its entries are the points.
template <class Scalar, int Dim>
struct MapFaces {
  using Vector = Tensor<double, Dim>;
  using Matrix = Tensor<double, Dim, Dim>;

  Samples<Scalar> minus;
  Samples<Scalar> plus;  ///< Only on interior faces.
  MapTarget<Scalar> target;
  Matrix rotation;
  double length;  ///< Of the reference interval, or of a simplex's legs.

  KOKKOS_FUNCTION bool is_interior() const {
    return target.layout.part == MeshPart::interior_faces;
  }

  template <class AnyStrip>
  KOKKOS_FUNCTION void operator()(const AnyStrip& strip) const {
    const Index k = strip.row;
    const MapKind kind = target.handles[minus.first + k].kind();
    for (Index q = strip.start; q < strip.start + strip.count; ++q) {
      const Jacobian<Dim> first(minus.template jacobian<Dim>(k, q), kind);
      judge(minus, k, q, first);
      if (kind != MapKind::affine) {
        store(k, q, 0, first);
      }
      if (is_interior()) {
        const Matrix unrotated = plus.template jacobian<Dim>(k, q);
        judge(plus, k, q, Jacobian<Dim>(unrotated, kind));
        const Jacobian<Dim> second(rotation * unrotated, kind);
        if (kind != MapKind::affine) {
          store(k, q, 1, second);
        }
        compare(k, q, first, second);
      }
      repeat<Dim>(
          [&](int i) { target.put_position(minus.first + k, i, q, minus.position(k, i, q)); });
    }
    if (kind == MapKind::affine && strip.start == 0) {
      map_affine(k);
    }
  }

  /// On its faces, det J must have the sign that it has within the element.
  KOKKOS_FUNCTION void judge(const Samples<Scalar>& side, Index k, Index q,
                             const Jacobian<Dim>& j) const {
    const FaceSide own = side.elements[side.first + k];
    const auto noise = noise_of<Scalar>(side.template largest<Dim>(k), side.elements.gains);
    const double sign = target.orientations[own.element] * own.determinant(Dim);
    target.report(side.first + k, j.defect(noise, sign, target.range), side.elements.side, q);
  }

  KOKKOS_FUNCTION void put(Index k, Index q, int number, double value) const {
    const MapHandle handle = target.handles[minus.first + k];
    const Index offset =
        handle.kind() == MapKind::affine ? number : Index{number} * target.points + q;
    target.entries[handle.start() + offset] = static_cast<Scalar>(value);
  }

  KOKKOS_FUNCTION void store(Index k, Index q, int side, const Jacobian<Dim>& j) const {
    const MapEntries layout = target.layout;
    j.store(layout, target.handles[minus.first + k].kind(), side,
            [&](int number, double value) { put(k, q, number, value); });
    if (side == 0) {
      const Vector normal = normal_of(j);
      put(k, q, layout.measure(), std::abs(j.det) * norm(j.inverse()[Dim - 1]));
      repeat<Dim>([&](int i) { put(k, q, layout.normal(i), normal[i]); });
    }
  }

  /// The map is the mean over the face. It is not taken from the element's own, so that a
  /// coordinate that is the same at all nodes of the face is exactly that at all its points.
  KOKKOS_FUNCTION void map_affine(Index k) const {
    store(k, 0, 0, Jacobian<Dim>(mean_jacobian(minus, k), MapKind::affine));
    if (is_interior()) {
      store(k, 0, 1, Jacobian<Dim>(rotation * mean_jacobian(plus, k), MapKind::affine));
    }
    for (int i = 0; i < Dim && target.anchor < 0; ++i) {
      double sum = 0;
      for (int q = 0; q < target.points; ++q) {
        sum += minus.value(k, i, q);
      }
      put(k, 0, target.layout.position(i), minus.frame(k, i).origin + sum / target.points);
    }
  }

  KOKKOS_FUNCTION Matrix mean_jacobian(const Samples<Scalar>& side, Index k) const {
    const Matrix first = side.template jacobian<Dim>(k, 0);
    Matrix sum;
    double weights = 0;
    for (int q = 0; q < target.points; ++q) {
      sum += std::abs(target.rule[q]) * (side.template jacobian<Dim>(k, q) - first);
      weights += std::abs(target.rule[q]);
    }
    return first + sum / weights;
  }

  /// How far apart the two sides have what `of(side, dir)` gives, once their centres coincide.
  template <class Of>
  KOKKOS_FUNCTION Vector miss(Index k, const Of& of) const {
    const auto centred = [&](const Samples<Scalar>& side) {
      return tabulate<Dim>([&](int i) { return of(side, i) - side.frame(k, i).centre; });
    };
    return centred(minus) - rotation * centred(plus);
  }

  KOKKOS_FUNCTION void compare(Index k, Index q, const Jacobian<Dim>& first,
                               const Jacobian<Dim>& second) const {
    const Index face = minus.first + k;
    if (!(dot(normal_of(first), normal_of(second)) < 0)) {
      target.report(face, Defect::normals_not_opposed, 0, q);
    }
    if constexpr (Dim > 1) {
      const FaceGauge<Scalar, Dim> gauge(first, length,
                                         joint_magnitudes(minus.template largest<Dim>(k),
                                                          plus.template largest<Dim>(k), rotation));
      const Gains gains = minus.elements.gains;
      const double gain = larger(gains.of_values, minus.mesh.tables.corner_gains.of_values);
      for (int corner = 0; q == 0 && corner < minus.elements[face].num_corners(Dim); ++corner) {
        const Vector apart = miss(k, [&](const Samples<Scalar>& side, int i) {
          return side.mesh.corner_of(side.elements[face], corner, i, side.frame(k, i).origin);
        });
        target.report(face, gauge.admits(apart, gain) ? Defect::none : Defect::corners_differ, 0,
                      corner);
      }
      bool is_alike = gauge.admits(
          miss(k, [&](const Samples<Scalar>& side, int i) { return side.value(k, i, q); }), gain);
      const Matrix tangents = length * transpose(first.matrix - second.matrix);
      repeat<Dim - 1>([&](int a) {
        is_alike = is_alike && gauge.admits(tangents[a], length * gains.of_gradients);
      });
      target.report(face, is_alike ? Defect::none : Defect::sides_differ, 0, q);
    }
  }
};

}  // namespace sumfact::detail
