sumfact_script_test(mesh_volume examples/mesh_volume_test.cmake "PROGRAM=$<TARGET_FILE:mesh_volume>")
add_test(NAME moving_mesh COMMAND moving_mesh)
add_test(NAME particles COMMAND particles)
sumfact_script_test(tutorial_text examples/tutorial_test.cmake)
foreach(solver advection euler maxwell neo_hookean nonlinear_diffusion stokes)
  add_test(NAME ${solver} COMMAND ${solver})
endforeach()
if(TARGET tetrahedra)
  add_test(NAME tetrahedra COMMAND tetrahedra)
else()
  sumfact_skipped_test(tetrahedra "CMake found no Basix")
endif()
if(TARGET bakeoff)
  sumfact_script_test(bakeoff examples/bakeoff_test.cmake "PROGRAM=$<TARGET_FILE:bakeoff>")
endif()
if(TARGET fused_divergence)
  add_test(NAME fused_divergence COMMAND fused_divergence)
endif()

if(TARGET mfem_diffusion)
  find_package(Python3 3.11 REQUIRED)
  add_test(NAME mfem_diffusion COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/mfem_test.py"
                                       "${MPIEXEC_EXECUTABLE}" $<TARGET_FILE:mfem_diffusion>)
  add_test(NAME mfem_operators COMMAND mfem_operators)
  # Open MPI must be told that it may run as root, and more ranks than there are cores. Under
  # ASan it must not patch the allocator, and its leaks must be ignored.
  set_property(TEST mfem_diffusion mfem_operators PROPERTY LABELS mfem)
  set_property(TEST mfem_diffusion mfem_operators PROPERTY ENVIRONMENT OMP_NUM_THREADS=1 OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_memory=^patcher
    LSAN_OPTIONS=detect_leaks=0)
else()
  sumfact_skipped_test(mfem_comparison "CMake found no MFEM")
endif()
