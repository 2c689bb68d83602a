#include "operators.hpp"

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
    return 1;
  }
  bench::add_overheads();
  bench::add_families();
  bench::add_bakeoff();
  bench::add_operators();
  bench::add_geometries();
  bench::add_applications();
  bench::add_forms();
  bench::add_real_meshes();
  benchmark::AddCustomContext("space", bench::Exec::name());
  benchmark::AddCustomContext("threads", std::to_string(bench::Exec().concurrency()));
  benchmark::AddCustomContext("copy GB/s", std::to_string(1e-9 * bench::copy_bandwidth()));
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
