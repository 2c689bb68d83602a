# The run-time compiler gets every header of device code, under the name that it is included by.
set(entries "")
macro(sumfact_embed root)
  foreach(pattern ${ARGN})
    file(GLOB names RELATIVE "${root}" CONFIGURE_DEPENDS "${root}/${pattern}")
    foreach(name IN LISTS names)
      file(READ "${root}/${name}" text)
      string(APPEND entries "      {\"${name}\", R\"header(${text})header\"},\n")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${root}/${name}")
    endforeach()
  endforeach()
endmacro()
sumfact_embed("${PROJECT_SOURCE_DIR}/core/include" sumfact/device_tables.hpp sumfact/enums.hpp
  sumfact/detail/kernels/*.hpp sumfact/detail/kernels/basis/*.hpp sumfact/detail/kernels/points/*.hpp)
sumfact_embed("${CMAKE_CURRENT_SOURCE_DIR}/include" sumfact/hip/detail/block_team.hpp
  sumfact/hip/detail/spread.hpp sumfact/hip/detail/vendor.hpp)
sumfact_embed("${CMAKE_CURRENT_SOURCE_DIR}/src" */kernels/*.hpp)
configure_file(../cmake/embedded_headers.cpp.in embedded_headers.cpp @ONLY)

# The HIP path but for its runtime, which the caller adds. <target>_kernels is the device code.
function(sumfact_add_hip_path target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ARCHITECTURES;SHAPES")
  set(src "${sumfact_SOURCE_DIR}/hip/src")
  sumfact_generate_registry(listed FOLDER ${target}_listed HEADER basis/listed_kernels.hpp
    NAMESPACE sumfact::hip::detail TYPE BuiltRegistry FUNCTION listed_kernels SHAPES ${arg_SHAPES})

  add_library(${target}_kernels OBJECT ${listed} "${src}/plain_kernels.cpp")
  list(JOIN arg_ARCHITECTURES "\", \"" architectures)
  file(CONFIGURE OUTPUT "${target}_listed/architectures.hpp"
       CONTENT "#define SUMFACT_ARCHITECTURES \"@architectures@\"\n")
  target_include_directories(${target}_kernels PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${target}_listed")

  add_library(${target} STATIC $<TARGET_OBJECTS:${target}_kernels>
    "${src}/basis/dense_kernels.cpp"
    "${src}/basis/tensor_kernels.cpp"
    "${src}/basis/vector_kernels.cpp"
    "${src}/bridge.cpp"
    "${src}/points/point_kernels.cpp"
    "${src}/runtime/jit.cpp"
    "${src}/runtime/kernel_cache.cpp"
    "${src}/runtime/programs.cpp"
    "${src}/tuning/tuning.cpp"
    "${src}/tuning/tuning_file.cpp"
    "${sumfact_BINARY_DIR}/hip/embedded_headers.cpp")
  sumfact_host_only(${target})
  sumfact_compile_together(${target})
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

# Where Kokkos looks too.
set(rocm_paths ${ROCM_PATH} $ENV{ROCM_PATH} /opt/rocm)

# Kokkos's own allocations crash with this pair, so the portable path is affected too.
sumfact_kokkos_enables(malloc_async IMPL_HIP_MALLOC_ASYNC)
if(SUMFACT_KOKKOS_DEVICE STREQUAL "HIP" AND malloc_async)
  find_package(hip QUIET PATHS ${rocm_paths})
  if(hip_VERSION VERSION_GREATER_EQUAL 7)
    message(FATAL_ERROR
      "This Kokkos allocates with hipMallocAsync, which makes programs crash from ROCm 7 on, and "
      "${hip_DIR} has HIP ${hip_VERSION}. Rebuild Kokkos with -DKokkos_ENABLE_IMPL_HIP_MALLOC_ASYNC=OFF.")
  endif()
endif()

if(NOT SUMFACT_HIP)
  return()
endif()

# Device code takes Kokkos's compiler options, and so its GPU, but none of its headers.
if(NOT SUMFACT_KOKKOS_OPTIONS MATCHES "(gfx[0-9a-f]+|sm_[0-9]+)")
  message(FATAL_ERROR "The compiler options of Kokkos name no GPU architecture. Build Kokkos with "
                      "a Kokkos_ARCH option for one, or set SUMFACT_HIP=OFF.")
endif()
sumfact_add_hip_path(sumfact_hip ARCHITECTURES ${CMAKE_MATCH_1} SHAPES ${SUMFACT_SHAPES})

# The kernels call no device code of other files, so they are never relocatable. If they were, they
# would need a device link, which the libCEED backend does not get, since it links no Kokkos. The
# options are dropped because nvcc_wrapper refuses to have them overridden.
set(kokkos_options "$<TARGET_PROPERTY:Kokkos::kokkoscore,INTERFACE_COMPILE_OPTIONS>")
set(relocatable "^(-fgpu-rdc|--offload-new-driver|--relocatable-device-code=true|-rdc=true)$")
target_compile_options(sumfact_hip_kernels PRIVATE "$<FILTER:${kokkos_options},EXCLUDE,${relocatable}>")
target_compile_definitions(sumfact_hip_kernels PRIVATE
                           "$<TARGET_PROPERTY:Kokkos::kokkoscore,INTERFACE_COMPILE_DEFINITIONS>")

target_sources(sumfact_hip PRIVATE src/runtime/runtime.cpp)
if(SUMFACT_KOKKOS_DEVICE STREQUAL "HIP")
  find_package(hip REQUIRED PATHS ${rocm_paths})
  find_package(hiprtc REQUIRED PATHS ${rocm_paths})
  target_compile_options(sumfact_hip_kernels PRIVATE -fno-gpu-rdc)  # It overrides CMAKE_CXX_FLAGS too.
  target_link_libraries(sumfact_hip PRIVATE hip::host hiprtc::hiprtc)
  set(SUMFACT_HIP_PACKAGES Threads hip hiprtc PARENT_SCOPE)
else()
  find_package(CUDAToolkit 12.8 REQUIRED)
  target_link_libraries(sumfact_hip PRIVATE CUDA::cudart CUDA::nvrtc)
  set(SUMFACT_HIP_PACKAGES Threads CUDAToolkit PARENT_SCOPE)
endif()
