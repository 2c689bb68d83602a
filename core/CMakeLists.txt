add_subdirectory(src/simd)

add_library(sumfact_core STATIC $<TARGET_OBJECTS:sumfact_simd>
  src/array.cpp
  src/basis/arguments.cpp
  src/basis/band_verbs.cpp
  src/basis/basis_1d.cpp
  src/basis/dense_tables.cpp
  src/basis/interval.cpp
  src/basis/quadrature.cpp
  src/basis/tensor_tables.cpp
  src/basis/vector_tables.cpp
  src/check/call.cpp
  src/check/element_run.cpp
  src/check/operator_reference.cpp
  src/check/oracle.cpp
  src/check/reference.cpp
  src/check/reference_geometry.cpp
  src/check/reference_restriction.cpp
  src/check/report.cpp
  src/check/tolerance.cpp
  src/dispatcher.cpp
  src/faces/orientation.cpp
  src/faces/simplex.cpp
  src/geometry/defect.cpp
  src/geometry/shape_tables.cpp
  src/matrix/products.cpp
  src/operator/basis.cpp
  src/operator/form.cpp
  src/operator/tile_plan.cpp
  src/overlap.cpp
  src/path.cpp
  src/points/arguments.cpp
  src/points/polynomials.cpp
  src/points/tables.cpp
  src/processor.cpp
  src/restriction/sparse_rows.cpp
  src/restriction/triple_product.cpp
  src/solves.cpp
  src/transfer/tables.cpp)
sumfact_host_only(sumfact_core)
sumfact_compile_together(sumfact_core)
set_source_files_properties(src/restriction/triple_product.cpp src/solves.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
sumfact_public_headers(sumfact_core "${CMAKE_CURRENT_SOURCE_DIR}/include")
sumfact_warnings(sumfact_core)
target_compile_features(sumfact_core PUBLIC cxx_std_20)
if(NOT SUMFACT_HIP)  # Users' files then compile no kernel of that path either.
  target_compile_definitions(sumfact_core PUBLIC SUMFACT_WITHOUT_HIP_PATH)
endif()
sumfact_use_eigen(sumfact_core)
