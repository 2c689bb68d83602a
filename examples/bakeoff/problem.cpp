// The geometry, the right-hand side and the error. Each is a fused operator on the coordinates.
#include "problem.hpp"

#include <cmath>
#include <numbers>

namespace bakeoff {

using sumfact::Values;
using sumfact::ValuesAndGradients;

KOKKOS_INLINE_FUNCTION double solution(const double* x) {
  constexpr double pi = std::numbers::pi;
  return sin(pi * x[0]) * sin(pi * x[1]) * sin(pi * x[2]);
}

/// Of the entry dx_i / dxi_a of a Jacobian.
KOKKOS_INLINE_FUNCTION double cofactor(const double (*j)[3], int i, int a) {
  return j[(i + 1) % 3][(a + 1) % 3] * j[(i + 2) % 3][(a + 2) % 3] -
         j[(i + 1) % 3][(a + 2) % 3] * j[(i + 2) % 3][(a + 1) % 3];
}

KOKKOS_INLINE_FUNCTION double determinant(const double (*j)[3]) {
  return j[0][0] * cofactor(j, 0, 0) + j[0][1] * cofactor(j, 0, 1) + j[0][2] * cofactor(j, 0, 2);
}

/// Fills the factors and the load.
template <int Components>
void integrate(Problem& problem) {
  using In = ValuesAndGradients<double, 3, 3>;
  using Out = Values<double, 3, Components>;
  const sumfact::Evaluator<double, 3> rule(problem.basis);
  const bool mass = problem.mass;
  const Factors::non_const_type factors("factors", problem.mesh.elements(), mass ? 1 : 6,
                                        rule.num_points());
  problem.factors = factors;
  const auto physics = KOKKOS_LAMBDA(int e, int q, const In& x, Out& f) {
    const double det = determinant(x.grad);
    const double eigenvalue = mass ? 1 : 3 * std::numbers::pi * std::numbers::pi;
    for (int c = 0; c < Components; ++c) {
      f.value[c] = rule.weight(q) * det * eigenvalue * (c + 1) * solution(x.value);
    }
    if (mass) {
      factors(e, 0, q) = rule.weight(q) * det;
      return;
    }
    for (int a = 0; a < 3; ++a) {
      for (int b = a; b < 3; ++b) {
        double sum = 0;
        for (int i = 0; i < 3; ++i) {
          sum += cofactor(x.grad, i, a) * cofactor(x.grad, i, b);
        }
        factors(e, voigt(a, b), q) = rule.weight(q) * sum / det;
      }
    }
  };
  sumfact::make_operator(
      Exec(), sumfact::inputs(sumfact::field<In>(problem.basis, problem.restriction)),
      sumfact::outputs(sumfact::field<Out>(problem.basis, problem.restriction)), physics)
      .apply(Exec(), problem.mesh.coordinates, problem.load);
}

sumfact::Basis1D line_of(int problem, int degree) {
  const bool is_collocated = problem > 4;
  return sumfact::lagrange(
      {.nodes = degree + 1,
       .points = degree + (is_collocated ? 1 : 2),
       .point_rule = is_collocated ? sumfact::Rule::lobatto : sumfact::Rule::gauss});
}

Problem::Problem(int which, int degree, int cells, sumfact::Scatter scatter, sumfact::Path path)
    : Problem(which, make_mesh(degree, cells), scatter, path) {}

Problem::Problem(int which, const Mesh& given, sumfact::Scatter scatter, sumfact::Path path)
    : Discretization{which <= 2,
                     which % 2 == 0 ? 3 : 1,
                     {Exec(), 3, line_of(which, given.degree), {.path = path}},
                     {Exec(), given.indices, given.unknowns(), scatter},
                     {}},
      number(which),
      mesh(given),
      load("load", mesh.unknowns(), components) {
  components == 1 ? integrate<1>(*this) : integrate<3>(*this);
}

Discretization<float> Problem::in_float() const {
  const FactorsOf<float>::non_const_type rounded(
      Kokkos::view_alloc("factors", Kokkos::WithoutInitializing), factors.layout());
  const double* const exact = factors.data();
  Kokkos::parallel_for(
      "bakeoff::round", Kokkos::RangePolicy<Kokkos::IndexType<PointIndex>>(0, std::ssize(rounded)),
      KOKKOS_LAMBDA(PointIndex k) { rounded.data()[k] = static_cast<float>(exact[k]); });
  return {mass, components, {Exec(), 3, basis.axis(0)}, restriction, rounded};
}

// The basis functions sum to 1, so the sum of all that is scattered is the integral.
double l2_error(const Problem& problem, const Vector& u) {
  using In = ValuesAndGradients<double, 3, 4>;  // The coordinates, and one component of u.
  using Out = Values<double, 3>;
  const Mesh mesh = problem.mesh;
  const sumfact::TensorBasis<double> fine(
      Exec(), 3, sumfact::lagrange({.nodes = mesh.degree + 1, .points = mesh.degree + 3}),
      {.path = sumfact::Path::portable});
  const sumfact::Evaluator<double, 3> rule(fine);
  const Kokkos::View<double**> parts("parts", mesh.elements(), fine.num_nodes());
  for (int c = 0; c < problem.components; ++c) {
    sumfact::apply_operator<In, Out>(
        Exec(), fine, mesh.elements(),
        KOKKOS_LAMBDA(int e, int k, int node) {
          return k < 3 ? mesh.coordinates(mesh.indices(e, node), k) : u(mesh.indices(e, node), c);
        },
        KOKKOS_LAMBDA(int /*e*/, int q, const In& in, Out& out) {
          const double error = in.value[3] - (c + 1) * solution(in.value);
          out.value[0] = rule.weight(q) * determinant(in.grad) * error * error;
        },
        KOKKOS_LAMBDA(int e, int /*k*/, int node, double part) { parts(e, node) += part; });
  }
  double square = 0;
  Kokkos::parallel_reduce(
      "bakeoff::error", mesh.elements(),
      KOKKOS_LAMBDA(int e, double& sum) {
        for (int node = 0; node < parts.extent_int(1); ++node) {
          sum += parts(e, node);
        }
      },
      square);
  return std::sqrt(square);
}

}  // namespace bakeoff
