#include "measure.hpp"

namespace bench {

template <class Scalar>
Scalar* random_array() {
  auto* const data = static_cast<Scalar*>(Kokkos::kokkos_malloc(call_bytes));
  Kokkos::push_finalize_hook([data] { Kokkos::kokkos_free(data); });
  sumfact::command::fill_randomly(data, call_bytes / sizeof(Scalar));
  return data;
}

template <class Scalar>
Arrays<Scalar> Arrays<Scalar>::get() {
  static const Arrays arrays{random_array<Scalar>(), random_array<Scalar>()};
  return arrays;
}

template struct Arrays<float>;
template struct Arrays<double>;

double copy_bandwidth() {
  static const double bandwidth = sumfact::command::copy_bandwidth(
      Arrays<double>::get().in, Arrays<double>::get().out, call_bytes / 2 / sizeof(double));
  return bandwidth;
}

void set_time(benchmark::State& state, double seconds) {
  while (state.KeepRunning()) {
    state.SetIterationTime(seconds);
  }
}

void report(benchmark::State& state, double bytes, double dofs, const std::function<void()>& call) {
  const double bandwidth = copy_bandwidth();
  const double seconds = median_seconds(call);
  set_time(state, seconds);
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
