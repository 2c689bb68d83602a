// The engine that runs a tensor basis as portable team kernels. It takes the specialized kernels
// from the registry if that has the shape, and otherwise those with run-time sizes, which this file
// instantiates.
#include <optional>

#include <sumfact/detail/basis/band_verbs.hpp>

#include "basis/engine.hpp"
#include "basis/team_copy.hpp"
#include "basis/team_launch.hpp"

namespace sumfact::detail {

template <int Longest, class Scalar>
struct BandKernel {
  BandWork<Scalar> work;

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    work.template run<Longest>(
        team, team.league_rank(),
        assume_shared(team_scratch<Scalar>(team, 0, work.plan.scratch_size())));
  }
};

namespace {

template <int Longest, class Scalar, class Exec>
void launch_bands(const Exec& exec, const std::string& label, const BandWork<Scalar>& work,
                  int teams) {
  // A bound on the size of a team limits its registers, whatever scratch memory it takes.
  launch_planned<BandPlan::most_threads*(is_nvidia<Exec> ? resident_band_teams<Longest> : 1)>(
      exec, label, {teams, work.plan.threads, 0, work.plan.scratch_size() * sizeof(Scalar)},
      BandKernel<Longest, Scalar>{work});
}

/// The TeamLaunch::Function of a kernel with run-time sizes.
template <class Scalar, class Exec, int Dim, Op op>
void launch_any_size(const TeamLaunch<Scalar, Exec>& launch, const Exec& exec,
                     const std::string& label, const Batch<Scalar>& batch) {
  launch.run(RunTimeSizes<Scalar, Dim, op>(launch.layout, launch.device_tables), exec, label,
             batch);
}

/// The kernels with run-time sizes for dimension `dim`, which this finds by counting down from
/// `Dim`. They read the Order from their layout, so the same ones serve both orders.
template <class Scalar, class Exec, int Dim>
TeamFunctions<Scalar, Exec> any_size_functions(int dim) {
  if constexpr (Dim > 1) {
    if (dim < Dim) {
      return any_size_functions<Scalar, Exec, Dim - 1>(dim);
    }
  }
  TeamFunctions<Scalar, Exec> all;
  if constexpr (Dim < 3 || is_host<Exec>) {  // In 3D, a GPU takes bands.
    for (auto& functions : all.functions) {
      functions[index_of(Op::interp)] = launch_any_size<Scalar, Exec, Dim, Op::interp>;
      functions[index_of(Op::grad)] = launch_any_size<Scalar, Exec, Dim, Op::grad>;
      functions[index_of(Op::interp_transpose)] =
          launch_any_size<Scalar, Exec, Dim, Op::interp_transpose>;
      functions[index_of(Op::grad_transpose)] =
          launch_any_size<Scalar, Exec, Dim, Op::grad_transpose>;
    }
  }
  return all;
}

/// Runs the verbs of one tensor basis. Its constructor does all the planning and uploads the packed
/// tables, so that an apply only launches.
template <class Scalar, class Exec>
class TensorTeamEngine final : public BasisEngine<Scalar, Exec> {
  using Functions = TeamFunctions<Scalar, Exec>;

