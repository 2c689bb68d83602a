#include "diffusion.hpp"

/// Where entry (a, b) of a symmetric matrix is stored.
KOKKOS_INLINE_FUNCTION constexpr int packed(int a, int b) {
  return a < b ? b * (b + 1) / 2 + a : a * (a + 1) / 2 + b;
}

/// (elem, entry, point) of w det J (J^T J)^-1.
Kokkos::View<const double***, Kokkos::LayoutRight> factors_of(mfem::Mesh& mesh, int points) {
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
sumfact::Operator<double> make_diffusion(mfem::Mesh& mesh,
                                         const sumfact::TensorBasis<double>& basis,
                                         const sumfact::Restriction<>& restriction) {
  const auto factors = factors_of(mesh, basis.axis(0).num_points());

  using Point = sumfact::Gradients<double, Dim>;
  const auto physics = KOKKOS_LAMBDA(int e, std::int64_t q, const Point& u, Point& v) {
    for (int a = 0; a < Dim; ++a) {
      for (int b = 0; b < Dim; ++b) {
        v.grad[0][a] += factors(e, packed(a, b), q) * u.grad[0][b];
      }
    }
  };
  return sumfact::make_operator<Point, Point, sumfact::SizeRange<2, 5>>(Exec(), basis, restriction,
                                                                        physics, factors);
}

Diffusion::Diffusion(mfem::ParMesh& mesh, int degree)
    : elements(degree, mesh.Dimension()),
      space(&mesh, &elements),
      basis(Exec(), mesh.Dimension(),
            sumfact::lagrange({.nodes = degree + 1, .points = degree + 2})),
      restriction(restriction_of(space, basis.num_nodes())),
      fused(mesh.Dimension() == 2 ? make_diffusion<2>(mesh, basis, restriction)
                                  : make_diffusion<3>(mesh, basis, restriction)),
      local(fused),
      exchanged(*space.GetProlongationMatrix(), local, *space.GetProlongationMatrix()) {
  space.GetBoundaryTrueDofs(prescribed);
  system = std::make_unique<mfem::ConstrainedOperator>(&exchanged, prescribed);
}
