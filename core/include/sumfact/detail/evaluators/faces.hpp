// The evaluator for scalar fields on faces, whose cells have sizes that the user has listed.
#pragma once

#include <algorithm>

#include <sumfact/detail/evaluators/evaluator.hpp>
#include <sumfact/detail/kernels/operator/face_sweep.hpp>

namespace sumfact::detail {

template <class Gpu, class Physics, class Sizes>
inline constexpr FacePlan usual_face_plan = FacePlan{Physics::dim, Physics::planes,
                                                     larger(1, Sizes::points),
                                                     sizeof(typename Physics::Scalar),
                                                     Gpu::architecture.wave}
                                                .with_usual_items();

/// `SizesType` is a FieldSizes, of the cells' bases.
template <class Gpu, class Physics, class SizesType,
          FacePlan Plan = usual_face_plan<Gpu, Physics, SizesType>>
struct FaceEvaluator : EvaluatorBase<Gpu, Physics> {
  using Base = EvaluatorBase<Gpu, Physics>;
  using Scalar = typename Base::Scalar;
  using Form = typename Base::Form;
  using Sizes = SizesType;

  template <class Kernel, class Team>
  using Sweep = FaceSweep<Kernel, Team>;

  static constexpr FacePlan plan = Plan;
  static constexpr const char* limit =
      Physics::vectors || Physics::dim == 1 ? "it needs scalar fields in 2D or 3D"
      : Sizes::most_nodes > Sizes::points || Sizes::points > longest_tile_line
          ? "its bases do not have P <= Q <= 16"
      : plan.scratch_size() * sizeof(Scalar) > TeamStyle::gpu_scratch_bytes
          ? "a face does not fit the shared memory of a team"
          : nullptr;

  static constexpr OperatorKernel kind = OperatorKernel::faces;
  static constexpr bool can_be_compiled = Sizes::complete && limit == nullptr;
  static constexpr int threads = plan.threads();
  static constexpr int fixed_scratch_size = plan.scratch_size();

  /// With one component, nvcc would take up to 164 registers for long lines, which costs more in
  /// resident teams than it gains. Several components need all that it gives them.
  static constexpr int min_teams = Physics::slots > 2 || plan.q < 7
                                       ? 1
                                       : Base::teams_with(128 * round_up(threads,
                                                                         Gpu::architecture.wave),
                                                          threads, fixed_scratch_size);

  static constexpr int table_size = ColumnTables::capacity(plan.q, false);
  static constexpr int subfields = Physics::In::subfields + Physics::Out::subfields;

  /// Each field has a subfield for each side.
  static constexpr int sides = subfields / Sizes::count;

  static const char* obstacle(const Form& form) {
    for (int k = 0; k < subfields && !Physics::vectors && Physics::dim > 1; ++k) {
      const OperatorBasis<Scalar>& basis = *form.bases()[k];
      const int p = Sizes::nodes_of(k / sides);
      if (!basis.suits_faces() ||
          basis.along_faces[0].on_host != form.bases()[k - k % sides]->along_faces[0].on_host) {
        return "it needs one symmetric basis on all axes, with P <= Q <= 16";
      }
      if (basis.shape.nodes[0] != p || basis.shape.nodes[larger(0, Physics::dim - 2)] != p ||
          basis.shape.nodes[Physics::dim - 1] > p || basis.shape.points[0] != Sizes::points) {
        return sizes_are_not_listed;
      }
    }
    return limit;
  }

  explicit FaceEvaluator(const Form& form) {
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

  static constexpr int team_items = plan.items;
  SUMFACT_INLINE static constexpr int items() { return team_items; }

  AcrossFace<Scalar, larger(1, Sizes::most_nodes)> across[subfields] = {};
  PackedTables<Scalar, table_size,
               Base::inlines_tables(sizeof(Scalar) * Sizes::count * table_size + sizeof(across))>
      tables[Sizes::count];
};

}  // namespace sumfact::detail
