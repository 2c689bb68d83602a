// Creates, applies, destroys and finalizes.
#include <cmath>
#include <iostream>

#include <sumfact/sumfact.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const sumfact::TensorBasis<double> basis(exec, 3, sumfact::lagrange({.nodes = 4, .points = 5}));

  const Kokkos::View<double**> u("u", 10, basis.num_nodes());
  const Kokkos::View<double**> uq("uq", 10, basis.num_points());
  Kokkos::deep_copy(u, 3.0);
  basis.interp(exec, u, uq);

  const double last = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), uq)(9, 124);
  std::cout << basis.describe(sumfact::Op::interp, u, uq) << " gives " << last << '\n';
  return std::abs(last - 3) < 1e-12 ? 0 : 1;
}
