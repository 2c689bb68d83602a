cmake_minimum_required(VERSION 3.25)
project(sumfact VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "High-order finite element bases by sum factorization, for Kokkos")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(CMakeDependentOption)
include(GNUInstallDirs)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(SumfactKokkos)
include(SumfactShapes)
include(SumfactTargets)

set(SUMFACT_SHAPES default CACHE STRING "The shapes to specialize kernels for: see docs/building.md")
set(SUMFACT_HOST_ARCH "" CACHE STRING "The -march of the host kernels, such as native or x86-64-v3")
option(SUMFACT_WERROR "Treat compiler warnings as errors" OFF)
cmake_dependent_option(SUMFACT_HIP "Build the HIP path" ON "Kokkos_ENABLE_HIP OR Kokkos_ENABLE_CUDA" OFF)

add_subdirectory(core)
add_subdirectory(hip)
add_subdirectory(kokkos)
include(SumfactInstall)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests and benchmarks" ON)
  add_subdirectory(examples)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench)
  endif()
endif()
