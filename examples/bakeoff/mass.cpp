#include "problem.hpp"

namespace bakeoff {

using sumfact::Sizes;

template <int Components>
sumfact::Operator<double> make_mass(const Problem& problem) {
  using Point = sumfact::Values<double, 3, Components>;
  const Factors factors = problem.factors;
  const auto physics = KOKKOS_LAMBDA(int e, PointIndex q, const Point& u, Point& v) {
    for (int c = 0; c < Components; ++c) {
      v.value[c] = factors(e, 0, q) * u.value[c];
    }
  };
  return sumfact::make_operator<Point, Point, Sizes<2, 3>, Sizes<3, 4>, Sizes<4, 5>, Sizes<5, 6>,
                                Sizes<6, 7>, Sizes<7, 8>, Sizes<8, 9>, Sizes<9, 10>>(
      Exec(), problem.basis, problem.restriction, physics, factors);
}

template sumfact::Operator<double> make_mass<1>(const Problem&);
template sumfact::Operator<double> make_mass<3>(const Problem&);

}  // namespace bakeoff
