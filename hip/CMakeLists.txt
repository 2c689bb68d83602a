# The run-time compiler gets these headers under the names that they are included by.
set(entries "")
macro(sumfact_embed root)
  foreach(name ${ARGN})
    file(READ "${root}/${name}" text)
    string(APPEND entries "      {\"${name}\", R\"header(${text})header\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${root}/${name}")
  endforeach()
endmacro()
sumfact_embed("${PROJECT_SOURCE_DIR}/core/include"
  sumfact/device_tables.hpp sumfact/enums.hpp sumfact/detail/batch.hpp sumfact/detail/device.hpp
  sumfact/detail/line.hpp sumfact/detail/packed_tables.hpp sumfact/detail/shape.hpp
  sumfact/detail/staging.hpp sumfact/detail/sweep.hpp sumfact/detail/tiling.hpp
  sumfact/detail/dense.hpp sumfact/detail/team.hpp sumfact/detail/points/cloud.hpp
  sumfact/detail/points/deposit.hpp sumfact/detail/points/evaluate.hpp
  sumfact/detail/points/functions.hpp sumfact/detail/points/kernel.hpp sumfact/detail/points/plan.hpp
  sumfact/detail/points/probe.hpp)
sumfact_embed("${CMAKE_CURRENT_SOURCE_DIR}/include"
  sumfact/hip/element.hpp sumfact/hip/detail/spread.hpp sumfact/hip/detail/vendor.hpp)
sumfact_embed("${CMAKE_CURRENT_SOURCE_DIR}/src"
  kernels/elementwise.hpp kernels/kernel.hpp kernels/lanes.hpp kernels/lines.hpp kernels/spec.hpp
  kernels/block_team.hpp kernels/dense.hpp kernels/points.hpp)
configure_file(../cmake/embedded_headers.cpp.in embedded_headers.cpp @ONLY)

# The HIP path but for its runtime, which the caller adds. <target>_kernels is the device code.
function(sumfact_add_hip_path target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ARCHITECTURES;SHAPES")
  set(src "${sumfact_SOURCE_DIR}/hip/src")
  sumfact_generate_listings(listings "${CMAKE_CURRENT_BINARY_DIR}/${target}_listed" enlist.hpp
                            sumfact::hip::detail ${arg_SHAPES})
  list(POP_FRONT listings registry)

  add_library(${target}_kernels OBJECT ${listings} "${src}/plain_kernels.cpp")
  list(JOIN arg_ARCHITECTURES "\", \"" architectures)
  file(CONFIGURE OUTPUT "${target}_listed/architectures.hpp"
       CONTENT "#define SUMFACT_ARCHITECTURES \"@architectures@\"\n")
  target_include_directories(${target}_kernels PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${target}_listed")

  add_library(${target} STATIC $<TARGET_OBJECTS:${target}_kernels> "${registry}"
    "${src}/dense_kernels.cpp"
    "${src}/jit.cpp"
    "${src}/kernel_cache.cpp"
    "${src}/point_kernels.cpp"
    "${src}/programs.cpp"
    "${src}/tensor_kernels.cpp"
    "${src}/tuning.cpp"
    "${src}/tuning_file.cpp"
    "${sumfact_BINARY_DIR}/hip/embedded_headers.cpp")
  foreach(part ${target} ${target}_kernels)
    target_include_directories(${part} PUBLIC "$<BUILD_INTERFACE:${src}>"
                                              "$<BUILD_INTERFACE:${sumfact_SOURCE_DIR}/hip/include>")
    target_link_libraries(${part} PUBLIC sumfact_core)
    sumfact_warnings(${part})
  endforeach()
  # Like Eigen, it is for sources only, and users of an install need none.
  find_package(nlohmann_json REQUIRED)
  target_include_directories(${target} SYSTEM PRIVATE
    "$<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>")
  find_package(Threads REQUIRED)
  target_link_libraries(${target} PRIVATE Threads::Threads)
endfunction()

if(NOT SUMFACT_HIP)
  return()
endif()

# Device code takes Kokkos's compiler options, and so its GPU, but none of its headers.
get_target_property(kokkos_options Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
if(NOT kokkos_options MATCHES "(gfx[0-9a-f]+|sm_[0-9]+)")
  message(FATAL_ERROR "The compiler options of Kokkos name no GPU architecture. Build Kokkos with "
                      "a Kokkos_ARCH option for one, or set SUMFACT_HIP=OFF.")
endif()
sumfact_add_hip_path(sumfact_hip ARCHITECTURES ${CMAKE_MATCH_1} SHAPES ${SUMFACT_SHAPES})
target_compile_options(sumfact_hip_kernels PRIVATE
                       "$<TARGET_PROPERTY:Kokkos::kokkoscore,INTERFACE_COMPILE_OPTIONS>")
target_compile_definitions(sumfact_hip_kernels PRIVATE
                           "$<TARGET_PROPERTY:Kokkos::kokkoscore,INTERFACE_COMPILE_DEFINITIONS>")

target_sources(sumfact_hip PRIVATE src/runtime.cpp)
if(Kokkos_ENABLE_HIP)
  # Where Kokkos looks too.
  find_package(hip REQUIRED PATHS ${ROCM_PATH} $ENV{ROCM_PATH} /opt/rocm)
  find_package(hiprtc REQUIRED PATHS ${ROCM_PATH} $ENV{ROCM_PATH} /opt/rocm)
  target_link_libraries(sumfact_hip PRIVATE hip::host hiprtc::hiprtc)
  set(SUMFACT_HIP_PACKAGES Threads hip hiprtc PARENT_SCOPE)
else()
  find_package(CUDAToolkit 12.8 REQUIRED)
  target_link_libraries(sumfact_hip PRIVATE CUDA::cudart CUDA::nvrtc)
  set(SUMFACT_HIP_PACKAGES Threads CUDAToolkit PARENT_SCOPE)
endif()
