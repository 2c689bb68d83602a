// A Transfer is a gather, a verb and a scatter, for one component and one chunk of elements after
// another. The verb is that of a basis whose points are the fine nodes.
#include <sumfact/transfer.hpp>

#include <sumfact/detail/transfer/tables.hpp>

#include "basis/derived.hpp"
#include "basis/same_points.hpp"
#include "operator/work_space.hpp"
#include "per_instance.hpp"
#include "restriction/scatterer.hpp"
#include "restriction/side_map.hpp"

namespace sumfact {
namespace detail {

template <class Scalar, class Exec>
class TransferImpl {
  using Basis = BasisImpl<Scalar, Exec>;
  using RestrictionPointer = std::shared_ptr<const RestrictionImpl<Exec>>;
  using View = Kokkos::View<Scalar*, typename Exec::memory_space>;

  static constexpr const char* making = "Transfer";

 public:
  TransferImpl(const Exec& exec, const Basis& coarse_basis, const RestrictionPointer& coarse,
               const Basis& fine_basis, const RestrictionPointer& fine)
      : coarse_(exec, "coarse", coarse_basis, coarse), fine_(exec, "fine", fine_basis, fine) {
    if (coarse->elements != fine->elements) {
      refuse(making, "expected restrictions with the same elements, got ", coarse->elements,
             " coarse and ", fine->elements, " fine ones");
    }
    basis_ = interpolation(exec, coarse_basis, fine_basis);
    fine_.inner = {fine, with_dependents_constrained(fine.get())};
    if (coarse->dependents) {
      move_to_side(exec, *coarse);
    }
    const Index nodes = Index{coarse_.nodes} + fine_.nodes;
    const Index fitting = unfused_bytes.on(exec) / sizeof(Scalar) / nodes;
    chunk_ = static_cast<int>(larger<Index>(1, smaller<Index>(fitting, fine->elements)));
    work_ = std::make_unique<PerInstance<Work, Exec>>(make_work(exec));
    multiplicity_ = allocate<Scalar>(exec, "sumfact::multiplicity", fine->unknowns);
    RestrictionVerbs<Scalar, Exec>(exec, *fine).multiplicity(array_of<Scalar, Exec>(multiplicity_));
    fine_.divisors = multiplicity_.data();
    fence(exec, "sumfact::Transfer");
  }

  const Basis& basis() const { return *basis_; }

  void run(const Exec& exec, Op op, const Array<const Scalar>& in, const Array<Scalar>& out,
           Update update) const {
    const bool forward = op == Op::interp;
    const char* const call = forward ? "Transfer::apply" : "Transfer::apply_transpose";
    const Level& from = forward ? coarse_ : fine_;
    const Level& to = forward ? fine_ : coarse_;
    const int components = components_of(call, in.layout);
    const Vector<const Scalar> x =
        checked_vector(call, from.name, in, *from.restriction, components);
    const Vector<Scalar> y = checked_vector(call, to.name, out, *to.restriction, components);
    const Argument output(call, to.name, out);
    output.check_distinct();
    output.check_apart_from(Argument(call, from.name, in));
    check_update(call, update);
    to.restriction->check_device(call, exec);
    to.restriction->check_additions(call, to.name, out, update);
    work_->use(
        exec, [&] { return make_work(exec); },
        [&](const Work& work) {
          for (int c = 0; c < components; ++c) {
            side_ ? run_on_side(exec, op, work, c, x, y, update)
                  : run_component(exec, op, work, c, x.only(c), y.only(c), update);
          }
        });
  }

 private:
  struct Work {
    View nodes;  ///< Of a chunk, on both levels.
    Scatterer<Scalar, Exec> to_coarse;
    Scatterer<Scalar, Exec> to_fine;
    View side;  ///< One component of the coarse side vector, if there is one.
  };

  /// A coarse vector is small, so with dependents all its elements run on a side vector.
  void move_to_side(const Exec& exec, const RestrictionImpl<Exec>& coarse) {
    std::vector<bool> is_linked(coarse.unknowns);
    mark_linked(coarse.dependents->resolved, is_linked);
    const RestrictionImpl<Exec>* const users[] = {&coarse};
    const auto slots =
        std::make_shared<const SideNumbering<Exec>>(exec, coarse.unknowns, users, is_linked);
    side_ = std::make_unique<const SideMap<Scalar, Exec>>(exec, slots, coarse.dependents->masked);
    coarse_.inner = slots->renumber(exec, coarse, true);
  }

  void run_on_side(const Exec& exec, Op op, const Work& work, int c, const Vector<const Scalar>& x,
                   const Vector<Scalar>& y, Update update) const {
    const Vector<Scalar> side{work.side.data(), 1, 0};
    if (op == Op::interp) {
      side_->fill(exec, x, side, {c, c + 1});
      return run_component(exec, op, work, c, side.as_input(), y.only(c), update);
    }
    run_component(exec, op, work, c, x.only(c), side, Update::overwrite);
    if (update == Update::overwrite) {
      coarse_.mover(exec).zero_vector(y.only(c), coarse_.restriction->unknowns);
    }
    side_->hand_on(exec, side, y, {c, c + 1});
  }

