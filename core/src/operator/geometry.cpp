#include <sumfact/detail/operator/geometry.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include <sumfact/detail/message.hpp>

namespace sumfact::detail {
namespace {

/// A Jacobian, dx_i / dxi_a. Below three dimensions, the identity fills the rest.
struct Jacobian {
  double of[max_dim][max_dim] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

  double cofactor(int i, int a) const {
    return of[(i + 1) % 3][(a + 1) % 3] * of[(i + 2) % 3][(a + 2) % 3] -
           of[(i + 1) % 3][(a + 2) % 3] * of[(i + 2) % 3][(a + 1) % 3];
  }

  double determinant() const {
    return of[0][0] * cofactor(0, 0) + of[0][1] * cofactor(0, 1) + of[0][2] * cofactor(0, 2);
  }

  /// Writes all but the position of a map whose entries lie `step` apart.
  template <class Scalar>
  void write(MapEntries entries, Scalar* map, Index step) const {
    const double det = determinant();
    for (int i = 0; i < entries.dim; ++i) {
      for (int a = 0; a < entries.dim; ++a) {
        map[entries.inverse(a, i) * step] = static_cast<Scalar>(cofactor(i, a) / det);
      }
    }
    // On a face the last axis points inwards, and its cofactors are the cross product of the
    // others.
    const int last = entries.dim - 1;
    const double area =
        entries.on_faces ? std::hypot(cofactor(0, last), cofactor(1, last), cofactor(2, last)) : 0;
    map[entries.volume() * step] = static_cast<Scalar>(entries.on_faces ? area : std::abs(det));
    for (int i = 0; entries.on_faces && i < entries.dim; ++i) {
      map[entries.normal(i) * step] =
          static_cast<Scalar>(cofactor(i, last) / std::copysign(area, -det));
    }
  }
};

Jacobian jacobian_at(const MappedElement& element, ElementSizes sizes, int point) {
  Jacobian j;
  for (int i = 0; i < sizes.dim; ++i) {
    for (int a = 0; a < sizes.dim; ++a) {
      j.of[i][a] = element.jacobians[(i * sizes.dim + a) * sizes.points + point];
    }
  }
  return j;
}

/// It sums differences from the first, so that equal values have exactly their own mean.
double mean_of(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) {
    sum += value - values[0];
  }
  return values[0] + sum / static_cast<double>(values.size());
}

Jacobian mean_jacobian(const MappedElement& element, ElementSizes sizes) {
  Jacobian mean;
  for (int k = 0; k < sizes.dim * sizes.dim; ++k) {
    mean.of[k / sizes.dim][k % sizes.dim] =
        mean_of(element.jacobians.subspan(k * sizes.points, sizes.points));
  }
  return mean;
}

std::vector<double> offsets_of_points(const std::vector<Basis1D>& axes, int points) {
  std::vector<double> offsets;
  int below = 1;
  for (const Basis1D& axis : axes) {
    const double centre = mean_of(axis.points());
    for (int point = 0; point < points; ++point) {
      offsets.push_back(axis.points()[point / below % axis.num_points()] - centre);
    }
    below *= axis.num_points();
  }
  return offsets;
}

}  // namespace

std::string name_of(FaceName name) {
  return name.face < 0 ? text("element ", name.element)
                       : text("element ", name.element, " (on face ", name.face, ")");
}

template <class Scalar>
MapBuilder<Scalar>::MapBuilder(const Oracle& shape, ElementSizes sizes, bool on_faces)
    : sizes_(sizes), layout_{sizes.dim, on_faces} {
  const std::vector<long double> ones(sizes.nodes, 1);
  value_gain_ = static_cast<double>(shape.at_quadrature(Op::interp, ones).magnitude);
  gradient_gain_ = static_cast<double>(shape.at_quadrature(Op::grad, ones).magnitude);
  const std::vector<long double> weights = shape.at_quadrature(Op::weights, {}).values;
  rule_ = shape.dense() != nullptr ? offsets_of_points(*shape.dense())
                                   : offsets_of_points(shape.axes(), sizes.points);
  rule_.insert(rule_.begin(), weights.begin(), weights.end());
  monomials_.assign(sizes.points, 1);
  for (int a = 0; a < sizes.dim; ++a) {
    for (int k = 0; k < sizes.points << a; ++k) {
      monomials_.push_back(monomials_[k] * rule_[(1 + a) * sizes.points + k % sizes.points]);
    }
  }
}

