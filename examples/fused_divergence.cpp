// Two bases of different size in one HIP or CUDA block: the weak divergence of a Taylor-Hood pair.
// A quadratic velocity goes to the points, and its divergence comes back against linear pressure
// functions, with no point value written to memory.
#include <cmath>
#include <iostream>

#include <sumfact/hip/element.hpp>
#include <sumfact/sumfact.hpp>

using Linear = sumfact::hip::Axis<2, 4>;
using Quadratic = sumfact::hip::Axis<3, 4>;
using Pressure = sumfact::hip::Flat<double, Linear, Linear, Linear>;
using Velocity = sumfact::hip::Flat<double, Quadratic, Quadratic, Quadratic>;
using Tables = sumfact::DeviceTables<double>;

// Both have the same points, so a point is on the same thread in both.
constexpr int threads = Velocity::threads;
static_assert(Pressure::threads == threads && Pressure::shared_size <= Velocity::shared_size);

/// u(elem, comp, node) -> p(elem, node), an element to a block, on reference cubes.
__global__ __launch_bounds__(threads) void weak_divergence(Tables velocity_tables,
                                                           Tables pressure_tables, const double* u,
                                                           double* p) {
  __shared__ double shared[Velocity::shared_size];
  const int t = static_cast<int>(threadIdx.x);
  const std::size_t element = blockIdx.x;
  const Velocity velocity(velocity_tables, shared, t);
  const Pressure pressure(pressure_tables, shared, t);

  Pressure::Points weight;
  Pressure::Points divergence = {};
  velocity.weights(weight);
  for (int c = 0; c < 3; ++c) {
    constexpr int nodes = Velocity::node_threads;
    const Velocity::Nodes component = {t < nodes ? u[(3 * element + c) * nodes + t] : 0};
    Velocity::Gradients gradient;
    velocity.grad(component, gradient);
    divergence[0] += weight[0] * gradient[c][0];
  }

  Pressure::Nodes result;
  pressure.interp_transpose(divergence, result);
  if (t < Pressure::node_threads) {
    p[element * Pressure::node_threads + t] = result[0];
  }
}

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const sumfact::TensorBasis<double> velocity(exec, 3,
                                              sumfact::lagrange({.nodes = 3, .points = 4}));
  const sumfact::TensorBasis<double> pressure(exec, 3,
                                              sumfact::lagrange({.nodes = 2, .points = 4}));

  // u = (x, 2 y, 3 z) has divergence 6, and each pressure function has integral 1.
  constexpr int elements = 1000;
  const Kokkos::View<double* [3][27], Kokkos::LayoutRight> u("u", elements);
  const Kokkos::View<double* [8], Kokkos::LayoutRight> p("p", elements);
  Kokkos::parallel_for(
      "fill", elements * 27, KOKKOS_LAMBDA(int i) {
        for (int c = 0, index = i % 27; c < 3; ++c, index /= 3) {
          u(i / 27, c, i % 27) = (c + 1) * (index % 3 - 1);
        }
      });

  exec.fence();  // The launch below is on the default stream.
  weak_divergence<<<elements, threads>>>(velocity.device_tables(), pressure.device_tables(),
                                         u.data(), p.data());
  Kokkos::fence();

  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), p);
  double error = 0;
  for (std::size_t k = 0; k < result.size(); ++k) {
    error += std::abs(result.data()[k] - 6) / static_cast<double>(result.size());
  }
  std::cout << "mean error " << error << '\n';
  return error < 1e-13 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "fused_divergence: " << error.what() << '\n';
  return 1;
}
