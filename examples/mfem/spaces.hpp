// MFEM's spaces and rules, as sumfact takes them.
#pragma once

#include "staged.hpp"

/// Gauss points as MFEM numbers them, which is also with the first axis fastest.
inline const mfem::IntegrationRule& gauss_rule(int dim, int points) {
  const mfem::Geometry::Type shapes[] = {mfem::Geometry::SEGMENT, mfem::Geometry::SQUARE,
                                         mfem::Geometry::CUBE};
  return mfem::IntRules.Get(shapes[dim - 1], 2 * points - 1);
}

/// For a space on quadrilaterals or hexahedra, with `nodes` in an element. MFEM numbers those by
/// vertices, edges and faces, and has a map from the order of a tensor to that. In the map and in
/// an element's unknowns alike, -1 - k stands for entry k with its sign reversed.
inline sumfact::Restriction<> restriction_of(const mfem::FiniteElementSpace& space, int nodes) {
  const Kokkos::View<int**, Kokkos::HostSpace> indices("indices", space.GetNE(), nodes);
  const Kokkos::View<int**, Kokkos::HostSpace> signs("signs", space.GetNE(), nodes);
  const auto decoded = [](int k) { return k < 0 ? -1 - k : k; };
  bool has_signs = false;
  mfem::Array<int> unknowns;
  for (int e = 0; e < space.GetNE(); ++e) {
    const auto& map = dynamic_cast<const mfem::TensorBasisElement&>(*space.GetFE(e)).GetDofMap();
    space.GetElementDofs(e, unknowns);
    for (int node = 0; node < nodes; ++node) {
      const int own = map.Size() == 0 ? node : map[node];
      indices(e, node) = decoded(unknowns[decoded(own)]);
      signs(e, node) = (own < 0) == (unknowns[decoded(own)] < 0) ? 1 : -1;
      has_signs = has_signs || signs(e, node) < 0;
    }
  }
  const sumfact::Restriction<> plain(Exec(), indices, space.GetNDofs());
  return has_signs ? plain.with_signs(Exec(), signs) : plain;
}
