# It uses only the host kernels and the HIP path, which need no Kokkos.
add_library(sumfact_ceed SHARED backend.cpp basis.cpp gpu.cpp host.cpp)
add_library(sumfact::ceed ALIAS sumfact_ceed)
target_link_libraries(sumfact_ceed PRIVATE sumfact_core PkgConfig::ceed)
if(SUMFACT_HIP)
  target_link_libraries(sumfact_ceed PRIVATE sumfact_hip)
else()
  target_sources(sumfact_ceed PRIVATE ../core/src/no_hip_path.cpp)
endif()
string(TOLOWER "/gpu/${SUMFACT_KOKKOS_DEVICE}" gpu)
target_compile_definitions(sumfact_ceed PRIVATE SUMFACT_CEED_GPU="${gpu}")
sumfact_warnings(sumfact_ceed)
sumfact_host_only(sumfact_ceed)
sumfact_compile_together(sumfact_ceed)

# It registers itself when it is loaded, and exports nothing. So it cannot clash with a program's own
# sumfact, and a linker must be told to keep it. The option names the file because nvcc moves options
# behind the libraries.
set_target_properties(sumfact_ceed PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                                              EXPORT_NAME ceed INSTALL_RPATH_USE_LINK_PATH ON)
target_link_options(sumfact_ceed PRIVATE LINKER:--exclude-libs,ALL INTERFACE
                    "LINKER:--push-state,--no-as-needed,$<TARGET_LINKER_FILE:sumfact::ceed>,--pop-state")
