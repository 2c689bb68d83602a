# These are compiled once, whichever paths and shapes a library is then made with.
set(team_kernels src/basis/dense_teams.cpp src/basis/tensor_teams.cpp src/points/teams.cpp)
set(front
  src/basis/dense_basis.cpp
  src/basis/impl.cpp
  src/basis/tensor_basis.cpp
  src/basis/vector_basis.cpp
  src/basis/verbs.cpp
  src/check/cross_check.cpp
  src/check/verifier.cpp
  src/points/point_set.cpp
  src/points/verbs.cpp)
set(operators
  src/check/term_checker.cpp
  src/faces/terms.cpp
  src/make_operator.cpp
  src/operator/fields.cpp
  src/operator/functors.cpp
  src/operator/fused.cpp
  src/operator/operator.cpp
  src/operator/point_arguments.cpp
  src/operator/runner.cpp
  src/operator/side_fields.cpp
  src/operator/split.cpp
  src/operator/term.cpp
  src/operator/totals.cpp
  src/operator/work_space.cpp)
set(restrictions
  src/restriction/dependents.cpp
  src/restriction/gather_scatter.cpp
  src/restriction/restriction.cpp
  src/restriction/side_map.cpp
  src/restriction/signs.cpp
  src/restriction/verbs.cpp)
set(geometry
  src/faces/list.cpp
  src/geometry/cells.cpp
  src/geometry/geometry.cpp
  src/geometry/impl.cpp
  src/geometry/maps.cpp
  src/geometry/nodes.cpp
  src/geometry/sampler.cpp)
set(locating src/geometry/box_tree.cpp src/geometry/locate.cpp)
set(solving
  src/matrix/dependent_diagonal.cpp
  src/matrix/element_matrices.cpp
  src/matrix/members.cpp
  src/matrix/term_assembly.cpp
  src/matrix/term_diagonal.cpp
  src/operator/kept_views.cpp
  src/operator/physics.cpp
  src/transfer/transfer.cpp)
set(inverse_mass src/check/inverse_mass_check.cpp src/matrix/inverse_mass.cpp src/matrix/scaled_mass.cpp)

function(sumfact_use_kokkos target)
  sumfact_public_headers(${target} "${sumfact_SOURCE_DIR}/kokkos/include")
  if(SUMFACT_HIP)
    sumfact_public_headers(${target} "${sumfact_SOURCE_DIR}/hip/include")
  else()
    # Users may still include the device functions, but no source of the library can.
    target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${sumfact_SOURCE_DIR}/hip/include>")
  endif()
  sumfact_warnings(${target})
  target_include_directories(${target} PRIVATE "${sumfact_SOURCE_DIR}/kokkos/src")
  target_link_libraries(${target} PUBLIC sumfact_core Kokkos::kokkos)
endfunction()

set(parts team_kernels front geometry locating operators restrictions solving inverse_mass)
foreach(part IN LISTS parts)
  add_library(sumfact_${part} OBJECT ${${part}})
  sumfact_use_kokkos(sumfact_${part})
  sumfact_compile_together(sumfact_${part})
endforeach()
list(TRANSFORM parts PREPEND sumfact_)
set_property(GLOBAL PROPERTY SUMFACT_PARTS ${parts})
# Their loops over points are for the compiler to vectorize.
sumfact_host_arch(sumfact_geometry)
sumfact_host_arch(sumfact_locating)
sumfact_host_arch(sumfact_solving)
sumfact_host_arch(sumfact_inverse_mass)

# A library of those objects, with team kernels specialized for SHAPES. The caller completes it with
# definitions of `style_of_hosts`, `loses_additions` and `backend_for`.
function(sumfact_add_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SHAPES")
  sumfact_generate_registry(listed FOLDER ${target}_listed HEADER basis/listed_teams.hpp
    NAMESPACE sumfact::detail TYPE TeamRegistry FUNCTION listed_teams SHAPES ${arg_SHAPES})
  sumfact_nodal_shapes(nodal ${arg_SHAPES})
  sumfact_generate_registry(listed_points FOLDER ${target}_listed HEADER points/listed_teams.hpp
    NAMESPACE sumfact::detail TYPE PointTeamRegistry FUNCTION listed_point_teams SHAPES ${nodal})
  get_property(objects GLOBAL PROPERTY SUMFACT_PARTS)
  list(TRANSFORM objects REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
  add_library(${target} STATIC ${listed} ${listed_points} ${objects})
  sumfact_use_kokkos(${target})
endfunction()

if(SUMFACT_KOKKOS_DEVICE)
  sumfact_add_library(sumfact SHAPES ${SUMFACT_SHAPES})
else()
  sumfact_add_library(sumfact)  # On hosts, the shape list goes to the SIMD kernels instead.
  sumfact_compile_together(sumfact)
endif()
target_sources(sumfact PRIVATE src/host_style.cpp src/restriction/coherence.cpp)
if(SUMFACT_HIP)
  target_link_libraries(sumfact PRIVATE sumfact_hip)
else()
  target_sources(sumfact PRIVATE ../core/src/no_hip_path.cpp)
endif()
add_library(sumfact::sumfact ALIAS sumfact)
