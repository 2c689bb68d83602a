# It uses only the host kernels, which need no Kokkos.
add_library(sumfact_ceed SHARED backend.cpp host_basis.cpp)
add_library(sumfact::ceed ALIAS sumfact_ceed)
target_link_libraries(sumfact_ceed PRIVATE sumfact_core PkgConfig::ceed)
sumfact_warnings(sumfact_ceed)
sumfact_host_only(sumfact_ceed)
sumfact_compile_together(sumfact_ceed)

# It registers itself when it is loaded, and exports nothing. So it cannot clash with a program's own
# sumfact, and a linker must be told to keep it.
set_target_properties(sumfact_ceed PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                                              EXPORT_NAME ceed INSTALL_RPATH_USE_LINK_PATH ON)
target_link_options(sumfact_ceed PRIVATE LINKER:--exclude-libs,ALL INTERFACE LINKER:--no-as-needed)
