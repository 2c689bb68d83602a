// Particles drift through a velocity field on a periodic mesh of cubes, and deposit their mass on
// its nodes at every step. The mesh then holds their total mass, to rounding.
#include <cmath>
#include <iostream>
#include <numbers>
#include <numeric>

#include <sumfact/sumfact.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using Rows = Kokkos::View<double**>;  // (particle, axis)

constexpr int cells = 8;  // Along each axis. A cell is one unit wide.
constexpr int elements = cells * cells * cells;
constexpr int p = 3;  // The nodes of a cell lie at 0, 1/2 and 1.
constexpr int particles = 20000;

struct Swarm {
  Rows position{"position", particles, 3};
  Kokkos::View<double*> mass{"mass", particles};

  KOKKOS_FUNCTION int cell(int i, int axis) const {
    const int index = static_cast<int>(position(i, axis));
    return index < cells ? index : cells - 1;
  }

  KOKKOS_FUNCTION int element(int i) const {
    return cell(i, 0) + cells * (cell(i, 1) + cells * cell(i, 2));
  }
};

Swarm make_swarm() {
  Swarm swarm;
  Kokkos::parallel_for(
      "seed", particles, KOKKOS_LAMBDA(int i) {
        for (int d = 0; d < 3; ++d) {
          swarm.position(i, d) = fmod(i * sqrt(2.0 + 1.5 * d), 0.5 * cells);
        }
        swarm.mass(i) = (1 + i % 2) / (1.5 * particles);
      });
  return swarm;
}

/// Each component varies along the next axis, so the flow has no divergence.
Kokkos::View<double***, Kokkos::LayoutRight> make_velocity() {
  Kokkos::View<double***, Kokkos::LayoutRight> velocity("velocity", elements, 3, p * p * p);
  constexpr double wavenumber = 2 * std::numbers::pi / cells;
  Kokkos::parallel_for(
      "velocity", elements * p * p * p, KOKKOS_LAMBDA(int k) {
        const int element = k / (p * p * p);
        const int node = k % (p * p * p);
        for (int d = 0, e = element, n = node; d < 3; ++d, e /= cells, n /= p) {
          velocity(element, (d + 2) % 3, node) = sin(wavenumber * (e % cells + 0.5 * (n % p)));
        }
      });
  return velocity;
}

/// Sorts the swarm by element, and gives its points in reference coordinates.
sumfact::Points<double> sort(const Exec& exec, Swarm& swarm) {
  const Swarm before = swarm;
  const Swarm after;
  const Kokkos::View<int*> offsets("offsets", elements + 1);
  const Kokkos::View<int*> place("place", particles);
  const Rows x("x", particles, 3);
  Kokkos::parallel_for(
      "count", particles, KOKKOS_LAMBDA(int i) {
        place(i) = Kokkos::atomic_fetch_add(&offsets(before.element(i) + 1), 1);
      });
  Kokkos::parallel_scan(
      "offsets", elements + 1, KOKKOS_LAMBDA(int e, int& sum, bool last) {
        sum += offsets(e);
        if (last) {
          offsets(e) = sum;
        }
      });
  Kokkos::parallel_for(
      "sort", particles, KOKKOS_LAMBDA(int i) {
        const int to = offsets(before.element(i)) + place(i);
        after.mass(to) = before.mass(i);
        for (int d = 0; d < 3; ++d) {
          after.position(to, d) = before.position(i, d);
          x(to, d) = 2 * (before.position(i, d) - before.cell(i, d)) - 1;
        }
      });
  swarm = after;
  return {exec, x, offsets};
}

void drift(const Swarm& swarm, const Rows& velocity, double time) {
  Kokkos::parallel_for(
      "drift", particles, KOKKOS_LAMBDA(int i) {
        for (int d = 0; d < 3; ++d) {
          swarm.position(i, d) =
              fmod(swarm.position(i, d) + time * velocity(i, d) + cells, 1.0 * cells);
        }
      });
}

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Exec exec;
  const sumfact::TensorBasis<double> basis(exec, 3, sumfact::lagrange({.nodes = p, .points = p}));
  const auto velocity = make_velocity();
  const Rows particle_velocity("particle velocity", particles, 3);
  const Kokkos::View<double**, Kokkos::LayoutRight> nodal_mass("nodal mass", elements, p * p * p);

  Swarm swarm = make_swarm();
  bool conserved = true;
  for (int step = 1; step <= 10; ++step) {
    const sumfact::Points<double> at = sort(exec, swarm);
    basis.interp_transpose(exec, at, swarm.mass, nodal_mass);
    basis.interp(exec, at, velocity, particle_velocity);
    drift(swarm, particle_velocity, 0.2);

    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), nodal_mass);
    const long double error = std::accumulate(host.data(), host.data() + host.size(), 0.0L) - 1;
    std::cout << "step " << step << ": the mass on the mesh is off by " << error << '\n';
    conserved &= std::abs(error) < 1e-14;
  }
  if (!std::cout.flush()) {
    throw std::runtime_error("the output could not be written");
  }
  return conserved ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "particles: " << error.what() << '\n';
  return 1;
}