template <class Scalar>
double MapBuilder<Scalar>::unit_rounding(const MappedElement& element, int i) const {
  double largest = 0;
  for (const double x : element.coordinates.subspan(i * sizes_.nodes, sizes_.nodes)) {
    largest = std::max(largest, std::abs(x));
  }
  // One rounding is for the coordinates themselves, and one for the sums of the basis.
  return 2 * std::numeric_limits<Scalar>::epsilon() * largest;
}

template <class Scalar>
void MapBuilder<Scalar>::check(const MappedElement& element) const {
  double noise[max_dim] = {};
  for (int i = 0; i < sizes_.dim; ++i) {
    noise[i] = rounding(element, i);
  }
  const double first = jacobian_at(element, sizes_, 0).determinant();
  for (int point = 0; point < sizes_.points; ++point) {
    const Jacobian j = jacobian_at(element, sizes_, point);
    const double det = j.determinant();
    double least = std::numeric_limits<Scalar>::min();
    for (int k = 0; k < sizes_.dim * sizes_.dim; ++k) {
      least += noise[k / sizes_.dim] * std::abs(j.cofactor(k / sizes_.dim, k % sizes_.dim));
    }
    const bool finite = std::abs(det) <= std::numeric_limits<Scalar>::max();
    if (!finite || std::abs(det) <= least) {
      refuse("Geometry", "expected det J to be finite, and not zero to the rounding of the ",
             "coordinates, got ", det, " in ", name_of(element.name), " at point ", point);
    }
    if ((det < 0) != (first < 0)) {
      refuse("Geometry", "expected det J to keep its sign, but ", name_of(element.name),
             " is tangled: it has ", first, " at point 0 and ", det, " at point ", point);
    }
  }
}

// On a tensor product of points the monomials are orthogonal, so each coefficient is a projection.
// All but the constant come from the Jacobians, which hold no large translation.
template <class Scalar>
auto MapBuilder<Scalar>::fit(const MappedElement& element, int most_axes) const -> Coefficients {
  const int points = sizes_.points;
  Coefficients found{};
  for (int k = 0; k < layout_.multilinear_size(); ++k) {
    const int axes = k / sizes_.dim;
    const int i = k % sizes_.dim;
    const int count = std::popcount<unsigned>(axes);
    const int a = count == 0 ? 0 : std::countr_zero<unsigned>(axes);
    const auto given = count == 0
                           ? element.positions.subspan(i * points, points)
                           : element.jacobians.subspan((i * sizes_.dim + a) * points, points);
    if (count <= 1) {
      found[k] = mean_of(given);
    } else if (count <= most_axes) {
      double along = 0;
      double norm = 0;
      for (int point = 0; point < points; ++point) {
        const double others = monomial(axes ^ 1 << a, point);
        along += (given[point] - given[0]) * others;
        norm += others * others;
      }
      found[k] = norm > 0 ? along / norm : 0;
    }
  }
  return found;
}

