# The host kernels. They include no Kokkos, so the host's compiler builds them in a GPU build too.
sumfact_axis_shapes(axes ${SUMFACT_SHAPES})
sumfact_generate_listings(listings "${CMAKE_CURRENT_BINARY_DIR}/listed" simd/enlist.hpp
                          sumfact::detail::simd ${axes})
sumfact_nodal_shapes(nodal ${SUMFACT_SHAPES})
sumfact_generate_listings(point_listings "${CMAKE_CURRENT_BINARY_DIR}/points" simd/points.hpp
                          sumfact::detail::simd::points ${nodal})

add_library(sumfact_simd OBJECT ${listings} ${point_listings}
  contraction.cpp copy.cpp dense.cpp fused.cpp points.cpp products.cpp program.cpp tensor.cpp transfer.cpp)
target_include_directories(sumfact_simd PRIVATE ..)
target_link_libraries(sumfact_simd PRIVATE sumfact_core)
target_compile_definitions(sumfact_simd PRIVATE $<$<NOT:$<CONFIG:Debug>>:SUMFACT_UNROLL_ON_HOST>)
target_compile_options(sumfact_simd PRIVATE -ffp-contract=fast)
sumfact_warnings(sumfact_simd)

if(SUMFACT_HOST_ARCH)
  target_compile_options(sumfact_simd PRIVATE -march=${SUMFACT_HOST_ARCH})
elseif(TARGET Kokkos::kokkoscore)
  get_target_property(kokkos_options Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
  string(REGEX MATCHALL "-m(arch|cpu)=[a-z0-9.+_-]+" kokkos_target "${kokkos_options}")
  target_compile_options(sumfact_simd PRIVATE ${kokkos_target})
endif()

if(CMAKE_CXX_COMPILER MATCHES "hipcc$")
  target_compile_options(sumfact_simd PRIVATE "SHELL:-x c++")
elseif(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
  target_compile_options(sumfact_simd PRIVATE --host-only)
endif()
