// The operators whose subfields have different bases.
#include "listed.hpp"

namespace sumfact::command {

Operator<double> stokes(const Mesh& mesh, const Space& velocity, const Space& pressure, Plan plan) {
  const auto u = listed<Stokes<3>::Velocity>(velocity.basis, velocity.restriction);
  const auto p = listed<Stokes<3>::Pressure, 1>(pressure.basis, pressure.restriction);
  return make_with<Stokes<3>>(plan, mesh, inputs(u, p), outputs(u, p));
}

Operator<double> curl_curl(const Mesh& mesh, const VectorBasis<double>& basis,
                           const Restriction<>& edges, Plan plan) {
  const auto u = listed<CurlCurl<3>::Point>(basis, edges);
  return make_with<CurlCurl<3>>(plan, mesh, inputs(u), outputs(u));
}

}  // namespace sumfact::command
