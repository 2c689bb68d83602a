// The two plans of the HIP path: which evaluator each vendor's GPUs get for an operator with listed
// sizes. The portable path has PortableEvaluators in their place.
//
// NVIDIA's plan follows measurements. AMD's follows from its hardware, which has a quarter of the
// LDS for each thread. Either runs on both.
#pragma once

#include <type_traits>

#include <sumfact/detail/evaluators/faces.hpp>
#include <sumfact/hip/detail/operator/evaluators.hpp>

namespace sumfact::hip::detail {

/// The plan for an operator: the one that its physics names, or else the one that the user's file
/// is compiled with, or else that of the GPU's own vendor.
template <class Gpu, class Function>
inline constexpr Vendor plan_for =
#if defined(SUMFACT_OPERATOR_PLAN)
    Vendor::SUMFACT_OPERATOR_PLAN;
#else
    Gpu::architecture.vendor;
#endif

template <class Gpu, Vendor plan, class Function>
inline constexpr Vendor plan_for<Gpu, WithPlan<plan, Function>> = plan;

template <Vendor plan, class Gpu, class Physics, class Sizes, ColumnVariant variant, MeshKind given>
class CellPlan {
  static constexpr int q = Sizes::points;
  static constexpr bool is_nvidia = plan == Vendor::nvidia;
  static constexpr bool reads_jacobians = Physics::Domain::has_kinds_of_mesh && Physics::dim == 3 &&
                                          Physics::derivatives.has_gradient() && !Physics::vectors;

  static constexpr bool suits_slices =
      is_nvidia && reads_jacobians && Physics::In::count == 1 && Physics::Out::count == 1 &&
      Physics::In::slots == Physics::Out::slots && Physics::In::derivatives.has_gradient() &&
      Physics::Out::derivatives.has_gradient() &&
      (given == MeshKind::affine ? q <= 4 && Physics::slots * q * q <= 27
                                 : given == MeshKind::multilinear && q <= 4 && Physics::slots == 1);

  /// The map is much of the work only with one component. Others do not repay the time that a
  /// kernel for each kind of mesh takes to compile. On AMD, where registers do not limit the waves,
  /// only the mesh of order 2 gets one.
  static constexpr MeshKind mesh =
      reads_jacobians && Physics::slots == 1 && (is_nvidia || given == MeshKind::quadratic)
          ? given
          : MeshKind::any;

  /// On NVIDIA that is so for gradients from 6 points on, unless some subfields have less to do.
  static constexpr bool gains_by_component = Physics::slots > 1 && Physics::dim == 3 && q >= 6 &&
                                             Physics::derivatives.has_gradient() &&
                                             !Physics::vectors && Sizes::all_alike;

  using Columns = TunedColumns<Gpu, Physics, Sizes, variant, mesh>;
  using Components = ComponentEvaluator<Gpu, Physics, Sizes, variant, mesh, plan>;

  static constexpr auto choose() {
    if constexpr (!Sizes::complete || Physics::dim == 1 || Sizes::most_nodes > q ||
                  q > ColumnPlan::longest_column) {
      return std::type_identity<TunedColumns<Gpu, Physics, Sizes, variant, MeshKind::any>>{};
    } else if constexpr (suits_slices) {
      return std::type_identity<SliceEvaluator<Gpu, Physics, Sizes, variant, given>>{};
    } else if constexpr (is_nvidia && Columns::can_be_compiled && !gains_by_component) {
      return std::type_identity<Columns>{};
    } else {
      return std::type_identity<
          std::conditional_t<Components::can_be_compiled, Components, Columns>>{};
    }
  }

 public:
  using Evaluator = typename decltype(choose())::type;
};

/// A thread gathers and scatters only as many components of a face as it has registers and LDS for.
/// With more, several threads share a point.
template <class Physics>
constexpr FacePlan within_budget(FacePlan faces, BlockBudget budget) {
  constexpr int most_gathered = 32;
  constexpr int sides = Physics::Domain::sides;
  constexpr int components = larger(1, Physics::slots / sides);
  const int bytes = faces.planes * faces.face_size() * faces.scalar_bytes;
  const int thread_bytes = budget.unit_bytes / budget.unit_threads;
  const int each = larger(1, smaller(most_gathered / (sides * faces.q),
                                     thread_bytes * components * faces.points() / bytes));
  faces.groups =
      smaller(divide_up(components, each), larger(1, BlockBudget::most_threads / faces.points()));
  budget.block_bytes = TeamStyle::gpu_scratch_bytes;
  faces.items = larger(1, budget.items(faces.groups * faces.points(), bytes));
  faces.wave = 1;  // A raw launch takes a block of any size.
  return faces;
}

template <Vendor plan>
struct TunedEvaluators {
  template <class Gpu, class Physics, class Sizes, ColumnVariant variant, MeshKind mesh>
  using Columns = typename CellPlan<plan, Gpu, Physics, Sizes, variant, mesh>::Evaluator;

  template <class Gpu, class Physics, class Sizes>
  using Faces =
      FaceEvaluator<Gpu, Physics, Sizes,
                    plan == Vendor::nvidia
                        ? usual_face_plan<Gpu, Physics, Sizes>
                        : within_budget<Physics>(usual_face_plan<Gpu, Physics, Sizes>,
                                                 BlockBudget::of(plan, Gpu::architecture))>;
};

}  // namespace sumfact::hip::detail
