add_library(sumfact_petsc STATIC
  src/element.cpp
  src/errors.cpp
  src/global_operator.cpp
  src/gmsh.cpp
  src/matrix.cpp
  src/mesh.cpp
  src/multigrid.cpp
  src/numbering.cpp
  src/output.cpp
  src/partition.cpp
  src/plex.cpp
  src/session.cpp
  src/shapes.cpp
  src/solvers.cpp
  src/space.cpp
  src/state.cpp
  src/vectors.cpp
  src/vtk_order.cpp)
add_library(sumfact::petsc ALIAS sumfact_petsc)
set_target_properties(sumfact_petsc PROPERTIES EXPORT_NAME petsc)
sumfact_public_headers(sumfact_petsc "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_include_directories(sumfact_petsc PRIVATE src ../kokkos/src)
target_link_libraries(sumfact_petsc PUBLIC sumfact PkgConfig::SumfactPETSc MPI::MPI_CXX)
sumfact_use_eigen(sumfact_petsc)
sumfact_warnings(sumfact_petsc)
sumfact_compile_together(sumfact_petsc)
