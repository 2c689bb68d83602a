// The measure: the share of a large copy's bandwidth that a call reaches.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>

#include <benchmark/benchmark.h>

#include "timing.hpp"

namespace bench {

using sumfact::command::call_bytes;
using sumfact::command::Exec;
using sumfact::command::median_seconds;
using sumfact::command::on_gpu;

/// As libCEED names it.
inline std::string gpu_vendor() { return std::string(Exec::name()) == "Cuda" ? "cuda" : "hip"; }

/// Random inputs and room for outputs, `call_bytes` each. They live until Kokkos is finalized.
template <class Scalar>
struct Arrays {
  Scalar* in;
  Scalar* out;

  static Arrays get();
};

/// Read and written bytes a second. Measured once.
double copy_bandwidth();

/// Reports a time that was measured otherwise.
void set_time(benchmark::State& state, double seconds);

/// Times a call that moves `bytes` for `dofs` nodal values, and reports GDoF/s and the share.
void report(benchmark::State& state, double bytes, double dofs, const std::function<void()>& call);

/// Registers a benchmark that measures its own time, once.
void add(const std::string& name, std::function<void(benchmark::State&)> run);

}  // namespace bench
