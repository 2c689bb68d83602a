# The parts that use other libraries have no device code, and are too small to be worth optimizing.
add_library(solver_support STATIC krylov.cpp)
find_package(Eigen3 REQUIRED NO_MODULE)
target_link_libraries(solver_support PRIVATE Eigen3::Eigen)
target_compile_definitions(solver_support PRIVATE EIGEN_NO_CUDA EIGEN_NO_HIP)
target_link_libraries(solver_support PRIVATE sumfact_core)
sumfact_host_only(solver_support)
sumfact_warnings(solver_support)
sumfact_optimize_less(solver_support -O0)

set(solvers adaptive advection boundary_conditions euler maxwell neo_hookean nonlinear_diffusion stokes)
find_package(Basix CONFIG QUIET)
if(Basix_FOUND)
  list(APPEND solvers tetrahedra)
  target_sources(solver_support PRIVATE basix_tables.cpp)
  target_link_libraries(solver_support PRIVATE Basix::basix)
  target_compile_definitions(solver_support PRIVATE
                             "SUMFACT_BASIX_HAS_TEMPLATES=$<VERSION_GREATER_EQUAL:${Basix_VERSION},0.7>")
endif()

foreach(solver IN LISTS solvers)
  add_executable(${solver} ${solver}.cpp)
  target_link_libraries(${solver} PRIVATE solver_support sumfact::sumfact)
  sumfact_warnings(${solver})
  sumfact_optimize_less(${solver} $<IF:$<STREQUAL:${solver},tetrahedra>,-O1,-O0>)  # That one runs longest.
endforeach()
