find_package(GTest REQUIRED)

add_library(test_basics INTERFACE)
target_include_directories(test_basics INTERFACE . ../kokkos/include ../kokkos/src ../hip/include)
target_link_libraries(test_basics INTERFACE sumfact_core Kokkos::kokkos GTest::gmock)

add_custom_target(suites)  # The GoogleTest programs alone.
set(kernel_cache "SUMFACT_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/kernel_cache")

# Tests that are compiled once, as one source file, and linked to any build of the library. So that
# they can be, each file keeps its names in a namespace of its own.
function(sumfact_test_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE test_basics)
  sumfact_warnings(${name})
  sumfact_compile_together(${name})
  sumfact_optimize_less(${name} -O0)
endfunction()

# A GoogleTest program, which runs as several PARTS so that they can share the cores.
function(sumfact_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PARTS" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE test_basics test_support basis_tests other_tests
                                        geometry_tests solver_tests release_tests ${arg_LIBRARIES})
  sumfact_warnings(${name})
  add_dependencies(suites ${name})
  set(core_filter -*Extended*)  # See support/labels.hpp.
  set(extended_filter *Extended*)
  foreach(label core extended)
    foreach(part RANGE 1 ${arg_PARTS})
      math(EXPR index "${part} - 1")
      add_test(NAME ${name}_${label}_${part} COMMAND ${name} --gtest_brief=1 --gtest_filter=${${label}_filter})
      set_tests_properties(${name}_${label}_${part} PROPERTIES LABELS "suite;${label}" COST 100 ENVIRONMENT
                           "${kernel_cache};GTEST_TOTAL_SHARDS=${arg_PARTS};GTEST_SHARD_INDEX=${index}")
    endforeach()
  endforeach()
endfunction()

# Runs a CMake script as a test, with a folder WORK of its own. Further arguments define variables.
function(sumfact_script_test name script)
  list(TRANSFORM ARGN PREPEND -D)
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${name}_files"
                                "-DSOURCE=${PROJECT_SOURCE_DIR}" ${ARGN}
                                -P "${PROJECT_SOURCE_DIR}/tests/${script}")
  set_property(TEST ${name} PROPERTY ENVIRONMENT "${kernel_cache}")
endfunction()

function(sumfact_command_tests program has_hip)
  set(given "PROGRAM=$<TARGET_FILE:${program}>" HAS_HIP=${has_hip})
  sumfact_script_test(${program} command/command_test.cmake ${given})
  sumfact_script_test(released_${program} release/command_test.cmake ${given} ${ARGN})
endfunction()

# Gives a test that uses MPI a label, and any further variables. Open MPI must be told that it may run
# as root, and more ranks than there are cores. Under ASan it must not patch the allocator, and its
# leaks must be ignored.
function(sumfact_mpi_settings name label)
  set_tests_properties(${name} PROPERTIES LABELS ${label} PROCESSORS 2)
  set_property(TEST ${name} PROPERTY ENVIRONMENT OMP_NUM_THREADS=1 OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_memory=^patcher
    OMPI_MCA_odls_base_sigkill_timeout=0 LSAN_OPTIONS=detect_leaks=0 "${kernel_cache}" ${ARGN})
endfunction()

function(sumfact_mpi_test name label ranks)
  add_test(NAME ${name} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${ARGN})
  sumfact_mpi_settings(${name} ${label})
endfunction()

# Stands for tests that need what this machine lacks, so that CTest lists them as skipped.
function(sumfact_skipped_test name reason)
  message(STATUS "The test ${name} will be skipped: ${reason}")
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: ${reason}")
  set_property(TEST ${name} PROPERTY SKIP_REGULAR_EXPRESSION "Skipped")
endfunction()

# The one suite. Each test runs on every route that its program has: see support/route.hpp.
sumfact_test_objects(test_support support/main.cpp support/point_subject.cpp support/subject.cpp)
sumfact_test_objects(basis_tests
  basis/conformance_test.cpp
  basis/dense_test.cpp
  basis/evaluator_test.cpp
  basis/exactness_test.cpp
  basis/host_test.cpp
  basis/property_test.cpp
  basis/stress_test.cpp
  basis/switching_test.cpp
  basis/tools_test.cpp
  basis/views_test.cpp)
sumfact_test_objects(other_tests
  check/check_test.cpp
  operator/fields_test.cpp
  operator/operator_test.cpp
  points/accuracy_test.cpp
  points/conformance_test.cpp
  points/sets_test.cpp
  restriction/restriction_test.cpp)
sumfact_test_objects(geometry_tests
  geometry/geometry_test.cpp
  geometry/hard_meshes_test.cpp
  geometry/moving_test.cpp
  geometry/property_test.cpp)
