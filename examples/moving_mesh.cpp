// The Laplacian on a curved mesh that moves between applies. For u = x, the energy u^T A u is the
// volume of the mesh, which is known after each move.
//
//   moving_mesh [CELLS]    A cube of CELLS^3 cubic elements. 46 of them make 12 million points.
#include <cmath>
#include <cstdlib>
#include <iostream>

#include <sumfact/sumfact.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using Coordinates = Kokkos::View<double***, Kokkos::LayoutRight>;

constexpr int degree = 3;
constexpr int p = degree + 1;

/// The unknowns form one grid, with the first axis fastest.
Kokkos::View<int**> grid_indices(int cells) {
  const Kokkos::View<int**> indices("indices", cells * cells * cells, p * p * p);
  Kokkos::parallel_for(
      "indices", indices.extent(0), KOKKOS_LAMBDA(int e) {
        for (int node = 0; node < p * p * p; ++node) {
          for (int a = 0, cell = e, rest = node, stride = 1; a < 3;
               ++a, cell /= cells, rest /= p, stride *= cells * degree + 1) {
            indices(e, node) += (cell % cells * degree + rest % p) * stride;
          }
        }
      });
  return indices;
}

/// The unit cube, stretched along x by 1 + t and bent in a way that keeps its volume.
void place(const Coordinates& x, const sumfact::Basis1D& line, int cells, double t) {
  const sumfact::Tensor<double, p> nodes{line.nodes()[0], line.nodes()[1], line.nodes()[2],
                                         line.nodes()[3]};
  Kokkos::parallel_for(
      "place", x.extent(0), KOKKOS_LAMBDA(int e) {
        for (int node = 0; node < p * p * p; ++node) {
          double unit[3];
          for (int a = 0, cell = e, rest = node; a < 3; ++a, cell /= cells, rest /= p) {
            unit[a] = (cell % cells + (nodes[rest % p] + 1) / 2) / cells;
          }
          x(e, 0, node) = (1 + t) * unit[0] + std::sin(3 * unit[1] + t) / 5;
          x(e, 1, node) = unit[1] + std::sin(2 * unit[2] - t) / 5;
          x(e, 2, node) = unit[2];
        }
      });
}

bool run(int cells) {
  const Exec exec;
  const int num_unknowns = static_cast<int>(std::pow(cells * degree + 1, 3));
  const sumfact::TensorBasis<double> basis(exec, 3, sumfact::lagrange({.nodes = 4, .points = 5}));
  const Coordinates coordinates("coordinates", cells * cells * cells, 3, basis.num_nodes());
  place(coordinates, basis.axis(0), cells, 0);
  const sumfact::Geometry<double, 3> mesh(exec, basis, coordinates);
  const sumfact::Restriction<> unknowns(exec, grid_indices(cells), num_unknowns);

  using G = sumfact::Gradients<double, 3>;
  const auto u = sumfact::field<G, sumfact::Sizes<4, 5>>(basis, unknowns);
  const auto laplace = sumfact::make_operator(
      exec, mesh, sumfact::inputs(u), sumfact::outputs(u),
      KOKKOS_LAMBDA(const sumfact::Site<double, 3>&, const G& du, G& dv) { dv = du; });
  std::cout << 1e-6 * mesh.num_elements() * mesh.num_points() << " million points, on "
            << laplace.describe() << '\n';

  const Kokkos::View<double**> nodes("nodes", num_unknowns, 3);
  const auto x = Kokkos::subview(nodes, Kokkos::ALL, 0);
  const Kokkos::View<double*> y("y", num_unknowns);
  bool is_right = true;
  for (const double t : {0.25, 0.5, 0.75, 1.0}) {
    place(coordinates, basis.axis(0), cells, t);
    exec.fence();
    const Kokkos::Timer timer;
    mesh.move(exec, coordinates);
    const double seconds = timer.seconds();
    mesh.nodes(exec, basis, unknowns, nodes);
    laplace.apply(exec, x, y);
    double energy = 0;
    Kokkos::parallel_reduce(
        "energy", num_unknowns, KOKKOS_LAMBDA(int k, double& sum) { sum += x(k) * y(k); }, energy);
    std::cout << "moved in " << 1e3 * seconds << " ms, and the energy misses the volume by "
              << energy - (1 + t) << '\n';
    is_right = is_right && std::abs(energy - (1 + t)) < 1e-9;
  }
  const sumfact::Report report = sumfact::cross_check(exec, laplace);
  std::cout << report << '\n';
  return is_right && report.passed();
}

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  constexpr long most_cells = 200;
  char* rest = nullptr;
  const long cells = argc > 1 ? std::strtol(argv[1], &rest, 10) : 6;
  if (argc > 2 || (rest != nullptr && *rest != '\0') || cells < 1 || cells > most_cells) {
    std::cerr << "usage: moving_mesh [CELLS], with 1 to " << most_cells << " cells on an axis\n";
    return 2;
  }
  return run(static_cast<int>(cells)) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
