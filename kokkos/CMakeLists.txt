# The library for a shape list, with the HIP path of the target HIP if one is named.
function(sumfact_add_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HIP" "SHAPES")
  set(src "${sumfact_SOURCE_DIR}/kokkos/src")
  sumfact_generate_listings(listings "${CMAKE_CURRENT_BINARY_DIR}/${target}_listed"
                            portable/enlist.hpp sumfact::detail ${arg_SHAPES})

  # At points, only the nodes of a shape matter.
  sumfact_expand_shapes(nodal ${arg_SHAPES})
  list(TRANSFORM nodal REPLACE "p([0-9]+)q[0-9]+" "p\\1q\\1")
  list(TRANSFORM nodal REPLACE "-collocated|-symmetric" "")
  sumfact_generate_listings(point_listings "${CMAKE_CURRENT_BINARY_DIR}/${target}_points"
                            portable/enlist_points.hpp sumfact::detail::points ${nodal})

  add_library(${target} STATIC ${listings} ${point_listings}
    "${src}/dense_basis.cpp"
    "${src}/dispatcher.cpp"
    "${src}/point_dispatcher.cpp"
    "${src}/points.cpp"
    "${src}/portable/dense_engine.cpp"
    "${src}/portable/point_engine.cpp"
    "${src}/portable/tensor_engine.cpp"
    "${src}/tensor_basis.cpp")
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
sumfact_add_library(sumfact ${hip_path} SHAPES ${SUMFACT_SHAPES})
add_library(sumfact::sumfact ALIAS sumfact)
