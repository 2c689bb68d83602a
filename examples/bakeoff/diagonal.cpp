// An entry of an element's diagonal is a sum over points of a factor times the product of two
// derivatives of one basis function. That product is again a tensor product, of entrywise products
// of B and G, so each term is an interp_transpose of a basis with those tables.
#include "problem.hpp"

namespace bakeoff {

/// The derivatives are along axes `a` and `b`. -1 stands for the value.
sumfact::TensorBasis<double> product_basis(const sumfact::Basis1D& line, int a, int b) {
  std::vector<sumfact::Basis1D> axes;
  for (int d = 0; d < 3; ++d) {
    const double repeats = d == 0 && a != b ? 2 : 1;  // For the term (b, a).
    std::vector<double> table;
    for (int q = 0; q < line.num_points(); ++q) {
      for (int i = 0; i < line.num_nodes(); ++i) {
        table.push_back(repeats * (d == a ? line.grad(q, i) : line.interp(q, i)) *
                        (d == b ? line.grad(q, i) : line.interp(q, i)));
      }
    }
    axes.push_back(sumfact::Basis1D::from_tables(table, table, {line.points(), line.weights()}));
  }
  return {Exec(), axes, {.path = sumfact::Path::portable}};
}

Kokkos::View<double*> diagonal_of(const Problem& problem) {
  const auto indices = problem.mesh.indices;
  const Kokkos::View<double**, Kokkos::LayoutRight> local("local", indices.extent(0),
                                                          indices.extent(1));
  const auto add_term = [&](int a, int b, int factor) {
    const auto basis = product_basis(problem.basis.axis(0), a, b);
    basis.interp_transpose(Exec(),
                           Kokkos::subview(problem.factors, Kokkos::ALL, factor, Kokkos::ALL),
                           local, sumfact::Update::add);
  };
  if (problem.mass) {
    add_term(-1, -1, 0);
  }
  for (int a = 0; a < 3 && !problem.mass; ++a) {
    for (int b = a; b < 3; ++b) {
      add_term(a, b, voigt(a, b));
    }
  }

  Kokkos::View<double*> diagonal("diagonal", problem.mesh.unknowns());
  Kokkos::parallel_for(
      "bakeoff::assemble_diagonal", indices.extent(0), KOKKOS_LAMBDA(int e) {
        for (int node = 0; node < indices.extent_int(1); ++node) {
          Kokkos::atomic_add(&diagonal(indices(e, node)), local(e, node));
        }
      });
  return diagonal;
}

}  // namespace bakeoff
