# A second build of the library, whose HIP path runs on the emulator.
set(vendor_header SUMFACT_VENDOR_HEADER="${CMAKE_CURRENT_SOURCE_DIR}/vendor.hpp")

sumfact_add_hip_path(emulated_hip ARCHITECTURES gfx942 gfx1100 sm_90 SHAPES short)
target_sources(emulated_hip PRIVATE block.cpp runtime.cpp)
target_link_libraries(emulated_hip PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(emulated_hip PUBLIC ${vendor_header} PRIVATE
  SUMFACT_HOST_COMPILER="${CMAKE_CXX_COMPILER}" SUMFACT_HOST_FLAGS="${CMAKE_CXX_FLAGS}")
target_compile_definitions(emulated_hip_kernels PRIVATE ${vendor_header})
target_compile_options(emulated_hip_kernels PRIVATE -O0)  # Switching fibers takes the time anyway.

sumfact_add_library(emulated_sumfact HIP emulated_hip SHAPES short)
target_compile_definitions(emulated_sumfact PRIVATE SUMFACT_HIP_EMULATED SUMFACT_GPU_PLANS_ON_HOSTS)

sumfact_test_program(emulated_tests LONG LIBRARIES suite emulated_sumfact emulated_hip SOURCES
  columns_test.cpp compilation_test.cpp emulator_test.cpp teams_test.cpp
  ../hip/element_test.cpp ../hip/tuning_test.cpp ../support/emulated_gpus.cpp)
set_target_properties(emulated_tests PROPERTIES ENABLE_EXPORTS ON)  # Loaded kernels call back.

if(SUMFACT_COMMAND)
  add_executable(emulated_command ../../command/hip_path.cpp)
  target_link_libraries(emulated_command PRIVATE command_parts emulated_sumfact emulated_hip)
  set_target_properties(emulated_command PROPERTIES ENABLE_EXPORTS ON)
  sumfact_warnings(emulated_command)
  sumfact_command_test(emulated_command ON)
endif()
