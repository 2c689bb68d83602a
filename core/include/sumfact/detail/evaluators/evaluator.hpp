// An *evaluator* is one way for a GPU's team to take fields from their nodes to the physics and
// back. Its file here has what the host plans and passes as the kernel's argument. Its `Sweep`, in
// kernels/operator/, is what each thread then runs. FusedKernel adds all else.
//
// An evaluator is a template on a `Gpu`, which has an `architecture`, and on a Physics. It has:
//
//   static constexpr OperatorKernel kind;
//   static constexpr bool can_be_compiled;          // If not, only `obstacle` is used.
//   static const char* obstacle(const Form& form);  // Why it does not serve the form, or null.
//   static constexpr int threads;                   // Exactly those of a team.
//   static constexpr int fixed_scratch_size;        // In scalars. If 0, it has `scratch_size()`.
//   static constexpr int min_teams;                 // Its second launch bound.
//   explicit Evaluator(const Form& form);
//   int items() const;                              // The elements of a team.
//   template <class Kernel, class Team> using Sweep;  // As in FusedKernel, with `run(physics)`.
#pragma once

#include <sumfact/detail/operator/form.hpp>

namespace sumfact::detail {

/// A physics that gets one vendor's plan on the HIP path, whatever the GPU. With it, one program
/// can check and time both plans.
template <Vendor plan, class Function>
struct WithPlan : Function {};

/// What every evaluator derives from.
template <class GpuType, class PhysicsType>
struct EvaluatorBase {
  using Gpu = GpuType;
  using Physics = PhysicsType;
  using Scalar = typename Physics::Scalar;
  using Form = OperatorForm<Scalar>;

  static constexpr const char* manner = "";        ///< As in Offer.
  static constexpr MeshKind mesh = MeshKind::any;  ///< Likewise.

  /// Whether the HIP path puts it in a loop that runs once, in a way that the compiler cannot see.
  static constexpr bool is_faster_in_a_loop = false;

  /// Whether tables of this size go in a kernel's arguments, where NVIDIA's GPUs read them at no
  /// cost. They must leave room for the fields, the physics and what that captures.
  static constexpr bool inlines_tables(std::size_t bytes) {
    constexpr std::size_t field_bytes = 64;
    constexpr std::size_t other_bytes = 768;
    return Gpu::architecture.is_nvidia() &&
           bytes + sizeof(Physics) + other_bytes +
                   field_bytes * (Physics::In::subfields + Physics::Out::subfields) <=
               Gpu::architecture.argument_bytes;
  }

  /// The launch bound that gives each team this many registers. It names no more teams than can be
  /// resident, with `unit_bytes` of shared memory, since Kokkos would refuse the launch. AMD gets
  /// no bound.
  static constexpr int teams_with(int team_registers, int threads, int scratch_size,
                                  int unit_bytes = Gpu::architecture.unit_lds) {
    constexpr int reserved_bytes = 1036;  // CUDA keeps 1 KB of each team's, and Kokkos aligns.
    const int team_bytes = scratch_size * static_cast<int>(sizeof(Scalar)) +
                           kokkos_scratch_bytes(threads) + reserved_bytes;
    const int wanted = smaller(Gpu::architecture.unit_registers / larger(1, team_registers),
                               Gpu::architecture.unit_blocks);
    return Gpu::architecture.is_nvidia() ? larger(1, smaller(wanted, unit_bytes / team_bytes)) : 1;
  }
};

}  // namespace sumfact::detail
