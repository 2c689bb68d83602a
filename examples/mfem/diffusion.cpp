#include "diffusion.hpp"

using Exec = Kokkos::DefaultExecutionSpace;
using sumfact::Sizes;

constexpr bool shares_memory = Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;

const mfem::IntegrationRule& gauss_rule(int dim, int points) {
  return mfem::IntRules.Get(dim == 2 ? mfem::Geometry::SQUARE : mfem::Geometry::CUBE,
                            2 * points - 1);
}

/// Where entry (a, b) of a symmetric matrix is stored.
KOKKOS_INLINE_FUNCTION constexpr int packed(int a, int b) {
  return a < b ? b * (b + 1) / 2 + a : a * (a + 1) / 2 + b;
}

/// MFEM numbers an element's nodes by vertices, edges and faces, and its map makes that a tensor.
sumfact::Restriction<> restriction_of(const mfem::ParFiniteElementSpace& space, int nodes) {
  const Kokkos::View<int**, Kokkos::HostSpace> indices("indices", space.GetNE(), nodes);
  mfem::Array<int> unknowns;
  for (int e = 0; e < space.GetNE(); ++e) {
    const auto& map = dynamic_cast<const mfem::TensorBasisElement&>(*space.GetFE(e)).GetDofMap();
    space.GetElementDofs(e, unknowns);
    for (int node = 0; node < nodes; ++node) {
      indices(e, node) = unknowns[map[node]];
    }
  }
  return {Exec(), indices, space.GetVSize()};
}

/// (elem, entry, point) of w det J (J^T J)^-1.
Kokkos::View<double***, Kokkos::LayoutRight> factors_of(mfem::Mesh& mesh, int points) {
  const int dim = mesh.Dimension();
  const mfem::IntegrationRule& rule = gauss_rule(dim, points);
  Kokkos::View<double***, Kokkos::LayoutRight> factors("factors", mesh.GetNE(), packed(0, dim),
                                                       rule.Size());
  const auto on_host = Kokkos::create_mirror_view(factors);
  mfem::DenseMatrix metric(dim);
  for (int e = 0; e < mesh.GetNE(); ++e) {
    mfem::ElementTransformation& map = *mesh.GetElementTransformation(e);
    for (int q = 0; q < rule.Size(); ++q) {
      map.SetIntPoint(&rule[q]);
      mfem::MultAAt(map.InverseJacobian(), metric);
      for (int b = 0; b < dim; ++b) {
        for (int a = 0; a <= b; ++a) {
          // MFEM's reference interval is half as long, so each of its derivatives is twice ours.
          on_host(e, packed(a, b), q) = 4 * rule[q].weight * map.Weight() * metric(a, b);
        }
      }
    }
  }
  Kokkos::deep_copy(factors, on_host);
  return factors;
}

template <int Dim>
sumfact::Operator<double> make_diffusion(mfem::ParFiniteElementSpace& space, int points) {
  const sumfact::TensorBasis<double> basis(
      Exec(), Dim, sumfact::lagrange({.nodes = space.FEColl()->GetOrder() + 1, .points = points}));
  const auto factors = factors_of(*space.GetMesh(), points);

  using Point = sumfact::Gradients<double, Dim>;
  const auto physics = KOKKOS_LAMBDA(int e, std::int64_t q, const Point& u, Point& v) {
    for (int a = 0; a < Dim; ++a) {
      for (int b = 0; b < Dim; ++b) {
        v.grad[0][a] += factors(e, packed(a, b), q) * u.grad[0][b];
      }
    }
  };
  return sumfact::make_operator<Point, Point, Sizes<2, 3>, Sizes<3, 4>, Sizes<4, 5>, Sizes<5, 6>>(
      Exec(), basis, restriction_of(space, basis.num_nodes()), physics, factors);
}

Diffusion::Diffusion(mfem::ParFiniteElementSpace& space, int points)
    : Operator(space.GetVSize()),
      space_(space),
      fused_(space.GetMesh()->Dimension() == 2 ? make_diffusion<2>(space, points)
                                               : make_diffusion<3>(space, points)),
      x_("x", shares_memory ? 0 : Width()),
      y_("y", shares_memory ? 0 : Height()) {}

template <class X, class Y, class Staged>
void apply(const sumfact::Operator<double>& a, const X& x, const Y& y, const Staged& staged_x,
           const Staged& staged_y) {
  if constexpr (shares_memory) {
    a.apply(Exec(), x, y);
    Exec().fence();
  } else {
    Kokkos::deep_copy(staged_x, x);
    a.apply(Exec(), staged_x, staged_y);
    Kokkos::deep_copy(y, staged_y);
  }
}

void Diffusion::Mult(const mfem::Vector& x, mfem::Vector& y) const {
  apply(fused_, Kokkos::View<const double*, Kokkos::HostSpace>(x.HostRead(), x.Size()),
        Kokkos::View<double*, Kokkos::HostSpace>(y.HostWrite(), y.Size()), x_, y_);
}
