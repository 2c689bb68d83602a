# Provides Kokkos::kokkos: a parent project's, or an installed Kokkos from 3.4 on. Stops if this
# project cannot compile against it. The installed package includes this file too.
#
# Sets SUMFACT_KOKKOS_DEVICE to HIP, CUDA, SYCL or nothing, and SUMFACT_KOKKOS_OPTIONS to Kokkos's
# compiler options.
if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos REQUIRED)
endif()

# Debian 12 has Kokkos 3.4 inside Trilinos, and its target names a folder that does not exist.
if(TARGET trilinos_kokkoscore)
  get_target_property(sumfact_kokkos_includes Kokkos::kokkos INTERFACE_INCLUDE_DIRECTORIES)
  if(NOT EXISTS "${sumfact_kokkos_includes}")
    find_path(SUMFACT_KOKKOS_INCLUDE_DIR Kokkos_Core.hpp PATH_SUFFIXES trilinos REQUIRED)
    set_target_properties(Kokkos::kokkos PROPERTIES
                          INTERFACE_INCLUDE_DIRECTORIES "${SUMFACT_KOKKOS_INCLUDE_DIR}")
  endif()
endif()

set(SUMFACT_KOKKOS_OPTIONS "")
if(TARGET Kokkos::kokkoscore)
  get_target_property(SUMFACT_KOKKOS_OPTIONS Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
endif()

# Kokkos's variables are gone if a parent found it inside a function. Its target's options are not.
if(Kokkos_ENABLE_SYCL OR SUMFACT_KOKKOS_OPTIONS MATCHES "-fsycl")
  set(SUMFACT_KOKKOS_DEVICE SYCL)
elseif(Kokkos_ENABLE_CUDA OR SUMFACT_KOKKOS_OPTIONS MATCHES "-arch=sm_|extended-lambda")
  set(SUMFACT_KOKKOS_DEVICE CUDA)
elseif(Kokkos_ENABLE_HIP OR SUMFACT_KOKKOS_OPTIONS MATCHES "-f(no-)?gpu-rdc|--offload-arch=gfx")
  set(SUMFACT_KOKKOS_DEVICE HIP)
else()
  set(SUMFACT_KOKKOS_DEVICE "")
endif()

# Such a Kokkos gives its GPU options to CUDA or HIP sources alone, and sumfact's are C++.
if(SUMFACT_KOKKOS_OPTIONS MATCHES "COMPILE_LANGUAGE:(CUDA|HIP)>" AND
   NOT SUMFACT_KOKKOS_OPTIONS MATCHES "COMPILE_LANGUAGE:[A-Z,]*CXX")
  message(FATAL_ERROR
    "This Kokkos was built with Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE=ON, so it gives its GPU "
    "options to no C++ source. Build Kokkos with that option OFF (in Spack: kokkos ~cmake_lang).")
endif()

# hipcc, and any wrapper around it, takes every source for HIP. amdclang++ and Cray's CC only do so
# with the -xhip that a Kokkos built by them passes on. Other pairs would fail deep in the build.
if(SUMFACT_KOKKOS_DEVICE STREQUAL "HIP")
  include(CheckCXXSourceCompiles)
  block()
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    set(CMAKE_REQUIRED_QUIET ON)
    set(is_hip "#ifndef __HIP__\n#error\n#endif\n")
    check_cxx_source_compiles("${is_hip}" SUMFACT_COMPILER_ASSUMES_HIP)
    if(NOT SUMFACT_COMPILER_ASSUMES_HIP AND
       NOT (CMAKE_CXX_COMPILER_ID MATCHES "Clang|Cray" AND SUMFACT_KOKKOS_OPTIONS MATCHES "-x ?hip"))
      if(NOT Kokkos_CXX_COMPILER AND EXISTS "${Kokkos_DIR}/KokkosConfigCommon.cmake")
        file(STRINGS "${Kokkos_DIR}/KokkosConfigCommon.cmake" line REGEX "Kokkos_CXX_COMPILER ")
        string(REGEX REPLACE ".*\"(.*)\".*" "\\1" Kokkos_CXX_COMPILER "${line}")
      endif()
      message(FATAL_ERROR
        "This Kokkos has its HIP backend, which ${CMAKE_CXX_COMPILER} cannot compile with the options "
        "that Kokkos gives. Use the compiler that built it, Kokkos_CXX_COMPILER: configure afresh "
        "with -DCMAKE_CXX_COMPILER=${Kokkos_CXX_COMPILER}")
    endif()
  endblock()
endif()
