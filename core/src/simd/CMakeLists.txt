# The host kernels. They include no Kokkos, so the host's compiler builds them in a GPU build too.
sumfact_axis_shapes(axes ${SUMFACT_SHAPES})
sumfact_generate_registry(listed_axes FOLDER listed HEADER simd/listed_axes.hpp
  NAMESPACE sumfact::detail::simd TYPE AxisRegistry FUNCTION listed_axes SHAPES ${axes})
sumfact_nodal_shapes(nodal ${SUMFACT_SHAPES})
sumfact_generate_registry(listed_points FOLDER listed HEADER simd/points.hpp
  NAMESPACE sumfact::detail::simd TYPE PointRegistry FUNCTION listed_points SHAPES ${nodal})

add_library(sumfact_simd OBJECT ${listed_axes} ${listed_points} basis.cpp contraction.cpp copy.cpp
  direct_outputs.cpp extensions.cpp operator.cpp points.cpp products.cpp program.cpp recorder.cpp transfer.cpp)
sumfact_compile_together(sumfact_simd)
set_source_files_properties(${listed_axes} ${listed_points} points.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
sumfact_host_only(sumfact_simd)
target_include_directories(sumfact_simd PRIVATE .. ../../include)
target_compile_features(sumfact_simd PRIVATE cxx_std_20)
target_compile_definitions(sumfact_simd PRIVATE $<$<NOT:$<CONFIG:Debug>>:SUMFACT_UNROLL_ON_HOST>)
target_compile_options(sumfact_simd PRIVATE -ffp-contract=fast)
sumfact_warnings(sumfact_simd)

if(SUMFACT_HOST_ARCH)
  target_compile_options(sumfact_simd PRIVATE -march=${SUMFACT_HOST_ARCH})
else()
  string(REGEX MATCHALL "-m(arch|cpu)=[a-z0-9.+_-]+" kokkos_target "${SUMFACT_KOKKOS_OPTIONS}")
  target_compile_options(sumfact_simd PRIVATE ${kokkos_target})
endif()
