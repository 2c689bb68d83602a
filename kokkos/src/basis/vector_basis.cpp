// A VectorBasis is a basis like the others, whose engine runs the verbs of scalar bases unless the
// HIP path has one kernel for each of its own.
#include <sumfact/vector_basis.hpp>

#include <algorithm>

#include <sumfact/detail/basis/vector_tables.hpp>

#include "basis/derived.hpp"
#include "basis/device_store.hpp"
#include "basis/engines.hpp"

namespace sumfact {
namespace detail {
namespace {

template <class Scalar, class Exec>
class StepEngine final : public BasisEngine<Scalar, Exec> {
 public:
  /// Both must outlive this.
  StepEngine(Path path, const VectorTables& tables,
             const std::vector<BasisPointer<Scalar, Exec>>& bases)
      : BasisEngine<Scalar, Exec>(path), tables_(tables), bases_(bases) {}

  void contract(const Exec& exec, Op op, const Batch<Scalar>& batch) const override {
    const bool forward = flow_of(op) == Flow::forward;
    const std::vector<VectorStep>& steps = steps_of(op);
    for (auto step = steps.begin(); step != steps.end(); ++step) {
      Batch<Scalar> part = batch;
      part.in.data +=
          forward ? step->first_node * batch.in.entry : step->direction * batch.in.direction;
      part.out.data +=
          forward ? step->direction * batch.out.direction : step->first_node * batch.out.entry;
      const bool adds = std::any_of(steps.begin(), step, [&](const VectorStep& earlier) {
        return forward ? earlier.direction == step->direction
                       : earlier.first_node == step->first_node;
      });
      part.update = adds ? Update::add : batch.update;
      bases_[step->basis]->run(exec, verb_of_step(*step, op), part);
    }
  }

  void copy(const Exec& exec, Op op, const Batch<Scalar>& batch, int /*item_size*/) const override {
    bases_[0]->run(exec, op, batch);  // Only the weights are copied.
  }

  KernelInfo describe(Op op, Order order) const override {
    const std::vector<VectorStep>& steps = steps_of(op);
    KernelInfo first = bases_[steps[0].basis]->kernel(verb_of_step(steps[0], op), order);
    first.name = steps.size() == 1 ? first.name : text(steps.size(), " kernels like ", first.name);
    return first;
  }

 private:
  const std::vector<VectorStep>& steps_of(Op op) const {
    return differentiates(op) ? tables_.derivative_steps : tables_.value_steps;
  }

  static Op verb_of_step(const VectorStep& step, Op whole) {
    return flow_of(whole) == Flow::forward ? step.op
           : step.op == Op::interp         ? Op::interp_transpose
                                           : Op::grad_transpose;
  }

  const VectorTables& tables_;
  const std::vector<BasisPointer<Scalar, Exec>>& bases_;
};

template <class Scalar, class Exec>
class VectorImpl final : public BasisImpl<Scalar, Exec> {
  using Base = BasisImpl<Scalar, Exec>;
  using Direction = typename Base::Direction;

 public:
  VectorImpl(const Exec& exec, VectorTables tables, Options options)
      : Base(exec, "VectorBasis", options), tables_(std::move(tables)) {
    const auto make_bases = [&](std::size_t count) {
      while (bases_.size() < count) {
        bases_.push_back(
            std::visit([&](const auto& given) { return make_basis<Scalar>(exec, given, options); },
                       tables_.bases[bases_.size()]));
      }
    };
    make_bases(tables_.direction_nodes.size());
    for (const NodeRange nodes : tables_.direction_nodes) {
      directions_.push_back({bases_[directions_.size()], nodes});
    }
    BasisEnginePointer<Scalar, Exec> engine = fused_engine(exec);
    if (!engine) {
      make_bases(tables_.bases.size());
      engine = std::make_unique<StepEngine<Scalar, Exec>>(model().path(), tables_, bases_);
    }
    this->adopt_engine({std::move(engine), model().path(), model().dispatcher().reason()},
                       tables_.sizes, model().point_weights());
  }

  std::span<const Direction> directions() const override { return directions_; }
  std::span<const Basis1D> axes() const override { return {}; }
  const PointVerbs<Scalar, Exec>* at_points() const override { return nullptr; }

  Oracle make_oracle(const Exec& exec) const override {
    std::vector<Oracle> oracles;
    oracles.reserve(directions_.size());
    for (const Direction& direction : directions_) {
      oracles.push_back(direction.basis->make_oracle(exec));
    }
    return {std::move(oracles), tables_.direction_nodes, tables_.sizes};
  }

  std::shared_ptr<const Base> remake(const Exec& exec, Options options) const override {
    return std::make_shared<const VectorImpl>(exec, tables_, options);
  }