  Work make_work(const Exec& exec) const {
    const std::string& label = kernel_labels().transfer;
    return {allocate<Scalar>(exec, "sumfact::work_space",
                             chunk_ * (Index{coarse_.nodes} + fine_.nodes)),
            {exec, label, *coarse_.inner, 1},
            {exec, label, *fine_.inner, 1},
            allocate<Scalar>(exec, "sumfact::side", side_ ? coarse_.inner->unknowns : 0)};
  }

  void run_component(const Exec& exec, Op op, const Work& work, int c,
                     const Vector<const Scalar>& x, const Vector<Scalar>& y, Update update) const {
    const Level& from = op == Op::interp ? coarse_ : fine_;
    const Level& to = op == Op::interp ? fine_ : coarse_;
    const Scatterer<Scalar, Exec>& scatterer = op == Op::interp ? work.to_fine : work.to_coarse;
    auto reading = from.inner->access(x);
    auto writing = scatterer.begin(exec, y, update);
    reading.signs = reading.signs.only(c);
    writing.signs = writing.signs.only(c);
    for (Index first = 0; first < to.restriction->elements; first += chunk_) {
      const Index count = smaller<Index>(chunk_, to.restriction->elements - first);
      const ElementRange range{static_cast<int>(first), static_cast<int>(count)};
      const auto given = NodalArray<Scalar>::packed(work.nodes.data(), count, from.nodes);
      const auto found = NodalArray<Scalar>::packed(given.data + given.component, count, to.nodes);
      from.mover(exec).gather(reading, range, given, from.divisors);
      basis_->apply(exec, op, {given.data, {2, {count, from.nodes}, {from.nodes, 1}}},
                    {found.data, {2, {count, to.nodes}, {to.nodes, 1}}}, Update::overwrite);
      to.mover(exec).scatter(found.as_input(), range, writing, to.divisors);
    }
    scatterer.finish(exec, y, update);
  }

  struct Level {
    Level(const Exec& exec, const char* which, const Basis& basis, const RestrictionPointer& given)
        : name(which), nodes(basis.sizes().nodes), restriction(given), inner(given) {
      const std::string call = text(making, ": the ", name, " space");
      given->check_nodes(call.c_str(), nodes);
      given->check_device(call.c_str(), exec);
      basis.dispatcher().check_device(call.c_str(), "exec", device_of(exec));
    }

    GatherScatter<Scalar, Exec> mover(const Exec& exec) const {
      return {exec, kernel_labels().transfer, *inner, 1};
    }

    const char* name;
    int nodes;
    RestrictionPointer restriction;    // The user's.
    RestrictionPointer inner;          // The one that kernels follow, which has no dependents.
    const Scalar* divisors = nullptr;  // For each unknown, if the level takes means.
  };

  static BasisPointer<Scalar, Exec> interpolation(const Exec& exec, const Basis& coarse,
                                                  const Basis& fine) {
    if (coarse.sizes().dim != fine.sizes().dim) {
      refuse(making, "expected bases of one dimension, got ", coarse.sizes().dim, " and ",
             fine.sizes().dim);
    }
    if (coarse.axes().empty() != fine.axes().empty()) {
      refuse(making, "expected two tensor bases or two dense ones, got one of each");
    }
    const Dispatcher& rule =
        *Dispatcher::stricter(making, &coarse.dispatcher(), &fine.dispatcher());
    if (!fine.axes().empty()) {
      return derive_basis<Scalar>(
          exec, rule, transfer_tables({making, "coarse", "fine"}, coarse.axes(), fine.axes()));
    }
    if (const std::string difference = difference_in_points(exec, fine, coarse);
        !difference.empty()) {
      refuse(making, "expected the coarse dense basis to have the points of the fine one, got ",
             difference);
    }
    return derive_basis<Scalar>(
        exec, rule,
        transfer_tables(*coarse.make_oracle(exec).dense(), *fine.make_oracle(exec).dense(),
                        std::numeric_limits<Scalar>::epsilon()));
  }

  Level coarse_;
  Level fine_;
  BasisPointer<Scalar, Exec> basis_;
  int chunk_ = 1;  // In elements.
  std::unique_ptr<const PerInstance<Work, Exec>> work_;
  View multiplicity_;
  std::unique_ptr<const SideMap<Scalar, Exec>> side_;  // It is null without coarse dependents.
};

}  // namespace detail

template <class Scalar, class Exec>
Transfer<Scalar, Exec>::Transfer(const Exec& exec, const BasisVerbs<Scalar, Exec>& coarse_basis,
                                 const Restriction<Exec>& coarse_restriction,
                                 const BasisVerbs<Scalar, Exec>& fine_basis,
                                 const Restriction<Exec>& fine_restriction)
    : impl_(std::make_shared<const detail::TransferImpl<Scalar, Exec>>(
          exec, *detail::SharedState::of(coarse_basis), detail::SharedState::of(coarse_restriction),
          *detail::SharedState::of(fine_basis), detail::SharedState::of(fine_restriction))) {}

template <class Scalar, class Exec>
Description Transfer<Scalar, Exec>::describe() const {
  return impl_->basis().describe(Op::interp, detail::Order::entries);
}

template <class Scalar, class Exec>
void Transfer<Scalar, Exec>::run(const Exec& exec, Op op, const detail::Array<const Scalar>& in,
                                 const detail::Array<Scalar>& out, Update update) const {
  impl_->run(exec, op, in, out, update);
}

SUMFACT_INSTANTIATE_CLASS(Transfer)

}  // namespace sumfact
