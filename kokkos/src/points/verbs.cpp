#include "points/verbs.hpp"

#include "hip_bridge.hpp"
#include "workers.hpp"

namespace sumfact::detail {
namespace {

template <class Scalar, class Exec>
class SimdPointEngine final : public PointEngine<Scalar, Exec> {
 public:
  SimdPointEngine(const PointTables<Scalar>& tables, Op op)
      : PointEngine<Scalar, Exec>(Path::portable, op), kernel_(simd::make_kernel(tables, op)) {}

  void apply(const Exec& exec, const PointWork<Scalar>& work) const override {
    run_workers(exec, this->label(), work.cloud.elements, kernel_.scratch_bytes,
                [&](const simd::Worker& worker) { kernel_.run(work, worker); });
  }

  std::string describe() const override { return kernel_.name; }

 private:
  simd::Kernel<PointWork<Scalar>> kernel_;
};

template <class Scalar, class Exec>
class HipPointEngine final : public PointEngine<Scalar, Exec> {
 public:
  /// Throws Unavailable.
  HipPointEngine(int device, const PointTables<Scalar>& tables, Op op)
      : PointEngine<Scalar, Exec>(Path::hip, op),
        kernel_(hip_backend<Scalar, Exec>().make(device, tables, op)) {}

  void apply(const Exec& exec, const PointWork<Scalar>& work) const override {
    const RawLaunch launch(exec, this->label());
    kernel_->apply(launch.queue(), work);
  }

  std::string describe() const override { return kernel_->describe(); }

 private:
  std::unique_ptr<const hip::detail::PointLauncher<Scalar>> kernel_;
};

}  // namespace

template <class Scalar, class Exec>
PointVerbs<Scalar, Exec>::PointVerbs(const BasisImpl<Scalar, Exec>& basis,
                                     const TensorTables<Scalar>& tables, int device)
    : basis_(basis), tables_(point_tables_of(tables)) {
  for (int op = 0; op < num_verbs; ++op) {
    choices_[op] = std::async(std::launch::deferred,
                              [this, op, device] { return choose(static_cast<Op>(op), device); });
  }
}

template <class Scalar, class Exec>
auto PointVerbs<Scalar, Exec>::choose(Op op, int device) const -> Chosen {
  using Pointer = PointEnginePointer<Scalar, Exec>;
  const Dispatcher& dispatcher = basis_.dispatcher();
  const auto hip = [&]() -> Pointer {
    return std::make_unique<HipPointEngine<Scalar, Exec>>(device, tables_, op);
  };
  const auto packs = [&]() -> Pointer {
    Pointer engine;
    if constexpr (is_host<Exec>) {
      if (dispatcher.mapping() != Mapping::team) {
        engine = std::make_unique<SimdPointEngine<Scalar, Exec>>(tables_, op);
      }
    }
    return engine;
  };
  const auto teams = [&] { return make_team_engine<Scalar, Exec>(tables_, op); };
  return dispatcher.choose<Pointer>(hip, packs, teams);
}

template <class Scalar, class Exec>
auto PointVerbs<Scalar, Exec>::chosen(Op op) const -> const Chosen& {
  const char* const call = basis_.call(op);
  if (op != Op::weights && !tables_.refusal.empty()) {
    refuse(call, "this basis cannot be evaluated at arbitrary points: ", tables_.refusal);
  }
  return std::shared_future(choices_[index_of(op)]).get();  // Each thread needs its own copy.
}

template <class Scalar, class Exec>
void PointVerbs<Scalar, Exec>::apply(const Exec& exec, Op op, const PointSet<Scalar, Exec>& at,
                                     const PointArrays<Scalar>& arrays, Update update) const {
  const PointWork<Scalar> work = check(exec, op, at, arrays, update);
  const PointEngine<Scalar, Exec>& engine = *chosen(op).engine;
  const Index outputs = flow_of(op) == Flow::forward ? work.cloud.size : work.cloud.elements;
  if (outputs > 0 && work.components > 0) {
    engine.apply(exec, work);
  }
}

template <class Scalar, class Exec>
PointWork<Scalar> PointVerbs<Scalar, Exec>::check(const Exec& exec, Op op,
                                                  const PointSet<Scalar, Exec>& at,
                                                  const PointArrays<Scalar>& arrays,
                                                  Update update) const {
  const char* const call = basis_.call(op);
  const PointWork<Scalar> work =
      make_point_work(call, op, basis_.sizes(), at.cloud, at.x, arrays, update);
  basis_.dispatcher().check_device(call, "exec", device_of(exec));
  basis_.dispatcher().check_device(call, "the points", at.device);
  return work;
}

template <class Scalar, class Exec>
Description PointVerbs<Scalar, Exec>::describe(Op op) const {
  const Chosen& choice = chosen(op);
  return {choice.path, choice.engine->describe(), choice.reason};
}

SUMFACT_INSTANTIATE_CLASS(PointVerbs)

}  // namespace sumfact::detail
