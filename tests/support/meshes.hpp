// Small meshes from formulas, in any scalar type and dimension, and integrals over them.
#pragma once

#include <functional>
#include <numeric>

#include "support/random_operators.hpp"

namespace sumfact::tests {

template <int Dim>
using Position = Tensor<double, Dim>;

/// Takes a point of the reference element to physical space.
template <int Dim>
using ElementMap = std::function<Position<Dim>(const Position<Dim>&)>;

template <class Scalar>
using HostCoordinates = Kokkos::View<Scalar***, Kokkos::LayoutRight, Kokkos::HostSpace>;

/// The point with this number among the tensor products of a list of coordinates.
template <int Dim>
Position<Dim> product_point(const std::vector<double>& line, int number) {
  const auto count = static_cast<int>(line.size());
  return detail::tabulate<Dim>(
      [&](int a) { return line[number / detail::power(count, a) % count]; });
}

template <class Scalar, int Dim>
HostCoordinates<Scalar> coordinates_of(const Basis1D& line,
                                       const std::vector<ElementMap<Dim>>& maps) {
  const int nodes = detail::power(line.num_nodes(), Dim);
  const HostCoordinates<Scalar> x("x", maps.size(), Dim, nodes);
  for (int k = 0; k < std::ssize(maps) * nodes; ++k) {
    const Position<Dim> mapped = maps[k / nodes](product_point<Dim>(line.nodes(), k % nodes));
    for (int i = 0; i < Dim; ++i) {
      x(k / nodes, i, k % nodes) = static_cast<Scalar>(mapped[i]);
    }
  }
  return x;
}

/// The unit cube in `cells` cells on each axis, which `whole` then maps.
template <int Dim>
std::vector<ElementMap<Dim>> grid_of(int cells, const ElementMap<Dim>& whole) {
  std::vector<ElementMap<Dim>> maps;
  maps.reserve(detail::power(cells, Dim));
  for (int e = 0; e < detail::power(cells, Dim); ++e) {
    maps.push_back([=](const Position<Dim>& xi) {
      return whole(detail::tabulate<Dim>(
          [&](int a) { return (e / detail::power(cells, a) % cells + (1 + xi[a]) / 2) / cells; }));
    });
  }
  return maps;
}

template <int Columns>
HostMatrix<int> rows_of(const std::vector<int>& entries) {
  const HostMatrix<int> rows("rows", entries.size() / Columns, Columns);
  std::copy(entries.begin(), entries.end(), rows.data());
  return rows;
}

/// Each node has an unknown of its own.
inline Restriction<> discontinuous(int elements, int nodes, Scatter scatter = Scatter::atomic) {
  const HostMatrix<int> indices("indices", elements, nodes);
  std::iota(indices.data(), indices.data() + indices.size(), 0);
  return {Exec(), indices, std::ssize(indices), scatter};
}

/// Writes each Site to sites(row, point), where the row is that of the cell or the face.
template <class Scalar, int Dim>
struct RecordSites {
  View<Site<Scalar, Dim>**> sites;

  template <class Out>
  KOKKOS_FUNCTION void operator()(const Site<Scalar, Dim>& at, Out& /*v*/) const {
    sites(at.face < 0 ? at.element : at.face, at.point) = at;
  }
};

/// An operator that shows what a physics is told on a domain with this many rows.
template <class Scalar, int Dim>
class SiteProbe {
 public:
  template <class Domain>
  SiteProbe(const Domain& domain, const TensorBasis<Scalar>& basis, int elements, int rows)
      : sites_(
            "sites", rows,
            basis.num_points() /
                (std::is_same_v<Domain, Geometry<Scalar, Dim>> ? 1 : basis.axis(0).num_points())),
        a_(make_operator(
            Exec(), domain, inputs(),
            outputs(field<Values<Scalar, Dim>>(basis, discontinuous(elements, basis.num_nodes()))),
            RecordSites<Scalar, Dim>{sites_})) {}

  std::vector<Site<Scalar, Dim>> sites() const {
    a_.apply(Exec(), std::tie(), View<Scalar*>("y", a_.output_sizes()[0].unknowns));
    return words_of(sites_);
  }

  /// The sum of `integrand(site) * dx`.
  template <class Integrand>
  double integral(const Integrand& integrand) const {
    double sum = 0;
    for (const Site<Scalar, Dim>& at : sites()) {
      sum += static_cast<double>(at.dx) * integrand(at);
    }
    return sum;
  }

  double measure() const {
    return integral([](const Site<Scalar, Dim>& /*at*/) { return 1.0; });
  }

 private:
  View<Site<Scalar, Dim>**> sites_;
  Operator<Scalar> a_;
};

/// A mesh whose elements have one Lagrange basis on all axes.
template <class Scalar, int Dim>
struct SmallMesh {
  SmallMesh(const TensorBasis<Scalar>& shape, const std::vector<ElementMap<Dim>>& maps)
      : basis(shape),
        x(coordinates_of<Scalar, Dim>(shape.axis(0), maps)),
        geometry(Exec(), shape, x) {}

  int elements() const { return geometry.num_elements(); }

  SiteProbe<Scalar, Dim> cells() const { return {geometry, basis, elements(), elements()}; }

  /// Row `2 * Dim * e + side` is that side of element e.
  SiteProbe<Scalar, Dim> all_sides() const {
    std::vector<int> rows;
    for (int k = 0; k < 2 * Dim * elements(); ++k) {
      rows.insert(rows.end(), {k / (2 * Dim), k % (2 * Dim)});
    }
    return {geometry.boundary(Exec(), rows_of<2>(rows)), basis, elements(), 2 * Dim * elements()};
  }

  InteriorFaces<Scalar, Dim> pairs(
      const std::vector<int>& rows,
      const Tensor<Scalar, Dim, Dim>& rotation = identity<Scalar, Dim>()) const {
    return geometry.interior(Exec(), rows_of<4>(rows), rotation);
  }

  TensorBasis<Scalar> basis;
  HostCoordinates<Scalar> x;
  Geometry<Scalar, Dim> geometry;
};

/// The rotation by an angle in the plane of two coordinates. In 1D it is the identity.
template <class Scalar, int Dim>
Tensor<Scalar, Dim, Dim> rotation_by(double angle, int first = 0, int second = 1) {
  Tensor<Scalar, Dim, Dim> rotation = identity<Scalar, Dim>();
  if (second < Dim) {
    rotation[first][first] = rotation[second][second] = static_cast<Scalar>(std::cos(angle));
    rotation[second][first] = static_cast<Scalar>(std::sin(angle));
    rotation[first][second] = -rotation[second][first];
  }
  return rotation;
}

/// A rotation that leaves no axis near itself.
template <int Dim>
Tensor<double, Dim, Dim> oblique(double angle = 0.7) {
  return rotation_by<double, Dim>(angle) * rotation_by<double, Dim>(1.3 * angle, 1, 2) *
         rotation_by<double, Dim>(0.6 * angle, 0, 2);
}

/// Calls `check(Scalar{}, std::integral_constant<int, Dim>{})` for both scalar types, and for each
/// dimension from `First` on.
template <int First = 1, class Check>
void for_each_scalar_and_dim(const Check& check) {
  if constexpr (First <= 3) {
    const auto traced = [&](auto scalar) {
      SCOPED_TRACE(detail::text(First, "D, ", sizeof scalar, " bytes"));
      check(scalar, std::integral_constant<int, First>{});
    };
    traced(float{});
    traced(double{});
    for_each_scalar_and_dim<First + 1>(check);
  }
}

template <class Scalar>
inline constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();

}  // namespace sumfact::tests
