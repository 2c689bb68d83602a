add_subdirectory(src/simd)

# The library, with team kernels for a shape list and the HIP path of the target HIP, if one is named.
function(sumfact_add_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HIP" "SHAPES")
  set(src "${sumfact_SOURCE_DIR}/kokkos/src")
  sumfact_generate_listings(listings "${CMAKE_CURRENT_BINARY_DIR}/${target}_listed"
                            portable/enlist.hpp sumfact::detail ${arg_SHAPES})
  sumfact_nodal_shapes(nodal ${arg_SHAPES})
  sumfact_generate_listings(point_listings "${CMAKE_CURRENT_BINARY_DIR}/${target}_points"
                            portable/enlist_points.hpp sumfact::detail::points ${nodal})

  add_library(${target} STATIC ${listings} ${point_listings} $<TARGET_OBJECTS:sumfact_simd>
    "${src}/check/cross_check.cpp"
    "${src}/check/verifier.cpp"
    "${src}/dense_basis.cpp"
    "${src}/dispatcher.cpp"
    "${src}/fused/basis.cpp"
    "${src}/fused/operator.cpp"
    "${src}/fused/restriction.cpp"
    "${src}/point_dispatcher.cpp"
    "${src}/points.cpp"
    "${src}/portable/dense_engine.cpp"
    "${src}/portable/point_engine.cpp"
    "${src}/portable/tensor_engine.cpp"
    "${src}/tensor_basis.cpp"
    "${src}/verbs.cpp")
  sumfact_public_headers(${target} "${sumfact_SOURCE_DIR}/kokkos/include")
  sumfact_public_headers(${target} "${sumfact_SOURCE_DIR}/hip/include")
  sumfact_warnings(${target})
  target_include_directories(${target} PRIVATE "${src}")
  target_link_libraries(${target} PUBLIC sumfact_core Kokkos::kokkos)
  if(arg_HIP)
    target_link_libraries(${target} PRIVATE ${arg_HIP})
    target_compile_definitions(${target} PRIVATE SUMFACT_WITH_HIP)
  endif()
endfunction()

set(hip_path "")
if(SUMFACT_HIP)
  set(hip_path HIP sumfact_hip)
endif()
# On hosts, the shape list goes to the SIMD kernels instead.
set(team_shapes "")
if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP OR Kokkos_ENABLE_SYCL)
  set(team_shapes ${SUMFACT_SHAPES})
endif()
sumfact_add_library(sumfact ${hip_path} SHAPES ${team_shapes})
add_library(sumfact::sumfact ALIAS sumfact)
