#include "listed.hpp"

namespace sumfact::command {

Operator<double> euler(const Mesh& mesh, const Space& space, Plan plan) {
  return make_with<Euler<3>>(plan, mesh,
                             inputs(listed<Euler<3>::State>(space.basis, space.restriction)),
                             outputs(listed<Euler<3>::Fluxes>(space.basis, space.restriction)));
}

Operator<double> euler(const InteriorFaces<double, 3>& faces, const Space& space, Plan plan) {
  const auto u = listed<Euler<3>::State>(space.basis, space.restriction);
  return make_with<Euler<3>>(plan, faces, inputs(u), outputs(u));
}

}  // namespace sumfact::command
