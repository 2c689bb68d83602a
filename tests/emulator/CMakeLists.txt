# The library's own objects, linked to a HIP path that runs on the emulator and to team kernels that
# are planned as a GPU's are.
find_package(Boost CONFIG REQUIRED COMPONENTS context)
set(vendor_header SUMFACT_VENDOR_HEADER="${CMAKE_CURRENT_SOURCE_DIR}/vendor.hpp")

sumfact_add_hip_path(emulated_hip ARCHITECTURES gfx942 gfx1100 sm_90 SHAPES short)
target_sources(emulated_hip PRIVATE block.cpp runtime.cpp)
target_link_libraries(emulated_hip PRIVATE Boost::context ${CMAKE_DL_LIBS})
target_compile_definitions(emulated_hip PUBLIC ${vendor_header} PRIVATE
  SUMFACT_HOST_COMPILER="${CMAKE_CXX_COMPILER}" SUMFACT_HOST_FLAGS="${CMAKE_CXX_FLAGS}")
target_compile_definitions(emulated_hip_kernels PRIVATE ${vendor_header})
sumfact_optimize_less(emulated_hip -O0)
sumfact_optimize_less(emulated_hip_kernels -O0)
# Every barrier of every thread passes through the scheduler, so that is optimized in any build.
set_source_files_properties(block.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)

sumfact_add_library(emulated_sumfact SHAPES short)
target_sources(emulated_sumfact PRIVATE coherence.cpp host_style.cpp)
target_link_libraries(emulated_sumfact PRIVATE emulated_hip)
sumfact_compile_together(emulated_sumfact)
sumfact_optimize_less(emulated_sumfact -O0)

sumfact_test_objects(emulator_tests ${hip_path_tests} ${engine_tests} ../basis/emulated_teams_test.cpp
  ../operator/columns_test.cpp ../runtime/compilation_test.cpp ../support/emulated_gpus.cpp
  ../tuning/released_file_test.cpp coherence_test.cpp emulator_test.cpp)
target_link_libraries(emulator_tests PRIVATE emulated_hip)
target_compile_definitions(emulator_tests PRIVATE SUMFACT_TESTS="${PROJECT_SOURCE_DIR}/tests")

sumfact_test_program(emulated_tests PARTS 4 LIBRARIES emulator_tests emulated_sumfact emulated_hip)
set_target_properties(emulated_tests PROPERTIES ENABLE_EXPORTS ON)  # Loaded kernels call back.

if(SUMFACT_COMMAND)
  add_executable(emulated_command ../../command/hip_path.cpp)
  target_link_libraries(emulated_command PRIVATE applications command_parts emulated_sumfact emulated_hip)
  set_target_properties(emulated_command PROPERTIES ENABLE_EXPORTS ON)
  sumfact_warnings(emulated_command)
  sumfact_optimize_less(emulated_command -O0)
  sumfact_command_tests(emulated_command ON)
endif()
