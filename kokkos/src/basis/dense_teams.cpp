// The portable team kernel of a dense basis, and the engine that launches it. The matrix product
// itself is DenseProduct, which the HIP path runs too.
#include "basis/engine.hpp"
#include "basis/team_copy.hpp"

namespace sumfact::detail {

/// The kernel, in which each team multiplies one chunk of one group by the matrix. A thread sums
/// `Band` rows at a time.
template <int Band, class Scalar>
struct DenseTeamKernel {
  DensePlan plan;
  const Scalar* matrix;
  Batch<Scalar> batch;
  int chunks;  ///< The chunks in each group.

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int group = quotient(team.league_rank(), chunks);
    DenseProduct<Band, Team, Scalar>(
        team, plan, matrix, batch.chunk(group, team.league_rank() - group * chunks, plan.items()),
        assume_shared(team_scratch<Scalar>(team, 0, plan.scratch_size())))
        .run();
  }
};

namespace {

/// Runs the verbs of one dense basis. The tables must outlive it.
template <class Scalar, class Exec>
class DenseTeamEngine final : public BasisEngine<Scalar, Exec> {
  // The band must be a constant, but the size of the matrix is known only at run time. So the
  // kernel is compiled for the least and the greatest value of `best_band`, and a plan takes one of
  // the two.
  static constexpr int narrow = 1;
  static constexpr int wide = 3;

 public:
  explicit DenseTeamEngine(const DenseTables<Scalar>& tables)
      : BasisEngine<Scalar, Exec>(Path::portable), tables_(tables) {}

  void contract(const Exec& exec, Op op, const Batch<Scalar>& batch) const override {
    const DensePlan planned = plan(op, batch.order());
    planned.band == wide ? launch<wide>(exec, op, planned, batch)
                         : launch<narrow>(exec, op, planned, batch);
  }

  void copy(const Exec& exec, Op op, const Batch<Scalar>& batch, int item_size) const override {
    launch_team_copy(exec, this->label(op), batch, item_size);
  }

  KernelInfo describe(Op op, Order order) const override {
    const DensePlan planned = plan(op, order);
    return {"team " + name_of(planned), planned.items()};
  }

 private:
  DensePlan plan(Op op, Order order) const {
    const auto [in, out] = sides_of(tables_.sizes(), op);
    const bool widely = style_of<Exec>().gpu() ? best_band(out) > 1 : out.size() >= wide;
    return plan_dense(style_of<Exec>().budget(), in, out, order, widely ? wide : narrow,
                      sizeof(Scalar));
  }

  template <int Band>
  void launch(const Exec& exec, Op op, const DensePlan& planned, const Batch<Scalar>& batch) const {
    for_each_launch(batch, planned.items(), 1, [&](const Batch<Scalar>& part, int chunks) {
      launch_planned<DensePlan::most_threads>(
          exec, this->label(op),
          {chunks * static_cast<int>(part.groups), planned.threads, 0,
           planned.scratch_size() * sizeof(Scalar)},
          DenseTeamKernel<Band, Scalar>{planned, tables_.matrix(op), part, chunks});
    });
  }

  const DenseTables<Scalar>& tables_;
};

}  // namespace

template <class Scalar, class Exec>
BasisEnginePointer<Scalar, Exec> make_team_engine(const DenseTables<Scalar>& tables) {
  return std::make_unique<DenseTeamEngine<Scalar, Exec>>(tables);
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                   \
  template BasisEnginePointer<Scalar, Exec> make_team_engine<Scalar, Exec>( \
      const DenseTables<Scalar>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
