find_package(Eigen3 REQUIRED NO_MODULE)
add_library(bakeoff_spectrum STATIC spectrum.cpp)
target_link_libraries(bakeoff_spectrum PRIVATE Eigen3::Eigen)
target_compile_features(bakeoff_spectrum PRIVATE cxx_std_20)
target_compile_definitions(bakeoff_spectrum PRIVATE EIGEN_NO_CUDA EIGEN_NO_HIP)
sumfact_warnings(bakeoff_spectrum)
sumfact_host_only(bakeoff_spectrum)
sumfact_optimize_less(bakeoff_spectrum -O0)

# The tests and benchmarks use the problems too.
add_library(bakeoff_problems STATIC
  cg.cpp mass.cpp mesh.cpp multigrid.cpp poisson.cpp problem.cpp solve.cpp vector_poisson.cpp)
target_include_directories(bakeoff_problems INTERFACE ..)
target_link_libraries(bakeoff_problems PUBLIC sumfact::sumfact PRIVATE bakeoff_spectrum)
sumfact_warnings(bakeoff_problems)
sumfact_compile_together(bakeoff_problems)
if(SUMFACT_KOKKOS_DEVICE)  # There these hold dozens of kernels, and compile side by side.
  set_source_files_properties(mass.cpp poisson.cpp vector_poisson.cpp
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
sumfact_host_arch(bakeoff_problems)  # The physics is compiled here.

if(SUMFACT_COMMAND)  # It needs CLI11 and the JSON library too.
  add_executable(bakeoff main.cpp)
  target_link_libraries(bakeoff PRIVATE bakeoff_problems CLI11::CLI11 nlohmann_json::nlohmann_json)
  sumfact_warnings(bakeoff)
  sumfact_optimize_less(bakeoff -O0)
endif()
