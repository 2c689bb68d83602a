#include <sumfact/sumfact.hpp>

#include "case.hpp"

namespace bench {

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
__global__ void nothing() {}

void empty_launch() {
#if defined(KOKKOS_ENABLE_CUDA)
  nothing<<<1, 1, 0, Exec().cuda_stream()>>>();
#else
  nothing<<<1, 1, 0, Exec().hip_stream()>>>();
#endif
}
#else
void empty_launch() {
  Kokkos::parallel_for("nothing", 1, [](int) {});
}
#endif

namespace {

/// From the call to the end of a fence.
double latency(const Call& call) { return median_seconds(call, 2001, 1); }

void add_latency(sumfact::Path path, const char* name, int p) {
  const std::string shape = Case{.dim = 3, .p = p, .q = p + 1}.shape();
  for (const bool gradient : {false, true}) {
    add("latency/" + shape + (gradient ? "/grad/" : "/interp/") + name,
        [=](benchmark::State& state) {
          const Exec exec;
          const sumfact::TensorBasis<double> basis(
              exec, 3, sumfact::lagrange({.nodes = p, .points = p + 1}), {.path = path});
          const Kokkos::View<double**> u("u", 1, basis.num_nodes());
          const Kokkos::View<double**> uq("uq", 1, basis.num_points());
          const Kokkos::View<double***, Kokkos::LayoutRight> du("du", 1, 3, basis.num_points());
          const double seconds =
              latency([&] { gradient ? basis.grad(exec, u, du) : basis.interp(exec, u, uq); });
          set_time(state, seconds);
          state.counters["us over empty"] = 1e6 * (seconds - latency(empty_launch));
        });
  }
}

/// The shape is in no list and in no other benchmark. So its kernels are compiled, or read from
/// the disk cache if an earlier run left them there.
void add_construction(int dim, int p) {
  add("construction/" + Case{.dim = dim, .p = p, .q = p + 2}.shape() + "/all/hip",
      [=](benchmark::State& state) {
        const Kokkos::Timer timer;
        const sumfact::TensorBasis<double> basis(Exec(), dim,
                                                 sumfact::lagrange({.nodes = p, .points = p + 2}),
                                                 {.path = sumfact::Path::hip});
        set_time(state, timer.seconds());
      });
}

/// Both sizes are past any cache.
void add_growth() {
  add("growth/3d-p4q5/grad/portable", [](benchmark::State& state) {
    const sumfact::TensorBasis<double> basis(
        Exec(), 3, sumfact::lagrange({.nodes = 4, .points = 5}), {.path = sumfact::Path::portable});
    const auto seconds = [&](std::size_t elements) {
      const Kokkos::View<double**, Kokkos::LayoutRight> u("u", elements, basis.num_nodes());
      const Kokkos::View<double***, Kokkos::LayoutRight> du("du", elements, 3, basis.num_points());
      Kokkos::deep_copy(u, 1);
      return median_seconds([&] { basis.grad(Exec(), u, du); });
    };
    const double tenfold = seconds(600'000);
    set_time(state, tenfold);
    state.counters["over a tenth"] = tenfold / seconds(60'000);
  });
}

}  // namespace

void add_overheads() {
  add_growth();
  const bool has_hip = available(Exec(), sumfact::Path::hip);
  for (int p = 2; p <= 4; ++p) {
    add_latency(sumfact::Path::portable, "portable", p);
    if (has_hip) {
      add_latency(sumfact::Path::hip, "hip", p);
    }
  }
  if (has_hip) {
    add_construction(3, 9);
    add_construction(3, 4);
    add_construction(2, 9);
  }
}

}  // namespace bench
