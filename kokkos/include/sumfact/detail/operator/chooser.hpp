// The chooser: it finds the fused kernel of a GPU that one path offers for an operator. It asks the
// evaluators for listed sizes first, and then those for any sizes. If all decline, the library runs
// the operator unfused. Whatever it may ask for is compiled in the user's file.
#pragma once

#include <utility>

#include <sumfact/detail/evaluators/columns.hpp>
#include <sumfact/detail/evaluators/dense.hpp>
#include <sumfact/detail/evaluators/faces.hpp>
#include <sumfact/detail/evaluators/points.hpp>
#include <sumfact/detail/evaluators/tiles.hpp>
#include <sumfact/detail/operator/launch.hpp>

namespace sumfact::detail {

/// Kokkos never asks CUDA for more shared memory than it usually gives.
struct PortableEvaluators {
  template <class Gpu, class Physics, class Sizes, ColumnVariant variant, MeshKind mesh>
  using Columns = ColumnEvaluator<Gpu, Physics, Sizes, variant>;

  template <class Gpu, class Physics, class Sizes>
  using Faces = FaceEvaluator<Gpu, Physics, Sizes>;
};

/// Launches the kernel that a Chooser with these types has offered for the form.
template <class Exec, class Form, class Physics, class Access>
void launch_offer(const Offer& offer, const Exec& exec, const Form& form, const Physics& physics,
                  const Access& access) {
  using Launcher = void (*)(const Exec&, const Form&, const Physics&, const Access&);
  reinterpret_cast<Launcher>(offer.launcher)(exec, form, physics, access);
}

template <Path path, class Exec, class Physics, class Access>
class Chooser {
  using Gpu = GpuOf<Exec>;
  using Form = OperatorForm<typename Physics::Scalar>;
#if defined(SUMFACT_COMPILES_HIP_OPERATORS)
  using Tuned =
      hip::detail::TunedEvaluators<hip::detail::plan_for<Gpu, decltype(Physics::function)>>;
  using Evaluators = std::conditional_t<path == Path::hip, Tuned, PortableEvaluators>;
#else
  using Evaluators = PortableEvaluators;
#endif

 public:
  MeshKind mesh = MeshKind::any;
  Offer offer{};

  /// `Lists` is a SizeLists.
  template <class Lists>
  void choose(const Form& form) {
    // With no sizes listed there is still one set, so that its evaluator can say what it lacks.
    ask_listed<Lists>(form, std::make_integer_sequence<int, larger(1, Lists::sets)>{});
    if constexpr (!Physics::Domain::at_arbitrary_points) {
      ask<TileEvaluator<Gpu, Physics>>(form);
    }
    // Only tensor bases have arbitrary points or functors.
    if constexpr (Lists::may_be_dense && Access::is_indexed &&
                  !Physics::Domain::at_arbitrary_points) {
      ask<DenseEvaluator<Gpu, Physics>>(form);
    }
  }

  /// Takes this evaluator if it serves the form, unless an earlier one has.
  template <class Evaluator>
  void ask(const Form& form) {
    if (offer) {
      return;
    }
    if (const char* const why = Evaluator::obstacle(form)) {
      offer.decline(Evaluator::kind, why);
    } else if constexpr (Evaluator::can_be_compiled) {
      // Kokkos passes a functor of any size, but a raw launch has only the kernel's arguments.
      if constexpr (path == Path::portable ||
                    sizeof(FusedKernel<Evaluator, Access>) <= Gpu::architecture.argument_bytes) {
        if (spills<Evaluator>()) {
          return;
        }
        offer.kernel = Evaluator::kind;
        offer.items = Evaluator(form).items();
        offer.manner = Evaluator::manner;
        offer.mesh = Evaluator::mesh;
        offer.launcher = reinterpret_cast<void (*)()>(&launch_fused<path, Evaluator, Exec, Access>);
        if constexpr (path == Path::hip) {
          SUMFACT_PREPARE_WIDE_ATOMICS();  // It may copy and wait, which an apply must not.
        }
      } else {
        offer.decline(Evaluator::kind, "the physics is too large for the arguments of a kernel");
      }
    }
  }

 private:
  template <class Lists, int... Set>
  void ask_listed(const Form& form, std::integer_sequence<int, Set...> /*sets*/) {
    if constexpr (Physics::Domain::at_arbitrary_points) {
      (ask_points<typename Lists::template AtPoints<Set>>(form), ...);
    } else if constexpr (Physics::Domain::on_faces) {
      (ask<typename Evaluators::template Faces<Gpu, Physics,
                                               typename Lists::template AtQuadrature<Set>>>(form),
       ...);
    } else {
      (ask_columns<typename Lists::template AtQuadrature<Set>>(form), ...);
    }
  }

  /// Only the variants that some basis could need are compiled.
  template <class Sizes>
  void ask_columns(const Form& form) {
    ask_variant<Sizes, ColumnVariant::plain>(form);
    if constexpr (Sizes::complete && Sizes::any_square) {
      ask_variant<Sizes, ColumnVariant::collocated>(form);
    }
    if constexpr (Sizes::complete && (Physics::In::plain_vectors || Physics::Out::plain_vectors)) {
      ask_variant<Sizes, ColumnVariant::in_div>(form);
    }
  }

  /// Most operators have one evaluator for all kinds of mesh, which is then compiled once.
  template <class Sizes, ColumnVariant variant>
  void ask_variant(const Form& form) {
    ask_for_kind<Sizes, variant, MeshKind::affine>(form);
    ask_for_kind<Sizes, variant, MeshKind::multilinear>(form);
    ask_for_kind<Sizes, variant, MeshKind::quadratic>(form);
    ask<typename Evaluators::template Columns<Gpu, Physics, Sizes, variant, MeshKind::any>>(form);
  }

  template <class Sizes, ColumnVariant variant, MeshKind kind>
  void ask_for_kind([[maybe_unused]] const Form& form) {
    using Evaluator = typename Evaluators::template Columns<Gpu, Physics, Sizes, variant, kind>;
    if constexpr (Evaluator::mesh == kind) {
      mesh == kind ? ask<Evaluator>(form) : void();
    }
  }

  /// A kernel for one kind of mesh leaves few registers to the physics. One that needs many more
  /// would spill them to memory, and is faster in the kernel for any mesh.
  template <class Evaluator>
  static bool spills() {
#if defined(SUMFACT_COMPILES_HIP_OPERATORS)
    if constexpr (Evaluator::mesh != MeshKind::any) {
      constexpr int most_bytes = 160;
      using hip::detail::address_of, hip::detail::run_operator;
      return spilled_on_hip_path<Exec>(address_of(run_operator<FusedKernel<Evaluator, Access>>)) >
             most_bytes;
    }
#endif
    return false;
  }

  template <class Sizes>
  void ask_points([[maybe_unused]] const Form& form) {
    if constexpr (Physics::vectors || Sizes::most_nodes > longest_fixed_line) {
      offer.decline(OperatorKernel::points, "it needs scalar fields with P <= 16");
    } else if constexpr (!Sizes::complete) {
      offer.decline(OperatorKernel::points, sizes_are_not_listed);
    } else {
      ask<PointEvaluator<Gpu, Physics, Sizes>>(form);
    }
  }
};

}  // namespace sumfact::detail
