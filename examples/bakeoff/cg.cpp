#include "cg.hpp"

#include <cmath>

#include "vectors.hpp"

namespace bakeoff {

template <class Scalar>
Kokkos::View<Scalar*> invert_diagonal(const Problem& problem, const sumfact::Operator<Scalar>& a) {
  const auto diagonal = zeros_like<Scalar>(problem.load);
  a.diagonal(Exec(), diagonal);
  const Kokkos::View<Scalar*> inverse("inverse", diagonal.extent(0));
  const auto on_boundary = problem.mesh.on_boundary;
  const bool prescribed = !problem.mass;
  Kokkos::parallel_for(
      "bakeoff::jacobi", inverse.size(),
      KOKKOS_LAMBDA(int i) { inverse(i) = prescribed && on_boundary(i) ? 0 : 1 / diagonal(i, 0); });
  return inverse;
}

template <class Scalar>
System<Scalar>::System(const Problem& problem, const Discretization<Scalar>& given)
    : a(make_operator(given)), inverse(invert_diagonal(problem, a)) {}

template <class Scalar>
CgHistory conjugate_gradients(const System<Scalar>& system, const VectorOf<Scalar>& r,
                              const VectorOf<Scalar>& u, const CgSettings<Scalar>& settings) {
  const Kokkos::View<Scalar*> m = system.inverse;
  const VectorOf<Scalar> p = zeros_like<Scalar>(u);
  const VectorOf<Scalar> ap = zeros_like<Scalar>(u);
  const VectorOf<Scalar>& z = ap;  // Each is used up before the other is written.
  const bool is_jacobi = !settings.precondition;

  const double first = sum_over(
      u, KOKKOS_LAMBDA(int i, int c) { return r(i, c) * m(i) * r(i, c); });
  const double goal = settings.tolerance * settings.tolerance * first;
  double residual = first;
  double last_product = 0;
  CgHistory history{};
  while (residual > goal && std::ssize(history.steps) < settings.max_iterations) {
    double product = residual;  // Of r and z.
    if (!is_jacobi) {
      settings.precondition(r, z);
      product = sum_over(
          u, KOKKOS_LAMBDA(int i, int c) { return r(i, c) * z(i, c); });
    }
    const double beta = history.steps.empty() ? 0 : product / last_product;
    for_each_entry(
        u, KOKKOS_LAMBDA(int i, int c) {
          p(i, c) = (is_jacobi ? m(i) * r(i, c) : z(i, c)) + beta * p(i, c);
        });
    system.a.apply(Exec(), p, ap);
    const double alpha =
        product / sum_over(
                      u, KOKKOS_LAMBDA(int i, int c) { return p(i, c) * ap(i, c); });
    residual = sum_over(
        u, KOKKOS_LAMBDA(int i, int c) {
          u(i, c) += alpha * p(i, c);
          r(i, c) -= alpha * ap(i, c);
          return r(i, c) * m(i) * r(i, c);
        });
    last_product = product;
    history.steps.push_back({alpha, beta});
    if (settings.progress != nullptr && history.steps.size() % (is_jacobi ? 25 : 1) == 0) {
      *settings.progress << "iteration " << history.steps.size() << ": residual "
                         << std::sqrt(residual / first) << '\n';
    }
  }
  history.converged = residual <= goal;
  return history;
}

template struct System<double>;
template struct System<float>;
template CgHistory conjugate_gradients(const System<double>&, const Vector&, const Vector&,
                                       const CgSettings<double>&);
template CgHistory conjugate_gradients(const System<float>&, const VectorOf<float>&,
                                       const VectorOf<float>&, const CgSettings<float>&);

}  // namespace bakeoff
