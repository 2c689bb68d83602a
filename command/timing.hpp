// How `sumfact bench` and the benchmarks time a call.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include <Kokkos_Core.hpp>

namespace sumfact::command {

using Exec = Kokkos::DefaultExecutionSpace;

inline constexpr bool on_gpu = !std::is_same_v<Exec::memory_space, Kokkos::HostSpace>;

/// Input and output of a call together, far beyond any cache.
inline constexpr std::size_t call_bytes = on_gpu ? 1'000'000'000 : 200'000'000;

/// With numbers within `radius` of `centre`. Zeros can be faster than real data.
template <class Scalar>
void fill_randomly(Scalar* data, std::int64_t size, double centre = 0, double radius = 1) {
  Kokkos::parallel_for(
      "fill", Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>(0, size),
      KOKKOS_LAMBDA(std::int64_t i) {
        std::uint64_t bits = static_cast<std::uint64_t>(i + 1) * 0x9E3779B97F4A7C15U;
        bits = (bits ^ (bits >> 31)) * 0x9E3779B97F4A7C15U;
        data[i] =
            static_cast<Scalar>(centre + radius * (static_cast<double>(bits >> 11) * 0x1p-52 - 1));
      });
}

/// The median time of a call, after one to warm up. A sample is `calls` of them and one fence.
inline double median_seconds(const std::function<void()>& call, int samples = on_gpu ? 9 : 5,
                             int calls = on_gpu ? 4 : 1) {
  call();
  Kokkos::fence();
  std::vector<double> seconds(samples);
  for (double& sample : seconds) {
    const Kokkos::Timer timer;
    for (int k = 0; k < calls; ++k) {
      call();
    }
    Kokkos::fence();  // The whole device: a call may be on another stream.
    sample = timer.seconds() / calls;
  }
  std::sort(seconds.begin(), seconds.end());
  return seconds[samples / 2];
}

/// Read and written bytes a second, of a copy of `size` doubles.
inline double copy_bandwidth(const double* from, double* to, std::size_t size) {
  const Kokkos::View<const double*> source(from, size);
  const Kokkos::View<double*> target(to, size);
  return 2.0 * sizeof(double) * static_cast<double>(size) /
         median_seconds([&] { Kokkos::deep_copy(Exec(), target, source); }, 25);
}

}  // namespace sumfact::command
