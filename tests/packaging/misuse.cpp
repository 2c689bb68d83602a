// With MISTAKES defined, this holds mistakes that must not compile. Without, it is their control.
#include <sumfact/sumfact.hpp>

void use(const sumfact::TensorBasis<double>& basis, const sumfact::DenseBasis<double>& dense,
         const sumfact::Geometry<double, 3>& mesh, const sumfact::Restriction<>& restriction,
         [[maybe_unused]] const sumfact::Points<double>& points) {
  using Point = sumfact::Values<double, 3>;
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<double***> u;
  basis.interp(exec, u, Kokkos::View<double***>());
  const auto physics = KOKKOS_LAMBDA(int, int, const Point& in, Point& out) { out = in; };
  sumfact::make_operator<Point, Point>(exec, basis, restriction, physics);
  const auto f = sumfact::field<Point>(dense, restriction);
  const auto on_mesh = KOKKOS_LAMBDA(const sumfact::Site<double, 3>&, const Point& in, Point& out) {
    out = in;
  };
  const auto a =
      sumfact::make_operator(exec, mesh, sumfact::inputs(f), sumfact::outputs(f), on_mesh);
  const Kokkos::View<double*> x;
  a.apply(exec, x, x);

#if defined(MISTAKES)
  sumfact::make_operator(exec, mesh, sumfact::inputs(f), sumfact::outputs(f), physics);
  sumfact::make_operator<Point, Point>(exec, dense, restriction, physics);
  sumfact::make_operator(exec, points, sumfact::inputs(f), sumfact::outputs(f), on_mesh);
  sumfact::apply_operator<Point, Point>(exec, dense, 1, physics, physics, physics);
  a.apply(exec, x.data(), x);
  sumfact::field<sumfact::Values<float, 3>>(basis, restriction);
  sumfact::field<sumfact::Vectors<double, 3>>(basis, restriction);
  sumfact::make_operator(exec, mesh.interior(exec, Kokkos::View<int**>()), sumfact::inputs(f),
                         sumfact::outputs(f), on_mesh);
  basis.grad(exec, u, u);
  basis.interp(exec, u, Kokkos::View<double**>());
  basis.interp(exec, u, Kokkos::View<float***>());
  basis.interp(exec, u, Kokkos::View<const double***>());
  basis.interp(exec, u, Kokkos::View<double***, Kokkos::HostSpace>());  // A mistake on a GPU only.
  const auto lacks_point = KOKKOS_LAMBDA(int, const Point& in, Point& out) { out = in; };
  sumfact::make_operator<Point, Point>(exec, basis, restriction, lacks_point);
  const auto loses_out = KOKKOS_LAMBDA(int, int, const Point& in, Point out) { out = in; };
  sumfact::make_operator<Point, Point>(exec, basis, restriction, loses_out);
  const auto sum = sumfact::integral<double>();
  sumfact::make_operator(exec, mesh, inputs(linearized(f, x), f), outputs(f), on_mesh);
  // A compiler explains the signature once for each kind of domain, and the cells have had theirs.
  sumfact::make_operator(exec, mesh.boundary(exec, Kokkos::View<int**>()), inputs(linearized(f, x)),
                         outputs(f), on_mesh);
  sumfact::make_operator(exec, mesh, sumfact::inputs(sum), outputs(f), on_mesh);
  sumfact::make_operator(exec, mesh, inputs(f), sumfact::outputs(sumfact::maximum<int>()), on_mesh);
  sumfact::make_operator(exec, sumfact::inputs(), sumfact::outputs(sum), physics);
#endif
}
