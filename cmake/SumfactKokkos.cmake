# Provides Kokkos::kokkos: a parent project's, or an installed Kokkos from 3.4 on. The installed
# package includes this file too.
if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos REQUIRED)
endif()

# Such a Kokkos gives its GPU options to CUDA or HIP sources alone, and sumfact's are C++.
if(Kokkos_COMPILE_LANGUAGE MATCHES "^(CUDA|HIP)$" AND NOT Kokkos_ENABLE_MULTIPLE_CMAKE_LANGUAGES)
  message(FATAL_ERROR "sumfact needs a Kokkos with Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE=OFF.")
endif()

# Debian 12 has Kokkos 3.4 inside Trilinos, and its target names a folder that does not exist.
if(TARGET trilinos_kokkoscore)
  get_target_property(sumfact_kokkos_includes Kokkos::kokkos INTERFACE_INCLUDE_DIRECTORIES)
  if(NOT EXISTS "${sumfact_kokkos_includes}")
    find_path(SUMFACT_KOKKOS_INCLUDE_DIR Kokkos_Core.hpp PATH_SUFFIXES trilinos REQUIRED)
    set_target_properties(Kokkos::kokkos PROPERTIES
                          INTERFACE_INCLUDE_DIRECTORIES "${SUMFACT_KOKKOS_INCLUDE_DIR}")
  endif()
endif()
