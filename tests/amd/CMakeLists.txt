# Compiles for AMD GPUs where there is none. Nothing here links against Kokkos.
cmake_minimum_required(VERSION 3.25)
project(sumfact_amd LANGUAGES CXX)

set(CMAKE_BUILD_TYPE Release)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(architectures gfx90a gfx942 gfx950 gfx1100 gfx1201)
set(listed_architectures ${architectures})
set(fused_architectures gfx90a gfx942)
option(QUICK "Leave out architectures whose code is much like another's" OFF)
if(QUICK)
  list(REMOVE_ITEM listed_architectures gfx950 gfx1201)
  list(REMOVE_ITEM fused_architectures gfx90a)
endif()

# Debian's Kokkos is built for OpenMP but has the HIP headers. Its configuration headers, switched
# to HIP, come first on the include path.
find_path(kokkos_headers Kokkos_Core.hpp PATH_SUFFIXES kokkos REQUIRED)
function(switch header)
  file(READ "${kokkos_headers}/${header}" text)
  while(ARGN)
    list(POP_FRONT ARGN from to)
    string(REPLACE "${from}" "${to}" text "${text}")
  endwhile()
  file(CONFIGURE OUTPUT "kokkos/${header}" CONTENT "@text@" @ONLY)
endfunction()
switch(KokkosCore_config.h
  "#define KOKKOS_ENABLE_OPENMP" "#define KOKKOS_ENABLE_SERIAL"
  "/* #undef KOKKOS_ENABLE_HIP */" "#define KOKKOS_ENABLE_HIP"
  "/* #undef KOKKOS_ARCH_AMD_GFX942 */" "#define KOKKOS_ARCH_AMD_GFX942"
  "/* #undef KOKKOS_ARCH_AMD_GPU */" "#define KOKKOS_ARCH_AMD_GPU \"gfx942\"")
switch(KokkosCore_Config_FwdBackend.hpp "OPENMP.hpp>" "SERIAL.hpp>\n#include <fwd/Kokkos_Fwd_HIP.hpp>")
switch(KokkosCore_Config_DeclareBackend.hpp
  "OPENMP.hpp>" "SERIAL.hpp>\n#include <decl/Kokkos_Declare_HIP.hpp>")
switch(KokkosCore_Config_SetupBackend.hpp "#endif" "#include <setup/Kokkos_Setup_HIP.hpp>\n#endif")
switch(desul/atomics/Config.hpp
  "/* #undef DESUL_ATOMICS_ENABLE_HIP */" "#define DESUL_ATOMICS_ENABLE_HIP")

set(Kokkos_ENABLE_HIP ON)
add_library(Kokkos::kokkoscore INTERFACE IMPORTED)
target_include_directories(Kokkos::kokkoscore INTERFACE "${PROJECT_BINARY_DIR}/kokkos" "${kokkos_headers}")
target_compile_options(Kokkos::kokkoscore INTERFACE -fno-gpu-rdc --offload-arch=gfx942)
add_library(Kokkos::kokkos ALIAS Kokkos::kokkoscore)

# The portable kernels and the bridge, and the programs that only a GPU build has.
set(SUMFACT_SHAPES 1d-p3q3-float 3d-p4q5 3d-p8q9 CACHE STRING "" FORCE)
set(SUMFACT_WERROR ON CACHE BOOL "")
find_package(hip REQUIRED)
add_subdirectory(../.. sumfact)
add_library(gpu_programs OBJECT ../../examples/fused_divergence.cpp ../hip/gpu_test.cpp)
target_include_directories(gpu_programs PRIVATE .. ../../kokkos/src)
target_link_libraries(gpu_programs PRIVATE sumfact sumfact_hip hip::host)
sumfact_warnings(gpu_programs)

# The listed shapes, as a code object for each source file. Compiling for the device alone writes no
# list of the headers that it read.
set(device_only --offload-device-only --no-gpu-bundle-output -Wno-unused-command-line-argument)
file(GLOB_RECURSE headers ../../core/*.hpp ../../hip/*.hpp)
foreach(architecture IN LISTS listed_architectures)
  sumfact_add_hip_path(${architecture} ARCHITECTURES ${architecture} SHAPES default short)
  set_target_properties(${architecture} PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(${architecture}_kernels PRIVATE --offload-arch=${architecture} ${device_only})
  get_target_property(sources ${architecture}_kernels SOURCES)
  set_source_files_properties(${sources} PROPERTIES OBJECT_DEPENDS "${headers}")
  list(APPEND listed "$<JOIN:$<TARGET_OBJECTS:${architecture}_kernels>,\n>")
endforeach()
list(JOIN listed "\n" listed)
file(GENERATE OUTPUT listed.txt CONTENT "${listed}\n")

# The operators of the bake-off problems, likewise.
file(GLOB_RECURSE kokkos_side ../../kokkos/include/*.hpp ../../examples/bakeoff/*.hpp)
set(operators ../../examples/bakeoff/mass.cpp ../../examples/bakeoff/poisson.cpp)
set_source_files_properties(${operators} PROPERTIES OBJECT_DEPENDS "${headers};${kokkos_side}")
foreach(architecture IN LISTS fused_architectures)
  add_library(${architecture}_fused OBJECT ${operators})
  set_target_properties(${architecture}_fused PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_include_directories(${architecture}_fused PRIVATE ../../core/include ../../kokkos/include)
  target_include_directories(${architecture}_fused SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/kokkos" "${kokkos_headers}")
  target_compile_features(${architecture}_fused PRIVATE cxx_std_20)
  target_compile_options(${architecture}_fused PRIVATE --offload-arch=${architecture} ${device_only})
  sumfact_warnings(${architecture}_fused)
  string(APPEND fused "$<JOIN:$<TARGET_OBJECTS:${architecture}_fused>,\n>\n")
endforeach()
file(GENERATE OUTPUT fused.txt CONTENT "${fused}")

# Shapes from hiprtc.
add_executable(compile_at_run_time compile_at_run_time.cpp)
target_link_libraries(compile_at_run_time PRIVATE sumfact_hip)
sumfact_warnings(compile_at_run_time)
foreach(architecture IN LISTS architectures)
  add_custom_command(OUTPUT hiprtc/${architecture}.done DEPENDS compile_at_run_time
    COMMAND "${CMAKE_COMMAND}" -E rm -rf hiprtc/${architecture}
    COMMAND compile_at_run_time ${architecture} hiprtc/${architecture}
    COMMAND "${CMAKE_COMMAND}" -E touch hiprtc/${architecture}.done)
  add_custom_target(hiprtc_${architecture} ALL DEPENDS hiprtc/${architecture}.done)
endforeach()
