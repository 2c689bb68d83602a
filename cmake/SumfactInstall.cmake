include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/sumfact")
set(libraries sumfact sumfact_core)
if(SUMFACT_HIP)
  list(APPEND libraries sumfact_hip)
endif()
if(TARGET sumfact_ceed)
  list(APPEND libraries sumfact_ceed)
endif()

# It has an export of its own, so that a project that does not ask for it needs no PETSc.
if(TARGET sumfact_petsc)
  install(TARGETS sumfact_petsc EXPORT sumfact-petsc-targets)
  install(EXPORT sumfact-petsc-targets NAMESPACE sumfact:: DESTINATION "${package_dir}")
  install(DIRECTORY petsc/include/ TYPE INCLUDE)
  install(FILES cmake/SumfactPETSc.cmake DESTINATION "${package_dir}")
endif()

install(TARGETS ${libraries} EXPORT sumfact-targets)
install(EXPORT sumfact-targets NAMESPACE sumfact:: DESTINATION "${package_dir}")
install(DIRECTORY core/include/ hip/include/ kokkos/include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

configure_package_config_file(cmake/sumfact-config.cmake.in sumfact-config.cmake
                              INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(sumfact-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/sumfact-config.cmake"
              "${PROJECT_BINARY_DIR}/sumfact-config-version.cmake" cmake/SumfactKokkos.cmake
        DESTINATION "${package_dir}")

if(PROJECT_IS_TOP_LEVEL)
  # All that an install needs, without the tests and the examples.
  add_custom_target(sumfact_installed)
  foreach(target IN LISTS libraries ITEMS sumfact_petsc sumfact_command)
    if(TARGET ${target})
      add_dependencies(sumfact_installed ${target})
    endif()
  endforeach()

  set(CPACK_GENERATOR TGZ)
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "/build/")
  include(CPack)
endif()
