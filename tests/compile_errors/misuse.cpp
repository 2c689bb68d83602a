// Each macro selects a mistake that must not compile. With none, this is a correct program.
#include <sumfact/sumfact.hpp>

void use(const sumfact::TensorBasis<double>& basis) {
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<double***> u;
#if defined(WRONG_RANK)
  basis.grad(exec, u, u);
#elif defined(DROPPED_COMPONENT)
  basis.interp(exec, u, Kokkos::View<double**>());
#elif defined(WRONG_SCALAR)
  basis.interp(exec, u, Kokkos::View<float***>());
#elif defined(CONST_OUTPUT)
  basis.interp(exec, u, Kokkos::View<const double***>());
#elif defined(WRONG_SPACE)
  basis.interp(exec, u, Kokkos::View<double***, Kokkos::HostSpace>());
#else
  basis.interp(exec, u, Kokkos::View<double***>());
#endif
}

void fuse(const sumfact::TensorBasis<double>& basis, const sumfact::Restriction<>& restriction) {
  using Point = sumfact::Values<double, 3>;
#if defined(WRONG_PHYSICS)
  const auto physics = KOKKOS_LAMBDA(int, const Point& u, Point& v) { v = u; };
#elif defined(PHYSICS_LOSES_OUT)
  const auto physics = KOKKOS_LAMBDA(int, int, const Point& u, Point v) { v = u; };
#else
  const auto physics = KOKKOS_LAMBDA(int, int, const Point& u, Point& v) { v = u; };
#endif
  sumfact::make_operator<Point, Point>(Kokkos::DefaultExecutionSpace(), basis, restriction,
                                       physics);
}