 private:
  /// The part whose path the whole is on. That is the HIP path only if all parts are.
  const Base& model() const {
    const auto portable = std::find_if(bases_.begin(), bases_.end(), [](const auto& basis) {
      return basis->path() == Path::portable;
    });
    return portable == bases_.end() ? *bases_[0] : **portable;
  }

  /// It is empty unless the HIP path has one kernel for each verb.
  BasisEnginePointer<Scalar, Exec> fused_engine(const Exec& exec) try {
    if (model().path() != Path::hip || model().axes().empty()) {
      return nullptr;
    }
    VectorAxes<Scalar> axes{tables_.sizes.space, {}, store_.uploader(exec)};
    for (const Direction& direction : directions_) {
      axes.directions.emplace_back(direction.basis->axes().begin(), direction.basis->axes().end());
    }
    return std::make_unique<HipEngine<Scalar, Exec>>(exec, axes, this->dispatcher().mapping());
  } catch (const Unavailable&) {
    return nullptr;  // The steps need no kernels beyond those of scalar bases.
  }

  DeviceStore<Scalar, Exec> store_;
  VectorTables tables_;
  std::vector<BasisPointer<Scalar, Exec>> bases_;
  std::vector<Direction> directions_;
};

/// The verb of the engine that a user's verb stands for. Throws std::invalid_argument.
Op engine_verb(ElementSizes sizes, Op op) {
  for (const Op known :
       {Op::interp, Op::grad, Op::interp_transpose, Op::grad_transpose, Op::weights}) {
    if (sizes.public_verb(known) == op) {
      return known;
    }
  }
  const Op derivative = sizes.public_verb(Op::grad);
  refuse("VectorBasis", "expected interp, ", derivative,
         ", their transposes or weights, since this is a basis of H(", derivative, "), got ", op);
}

}  // namespace
}  // namespace detail

template <class Scalar, class Exec>
VectorBasis<Scalar, Exec> VectorBasis<Scalar, Exec>::nedelec(const Exec& exec, int dim,
                                                             const Basis1D& closed,
                                                             const Basis1D& open, Options options) {
  return VectorBasis(std::make_shared<const detail::VectorImpl<Scalar, Exec>>(
      exec, detail::vector_tables(dim, Conformity::curl, closed, open), options));
}

template <class Scalar, class Exec>
VectorBasis<Scalar, Exec> VectorBasis<Scalar, Exec>::raviart_thomas(const Exec& exec, int dim,
                                                                    const Basis1D& closed,
                                                                    const Basis1D& open,
                                                                    Options options) {
  return VectorBasis(std::make_shared<const detail::VectorImpl<Scalar, Exec>>(
      exec, detail::vector_tables(dim, Conformity::div, closed, open), options));
}

template <class Scalar, class Exec>
VectorBasis<Scalar, Exec> VectorBasis<Scalar, Exec>::from_tables(
    const Exec& exec, int dim, Conformity conformity, const std::vector<double>& interp,
    const std::vector<double>& derivative, const std::vector<double>& weights, Options options) {
  return VectorBasis(std::make_shared<const detail::VectorImpl<Scalar, Exec>>(
      exec, detail::vector_tables(dim, conformity, interp, derivative, weights), options));
}

template <class Scalar, class Exec>
void VectorBasis<Scalar, Exec>::apply(const Exec& exec, Op op, const Input& in, const Output& out,
                                      Update update) const {
  impl_->apply_and_verify(exec, detail::engine_verb(impl_->sizes(), op), in, out, update);
}

template <class Scalar, class Exec>
Description VectorBasis<Scalar, Exec>::describe(Op op) const {
  return impl_->describe(detail::engine_verb(impl_->sizes(), op), detail::Order::entries);
}

template <class Scalar, class Exec>
Description VectorBasis<Scalar, Exec>::describe_apply(Op op, const Input& in,
                                                      const Output& out) const {
  const Op known = detail::engine_verb(impl_->sizes(), op);
  return impl_->describe(known, impl_->check(known, in, out, Update::overwrite).order());
}

template <class Scalar, class Exec>
Conformity VectorBasis<Scalar, Exec>::conformity() const {
  return impl_->sizes().space == detail::FunctionSpace::curl ? Conformity::curl : Conformity::div;
}

template <class Scalar, class Exec>
int VectorBasis<Scalar, Exec>::dim() const {
  return impl_->sizes().dim;
}

template <class Scalar, class Exec>
int VectorBasis<Scalar, Exec>::num_nodes() const {
  return impl_->sizes().nodes;
}

template <class Scalar, class Exec>
int VectorBasis<Scalar, Exec>::num_points() const {
  return impl_->sizes().points;
}

SUMFACT_INSTANTIATE_CLASS(VectorBasis)

}  // namespace sumfact
