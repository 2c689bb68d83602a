#include "portable/engines.hpp"
#include "portable/team_copy.hpp"
#include "portable/team_launch.hpp"

namespace sumfact::detail {
namespace {

template <class Scalar, class Exec, int Dim, Op op>
void launch_any_size(const TeamLaunch<Scalar, Exec>& launch, const Exec& exec,
                     const std::string& label, const Batch<Scalar>& batch) {
  launch.run(RunTimeSizes<Scalar, Dim, op>(launch.plan, launch.device_tables), exec, label, batch);
}

template <class Scalar, class Exec, int Dim>
TeamFunctions<Scalar, Exec> any_size_functions(int dim) {
  if constexpr (Dim > 1) {
    if (dim < Dim) {
      return any_size_functions<Scalar, Exec, Dim - 1>(dim);
    }
  }
  TeamFunctions<Scalar, Exec> all;
  for (auto& functions : all.functions) {
    functions[index_of(Op::interp)] = launch_any_size<Scalar, Exec, Dim, Op::interp>;
    functions[index_of(Op::grad)] = launch_any_size<Scalar, Exec, Dim, Op::grad>;
    functions[index_of(Op::interp_transpose)] =
        launch_any_size<Scalar, Exec, Dim, Op::interp_transpose>;
    functions[index_of(Op::grad_transpose)] =
        launch_any_size<Scalar, Exec, Dim, Op::grad_transpose>;
  }
  return all;
}

template <class Scalar, class Exec>
class TensorEngine final : public Engine<Scalar, Exec> {
  using Functions = TeamFunctions<Scalar, Exec>;

 public:
  explicit TensorEngine(const TensorTables<Scalar>& tables) : Engine<Scalar, Exec>(Path::portable) {
    const Listing* const listing =
        find_listing(listings(), tables.shape(),
                     [](const std::any& any) { return any.type() == typeid(Functions); });
    listed_ = listing != nullptr;
    Shape shape = listed_ ? listing->shape : tables.shape();
    shape.collocated &= listed_;
    shape.symmetric &= listed_;
    const Functions functions = listed_ ? std::any_cast<Functions>(listing->kernels)
                                        : any_size_functions<Scalar, Exec, max_dim>(shape.dim);

    const Scalar* uploaded[2] = {};
    for (const Flow flow : {Flow::forward, Flow::transposed}) {
      packed_[index_of(flow)] = tables.packed(shape, flow);
      uploaded[index_of(flow)] = tables.upload(packed_[index_of(flow)]);
    }
    for (const Order order : orders) {
      for (const Op op : contractions) {
        const int flow = index_of(flow_of(op));
        launches_[index_of(order)][index_of(op)] = {
            functions.functions[index_of(order)][index_of(op)],
            plan_team(style_of<Exec>, shape, sizeof(Scalar), op, team_order<Exec>(order)),
            packed_[flow].data(), uploaded[flow]};
      }
    }
  }

  void contract(const Exec& exec, Op op, const Batch<Scalar>& batch) const override {
    const auto& launch = launches_[index_of(batch.order())][index_of(op)];
    launch.function(launch, exec, this->label(op), batch);
  }

  void copy(const Exec& exec, Op op, const Batch<Scalar>& batch, int item_size) const override {
    launch_team_copy(exec, this->label(op), batch, item_size);
  }

  std::string kernel(Op op, Order order) const override {
    const TeamPlan& plan = launches_[index_of(order)][index_of(op)].plan;
    return text("team ", name_of(plan.shape), listed_ ? "" : " with run-time sizes",
                plan.scratch_level == 0 ? "" : " in level-1 scratch", ", ", plan.items,
                " items on ", team_size<Exec>(plan.threads), " threads, ", name_of(plan.order));
  }

 private:
  bool listed_ = false;
  std::vector<Scalar> packed_[2];            // By Flow.
  TeamLaunch<Scalar, Exec> launches_[2][4];  // By Order and Op.
};

}  // namespace

template <class Scalar, class Exec>
std::unique_ptr<const Engine<Scalar, Exec>> make_team_engine(const TensorTables<Scalar>& tables) {
  return std::make_unique<TensorEngine<Scalar, Exec>>(tables);
}

#define SUMFACT_INSTANTIATE(Exec) SUMFACT_INSTANTIATE_TEAM(Engine, TensorTables, Exec)
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE)

}  // namespace sumfact::detail
