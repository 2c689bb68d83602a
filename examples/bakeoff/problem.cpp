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

/// Fills the factors and the load.
template <int Entries>
void integrate(Problem& problem) {
  using In = ValuesAndGradients<double, 3, 3>;
  using Out = Values<double, 3>;
  using AtPoint = sumfact::Tensor<double, Entries>;
  const sumfact::Evaluator<double, 3> rule(problem.basis);
  const Factors::non_const_type factors("factors", problem.mesh.elements(), Entries,
                                        rule.num_points());
  problem.factors = factors;
  const Vector load = problem.load;
  const auto physics = KOKKOS_LAMBDA(int /*e*/, int q, const In& x, Out& f, AtPoint& own) {
    const auto to_reference = inverse(sumfact::as_tensor(x.grad));
    const double dx = rule.weight(q) * det(sumfact::as_tensor(x.grad));
    const double eigenvalue = Entries == 1 ? 1 : 3 * std::numbers::pi * std::numbers::pi;
    f.value[0] = dx * eigenvalue * solution(x.value);
    for (int k = 0; k < (Entries == 1 ? 1 : 9); ++k) {
      own[voigt(k / 3, k % 3)] =
          Entries == 1 ? dx : dx * dot(to_reference[k / 3], to_reference[k % 3]);
    }
  };
  sumfact::make_operator(Exec(), inputs(sumfact::field<In>(problem.basis, problem.restriction)),
                         outputs(sumfact::field<Out>(problem.basis, problem.restriction),
                                 sumfact::point_data<AtPoint>(factors)),
                         physics)
      .apply(Exec(), problem.mesh.coordinates, Kokkos::subview(load, Kokkos::ALL, 0));
  Kokkos::parallel_for(
      "bakeoff::load", load.extent(0), KOKKOS_LAMBDA(int n) {
        for (int c = 1; c < load.extent_int(1); ++c) {
          load(n, c) = (c + 1) * load(n, 0);
        }
      });
}

sumfact::Basis1D line_of(int problem, int degree, PointCount points) {
  const bool is_collocated = problem > 4;
  return sumfact::lagrange(
      {.nodes = degree + 1,
       .points = degree + (is_collocated || points == PointCount::as_nodes ? 1 : 2),
       .point_rule = is_collocated ? sumfact::Rule::lobatto : sumfact::Rule::gauss});
}

Problem::Problem(int which, int degree, int cells, sumfact::Scatter scatter, sumfact::Path path,
                 PointCount points)
    : Problem(which, make_mesh(degree, cells), scatter, path, points) {}

Problem::Problem(int which, const Mesh& given, sumfact::Scatter scatter, sumfact::Path path,
                 PointCount points)
    : Discretization{which <= 2,
                     which % 2 == 0 ? 3 : 1,
                     {Exec(), 3, line_of(which, given.degree, points), {.path = path}},
                     {Exec(), given.indices, given.unknowns(), scatter},
                     {}},
      number(which),
      mesh(given),
      load("load", mesh.unknowns(), components) {
  mass ? integrate<1>(*this) : integrate<6>(*this);
}

Problem Problem::with_fewer_points() const {
  Problem made = *this;
  made.basis = {Exec(), 3, line_of(number, mesh.degree, PointCount::as_nodes)};
  made.load = Vector("load", mesh.unknowns(), components);
  mass ? integrate<1>(made) : integrate<6>(made);
  return made;
}

Discretization<float> Problem::in_float() const {
  const FactorsOf<float>::non_const_type rounded(
      Kokkos::view_alloc("factors", Kokkos::WithoutInitializing), factors.layout());
  const double* const exact = factors.data();
  Kokkos::parallel_for(
      "bakeoff::round", Kokkos::RangePolicy<Kokkos::IndexType<PointIndex>>(0, std::ssize(rounded)),
      KOKKOS_LAMBDA(PointIndex k) { rounded.data()[k] = static_cast<float>(exact[k]); });
  // The HIP path would compile kernels for each basis in float, and loading those takes half as
  // long as the solve. The operator's own kernel is as fast on either path.
  const sumfact::TensorBasis<float> plain(Exec(), 3, basis.axis(0),
                                          {.path = sumfact::Path::portable});
  return {mass, components, plain, restriction, rounded};
}

double l2_error(const Problem& problem, const Vector& u) {
  using Position = ValuesAndGradients<double, 3, 3>;
  using Value = Values<double, 3>;
  const Mesh& mesh = problem.mesh;
  const sumfact::TensorBasis<double> fine(
      Exec(), 3, sumfact::lagrange({.nodes = mesh.degree + 1, .points = mesh.degree + 3}),
      {.path = sumfact::Path::portable});
  const sumfact::Restriction<> all(Exec(), mesh.indices, mesh.unknowns());
  const sumfact::Evaluator<double, 3> rule(fine);
  const Kokkos::View<double*> square("square", 1);
  for (int c = 0; c < problem.components; ++c) {
    sumfact::make_operator(
        Exec(), inputs(sumfact::field<Position>(fine, all), sumfact::field<Value>(fine, all)),
        sumfact::outputs(sumfact::integral<double>()),
        KOKKOS_LAMBDA(int /*e*/, int q, const Position& x, const Value& found, double& sum) {
          const double error = found.value[0] - (c + 1) * solution(x.value);
          sum = rule.weight(q) * det(sumfact::as_tensor(x.grad)) * error * error;
        })
        .apply(Exec(), std::tuple(mesh.coordinates, Kokkos::subview(u, Kokkos::ALL, c)), square,
               sumfact::Update::add);
  }
  return std::sqrt(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), square)(0));
}

}  // namespace bakeoff
