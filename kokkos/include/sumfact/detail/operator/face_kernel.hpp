// An operator of scalar fields on faces on a GPU, for sizes that the user has listed.
// face_sweep.hpp does the work.
#pragma once

#include <algorithm>

#include <sumfact/detail/kernels/operator/face_sweep.hpp>
#include <sumfact/detail/operator/launch.hpp>

namespace sumfact::detail {

/// `Sizes` is a FieldSizes, of the cells' bases.
template <class Exec, class Physics, class Sizes>
inline constexpr FacePlan face_plan{Physics::dim, Physics::planes, Sizes::points,
                                    sizeof(typename Physics::Scalar), wave_of<Exec>};

template <class Exec, class PhysicsType, class Access, class SizesType>
struct FaceKernel {
  using Physics = PhysicsType;
  using Sizes = SizesType;
  using Scalar = typename Physics::Scalar;

  static constexpr FacePlan plan = face_plan<Exec, Physics, Sizes>;
  static constexpr int threads = plan.threads();
  static constexpr int fixed_scratch_size = plan.scratch_size();
  static constexpr int min_teams = 1;
  static constexpr bool is_faster_in_a_loop = false;
  static constexpr int table_size = ColumnTables::capacity(Sizes::points, false);
  static constexpr int subfields = Physics::In::subfields + Physics::Out::subfields;

  /// Each field has a subfield for each side.
  static constexpr int sides = subfields / Sizes::count;

  static FusedInfo info(const OperatorForm<Scalar>& form) {
    for (int k = 0; k < subfields; ++k) {
      const OperatorBasis<Scalar>& basis = *form.bases()[k];
      const int p = Sizes::nodes_of(k / sides);
      if (!basis.suits_faces() || basis.shape.nodes[0] != p ||
          basis.shape.nodes[Physics::dim - 2] != p || basis.shape.nodes[Physics::dim - 1] > p ||
          basis.shape.points[0] != Sizes::points ||
          basis.along_faces[0].on_host != form.bases()[k - k % sides]->along_faces[0].on_host) {
        return {};
      }
    }
    return {OperatorKernel::faces, plan.items()};
  }

  FaceKernel(const OperatorForm<Scalar>& form, const Physics& given, const Access& accessor)
      : physics(given), domain(form.maps()), access(accessor), elements(form.elements) {
    for (int k = 0; k < subfields; ++k) {
      const OperatorBasis<Scalar>& basis = *form.bases()[k];
      const Flow flow = k < Physics::In::subfields ? Flow::forward : Flow::transposed;
      const MirroredTable<Scalar>& table = basis.along_faces[index_of(flow)];
      tables[k / sides].set(table.on_host.data(), table.on_device);
      across[k].nodes = basis.shape.nodes[Physics::dim - 1];
      std::ranges::copy(basis.across_faces[index_of(Factor::interp)], across[k].values);
      std::ranges::copy(basis.across_faces[index_of(Factor::grad)], across[k].slopes);
    }
  }

  static int elements_of_a_team() { return plan.items(); }

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, int number, Scalar* scratch) const {
    constexpr int items = plan.items();
    const int count = smaller(items, elements - number * items);
    fetch_ahead<Physics>(team, domain, {}, number * items, count);
    FaceSweep<FaceKernel, Team>(*this, team, scratch, number * items, count).run();
  }

  AcrossFace<Scalar, Sizes::most_nodes> across[subfields] = {};
  PackedTables<Scalar, table_size,
               inlines_tables<Exec, Physics>(Sizes::count* table_size * sizeof(Scalar) +
                                             sizeof(across))>
      tables[Sizes::count];
  Physics physics;
  typename Physics::Domain domain;
  Access access;
  int elements;
};

template <Path path, class Exec, class Physics, class Access, class Sizes>
OperatorEngine<Exec, Physics, Access> face_engine(
    [[maybe_unused]] const OperatorForm<typename Physics::Scalar>& form) {
  if constexpr (Sizes::complete && Sizes::most_nodes <= Sizes::points &&
                Sizes::points <= longest_tile_line) {
    if constexpr (face_plan<Exec, Physics, Sizes>.scratch_size() *
                      sizeof(typename Physics::Scalar) <=
                  gpu_style.scratch_bytes) {
      return KernelEngine<path, Exec, FaceKernel<Exec, Physics, Access, Sizes>, Physics,
                          Access>::offer(form);
    }
  }
  return {};
}

}  // namespace sumfact::detail
