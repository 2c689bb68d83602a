// The volume of a curved mesh on each available path: Jacobians by `grad`, the sum by `weights`.
#include <iomanip>
#include <iostream>
#include <optional>
#include <string_view>

#include <sumfact/sumfact.hpp>

#include "node_table.hpp"
#include "torus.hpp"

using Exec = Kokkos::DefaultExecutionSpace;
using Nodes = Kokkos::View<double***, Kokkos::LayoutRight>;       // (elem, comp, node)
using Jacobians = Kokkos::View<double****, Kokkos::LayoutRight>;  // (elem, comp, dir, point)
using Weights = Kokkos::View<double**, Kokkos::LayoutRight>;      // (elem, point)

constexpr const char* usage =
    "usage: mesh_volume [FILE NODES_PER_AXIS [EXACT_VOLUME]]\n"
    "FILE has a row \"x [y [z]]\" for each Lobatto node, element after element, with the first "
    "axis\n"
    "fastest. With no arguments, the mesh is a torus.\n";

Nodes upload(const NodeTable& table, int nodes) {
  const std::size_t rows = table.coordinates.size() / table.dim;
  if (rows % nodes != 0) {
    throw std::runtime_error("expected whole elements of " + std::to_string(nodes) +
                             " nodes, got " + std::to_string(rows) + " rows");
  }
  Nodes x("x", rows / nodes, table.dim, nodes);
  const auto host = Kokkos::create_mirror_view(x);
  for (std::size_t row = 0; row < rows; ++row) {
    for (int c = 0; c < table.dim; ++c) {
      host(row / nodes, c, row % nodes) = table.coordinates[row * table.dim + c];
    }
  }
  Kokkos::deep_copy(x, host);
  return x;
}

/// The Jacobian determinant at one point of an element.
KOKKOS_INLINE_FUNCTION double determinant(const Jacobians& dx, int e, int q) {
  const int dim = dx.extent_int(1);
  const auto j = [&](int c, int d) { return c < dim && d < dim ? dx(e, c, d, q) : c == d; };
  return j(0, 0) * (j(1, 1) * j(2, 2) - j(1, 2) * j(2, 1)) -
         j(0, 1) * (j(1, 0) * j(2, 2) - j(1, 2) * j(2, 0)) +
         j(0, 2) * (j(1, 0) * j(2, 1) - j(1, 1) * j(2, 0));
}

/// The integral of det J is a volume only if det J keeps its sign. A file with decimal commas is
/// the usual way to get elements where it does not, since its numbers then fall apart into pairs.
void refuse_tangled_elements(const Exec& exec, const Jacobians& dx) {
  int first = 0;
  Kokkos::parallel_reduce(
      "tangled", Kokkos::RangePolicy<Exec>(exec, 0, dx.extent_int(0)),
      KOKKOS_LAMBDA(int e, int& least) {
        for (int q = 0; q < dx.extent_int(3); ++q) {
          least = determinant(dx, e, q) * determinant(dx, e, 0) > 0 || e > least ? least : e;
        }
      },
      Kokkos::Min<int>(first));
  if (first < dx.extent_int(0)) {
    throw std::runtime_error("element " + std::to_string(first) + " is flat or tangled in " +
                             std::to_string(dx.extent(1)) +
                             "D. Check the order of its nodes, and that the file has decimal "
                             "points and not decimal commas");
  }
}

double integrate(const Exec& exec, const Jacobians& dx, const Weights& w) {
  double volume = 0;
  Kokkos::parallel_reduce(
      "volume", Kokkos::RangePolicy<Exec>(exec, 0, w.extent_int(0)),
      KOKKOS_LAMBDA(int e, double& sum) {
        double element = 0;
        for (int q = 0; q < w.extent_int(1); ++q) {
          element += determinant(dx, e, q) * w(e, q);
        }
        sum += element < 0 ? -element : element;  // An element may be numbered left-handed.
      },
      volume);
  return volume;
}

void measure(const NodeTable& table, int p, std::optional<double> exact) {
  // The determinant has degree dim (p - 1) - 1 along an axis, which this rule integrates exactly.
  const int q = std::max(p + 1, (table.dim * (p - 1) + 1) / 2);
  const sumfact::Basis1D line = sumfact::lagrange({.nodes = p, .points = q});
  const Exec exec;

  for (const sumfact::Path path : {sumfact::Path::portable, sumfact::Path::hip}) {
    if (!sumfact::available(exec, path)) {
      std::cout << path << ": not available on " << Exec::name() << '\n';
      continue;
    }
    const sumfact::TensorBasis<double> basis(exec, table.dim, line, {.path = path});
    const Nodes x = upload(table, basis.num_nodes());
    const Jacobians dx("dx", x.extent(0), table.dim, table.dim, basis.num_points());
    const Weights w("w", x.extent(0), basis.num_points());
    basis.grad(exec, x, dx);
    basis.weights(exec, w);
    refuse_tangled_elements(exec, dx);
    const double volume = integrate(exec, dx, w);

    const Kokkos::Timer timer;
    basis.grad(exec, x, dx);
    exec.fence();
    const double seconds = timer.seconds();

    std::cout << basis.describe(sumfact::Op::grad, x, dx) << "\n  volume      "
              << std::setprecision(15) << volume << " in " << x.extent(0) << " elements\n"
              << std::setprecision(3);
    if (exact) {
      std::cout << "  error       " << std::abs(volume - *exact) << '\n';
    }
    std::cout << "  throughput  " << 1e-9 * static_cast<double>(x.size()) / seconds << " GDoF/s\n";
  }
}

int main(int argc, char** argv) try {
  if (argc == 2 && std::string_view(argv[1]) == "--help") {
    std::cout << usage;
    return 0;
  }
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (argc == 1) {
    measure(Torus::mesh(sumfact::lobatto(5).points), 5, Torus::volume);
  } else if (argc == 3 || argc == 4) {
    measure(read_node_table(argv[1]), parse<int>(argv[2], "NODES_PER_AXIS"),
            argc == 4 ? std::optional(parse<double>(argv[3], "EXACT_VOLUME")) : std::nullopt);
  } else {
    std::cerr << usage;
    return 2;
  }
  if (!std::cout.flush()) {
    throw std::runtime_error("the output could not be written");
  }
} catch (const std::exception& error) {
  std::cerr << "mesh_volume: " << error.what() << '\n';
  return 1;
}
