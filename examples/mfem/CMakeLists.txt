# Not every MFEM installs a CMake package, so its header and library are looked for.
find_path(MFEM_INCLUDE_DIR mfem.hpp HINTS "${MFEM_ROOT}/include")
find_library(MFEM_LIBRARY mfem HINTS "${MFEM_ROOT}/lib")
if(NOT MFEM_INCLUDE_DIR OR NOT MFEM_LIBRARY)
  message(STATUS "MFEM was not found, so its examples are not built: set MFEM_ROOT")
  return()
endif()

# The headers of an MFEM without HIP do not compile as HIP.
file(GLOB settings "${MFEM_INCLUDE_DIR}/mfem/config/_config.hpp")
if(settings AND SUMFACT_KOKKOS_DEVICE STREQUAL "HIP")
  file(STRINGS "${settings}" has_hip REGEX "^#define MFEM_USE_HIP")
  if(NOT has_hip)
    message(STATUS "This MFEM was built without HIP, so its examples are not built")
    return()
  endif()
endif()

# MFEM's headers call these.
cmake_path(GET MFEM_INCLUDE_DIR PARENT_PATH prefix)
list(PREPEND CMAKE_PREFIX_PATH "${prefix}")
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_path(HYPRE_INCLUDE_DIR HYPRE.h PATH_SUFFIXES hypre REQUIRED)
find_library(HYPRE_LIBRARY HYPRE REQUIRED)

add_library(mfem_library INTERFACE)
target_include_directories(mfem_library SYSTEM INTERFACE "${MFEM_INCLUDE_DIR}" "${HYPRE_INCLUDE_DIR}")
target_link_libraries(mfem_library INTERFACE "${MFEM_LIBRARY}" "${HYPRE_LIBRARY}" MPI::MPI_CXX)

add_executable(mfem_diffusion chebyshev.cpp diffusion.cpp main.cpp multigrid.cpp read_mesh.cpp)
target_link_libraries(mfem_diffusion PRIVATE bakeoff_spectrum)
add_executable(mfem_operators operators.cpp)
foreach(program mfem_diffusion mfem_operators)
  target_link_libraries(${program} PRIVATE sumfact::sumfact mfem_library)
  sumfact_warnings(${program})
  sumfact_compile_together(${program})
  sumfact_host_arch(${program})
endforeach()
