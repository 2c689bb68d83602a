# The tests and benchmarks use the problems too.
add_library(bakeoff_problems STATIC
  diagonal.cpp mass.cpp mesh.cpp poisson.cpp problem.cpp solve.cpp vector_poisson.cpp)
target_include_directories(bakeoff_problems INTERFACE ..)
target_link_libraries(bakeoff_problems PUBLIC sumfact::sumfact)
sumfact_warnings(bakeoff_problems)
sumfact_compile_together(bakeoff_problems)
if(SUMFACT_KOKKOS_DEVICE)  # There these hold dozens of kernels, and compile side by side.
  set_source_files_properties(mass.cpp poisson.cpp vector_poisson.cpp
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
sumfact_host_arch(bakeoff_problems)  # The physics is compiled here.

if(SUMFACT_COMMAND)  # It needs CLI11 too.
  add_executable(bakeoff main.cpp)
  target_link_libraries(bakeoff PRIVATE bakeoff_problems CLI11::CLI11)
  sumfact_warnings(bakeoff)
  sumfact_optimize_less(bakeoff -O0)
endif()
