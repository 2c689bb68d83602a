#include "measure.hpp"

#include <cstdint>
#include <vector>

namespace bench {

template <class Scalar>
Scalar* random_array() {
  constexpr auto size = static_cast<std::int64_t>(call_bytes / sizeof(Scalar));
  auto* const data = static_cast<Scalar*>(Kokkos::kokkos_malloc(call_bytes));
  Kokkos::push_finalize_hook([data] { Kokkos::kokkos_free(data); });
  Kokkos::parallel_for(
      "fill", Kokkos::RangePolicy<Exec>(0, size), KOKKOS_LAMBDA(std::int64_t i) {
        std::uint64_t bits = static_cast<std::uint64_t>(i + 1) * 0x9E3779B97F4A7C15U;
        bits = (bits ^ (bits >> 31)) * 0x9E3779B97F4A7C15U;
        data[i] = static_cast<Scalar>(static_cast<double>(bits >> 11) * 0x1p-52 - 1);
      });
  return data;
}

template <class Scalar>
Arrays<Scalar> Arrays<Scalar>::get() {
  static const Arrays arrays{random_array<Scalar>(), random_array<Scalar>()};
  return arrays;
}

template struct Arrays<float>;
template struct Arrays<double>;

double median_seconds(const std::function<void()>& call, int samples, int calls) {
  call();
  Kokkos::fence();
  std::vector<double> seconds(samples);
  for (double& sample : seconds) {
    const Kokkos::Timer timer;
    for (int k = 0; k < calls; ++k) {
      call();
    }
    Kokkos::fence();  // The whole device: libCEED is on another stream.
    sample = timer.seconds() / calls;
  }
  std::sort(seconds.begin(), seconds.end());
  return seconds[samples / 2];
}

double copy_bandwidth() {
  static const double bandwidth = [] {
    const Arrays<double> arrays = Arrays<double>::get();
    constexpr std::size_t size = call_bytes / 2 / sizeof(double);
    const Kokkos::View<double*> from(arrays.in, size);
    const Kokkos::View<double*> to(arrays.out, size);
    return call_bytes / median_seconds([&] { Kokkos::deep_copy(Exec(), to, from); }, 25);
  }();
  return bandwidth;
}

void report(benchmark::State& state, double bytes, double dofs, const std::function<void()>& call) {
  const double bandwidth = copy_bandwidth();
  const double seconds = median_seconds(call);
  while (state.KeepRunning()) {
    state.SetIterationTime(seconds);
  }
  state.counters["GDoF/s"] = 1e-9 * dofs / seconds;
  state.counters["share"] = bytes / seconds / bandwidth;
}

void add(const std::string& name, std::function<void(benchmark::State&)> run) {
  benchmark::RegisterBenchmark(name.c_str(), std::move(run))
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(benchmark::kMicrosecond);
}

}  // namespace bench
