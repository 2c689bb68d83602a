# Holds the CMake options, the presets and the commands of ./run that 0.1.0 has. It configures SOURCE
# in WORK, with GENERATOR, COMPILER and the Kokkos whose package is in KOKKOS, and builds nothing.
#
# A configuration takes seconds, so there are just two. Each option is set in one of them, and left at
# its default in the other. No check names a source file or a target, since those may change.
cmake_minimum_required(VERSION 3.25)

file(REMOVE_RECURSE "${WORK}")
file(MAKE_DIRECTORY "${WORK}")
unset(ENV{CXXFLAGS})  # It might hold the flags that are looked for below.
unset(ENV{Kokkos_ROOT})

# Leaves what the command printed in `out`.
function(run)
  execute_process(COMMAND ${ARGV} WORKING_DIRECTORY "${SOURCE}"
                  RESULT_VARIABLE result OUTPUT_VARIABLE out ERROR_VARIABLE out)
  if(NOT result EQUAL 0)
    message(FATAL_ERROR "\"${ARGV}\" failed with ${result}:\n${out}")
  endif()
  set(out "${out}" PARENT_SCOPE)
endfunction()

function(expect_in variable pattern why)
  if(NOT "${${variable}}" MATCHES "${pattern}")
    message(SEND_ERROR "Expected \"${pattern}\" in ${variable}: ${why}")
  endif()
endfunction()

function(expect_not_in variable pattern why)
  if("${${variable}}" MATCHES "${pattern}")
    message(SEND_ERROR "Expected no \"${pattern}\" in ${variable}: ${why}")
  endif()
endfunction()

# Joins the files that match the further arguments, anywhere under `folder`.
function(read_all result folder)
  list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files ${patterns})
  set(all "")
  foreach(path IN LISTS files)
    file(READ "${path}" text)
    string(APPEND all "${text}")
  endforeach()
  set(${result} "${all}" PARENT_SCOPE)
endfunction()

# Configures with the cache entries in `settings`, and reads what that wrote.
macro(configure name settings)
  set(build "${WORK}/${name}")
  file(WRITE "${build}.cmake" "${settings}")
  run("${CMAKE_COMMAND}" -S "${SOURCE}" -B "${build}" -G "${GENERATOR}" -C "${build}.cmake"
      "-DCMAKE_CXX_COMPILER=${COMPILER}" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON ${ARGN})
  read_all(compile_commands "${build}" compile_commands.json)
  read_all(generated_sources "${build}" *.cpp)
  read_all(generated_code "${build}" *.cpp *.hpp)
  read_all(install_rules "${build}" cmake_install.cmake)
  read_all(package "${build}" sumfact-config.cmake)
  read_all(test_list "${build}" CTestTestfile.cmake)
endmacro()

set(installed_command "TYPE EXECUTABLE FILES \"[^\"]*/sumfact\"")
set(werror " -Werror ")
set(arch x86-64-v2)  # Kokkos never asks for this one. Nothing is compiled, so any processor will do.

# An entry of each kind, with sizes that neither `default` nor `short` has.
set(shapes 3d-p11q12 p12q14-p13q15 p2q11-p3q12-p4q13 1d-p14q16-float 2d-p15q15-collocated
           2d-p16q17-symmetric 1d-p18q18-float-collocated-symmetric)

configure(with_options "set(SUMFACT_SHAPES \"default;short;${shapes}\" CACHE STRING \"\")"
          "-DKokkos_DIR=${KOKKOS}" -DSUMFACT_HOST_ARCH=${arch} -DSUMFACT_WERROR=ON)
expect_in(compile_commands " -march=${arch} " "SUMFACT_HOST_ARCH sets the target of the kernels")
expect_in(compile_commands "${werror}" "SUMFACT_WERROR=ON makes warnings errors")
expect_in(install_rules "${installed_command}" "SUMFACT_COMMAND is on by default")
expect_in(test_list "add_test" "BUILD_TESTING is on by default")
# The first three are from `default`, and the fourth from `short`.
foreach(shape 2d-p2q2 2d-p5q5-collocated 3d-p9q10 1d-p2q2 ${shapes})
  expect_in(generated_code "[\",]${shape}[\",]" "`sumfact info` lists each of SUMFACT_SHAPES")
  # A host's kernels are for axes, and not for whole shapes.
  string(REGEX MATCHALL "p[0-9]+q[0-9]+" axes "${shape}")
  foreach(axis IN LISTS axes)
    expect_in(generated_sources "${axis}" "kernels are specialized for each of SUMFACT_SHAPES")
  endforeach()
endforeach()

# After `./run sumfact`, the folder must be ready for `cmake --install`, with the optional libraries.
if(GENERATOR STREQUAL "Ninja")
  file(STRINGS "${SOURCE}/run" target REGEX "--target sumfact_.* >&2")
  string(REGEX MATCH "sumfact_[a-z]+" target "${target}")
  run("${CMAKE_COMMAND}" --build "${build}" -- -t commands "${target}")
  string(REGEX MATCHALL "libsumfact[a-z_]*[.](a|so)" libraries "${install_rules}")
  foreach(file IN LISTS libraries ITEMS command/sumfact)
    expect_in(out "/${file} | ${file} " "./run sumfact builds all that is installed")
  endforeach()
endif()

# SUMFACT_HIP means nothing without a GPU, so this Kokkos claims one. If the option were ignored, the
# HIP path would be on: it would either fail to configure, or bring its dependencies into the package.
file(WRITE "${WORK}/gpu_kokkos/KokkosConfig.cmake" "include(\"${KOKKOS}/KokkosConfig.cmake\")
if(NOT Kokkos_ENABLE_HIP)
  set(Kokkos_ENABLE_CUDA ON)
endif()
")
# What is switched off must not need its packages either.
set(absent CLI11 nlohmann_json GTest benchmark)
list(TRANSFORM absent REPLACE ".+" "-DCMAKE_DISABLE_FIND_PACKAGE_\\0=ON")

configure(without_parts "" "-DKokkos_DIR=${WORK}/gpu_kokkos" ${absent}
          -DSUMFACT_HIP=OFF -DSUMFACT_COMMAND=OFF -DBUILD_TESTING=OFF)
expect_in(package "Kokkos" "find_package(sumfact) needs this file")
expect_not_in(package " hiprtc[ )]|CUDAToolkit" "SUMFACT_HIP=OFF leaves out the HIP path")
expect_not_in(install_rules "${installed_command}" "SUMFACT_COMMAND=OFF leaves out the command")
expect_not_in(test_list "add_test" "BUILD_TESTING=OFF leaves out the tests")
expect_not_in(compile_commands "-march=${arch}" "SUMFACT_HOST_ARCH is empty by default")
expect_not_in(compile_commands "${werror}" "SUMFACT_WERROR is off by default")
expect_in(generated_sources "p9q10" "SUMFACT_SHAPES is `default` by default")
expect_not_in(generated_sources "p11q12" "only listed shapes are specialized")

foreach(kind configure build test)
  run("${CMAKE_COMMAND}" --list-presets=${kind})
  foreach(preset host hip cuda sanitizers)
    expect_in(out "\"${preset}\"" "it is a ${kind} preset")
  endforeach()
endforeach()

run("${SOURCE}/run" --help)
foreach(command demo sumfact bakeoff test bench "amd[^\n]*--quick")
  expect_in(out "[.]/run ${command}" "./run has this command")
endforeach()
