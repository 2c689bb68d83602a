# The library for a shape list, with the HIP path of the target HIP if one is named.
function(sumfact_add_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HIP" "SHAPES")
  set(src "${sumfact_SOURCE_DIR}/kokkos/src")
  sumfact_generate_listings(listings "${CMAKE_CURRENT_BINARY_DIR}/${target}_listed"
                            portable/enlist.hpp sumfact::detail ${arg_SHAPES})
  add_library(${target} STATIC ${listings}
    "${src}/dispatcher.cpp"
    "${src}/portable/portable_engine.cpp"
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
