# Each mistake in misuse.cpp must fail to compile, with its own message.
add_library(misuse OBJECT EXCLUDE_FROM_ALL misuse.cpp)
target_link_libraries(misuse PRIVATE sumfact)
target_compile_definitions(misuse PRIVATE MISTAKES)
set_target_properties(misuse PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
sumfact_script_test(misuse packaging/misuse_test.cmake "BINARY=${PROJECT_BINARY_DIR}"
                    HAS_DEVICE=${SUMFACT_KOKKOS_DEVICE})

# These compile here too, as a control and for the linters.
sumfact_test_objects(correct_use misuse.cpp consumer/consumer.cpp)

set(toolchain "KOKKOS=${Kokkos_DIR}" "GENERATOR=${CMAKE_GENERATOR}" "COMPILER=${CMAKE_CXX_COMPILER}")
foreach(way install archive source)
  sumfact_script_test(consumer_${way} packaging/consumer_test.cmake WAY=${way} ${toolchain}
    "BINARY=${PROJECT_BINARY_DIR}" HAS_COMMAND=${SUMFACT_COMMAND} "FLAGS=${CMAKE_CXX_FLAGS}")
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
