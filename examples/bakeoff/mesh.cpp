#include "mesh.hpp"

#include <cmath>
#include <numbers>

namespace bakeoff {

Mesh make_mesh(int degree, int cells) {
  const int p = degree + 1;
  const int side = cells * degree + 1;
  const Mesh mesh{degree, cells,
                  decltype(Mesh::indices)("indices", cells * cells * cells, p * p * p),
                  Vector("coordinates", side * side * side, 3),
                  Kokkos::View<bool*>("on_boundary", side * side * side)};

  const Kokkos::View<double*> nodes("nodes", p);
  std::vector<double> lobatto = sumfact::lobatto(p).points;
  Kokkos::deep_copy(nodes, Kokkos::View<double*, Kokkos::HostSpace>(lobatto.data(), p));

  Kokkos::parallel_for(
      "bakeoff::number_nodes", mesh.elements(), KOKKOS_LAMBDA(int e) {
        for (int node = 0; node < p * p * p; ++node) {
          const int i = e % cells * degree + node % p;
          const int j = e / cells % cells * degree + node / p % p;
          const int k = e / cells / cells * degree + node / p / p;
          mesh.indices(e, node) = i + side * (j + side * k);
        }
      });
  Kokkos::parallel_for(
      "bakeoff::place_nodes", mesh.unknowns(), KOKKOS_LAMBDA(int u) {
        const int along[] = {u % side, u / side % side, u / side / side};
        double bump = 1;  // Zero on the boundary, which keeps its shape.
        for (int d = 0; d < 3; ++d) {
          const int cell = along[d] / degree;
          mesh.coordinates(u, d) = (cell + (nodes(along[d] % degree) + 1) / 2) / cells;
          mesh.on_boundary(u) |= along[d] % (side - 1) == 0;
          bump *= sin(std::numbers::pi * mesh.coordinates(u, d));
        }
        for (int d = 0; d < 3; ++d) {
          mesh.coordinates(u, d) += 0.03 * (d + 1) * bump;
        }
      });
  return mesh;
}

}  // namespace bakeoff
