// A host's speed rests on the compiler vectorizing the physics with the maps of a Geometry around
// it. GCC's report on this file shows whether it does, for each kind of element.
#include <sumfact/operator.hpp>

namespace vectorized {

using Point = sumfact::Gradients<double, 3, 3>;

struct Elasticity {
  double mu;
  double lambda;

  KOKKOS_FUNCTION void operator()(const sumfact::Site<double, 3>& /*at*/, const Point& u,
                                  Point& v) const {
    const auto strain = sym(sumfact::as_tensor(u.grad));
    assign(v.grad, lambda * trace(strain) * sumfact::identity<double, 3>() + 2 * mu * strain);
  }
};

using Matrix = sumfact::Tensor<double, 3, 3>;

/// The Jacobian of a stress that is quadratic in the strain, with point data and an integral.
struct Hardening {
  template <class T>
  KOKKOS_FUNCTION void operator()(const sumfact::Site<double, 3>& /*at*/,
                                  const sumfact::Gradients<T, 3, 3>& u, const Matrix& old,
                                  sumfact::Gradients<T, 3, 3>& v, T& energy) const {
    const auto strain = sym(sumfact::as_tensor(u.grad)) - old;
    assign(v.grad, strain * strain);
    energy = det(strain);
  }
};

sumfact::Operator<double> make(const sumfact::Geometry<double, 3>& mesh,
                               const sumfact::Field<Point>& u) {
  return make_operator(Kokkos::DefaultExecutionSpace(), mesh, inputs(u), outputs(u),
                       Elasticity{1, 2});
}

sumfact::Operator<double> make(const sumfact::Geometry<double, 3>& mesh,
                               const sumfact::Field<Point>& u, const Kokkos::View<double**>& state,
                               const Kokkos::View<double***, Kokkos::LayoutRight>& old) {
  return make_operator(Kokkos::DefaultExecutionSpace(), mesh,
                       inputs(linearized(u, state), sumfact::point_data<Matrix>(old)),
                       outputs(u, sumfact::integral<double>()), Hardening{});
}

}  // namespace vectorized
