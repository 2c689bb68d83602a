find_package(GTest REQUIRED)

add_library(test_basics INTERFACE)
target_include_directories(test_basics INTERFACE . ../kokkos/src)
target_link_libraries(test_basics INTERFACE sumfact_core GTest::gmock)

add_custom_target(suites)  # The GoogleTest programs alone.

function(sumfact_add_suite test program)  # Further arguments join the test's environment.
  add_test(NAME ${test} COMMAND ${program} --gtest_brief=1)
  set_property(TEST ${test} PROPERTY LABELS suite)
  set_property(TEST ${test} PROPERTY ENVIRONMENT
               "SUMFACT_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/kernel_cache" ${ARGN})
endfunction()

# A LONG program runs as two halves, which start first and take a core each.
function(sumfact_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LONG" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE test_basics ${arg_LIBRARIES})
  sumfact_warnings(${name})
  add_dependencies(suites ${name})
  if(arg_LONG)
    foreach(half 0 1)
      sumfact_add_suite(${name}_${half} ${name} GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=${half})
      set_property(TEST ${name}_${half} PROPERTY COST 1000)
    endforeach()
  else()
    sumfact_add_suite(${name} ${name})
  endif()
endfunction()

function(sumfact_command_test program has_hip)
  add_test(NAME ${program}
           COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:${program}>" -DHAS_HIP=${has_hip}
                   "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${program}_files"
                   -P "${PROJECT_SOURCE_DIR}/tests/command_test.cmake")
  set_property(TEST ${program} PROPERTY ENVIRONMENT
               "SUMFACT_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/kernel_cache")
endfunction()

# What needs no Kokkos.
sumfact_test_program(core_tests LIBRARIES GTest::gtest_main SOURCES
  core/basis_1d_test.cpp core/batch_test.cpp core/quadrature_test.cpp
  hip/kernel_cache_test.cpp hip/launch_table_test.cpp ../hip/src/kernel_cache.cpp)
target_include_directories(core_tests PRIVATE ../hip/src)

# The one suite. It is compiled once, and linked to each build of the library.
add_library(suite OBJECT support/main.cpp support/point_subject.cpp support/subject.cpp
  suite/property_test.cpp
  suite/check_test.cpp suite/conformance_test.cpp suite/dense_test.cpp suite/exactness_test.cpp suite/host_test.cpp
  suite/point_conformance_test.cpp suite/points_test.cpp suite/stress_test.cpp suite/switching_test.cpp
  suite/tools_test.cpp suite/views_test.cpp)
target_include_directories(suite PRIVATE ../kokkos/include)
target_link_libraries(suite PRIVATE test_basics Kokkos::kokkos)
sumfact_warnings(suite)
if(ceed_FOUND)
  target_sources(suite PRIVATE peer/ceed_test.cpp)
  target_include_directories(suite PRIVATE ../bench)
  target_link_libraries(suite PUBLIC PkgConfig::ceed)
else()
  message(STATUS "pkg-config found no libCEED, so no test compares with it")
endif()

sumfact_test_program(suite_tests SOURCES support/real_gpus.cpp LIBRARIES suite sumfact)

# Fused kernels have one path, so they need no second build.
sumfact_test_program(fusion_tests LIBRARIES bakeoff_problems SOURCES support/main.cpp
  examples/bakeoff_test.cpp suite/evaluator_test.cpp suite/operator_test.cpp)

if(SUMFACT_HIP)
  target_sources(suite_tests PRIVATE hip/element_test.cpp hip/gpu_test.cpp hip/tuning_test.cpp)
  target_link_libraries(suite_tests PRIVATE sumfact_hip $<TARGET_NAME_IF_EXISTS:hip::host>)
elseif(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  add_subdirectory(emulator)
endif()

function(sumfact_compile_error mistake message)
  add_library(misuse_${mistake} OBJECT EXCLUDE_FROM_ALL compile_errors/misuse.cpp)
  target_link_libraries(misuse_${mistake} PRIVATE sumfact)
  target_compile_definitions(misuse_${mistake} PRIVATE ${mistake})
  set_target_properties(misuse_${mistake} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME misuse_${mistake}
           COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target misuse_${mistake})
  set_tests_properties(misuse_${mistake} PROPERTIES LABELS packaging RESOURCE_LOCK build_tree
                       PASS_REGULAR_EXPRESSION "sumfact: ${message}")
endfunction()
sumfact_compile_error(WRONG_RANK "du must have one rank more")
sumfact_compile_error(DROPPED_COMPONENT "uq must have the rank of u")
sumfact_compile_error(WRONG_SCALAR "a View must hold the scalar type")
sumfact_compile_error(CONST_OUTPUT "an output View must not be const")
sumfact_compile_error(WRONG_PHYSICS "the physics must be callable, as const, with")
sumfact_compile_error(PHYSICS_LOSES_OUT "the physics must take its last argument as Out&")
if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
  sumfact_compile_error(WRONG_SPACE "the execution space of the basis cannot reach")
endif()

# These compile here too, as a control and for the linters.
add_library(correct_use OBJECT compile_errors/misuse.cpp consumer/consumer.cpp)
target_link_libraries(correct_use PRIVATE sumfact)
sumfact_warnings(correct_use)

foreach(way install archive subdirectory git)
  add_test(NAME consumer_${way}
           COMMAND "${CMAKE_COMMAND}" -DWAY=${way} "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/consumer_${way}"
                   "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DBINARY=${PROJECT_BINARY_DIR}"
                   -DHAS_COMMAND=${SUMFACT_COMMAND} "-DKOKKOS=${Kokkos_DIR}" "-DGENERATOR=${CMAKE_GENERATOR}"
                   "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DFLAGS=${CMAKE_CXX_FLAGS}"
                   -P "${CMAKE_CURRENT_SOURCE_DIR}/consumer/check.cmake")
  set_tests_properties(consumer_${way} PROPERTIES LABELS packaging)
endforeach()
set_tests_properties(consumer_install consumer_archive PROPERTIES RESOURCE_LOCK build_tree)

add_test(NAME wrong_kokkos_root
         COMMAND "${CMAKE_COMMAND}" -E env --unset=Kokkos_ROOT
                 "${CMAKE_COMMAND}" --fresh -S "${PROJECT_SOURCE_DIR}" -B wrong_kokkos_root -G "${CMAKE_GENERATOR}"
                 "-DKokkos_ROOT=${PROJECT_SOURCE_DIR}/docs")
set_tests_properties(wrong_kokkos_root PROPERTIES LABELS packaging
                     PASS_REGULAR_EXPRESSION "Kokkos_ROOT holds no installed Kokkos")

add_test(NAME mesh_volume
         COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:mesh_volume>"
                 "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/mesh_volume"
                 -P "${CMAKE_CURRENT_SOURCE_DIR}/example_test.cmake")
add_test(NAME particles COMMAND particles)
add_test(NAME tutorial_text COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}"
                                    -P "${CMAKE_CURRENT_SOURCE_DIR}/examples/tutorial_test.cmake")
if(SUMFACT_COMMAND)
  sumfact_command_test(sumfact_command ${SUMFACT_HIP})
  add_test(NAME bakeoff COMMAND bakeoff --problem 3 --degree 3 --cells 4)
  set_tests_properties(bakeoff PROPERTIES PASS_REGULAR_EXPRESSION "GDoF/s: .*\nL2 error: 1[.][0-9]+e-04")
  add_test(NAME bakeoff_refuses_nan COMMAND bakeoff --tolerance nan)
  set_tests_properties(bakeoff_refuses_nan PROPERTIES PASS_REGULAR_EXPRESSION "--tolerance must be from")
endif()
if(TARGET mfem_diffusion)
  find_package(Python3 3.11 REQUIRED)
  add_test(NAME mfem_diffusion COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/examples/mfem_test.py"
                                       "${MPIEXEC_EXECUTABLE}" $<TARGET_FILE:mfem_diffusion>)
  # Open MPI must be told that it may run as root, and more ranks than there are cores.
  set_property(TEST mfem_diffusion PROPERTY ENVIRONMENT OMP_NUM_THREADS=1 OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
endif()
if(TARGET fused_divergence)
  add_test(NAME fused_divergence COMMAND fused_divergence)
endif()
