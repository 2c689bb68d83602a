# Compiles for AMD GPUs where there is none. Nothing here links against Kokkos.
cmake_minimum_required(VERSION 3.25)
project(sumfact_amd LANGUAGES CXX)

set(CMAKE_BUILD_TYPE Release)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(architectures gfx90a gfx942 gfx950 gfx1100 gfx1201)
set(listed_architectures ${architectures})
set(fused_architectures gfx90a gfx942)
set(application_architectures ${architectures})
set(fused_sources ../../examples/bakeoff/mass.cpp ../../examples/bakeoff/poisson.cpp
                  ../../examples/bakeoff/vector_poisson.cpp)
option(QUICK "Leave out architectures, shapes and degrees whose code is much like another's" OFF)
if(QUICK)
  list(REMOVE_ITEM listed_architectures gfx950 gfx1201)
  list(REMOVE_ITEM fused_architectures gfx90a)
  set(application_architectures gfx942)
  set(fused_sources fused_sample.cpp)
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

# The whole library, and the programs that only a GPU build has. Host code is only being checked
# here, so it is not optimized.
set(SUMFACT_SHAPES 1d-p3q3-float 3d-p4q5 3d-p8q9 CACHE STRING "" FORCE)
set(SUMFACT_WERROR ON CACHE BOOL "")
find_package(hip REQUIRED)
add_subdirectory(../.. sumfact)
add_library(gpu_programs OBJECT ../../examples/fused_divergence.cpp ../runtime/gpu_test.cpp
  ../runtime/wide_atomics_test.cpp)
target_include_directories(gpu_programs PRIVATE .. ../../kokkos/src)
target_link_libraries(gpu_programs PRIVATE sumfact sumfact_hip hip::host)
sumfact_warnings(gpu_programs)
sumfact_compile_together(gpu_programs)
foreach(target sumfact_core sumfact_simd sumfact_hip)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
get_property(parts GLOBAL PROPERTY SUMFACT_PARTS)
foreach(target sumfact ${parts} sumfact_hip_kernels gpu_programs)
  target_compile_options(${target} PRIVATE "SHELL:-Xarch_host -O0")
endforeach()

if(QUICK)  # The inverse mass has dozens of kernels, of the same evaluators as the fused samples.
  target_compile_options(sumfact_inverse_mass PRIVATE --offload-host-only)
  list(REMOVE_ITEM parts sumfact_inverse_mass)
endif()

