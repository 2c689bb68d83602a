// Particles circle through a curved mesh of a ring, in a velocity field that the mesh holds. At
// each step they are located anew, and deposit their mass on its nodes. It fails unless all come
// back to where they started after one turn, and the mesh always holds their whole mass.
#include <cmath>
#include <iostream>
#include <numbers>
#include <numeric>

#include <sumfact/sumfact.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using Rows = Kokkos::View<double**>;                         // (particle, dir)
using Nodal = Kokkos::View<double***, Kokkos::LayoutRight>;  // (elem, dir, node)
using std::numbers::pi;

constexpr int around = 24;  // The cells around the ring, whose radii are 1 and 2.
constexpr int across = 4;
constexpr int p = 3;  // The nodes of a cell lie at its ends and its middle.
constexpr int particles = 20000;
constexpr int steps = 100;

/// The positions of the nodes, and the velocity there of a rigid rotation.
std::pair<Nodal, Nodal> make_ring() {
  const Nodal x("x", around * across, 2, p * p);
  const Nodal velocity("velocity", around * across, 2, p * p);
  Kokkos::parallel_for(
      "ring", around * across * p * p, KOKKOS_LAMBDA(int k) {
        const int e = k / (p * p);
        const int node = k % (p * p);
        const int sector = e / across;
        const int spoke = node / p;
        const double radius = 1 + (e % across + 0.5 * (node % p)) / across;
        const double angle = 2 * pi * (sector + 0.5 * spoke) / around;
        velocity(e, 1, node) = x(e, 0, node) = radius * cos(angle);
        velocity(e, 0, node) = -(x(e, 1, node) = radius * sin(angle));
      });
  return {x, velocity};
}

Rows seed_particles() {
  Rows x("x", particles, 2);
  Kokkos::parallel_for(
      "seed", particles, KOKKOS_LAMBDA(int i) {
        const double radius = 1.1 + 0.8 * i / particles;
        const double angle = i;
        x(i, 0) = radius * cos(angle);
        x(i, 1) = radius * sin(angle);
      });
  return x;
}

/// to = from + time * velocity. The velocity is by point, and `found` says which particle each is.
void drift(const sumfact::Located<double>& found, const Rows& velocity, double time,
           const Rows& from, const Rows& to) {
  const auto rows = found.rows;
  Kokkos::parallel_for(
      "drift", rows.size(), KOKKOS_LAMBDA(int point) {
        for (int d = 0; d < 2; ++d) {
          to(rows(point), d) = from(rows(point), d) + time * velocity(point, d);
        }
      });
}

double furthest_apart(const Rows& a, const Rows& b) {
  double most = 0;
  Kokkos::parallel_reduce(
      "compare", particles,
      KOKKOS_LAMBDA(int i, double& own) {
        own = fmax(own, hypot(a(i, 0) - b(i, 0), a(i, 1) - b(i, 1)));
      },
      Kokkos::Max<double>(most));
  return most;
}

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Exec exec;
  const sumfact::TensorBasis<double> basis(exec, 2, sumfact::lagrange({.nodes = p, .points = p}));
  const auto [coordinates, flow] = make_ring();
  const sumfact::Geometry<double, 2> mesh(exec, basis, coordinates);

  const Rows x = seed_particles();
  const Rows halfway("halfway", particles, 2);
  const Rows velocity("velocity", particles, 2);
  const Kokkos::View<double*> mass("mass", particles);
  Kokkos::deep_copy(mass, 1.0 / particles);
  const Kokkos::View<double**, Kokkos::LayoutRight> nodal_mass("nodal mass", around * across,
                                                               p * p);
  long double lost_mass = 0;
  for (int step = 0; step < steps; ++step) {  // By the midpoint rule.
    const sumfact::Located<double> now = mesh.locate(exec, x);
    basis.interp_transpose(exec, now.points, mass, nodal_mass);
    basis.interp(exec, now.points, flow, velocity);
    drift(now, velocity, pi / steps, x, halfway);
    const sumfact::Located<double> later = mesh.locate(exec, halfway);
    basis.interp(exec, later.points, flow, velocity);
    drift(later, velocity, 2 * pi / steps, x, x);

    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), nodal_mass);
    lost_mass = std::max(lost_mass,
                         std::abs(std::accumulate(host.data(), host.data() + host.size(), -1.0L)));
  }
  const double miss = furthest_apart(x, seed_particles());
  std::cout << "After one turn, each particle is within " << miss
            << " of its start.\nThe mass on the mesh was off by at most " << lost_mass << '\n';
  if (!std::cout.flush()) {
    throw std::runtime_error("the output could not be written");
  }
  return miss < 0.01 && lost_mass < 1e-14 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "particles: " << error.what() << '\n';
  return 1;
}
