// An operator on dense bases of any small size, on a GPU. dense_sweep.hpp does the work.
#pragma once

#include <sumfact/detail/kernels/operator/dense_sweep.hpp>
#include <sumfact/detail/operator/launch.hpp>

namespace sumfact::detail {

template <class Exec, class PhysicsType, class Access>
struct DenseOperatorKernel {
  using Physics = PhysicsType;
  using Scalar = typename Physics::Scalar;

  static constexpr int inputs = Physics::In::count;
  static constexpr int group_size = DenseSweepPlan::group_size(Physics::planes, wave_of<Exec>);
  static constexpr int threads = DenseSweepPlan::waves * wave_of<Exec>;
  static constexpr int min_teams = 1;
  static constexpr bool is_faster_in_a_loop = false;
  static constexpr int fixed_scratch_size =
      (DenseSweepPlan::tile_bytes + DenseSweepPlan::load_bytes) / sizeof(Scalar);

  /// The row at which the nodes of an input start, or after the last input those of the points.
  static int first_row(const OperatorForm<Scalar>& form, int input) {
    int row = 0;
    for (int k = 0; k < input; ++k) {
      row += form.signature.in.fields[k].components * form.in(k).sizes.nodes;
    }
    return row;
  }

  static DenseSweepPlan plan_of(const OperatorForm<Scalar>& form) {
    return DenseSweepPlan::of(threads, form.out(0).sizes.points, first_row(form, inputs),
                              Physics::Out::planes, group_size, sizeof(Scalar));
  }

  static FusedInfo info(const OperatorForm<Scalar>& form) {
    for (const OperatorBasis<Scalar>* const basis : form.bases()) {
      if (!basis->is_dense() ||
          basis->sizes.nodes * basis->sizes.points > DenseSweepPlan::most_table_entries) {
        return {};
      }
    }
    const int groups = plan_of(form).groups;
    return groups == 0 ? FusedInfo{} : FusedInfo{OperatorKernel::dense, groups * group_size};
  }

  DenseOperatorKernel(const OperatorForm<Scalar>& form, const Physics& given,
                      const Access& accessor)
      : plan(plan_of(form)),
        physics(given),
        domain(form.maps()),
        access(accessor),
        data(form.data),
        elements(form.elements) {
    for (int k = 0; k < inputs + Physics::Out::count; ++k) {
      const OperatorBasis<Scalar>& basis = *form.bases()[k];
      const bool forward = k < inputs;
      fields[k] = {basis.matrices[index_of(forward ? Op::interp : Op::interp_transpose)],
                   basis.matrices[index_of(forward ? Op::grad : Op::grad_transpose)],
                   basis.sizes.nodes, forward ? first_row(form, k) : 0};
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION int elements_of_a_team() const { return plan.groups * group_size; }

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, int number, Scalar* scratch) const {
    const int element = number * elements_of_a_team();
    const int count = smaller(elements_of_a_team(), elements - element);
    if (team.team_rank() == 0) {
      fetch_elements(data, element, count);
    }
    DenseSweep<DenseOperatorKernel, Team>(*this, team, scratch, element, count).run();
  }

  DenseSweepPlan plan;
  DenseField<Scalar> fields[inputs + Physics::Out::count];
  Physics physics;
  typename Physics::Domain domain;
  Access access;
  ElementData data;
  int elements;
};

template <Path path, class Exec, class Physics, class Access>
OperatorEngine<Exec, Physics, Access> dense_engine(
    const OperatorForm<typename Physics::Scalar>& form) {
  using Kernel = DenseOperatorKernel<Exec, Physics, Access>;
  return KernelEngine<path, Exec, Kernel, Physics, Access>::offer(form);
}

}  // namespace sumfact::detail
