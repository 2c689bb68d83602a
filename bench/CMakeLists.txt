find_package(benchmark REQUIRED)

add_executable(sumfact_bench
  bakeoff.cpp families.cpp main.cpp measure.cpp operators.cpp overheads.cpp real_meshes.cpp sumfact.cpp)
target_include_directories(sumfact_bench PRIVATE ../command)
target_link_libraries(sumfact_bench PRIVATE applications bakeoff_problems benchmark::benchmark)
sumfact_warnings(sumfact_bench)
sumfact_compile_together(sumfact_bench)
sumfact_optimize_less(sumfact_bench -O1)

# The physics of both libraries is compiled as a user's would be: optimized, and for this processor.
add_library(bench_physics OBJECT applications.cpp forms.cpp geometries.cpp high_degrees.cpp physics.cpp)
target_include_directories(bench_physics PRIVATE ../command)
target_link_libraries(bench_physics PRIVATE applications bakeoff_problems benchmark::benchmark)
sumfact_warnings(bench_physics)
sumfact_compile_together(bench_physics)
if(SUMFACT_KOKKOS_DEVICE)  # There these hold dozens of kernels, and compile side by side.
  set_source_files_properties(applications.cpp forms.cpp geometries.cpp high_degrees.cpp
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
sumfact_host_arch(bench_physics)
target_link_libraries(sumfact_bench PRIVATE bench_physics)

if(ceed_FOUND)
  target_sources(sumfact_bench PRIVATE ceed.cpp)
  target_sources(bench_physics PRIVATE ceed_operator.cpp)
  target_link_libraries(bench_physics PUBLIC PkgConfig::ceed sumfact::ceed)
  target_compile_options(bench_physics PRIVATE -fopenmp-simd)
else()
  target_sources(sumfact_bench PRIVATE no_ceed.cpp)
endif()

if(ceed_FOUND AND TARGET mfem_library)
  add_executable(peers_bench peers.cpp)
  target_include_directories(peers_bench PRIVATE ../command)
  target_link_libraries(peers_bench PRIVATE sumfact::sumfact mfem_library PkgConfig::ceed)
  sumfact_warnings(peers_bench)
  sumfact_host_arch(peers_bench)
  add_test(NAME peers_agree COMMAND peers_bench 2 2)
  sumfact_mpi_settings(peers_agree mfem)
endif()

if(TARGET sumfact_petsc)
  add_executable(petsc_bench petsc.cpp)
  target_include_directories(petsc_bench PRIVATE ../command)
  target_link_libraries(petsc_bench PRIVATE sumfact::petsc)
  sumfact_warnings(petsc_bench)
  sumfact_host_arch(petsc_bench)
endif()

add_test(NAME benchmarks_run COMMAND sumfact_bench
         "--benchmark_filter=^((main|3d)/3d-p4q5|points-27/3d-p2q2|dense/tet-p4q4)/grad/portable")
set_tests_properties(benchmarks_run PROPERTIES PASS_REGULAR_EXPRESSION "p4q5.*share=.*points.*share=.*dense.*share=")
