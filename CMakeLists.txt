cmake_minimum_required(VERSION 3.25)
project(sumfact VERSION 0.3.0 LANGUAGES CXX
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

# CMake would pass over a Kokkos_ROOT that holds no Kokkos, and take the system's.
set(kokkos_root ${Kokkos_ROOT} $ENV{Kokkos_ROOT})
if(PROJECT_IS_TOP_LEVEL AND kokkos_root)
  find_package(Kokkos NO_DEFAULT_PATH PATHS ${kokkos_root})
  if(NOT Kokkos_FOUND)
    message(FATAL_ERROR "Kokkos_ROOT holds no installed Kokkos: ${kokkos_root}")
  endif()
endif()

include(SumfactKokkos)
include(SumfactShapes)
include(SumfactTargets)

set(SUMFACT_SHAPES default CACHE STRING "The shapes to specialize kernels for: see docs/building.md")
set(SUMFACT_HOST_ARCH "" CACHE STRING "The -march of the host kernels, such as native or x86-64-v3")
option(SUMFACT_WERROR "Treat compiler warnings as errors" OFF)
option(SUMFACT_COMMAND "Build the sumfact command" ${PROJECT_IS_TOP_LEVEL})
option(SUMFACT_CEED "Build a backend for libCEED, and compare with it, if it is found" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(SUMFACT_HIP "Build the HIP path" ON
                       [[SUMFACT_KOKKOS_DEVICE MATCHES "HIP|CUDA"]] OFF)

# Intel's compilers reorder sums by default, which would undo a compensated one.
add_compile_options("$<$<CXX_COMPILER_ID:IntelLLVM>:-fp-model=precise;-Wno-overriding-option>")

add_subdirectory(core)
add_subdirectory(hip)
add_subdirectory(kokkos)
if(SUMFACT_COMMAND OR PROJECT_IS_TOP_LEVEL)  # The benchmarks use these too.
  add_subdirectory(command/applications EXCLUDE_FROM_ALL)
endif()
if(SUMFACT_COMMAND)
  find_package(CLI11 REQUIRED)
  find_package(nlohmann_json REQUIRED)
  add_subdirectory(command)
endif()
if(SUMFACT_CEED)
  find_package(PkgConfig)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(ceed IMPORTED_TARGET ceed>=0.12)
  endif()
  if(ceed_FOUND)
    add_subdirectory(ceed)
  endif()
endif()
include(SumfactInstall)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests and benchmarks" ON)
  if(BUILD_TESTING)
    add_subdirectory(examples)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench)
  else()
    add_subdirectory(examples EXCLUDE_FROM_ALL)  # Each is built when it is named.
  endif()
endif()
