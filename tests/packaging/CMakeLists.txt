# Each mistake in misuse.cpp must fail to compile, with its own message.
add_library(misuse OBJECT EXCLUDE_FROM_ALL misuse.cpp)
target_link_libraries(misuse PRIVATE sumfact)
target_compile_definitions(misuse PRIVATE MISTAKES)
set_target_properties(misuse PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
sumfact_script_test(misuse packaging/misuse_test.cmake "BINARY=${PROJECT_BINARY_DIR}"
                    HAS_DEVICE=${SUMFACT_KOKKOS_DEVICE})

# These compile here too, as a control and for the linters.
sumfact_test_objects(correct_use misuse.cpp vectorized.cpp consumer/consumer.cpp)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND
   CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT SUMFACT_KOKKOS_DEVICE)
  set(report "${CMAKE_CURRENT_BINARY_DIR}/vectorized.txt")
  add_library(vectorized_physics OBJECT vectorized.cpp)
  target_link_libraries(vectorized_physics PRIVATE sumfact)
  target_compile_options(vectorized_physics PRIVATE -march=x86-64-v3 "-fopt-info-vec-optimized=${report}")
  sumfact_script_test(vectorized packaging/vectorized_test.cmake "REPORT=${report}")
else()
  sumfact_skipped_test(vectorized "it reads the report of GCC on a release build for an x86-64 host")
endif()

set(toolchain "KOKKOS=${Kokkos_DIR}" "GENERATOR=${CMAKE_GENERATOR}" "COMPILER=${CMAKE_CXX_COMPILER}")
foreach(way install archive source)
  sumfact_script_test(consumer_${way} packaging/consumer_test.cmake WAY=${way} ${toolchain}
    "BINARY=${PROJECT_BINARY_DIR}" HAS_COMMAND=${SUMFACT_COMMAND} HAS_PETSC=$<TARGET_EXISTS:sumfact_petsc>
    "FLAGS=${CMAKE_CXX_FLAGS}")
endforeach()
set_tests_properties(misuse consumer_install consumer_archive PROPERTIES RESOURCE_LOCK build_tree)
set_tests_properties(consumer_source PROPERTIES COST 200)

if(NOT SUMFACT_KOKKOS_DEVICE)
  sumfact_script_test(released_cmake release/cmake_test.cmake ${toolchain})
endif()

if(CMAKE_EXPORT_COMPILE_COMMANDS)
  sumfact_script_test(layers packaging/layers_test.cmake "BINARY=${PROJECT_BINARY_DIR}" HAS_HIP=${SUMFACT_HIP})
endif()

add_test(NAME wrong_kokkos_root
         COMMAND "${CMAKE_COMMAND}" -E env --unset=Kokkos_ROOT
                 "${CMAKE_COMMAND}" --fresh -S "${PROJECT_SOURCE_DIR}" -B wrong_kokkos_root -G "${CMAKE_GENERATOR}"
                 "-DKokkos_ROOT=${PROJECT_SOURCE_DIR}/docs")
set_tests_properties(wrong_kokkos_root PROPERTIES
                     PASS_REGULAR_EXPRESSION "Kokkos_ROOT holds no installed Kokkos")

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS packaging)
