# Configures sumfact against Kokkos packages as clusters have them, in folders under WORK. Each must
# get the HIP path, or stop with the cause and the cure. The packages are stand-ins, with the
# variables and compiler options that Kokkos 4.6 exports.
cmake_minimum_required(VERSION 3.25)

file(REMOVE_RECURSE "${WORK}")
unset(ENV{CXX})

function(write_kokkos name compiler language)
  list(JOIN ARGN ";" options)
  set(folder "${WORK}/${name}/lib/cmake/Kokkos")
  file(WRITE "${folder}/KokkosConfigCommon.cmake"
       "set(Kokkos_CXX_COMPILER \"${compiler}\")\nset(Kokkos_ENABLE_HIP ON)\n")
  file(WRITE "${folder}/KokkosConfig.cmake" "
    include(\"${folder}/KokkosConfigCommon.cmake\")
    if(NOT TARGET Kokkos::kokkos)
      add_library(Kokkos::kokkoscore INTERFACE IMPORTED)
      set_target_properties(Kokkos::kokkoscore PROPERTIES INTERFACE_COMPILE_OPTIONS
        \"$<$<COMPILE_LANGUAGE:${language}>:-fno-gpu-rdc;${options}>\")
      add_library(Kokkos::kokkos INTERFACE IMPORTED)
      set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_LINK_LIBRARIES Kokkos::kokkoscore)
    endif()")
endfunction()
write_kokkos(by_hipcc /opt/rocm/bin/hipcc CXX --offload-arch=gfx90a)
write_kokkos(by_clang /opt/rocm/bin/amdclang++ CXX -xhip --offload-arch=gfx942)
write_kokkos(as_language /usr/bin/g++ HIP --offload-arch=gfx90a)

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
