# Looks for a PETSc that sumfact::petsc can use with this Kokkos, and for MPI. The installed package
# includes this file too.
#
# Provides PkgConfig::SumfactPETSc and MPI::MPI_CXX, and leaves SUMFACT_PETSC_OBSTACLE empty. Or that
# says why not.
set(SUMFACT_PETSC_OBSTACLE "")
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(SumfactPETSc QUIET IMPORTED_TARGET GLOBAL PETSc>=3.18)
endif()
if(NOT SumfactPETSc_FOUND)
  set(SUMFACT_PETSC_OBSTACLE "pkg-config found no PETSc of version 3.18 or later")
  return()
endif()

set(sumfact_petsc_settings "")
foreach(sumfact_folder IN LISTS SumfactPETSc_INCLUDE_DIRS SumfactPETSc_INCLUDEDIR)
  if(EXISTS "${sumfact_folder}/petscconf.h")
    file(STRINGS "${sumfact_folder}/petscconf.h" sumfact_petsc_settings REGEX "^#define PETSC_(HAVE|USE)_")
  endif()
endforeach()
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)

if(sumfact_petsc_settings MATCHES "USE_COMPLEX " OR NOT sumfact_petsc_settings MATCHES "USE_REAL_DOUBLE ")
  set(SUMFACT_PETSC_OBSTACLE "the scalars of this PETSc are not real doubles")
elseif(SUMFACT_KOKKOS_DEVICE STREQUAL "SYCL")
  set(SUMFACT_PETSC_OBSTACLE "PETSc has no vectors of its own for SYCL")
elseif(SUMFACT_KOKKOS_DEVICE AND (SumfactPETSc_VERSION VERSION_LESS 3.20 OR
                                  NOT sumfact_petsc_settings MATCHES "HAVE_${SUMFACT_KOKKOS_DEVICE} "))
  set(SUMFACT_PETSC_OBSTACLE "this Kokkos needs a PETSc of version 3.20 or later with ${SUMFACT_KOKKOS_DEVICE}")
elseif(NOT MPI_CXX_FOUND OR sumfact_petsc_settings MATCHES "HAVE_MPIUNI ")
  set(SUMFACT_PETSC_OBSTACLE "CMake found no MPI, or PETSc was built without one")
endif()
