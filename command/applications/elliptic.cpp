#include "listed.hpp"

namespace sumfact::command {

Operator<double> poisson(const Mesh& mesh, const Space& space, Plan plan) {
  const auto u = listed<Poisson<3>::Point>(space.basis, space.restriction);
  return make_with<Poisson<3>>(plan, mesh, inputs(u), outputs(u));
}

Operator<double> poisson(const CellList<double, 3>& cells, const Space& space) {
  const auto u = listed<Poisson<3>::Point>(space.basis, space.restriction);
  return make_operator(Exec(), cells, inputs(u), outputs(u), Poisson<3>{});
}

Operator<double> elasticity(const Mesh& mesh, const Space& space, Plan plan) {
  const auto u = listed<Elasticity<3>::Point>(space.basis, space.restriction);
  return make_with<Elasticity<3>>(plan, mesh, inputs(u), outputs(u));
}

}  // namespace sumfact::command
