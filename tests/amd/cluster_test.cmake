# Configures sumfact against Kokkos packages as clusters have them, in folders under WORK. Each must
# get the HIP path, or stop with the cause and the cure. The packages are stand-ins, with the
# variables, configuration header and compiler options that Kokkos 4.6 exports.
cmake_minimum_required(VERSION 3.25)

file(REMOVE_RECURSE "${WORK}")
unset(ENV{CXX})

# Further arguments are compiler options, and MALLOC_ASYNC for Kokkos_ENABLE_IMPL_HIP_MALLOC_ASYNC.
function(write_kokkos name compiler language)
  cmake_parse_arguments(PARSE_ARGV 3 arg MALLOC_ASYNC "" "")
  set(options "${arg_UNPARSED_ARGUMENTS}")
  set(folder "${WORK}/${name}/lib/cmake/Kokkos")
  file(WRITE "${folder}/KokkosConfigCommon.cmake"
       "set(Kokkos_CXX_COMPILER \"${compiler}\")\nset(Kokkos_ENABLE_HIP ON)\n")
  set(header "${WORK}/${name}/include/KokkosCore_config.h")
  if(arg_MALLOC_ASYNC)
    file(APPEND "${folder}/KokkosConfigCommon.cmake" "set(Kokkos_ENABLE_IMPL_HIP_MALLOC_ASYNC ON)\n")
    file(WRITE "${header}" "#define KOKKOS_ENABLE_IMPL_HIP_MALLOC_ASYNC\n")
  else()
    file(WRITE "${header}" "/* #undef KOKKOS_ENABLE_IMPL_HIP_MALLOC_ASYNC */\n")
  endif()
  file(WRITE "${folder}/KokkosConfig.cmake" "
    include(\"${folder}/KokkosConfigCommon.cmake\")
    if(NOT TARGET Kokkos::kokkos)
      add_library(Kokkos::kokkoscore INTERFACE IMPORTED)
      set_target_properties(Kokkos::kokkoscore PROPERTIES INTERFACE_COMPILE_OPTIONS
        \"$<$<COMPILE_LANGUAGE:${language}>:${options}>\"
        INTERFACE_INCLUDE_DIRECTORIES \"${WORK}/${name}/include\")
      add_library(Kokkos::kokkos INTERFACE IMPORTED)
      set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_LINK_LIBRARIES Kokkos::kokkoscore)
    endif()")
endfunction()
write_kokkos(by_hipcc /opt/rocm/bin/hipcc CXX -fno-gpu-rdc --offload-arch=gfx90a)
write_kokkos(by_clang /opt/rocm/bin/amdclang++ CXX -fno-gpu-rdc -xhip --offload-arch=gfx942)
write_kokkos(as_language /usr/bin/g++ HIP -fno-gpu-rdc --offload-arch=gfx90a)
write_kokkos(relocatable /opt/rocm/bin/amdclang++ CXX -fgpu-rdc -xhip --offload-arch=gfx90a)
write_kokkos(malloc_async /opt/rocm/bin/amdclang++ CXX -fno-gpu-rdc -xhip --offload-arch=gfx90a MALLOC_ASYNC)

# Sets `name` to the options that select a stand-in for that version of ROCm.
function(write_rocm name version)
  set(folder "${WORK}/${name}")
  file(WRITE "${folder}/hip-config-version.cmake" "set(PACKAGE_VERSION ${version})")
  file(WRITE "${folder}/hip-config.cmake" "
    if(NOT TARGET hip::host)
      add_library(hip::host INTERFACE IMPORTED)
    endif()")
  file(WRITE "${folder}/hiprtc-config.cmake" "add_library(hiprtc::hiprtc INTERFACE IMPORTED)")
  set(${name} "-Dhip_DIR=${folder}" "-Dhiprtc_DIR=${folder}" PARENT_SCOPE)
endfunction()
write_rocm(rocm_6 6.4.43484)
write_rocm(rocm_7 7.0.51831)

file(WRITE "${WORK}/parent/CMakeLists.txt" "
  cmake_minimum_required(VERSION 3.25)
  project(parent LANGUAGES CXX)
  function(find_dependencies)
    find_package(Kokkos REQUIRED)
  endfunction()
  find_dependencies()
  add_subdirectory(\"${SOURCE}\" sumfact)")

# `outcome` is the architecture that both paths' kernels must be listed for, or else part of an error.
function(expect outcome kokkos)
  set(build "${WORK}/build")
  file(REMOVE_RECURSE "${build}")
  execute_process(COMMAND "${CMAKE_COMMAND}" ${ARGN} -B "${build}" -G Ninja "-DKokkos_ROOT=${WORK}/${kokkos}"
                          -DSUMFACT_SHAPES=3d-p4q5 -DBUILD_TESTING=OFF -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
                  RESULT_VARIABLE result OUTPUT_QUIET ERROR_VARIABLE error)
  string(REGEX REPLACE "[ \n]+" " " error "${error}")
  if(NOT outcome MATCHES "^gfx")
    if(result EQUAL 0 OR NOT error MATCHES "${outcome}")
      message(SEND_ERROR "With ${kokkos} and ${ARGN}, expected \"${outcome}\" in: ${error}")
    endif()
    return()
  elseif(NOT result EQUAL 0)
    message(FATAL_ERROR "With ${kokkos} and ${ARGN}: ${error}")
  endif()
  file(READ "${build}/compile_commands.json" commands)
  foreach(registry listed_kernels listed_teams)
    string(REGEX MATCH "--offload-arch=${outcome}[^\n]* -c ([^\n]*/${registry}_0.cpp)" found "${commands}")
    if(found)
      file(STRINGS "${CMAKE_MATCH_1}" found REGEX "register_shape.*3d_p4q5")
    endif()
    if(NOT found)
      message(SEND_ERROR "With ${kokkos} and ${ARGN}, ${registry} is not built for ${outcome}")
    endif()
  endforeach()
endfunction()

set(preset -S "${SOURCE}" --preset hip)
set(parent -S "${WORK}/parent")
expect(gfx90a by_hipcc ${preset})
expect(gfx90a by_hipcc ${parent} -DCMAKE_CXX_COMPILER=hipcc)
expect("Kokkos_CXX_COMPILER.*=/opt/rocm/bin/hipcc" by_hipcc ${parent} -DCMAKE_CXX_COMPILER=g++)
expect("Kokkos_CXX_COMPILER.*=/opt/rocm/bin/amdclang" by_clang ${preset} -DCMAKE_CXX_COMPILER=g++)
expect("COMPILE_AS_CMAKE_LANGUAGE=ON.*~cmake_lang" as_language ${preset} -DCMAKE_CXX_COMPILER=g++)

# Plain clang stands in for amdclang++ and Cray's CC. The preset must honour CXX.
set(ENV{CXX} clang++-21)
expect("clang[+][+]-21 cannot compile.*=/opt/rocm/bin/hipcc" by_hipcc ${preset})
expect(gfx942 by_clang ${preset})

# hipMallocAsync is refused from ROCm 7 on, also without the HIP path and without Kokkos's variables.
set(cure "HIP 7.0.*Rebuild Kokkos with -DKokkos_ENABLE_IMPL_HIP_MALLOC_ASYNC=OFF")
expect("${cure}" malloc_async ${preset} ${rocm_7})
expect("${cure}" malloc_async ${parent} ${rocm_7} -DSUMFACT_HIP=OFF)
expect(gfx90a malloc_async ${parent} ${rocm_6})
expect(gfx90a relocatable ${parent} ${rocm_7})

# In that last build, only code that uses Kokkos may be relocatable. The libCEED backend has no device
# link, and would be left with __hip_fatbin undefined.
file(STRINGS "${WORK}/build/compile_commands.json" relocatable REGEX " -fgpu-rdc ")
if(NOT relocatable MATCHES "listed_teams" OR relocatable MATCHES "sumfact_hip_kernels[.]dir")
  message(SEND_ERROR "Expected -fgpu-rdc for Kokkos's kernels and not the HIP path's: ${relocatable}")
endif()
