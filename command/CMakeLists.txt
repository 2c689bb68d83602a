sumfact_expand_shapes(shapes ${SUMFACT_SHAPES})
list(JOIN shapes "," shapes)

# The parts that need only the library's headers, so that the tests can link them to another build.
add_library(command_parts OBJECT application_runs.cpp bench.cpp check.cpp info.cpp main.cpp
                                 operator_check.cpp shapes.cpp workload.cpp)
target_include_directories(command_parts PUBLIC . ../kokkos/include ../hip/include)
target_link_libraries(command_parts PUBLIC sumfact_core Kokkos::kokkos CLI11::CLI11 nlohmann_json::nlohmann_json)
file(CONFIGURE OUTPUT version.hpp CONTENT
     "#define SUMFACT_VERSION \"@PROJECT_VERSION@\"\n#define SUMFACT_SHAPES \"@shapes@\"\n")
target_include_directories(command_parts PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
sumfact_warnings(command_parts)
sumfact_compile_together(command_parts)
sumfact_optimize_less(command_parts -O0)

add_executable(sumfact_command)
set_target_properties(sumfact_command PROPERTIES OUTPUT_NAME sumfact INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(sumfact_command PRIVATE applications command_parts sumfact)
sumfact_warnings(sumfact_command)
sumfact_optimize_less(sumfact_command -O0)
if(SUMFACT_HIP)
  target_sources(sumfact_command PRIVATE hip_path.cpp)
  target_link_libraries(sumfact_command PRIVATE sumfact_hip)
else()
  target_sources(sumfact_command PRIVATE no_hip_path.cpp)
endif()
install(TARGETS sumfact_command)
