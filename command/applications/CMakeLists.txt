# The command and the benchmarks share these. They need only the library's headers, and their physics
# is compiled as a user's would be: optimized, and for this processor.
add_library(applications OBJECT elliptic.cpp euler.cpp mixed.cpp)
target_include_directories(applications PUBLIC .. ../../kokkos/include ../../hip/include)
target_link_libraries(applications PUBLIC sumfact_core Kokkos::kokkos)
sumfact_warnings(applications)
sumfact_host_arch(applications)
if(NOT SUMFACT_KOKKOS_DEVICE)  # For a GPU each holds dozens of kernels, and they compile side by side.
  sumfact_compile_together(applications)
endif()