 public:
  explicit TensorTeamEngine(const TensorTables<Scalar>& tables)
      : BasisEngine<Scalar, Exec>(Path::portable) {
    const RegistryEntry<Functions>* listed = nullptr;
    if constexpr (std::is_same_v<Exec, ListedSpace>) {
      listed = listed_teams().best_for<Functions>(tables.shape());
    }
    listed_ = listed != nullptr;
    // The tables are packed for what the kernels assume, which may be less than is true of the
    // basis. Kernels with run-time sizes assume neither collocation nor symmetry.
    Shape shape = listed_ ? listed->shape : tables.shape();
    shape.collocated &= listed_;
    shape.symmetric &= listed_;
    const Functions functions =
        listed_ ? listed->kernels : any_size_functions<Scalar, Exec, max_dim>(shape.dim);

    const TeamStyle style = style_of<Exec>();
    if (style.gpu() && shape.dim == 3) {
      bands_.emplace(tables, style.wave, style.scratch_bytes);
    }
    const Scalar* uploaded[2] = {};
    for (const Flow flow : {Flow::forward, Flow::transposed}) {
      packed_[index_of(flow)] = tables.packed(shape, flow);
      uploaded[index_of(flow)] = tables.upload(packed_[index_of(flow)]);
    }
    for (const Order order : orders) {
      for (const Op op : contractions) {
        const int flow = index_of(flow_of(op));
        // The two orders exist to coalesce the accesses of a GPU. A host gains nothing from that,
        // so it always plans for any strides.
        const TeamPlan plan =
            plan_team(style, shape, sizeof(Scalar), op, style.gpu() ? order : Order::items);
        launches_[index_of(order)][index_of(op)] = {
            functions.functions[index_of(order)][index_of(op)], plan, layout_of(plan),
            packed_[flow].data(), uploaded[flow]};
        // Unless a team has this many items, their runs in LayoutLeft are too short for memory.
        constexpr int least_items = 4;
        takes_bands_[index_of(order)][index_of(op)] =
            !listed_ || plan.scratch_level > 0 ||
            (order == Order::items && plan.items < least_items);
      }
    }
  }

  void contract(const Exec& exec, Op op, const Batch<Scalar>& batch) const override {
    if (bands_ && takes_bands_[index_of(batch.order())][index_of(op)]) {
      return bands_->for_each_grid(op, batch, [&](const BandWork<Scalar>& work, int teams) {
        bands_->has_long_lines()
            ? launch_bands<max_axis_size>(exec, this->label(op), work, teams)
            : launch_bands<short_band_line>(exec, this->label(op), work, teams);
      });
    }
    const auto& launch = launches_[index_of(batch.order())][index_of(op)];
    launch.function(launch, exec, this->label(op), batch);
  }

  void copy(const Exec& exec, Op op, const Batch<Scalar>& batch, int item_size) const override {
    launch_team_copy(exec, this->label(op), batch, item_size);
  }

  KernelInfo describe(Op op, Order order) const override {
    const TeamPlan& plan = launches_[index_of(order)][index_of(op)].plan;
    const bool gains = !is_host<Exec> && !listed_ && plan.scratch_level == 0;
    if (bands_ && takes_bands_[index_of(order)][index_of(op)]) {
      const KernelInfo bands = bands_->describe(op, order);
      return {"team " + bands.name, bands.items, gains};
    }
    return {
        text("team ", name_of(plan.shape), listed_ ? "" : " with run-time sizes",
             plan.scratch_level == 0 ? "" : " in level-1 scratch", ", ", plan.items, " items on ",
             style_of<Exec>().team_size(plan.threads), " threads, ", name_of(plan.order)),
        plan.items, gains};
  }

 private:
  bool listed_ = false;            // Whether the kernels come from the registry.
  std::vector<Scalar> packed_[2];  // The tables on the host, indexed by Flow.
  TeamLaunch<Scalar, Exec> launches_[2][num_contractions];  // Indexed by Order, then by Op.
  bool takes_bands_[2][num_contractions] = {};
  std::optional<BandVerbs<Scalar>> bands_;  // Only for a GPU in 3D.
};

}  // namespace

TeamLayout layout_of(const TeamPlan& plan) {
  TeamLayout layout{plan.items, plan.scratch_size(), plan.scratch_level};
  for (int end = 0; end < 2; ++end) {
    layout.stages[end] = plan.stage(end * plan.shape.dim, TeamLayout::depth);
  }
  for (int axis = 0; axis < plan.shape.dim; ++axis) {
    layout.passes[axis] = plan.pass(axis);
  }
  return layout;
}

template <class Scalar, class Exec>
BasisEnginePointer<Scalar, Exec> make_team_engine(const TensorTables<Scalar>& tables) {
  return std::make_unique<TensorTeamEngine<Scalar, Exec>>(tables);
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                   \
  template BasisEnginePointer<Scalar, Exec> make_team_engine<Scalar, Exec>( \
      const TensorTables<Scalar>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
