# What all of the project's targets share.

function(sumfact_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow $<$<BOOL:${SUMFACT_WERROR}>:-Werror>)
endfunction()

function(sumfact_public_headers target folder)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>"
                                              "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endfunction()

function(sumfact_host_arch target)
  if(SUMFACT_HOST_ARCH)
    target_compile_options(${target} PRIVATE -march=${SUMFACT_HOST_ARCH} -ffp-contract=fast)
  endif()
endfunction()

# For a target with no device code. A GPU's compiler would otherwise compile each source twice.
function(sumfact_host_only target)
  if(SUMFACT_COMPILER_ASSUMES_HIP)
    target_compile_options(${target} PRIVATE "SHELL:-x c++")
  elseif(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
    target_compile_options(${target} PRIVATE --host-only)
  endif()
endfunction()

# Compiles a target's sources as one. Each would spend seconds on Kokkos's headers, and instantiate
# the same Views again. A source with the property SKIP_UNITY_BUILD_INCLUSION stays apart.
function(sumfact_compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # GCC takes the included sources for headers, where it warns of types in unnamed namespaces.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# For code whose speed does not matter, such as argument parsing and the bodies of tests, and which
# takes several times as long to optimize as to compile. A build for a GPU is left as it is, since
# hipcc would apply the level to kernels too.
function(sumfact_optimize_less target level)
  if(NOT SUMFACT_KOKKOS_DEVICE)
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:${level}>)
  endif()
endfunction()
