// The measure: the share of a large copy's bandwidth that a call reaches.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>

#include <benchmark/benchmark.h>

#include <Kokkos_Core.hpp>

namespace bench {

using Exec = Kokkos::DefaultExecutionSpace;

inline constexpr bool on_gpu = !std::is_same_v<Exec::memory_space, Kokkos::HostSpace>;

/// As libCEED names it.
inline std::string gpu_vendor() { return std::string(Exec::name()) == "Cuda" ? "cuda" : "hip"; }

/// Input and output of a call together, far beyond any cache.
inline constexpr std::size_t call_bytes = on_gpu ? 1'000'000'000 : 200'000'000;

/// Random inputs and room for outputs, `call_bytes` each. They live until Kokkos is finalized.
template <class Scalar>
struct Arrays {
  Scalar* in;
  Scalar* out;

  static Arrays get();
};

/// The median time of a call, after one to warm up. A sample is `calls` of them and one fence.
double median_seconds(const std::function<void()>& call, int samples = on_gpu ? 9 : 5,
                      int calls = on_gpu ? 4 : 1);

/// Read and written bytes a second. Measured once.
double copy_bandwidth();

/// Times a call that moves `bytes` for `dofs` nodal values, and reports GDoF/s and the share.
void report(benchmark::State& state, double bytes, double dofs, const std::function<void()>& call);

/// Registers a benchmark that measures its own time, once.
void add(const std::string& name, std::function<void(benchmark::State&)> run);

}  // namespace bench
