# What all of the project's targets share.

function(sumfact_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow $<$<BOOL:${SUMFACT_WERROR}>:-Werror>)
endfunction()

function(sumfact_public_headers target folder)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>"
                                              "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endfunction()

# Eigen is for host code in sources only, also under a GPU's compiler. Users of an install need none.
function(sumfact_use_eigen target)
  find_package(Eigen3 REQUIRED NO_MODULE)
  target_include_directories(${target} SYSTEM PRIVATE
                             "$<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>")
  target_compile_definitions(${target} PRIVATE EIGEN_NO_CUDA EIGEN_NO_HIP)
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
    # CMake never names a folder that nvcc searches by itself, but the host's compiler does not know
    # the toolkit's. The C library's folder is left alone, since naming it breaks #include_next.
    foreach(folder IN LISTS CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
      if(EXISTS "${folder}/cuda_runtime_api.h")
        if(NOT EXISTS "${folder}/stdlib.h")
          target_compile_options(${target} PRIVATE "-isystem${folder}")
        endif()
        break()
      endif()
    endforeach()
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

# Says whether Kokkos was built with Kokkos_ENABLE_<option>. Kokkos's variables are gone if a parent
# found it inside a function, and then only its configuration header tells.
function(sumfact_kokkos_enables result option)
  set(enabled ${Kokkos_ENABLE_${option}})
  if(NOT enabled AND TARGET Kokkos::kokkoscore)
    get_target_property(folders Kokkos::kokkoscore INTERFACE_INCLUDE_DIRECTORIES)
    foreach(folder IN LISTS folders)
      if(EXISTS "${folder}/KokkosCore_config.h")
        file(STRINGS "${folder}/KokkosCore_config.h" enabled REGEX "^#define KOKKOS_ENABLE_${option}$")
        break()
      endif()
    endforeach()
  endif()
  set(${result} "${enabled}" PARENT_SCOPE)
endfunction()