sumfact_test_objects(solver_tests
  basis/vector_test.cpp
  faces/faces_test.cpp
  geometry/cells_test.cpp
  matrix/inverse_mass_test.cpp
  matrix/linearity_test.cpp
  matrix/matrix_test.cpp
  operator/concurrency_test.cpp
  operator/state_test.cpp
  operator/totals_test.cpp
  transfer/transfer_test.cpp)
sumfact_test_objects(release_tests release/fused_interface_test.cpp release/interface_test.cpp
  release/solver_interface_test.cpp)
if(ceed_FOUND)
  target_sources(basis_tests PRIVATE basis/ceed_test.cpp)
  target_include_directories(basis_tests PRIVATE ../bench)
  target_link_libraries(basis_tests PUBLIC PkgConfig::ceed)
  add_executable(ceed_backend_tests ceed/backend_test.cpp)
  target_include_directories(ceed_backend_tests PRIVATE . ../bench)
  target_link_libraries(ceed_backend_tests PRIVATE sumfact::ceed sumfact_core PkgConfig::ceed GTest::gmock_main)
  sumfact_warnings(ceed_backend_tests)
  sumfact_host_only(ceed_backend_tests)
  sumfact_optimize_less(ceed_backend_tests -O0)
  add_test(NAME ceed_backend COMMAND ceed_backend_tests --gtest_brief=1)
  if(SUMFACT_HIP)
    string(TOLOWER "/gpu/${SUMFACT_KOKKOS_DEVICE}" gpu)
    add_test(NAME ceed_backend_on_a_gpu COMMAND ceed_backend_tests --gtest_brief=1)
    set_tests_properties(ceed_backend_on_a_gpu PROPERTIES ENVIRONMENT "${kernel_cache};SUMFACT_TEST_CEED=${gpu}"
                                                          SKIP_REGULAR_EXPRESSION "[Bb]ackend not currently compiled")
  endif()
else()
  sumfact_skipped_test(libceed_comparison "pkg-config found no libCEED")
endif()

# The emulator would change nothing in these tests, so only this program has them.
sumfact_test_program(suite_tests PARTS 1 LIBRARIES bakeoff_problems SOURCES
  basis/basis_1d_test.cpp
  basis/batch_test.cpp
  basis/memory_test.cpp
  basis/overlap_test.cpp
  basis/processor_test.cpp
  basis/quadrature_test.cpp
  basis/schedule_test.cpp
  check/reference_test.cpp
  examples/bakeoff_test.cpp
  geometry/dual_test.cpp
  geometry/locate_test.cpp
  geometry/tensor_test.cpp
  restriction/nedelec_test.cpp
  support/real_gpus.cpp)
sumfact_compile_together(suite_tests)
sumfact_optimize_less(suite_tests -O0)

# These need the HIP path's own headers, and a GPU or the emulator.
set(hip_path_tests
  basis/device_functions_test.cpp
  basis/launch_table_test.cpp
  release/device_functions_test.cpp
  runtime/kernel_cache_test.cpp
  tuning/tuning_test.cpp)
list(TRANSFORM hip_path_tests PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")

# These compile the HIP path's kernels of operators if there is such a path, and need none.
set(engine_tests check/operator_check_test.cpp operator/direct_test.cpp operator/engines_test.cpp
                 operator/functors_test.cpp operator/linearized_test.cpp operator/plans_test.cpp
                 faces/simplex_test.cpp restriction/dependents_test.cpp)
list(TRANSFORM engine_tests PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
if(SUMFACT_KOKKOS_DEVICE)
  sumfact_test_objects(gpu_engine_tests ${engine_tests})
  set_target_properties(gpu_engine_tests PROPERTIES UNITY_BUILD OFF)  # Each takes minutes.
  target_link_libraries(suite_tests PRIVATE gpu_engine_tests)
endif()

if(SUMFACT_HIP)
  sumfact_test_objects(gpu_tests ${hip_path_tests} runtime/gpu_test.cpp runtime/wide_atomics_test.cpp)
  set_source_files_properties(runtime/wide_atomics_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(gpu_tests PUBLIC sumfact_hip $<TARGET_NAME_IF_EXISTS:hip::host>)
  target_link_libraries(suite_tests PRIVATE gpu_tests)
elseif(NOT SUMFACT_KOKKOS_DEVICE)
  add_subdirectory(emulator)
endif()

if(SUMFACT_COMMAND)
  sumfact_command_tests(sumfact_command ${SUMFACT_HIP} "BAKEOFF=$<TARGET_FILE:bakeoff>")
endif()
add_subdirectory(examples)
add_subdirectory(packaging)
add_subdirectory(petsc)