# sumfact::petsc with HIP's vectors. Debian's PETSc has no HIP, but its headers name those all the same.
find_package(PkgConfig REQUIRED)
pkg_check_modules(petsc REQUIRED PETSc mpi-c)
file(GLOB petsc_sources ../../petsc/src/*.cpp)
if(QUICK)  # These two hold all that differs between devices.
  set(petsc_sources ../../petsc/src/session.cpp ../../petsc/src/vectors.cpp)
endif()
add_library(petsc_on_hip OBJECT ${petsc_sources})
target_include_directories(petsc_on_hip PRIVATE ../../petsc/include ../../kokkos/src)
target_include_directories(petsc_on_hip SYSTEM PRIVATE ${petsc_INCLUDE_DIRS})
target_link_libraries(petsc_on_hip PRIVATE sumfact)
target_compile_options(petsc_on_hip PRIVATE -DOMPI_SKIP_MPICXX "SHELL:-Xarch_host -O0")
set_target_properties(petsc_on_hip PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
sumfact_use_eigen(petsc_on_hip)
sumfact_warnings(petsc_on_hip)
sumfact_compile_together(petsc_on_hip)

# Has report.py read the objects of these targets as kernels of one origin.
function(report origin)
  list(TRANSFORM ARGN REPLACE ".+" "$<JOIN:$<TARGET_OBJECTS:\\0>,\n>\n")
  list(JOIN ARGN "" objects)
  file(GENERATE OUTPUT ${origin}.txt CONTENT "${objects}")
endfunction()
report(portable sumfact ${parts})

# Makes each object of a target a code object for one GPU. Compiling for the device alone writes no
# list of the headers that it read, so the objects depend on all.
file(GLOB_RECURSE headers ../../core/*.hpp ../../hip/*.hpp ../../kokkos/*.hpp ../../examples/bakeoff/*.hpp
     ../../command/applications/physics.hpp)
function(compile_for_device target architecture)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(${target} PRIVATE --offload-arch=${architecture} --offload-device-only
                                           --no-gpu-bundle-output -Wno-unused-command-line-argument)
  get_target_property(sources ${target} SOURCES)
  set_source_files_properties(${sources} PROPERTIES OBJECT_DEPENDS "${headers}")
endfunction()

# The same for sources that include Kokkos.
function(add_device_code target architecture)
  add_library(${target} OBJECT ${ARGN})
  target_include_directories(${target} PRIVATE ../../core/include ../../kokkos/include ../../hip/include)
  target_include_directories(${target} SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/kokkos" "${kokkos_headers}")
  target_compile_features(${target} PRIVATE cxx_std_20)
  sumfact_warnings(${target})
  compile_for_device(${target} ${architecture})
endfunction()

# The HIP path's listed shapes.
foreach(architecture IN LISTS listed_architectures)
  set(shapes default short)
  if(QUICK)  # The largest shapes come nearest to the budgets, and gfx90a is much like gfx942.
    set(shapes 3d-p8q9 3d-p9q10)
    if(NOT architecture STREQUAL "gfx90a")
      list(APPEND shapes short)
    endif()
  endif()
  sumfact_add_hip_path(${architecture} ARCHITECTURES ${architecture} SHAPES ${shapes})
  set_target_properties(${architecture} PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
  compile_for_device(${architecture}_kernels ${architecture})
  list(APPEND listed ${architecture}_kernels)
endforeach()
report(listed ${listed})

# The operators of the bake-off problems, and one for each other kind of fused kernel.
foreach(architecture IN LISTS fused_architectures)
  add_device_code(${architecture}_fused ${architecture} ${fused_sources} fields_sample.cpp)
  list(APPEND fused ${architecture}_fused)
endforeach()
set_target_properties(gfx942_fused PROPERTIES EXPORT_COMPILE_COMMANDS ON)  # For the linter.
report(fused ${fused})

# Five applications in AMD's plan. The sample has the degree that comes nearest to the budgets.
foreach(architecture IN LISTS application_architectures)
  foreach(dim 2 3)
    set(target ${architecture}_applications_${dim}d)
    set(degrees 1,2,3,4,5,6,7)
    if(QUICK)
      set(degrees 7)
    endif()
    add_device_code(${target} ${architecture} application_sample.cpp)
    target_compile_definitions(${target} PRIVATE DIM=${dim} DEGREES=${degrees} GPU="${architecture}")
    list(APPEND application_targets ${target})
  endforeach()
endforeach()
set_target_properties(gfx942_applications_2d PROPERTIES EXPORT_COMPILE_COMMANDS ON)
report(application ${application_targets})

# A user's operators in both scalar types, for each GPU that can add them atomically.
foreach(architecture gfx90a gfx942 gfx950)
  add_device_code(${architecture}_scatter ${architecture} operator_sample.cpp)
  list(APPEND scatter ${architecture}_scatter)
endforeach()
set_target_properties(gfx942_scatter PROPERTIES EXPORT_COMPILE_COMMANDS ON)
report(scatter ${scatter})

# Those operators and a kernel of each of the library's families, as debug builds compile them.
foreach(level 0 g 1)
  add_device_code(at_O${level} gfx90a library_sample.cpp)
  target_include_directories(at_O${level} PRIVATE ../../hip/src ../../kokkos/src
                                                  "${PROJECT_BINARY_DIR}/gfx90a_listed")
  target_compile_options(at_O${level} PRIVATE -O${level} -UNDEBUG)
endforeach()
set_target_properties(at_O0 PROPERTIES EXPORT_COMPILE_COMMANDS ON)

# For `./run amd --execute`: the cases as a library for execute/run.py, and for each GPU the kernels
# that it would otherwise hold.
find_package(GTest REQUIRED)
add_library(executed_cases SHARED EXCLUDE_FROM_ALL execute/hip_stand_in.cpp execute/operators_test.cpp execute/verbs_test.cpp)
target_include_directories(executed_cases PRIVATE .. ../../kokkos/include)
target_link_libraries(executed_cases PRIVATE sumfact_hip Kokkos::kokkos hip::host GTest::gmock)
target_compile_options(executed_cases PRIVATE -O1)
target_link_options(executed_cases PRIVATE LINKER:-Bsymbolic,--gc-sections,--unresolved-symbols=ignore-all)
sumfact_warnings(executed_cases)
foreach(architecture IN LISTS architectures)
  add_device_code(execute_${architecture} ${architecture} execute/operators_test.cpp ../../hip/src/plain_kernels.cpp)
  set_target_properties(execute_${architecture} PROPERTIES EXCLUDE_FROM_ALL ON)
  target_include_directories(execute_${architecture} PRIVATE .. ../../hip/src)
  report(execute_${architecture} execute_${architecture})
endforeach()

# Shapes from hiprtc.
add_executable(compile_at_run_time compile_at_run_time.cpp)
target_link_libraries(compile_at_run_time PRIVATE sumfact_hip)
target_compile_options(compile_at_run_time PRIVATE -O0)
sumfact_host_only(compile_at_run_time)
sumfact_warnings(compile_at_run_time)

add_executable(dynamic_lds dynamic_lds.cpp)
target_include_directories(dynamic_lds PRIVATE ../../kokkos/src)
target_link_libraries(dynamic_lds PRIVATE sumfact_core)
target_compile_options(dynamic_lds PRIVATE -O0)
sumfact_host_only(dynamic_lds)
sumfact_warnings(dynamic_lds)

# Further arguments are a command that runs the compiler.
function(add_hiprtc_samples folder architecture)
  add_custom_command(OUTPUT ${folder}/${architecture}.done DEPENDS compile_at_run_time
    COMMAND "${CMAKE_COMMAND}" -E rm -rf ${folder}/${architecture}
    COMMAND ${ARGN} $<TARGET_FILE:compile_at_run_time> ${architecture} ${folder}/${architecture}
    COMMAND "${CMAKE_COMMAND}" -E touch ${folder}/${architecture}.done VERBATIM)
  add_custom_target(${folder}_${architecture} ALL DEPENDS ${folder}/${architecture}.done)
endfunction()
foreach(architecture IN LISTS listed_architectures)
  add_hiprtc_samples(hiprtc ${architecture})
endforeach()

# MI250X sites have ROCm 6.3, whose hiprtc is LLVM 19 and makes other choices. It gets the 2 MB of
# stack that a thread has under `ulimit -s unlimited`, since users may make a basis on any thread.
set(ROCM_6_3 "" CACHE PATH "An installation of ROCm 6.3's runtime")
if(ROCM_6_3)
  set(old_hiprtc env "LD_LIBRARY_PATH=${ROCM_6_3}/lib")
  add_hiprtc_samples(hiprtc-6.3 gfx90a prlimit --stack=2097152 ${old_hiprtc})
  add_custom_target(missing_temporary_folder ALL VERBATIM DEPENDS compile_at_run_time
    COMMAND sh -c "\"$@\" 2>&1 | grep -q 'set TMPDIR'" sh ${old_hiprtc} TMPDIR=/missing
            $<TARGET_FILE:compile_at_run_time> gfx90a unused)
else()
  message(WARNING "ROCM_6_3 is not set, so nothing is compiled with ROCm 6.3's hiprtc.")
endif()

add_custom_target(cluster_builds ALL VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${sumfact_SOURCE_DIR}" "-DWORK=${PROJECT_BINARY_DIR}/clusters"
          -P "${PROJECT_SOURCE_DIR}/cluster_test.cmake")
