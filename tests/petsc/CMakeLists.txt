if(NOT TARGET sumfact_petsc)
  sumfact_skipped_test(petsc "${SUMFACT_PETSC_OBSTACLE}")
  return()
endif()
set(meshes "${PROJECT_SOURCE_DIR}/examples/petsc/meshes")

add_executable(petsc_tests main.cpp mesh_test.cpp operator_test.cpp)
target_link_libraries(petsc_tests PRIVATE sumfact::petsc GTest::gmock)
target_include_directories(petsc_tests PRIVATE ..)
target_compile_definitions(petsc_tests PRIVATE SUMFACT_MESHES="${meshes}")
sumfact_warnings(petsc_tests)
sumfact_compile_together(petsc_tests)
sumfact_optimize_less(petsc_tests -O0)
sumfact_mpi_test(petsc_on_one_rank petsc 1 $<TARGET_FILE:petsc_tests> --gtest_brief=1)
sumfact_mpi_test(petsc_on_three_ranks petsc 3 $<TARGET_FILE:petsc_tests> --gtest_brief=1)
sumfact_mpi_test(hyperelastic petsc 2 $<TARGET_FILE:hyperelastic> "${meshes}/block-tet2.msh")

# The program must end, with the message, although the other rank waits for this one.
sumfact_mpi_test(petsc_fault_on_one_rank petsc 2 $<TARGET_FILE:petsc_tests> --fail-on-last-rank)
set_tests_properties(petsc_fault_on_one_rank PROPERTIES TIMEOUT 60
                     PASS_REGULAR_EXPRESSION "On rank 1: .*expected a Vec of the space")

if(TARGET solve)
  find_package(Python3 3.11 REQUIRED)
  foreach(part Solutions Files)
    add_test(NAME solve_${part} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/solve_test.py" ${part})
    sumfact_mpi_settings(solve_${part} petsc "MPIEXEC=${MPIEXEC_EXECUTABLE}" "SOLVE=$<TARGET_FILE:solve>")
  endforeach()
  # Nearly all of their time is spent on one rank, so another test can have the second core.
  set_tests_properties(petsc_on_one_rank solve_Solutions PROPERTIES PROCESSORS 1)
  set_property(TEST solve_Solutions PROPERTY COST 100)
endif()