template <class Scalar>
bool MapBuilder<Scalar>::matches(const MappedElement& element,
                                 const Coefficients& coefficients) const {
  const int dim = sizes_.dim;
  const int points = sizes_.points;
  for (int i = 0; i < dim; ++i) {
    // At a high degree, a derivative is far less certain than a position. Each has its own bound,
    // so that a bend which the positions show is never smoothed away.
    const double unit = unit_rounding(element, i);
    const double most_miss = 2 * value_gain_ * unit;
    const double most_deviation = larger_gain() * unit;
    // With few points, an element can have one Jacobian at all of them and still be curved between.
    for (int point = 0; point < points; ++point) {
      double miss = -element.positions[i * points + point];
      double slopes[max_dim] = {};
      for (int axes = 0; axes < 1 << dim; ++axes) {
        const double coefficient = coefficients[layout_.coefficient(axes, i)];
        miss += coefficient * monomial(axes, point);
        for (int a = 0; a < dim && coefficient != 0; ++a) {
          slopes[a] += (axes >> a & 1) != 0 ? coefficient * monomial(axes ^ 1 << a, point) : 0;
        }
      }
      for (int a = 0; a < dim; ++a) {
        const double deviation = element.jacobians[(i * dim + a) * points + point] - slopes[a];
        if (!(std::abs(miss) <= most_miss && std::abs(deviation) <= most_deviation)) {
          return false;
        }
      }
    }
  }
  return true;
}

template <class Scalar>
MapKind MapBuilder<Scalar>::kind_of(const MappedElement& element) const {
  if (matches(element, fit(element, 1))) {
    return MapKind::affine;
  }
  return !layout_.on_faces && sizes_.dim > 1 && matches(element, fit(element, sizes_.dim))
             ? MapKind::multilinear
             : MapKind::curved;
}

template <class Scalar>
void MapBuilder<Scalar>::add_affine(const MappedElement& element) {
  const int dim = sizes_.dim;
  const Jacobian mean = mean_jacobian(element, sizes_);
  handles_.push_back(MapHandle::of(std::ssize(entries_), MapKind::affine));
  entries_.resize(entries_.size() + layout_.affine_size());
  Scalar* const map = &entries_[handles_.back().start()];
  mean.write(layout_, map, 1);
  for (int i = 0; i < dim; ++i) {
    map[layout_.position(i)] =
        static_cast<Scalar>(mean_of(element.positions.subspan(i * sizes_.points, sizes_.points)));
    std::copy_n(mean.of[i], dim, map + layout_.jacobian(i, 0));
  }
}

template <class Scalar>
Scalar* MapBuilder<Scalar>::add_curved(std::span<const double> positions) {
  handles_.push_back(MapHandle::of(std::ssize(entries_), MapKind::curved));
  entries_.resize(entries_.size() + Index{layout_.curved_size()} * sizes_.points);
  Scalar* const map = &entries_[handles_.back().start()];
  std::copy(positions.begin(), positions.end(), map + Index{layout_.position(0)} * sizes_.points);
  return map;
}

template <class Scalar>
void MapBuilder<Scalar>::add(const MappedElement& element, MapKind kind) {
  check(element);
  if (kind == MapKind::affine) {
    add_affine(element);
  } else if (kind == MapKind::multilinear) {
    handles_.push_back(MapHandle::of(std::ssize(entries_), kind));
    std::copy_n(fit(element, sizes_.dim).begin(), layout_.multilinear_size(),
                std::back_inserter(entries_));
  } else {
    Scalar* const map = add_curved(element.positions);
    for (int point = 0; point < sizes_.points; ++point) {
      jacobian_at(element, sizes_, point).write(layout_, map + point, sizes_.points);
    }
  }
}

template <class Scalar>
void MapBuilder<Scalar>::add_sites(std::span<const double> positions,
                                   std::span<const double> measures) {
  const Index points = sizes_.points;
  Scalar* const map = add_curved(positions);
  std::copy_n(measures.begin(), points, map + layout_.volume() * points);
  std::copy(measures.begin() + points, measures.end(), map + layout_.normal(0) * points);
  for (int a = 0; a < sizes_.dim; ++a) {
    std::fill_n(map + layout_.inverse(a, a) * points, points, 1);
  }
}

template <class Scalar>
void MapBuilder<Scalar>::clear() {
  handles_.clear();
  entries_.clear();
}

template class MapBuilder<float>;
template class MapBuilder<double>;

}  // namespace sumfact::detail
