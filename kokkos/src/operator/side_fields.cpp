#include "operator/side_fields.hpp"

#include <algorithm>
#include <map>

namespace sumfact::detail {
namespace {

template <class Scalar, class Exec>
std::shared_ptr<const SideNumbering<Exec>> number_slots(const Exec& exec,
                                                        const TermPiece<Scalar, Exec>& piece,
                                                        int unknowns) {
  std::vector<bool> is_linked(unknowns);
  const auto users = piece.restrictions_of([&](Flow, const TermField<Scalar, Exec>& field) {
    const bool has_size = field.restriction->unknowns == unknowns;
    if (has_size && field.restriction->dependents) {
      mark_linked(field.restriction->dependents->resolved, is_linked);
    }
    return has_size;
  });
  return std::make_shared<const SideNumbering<Exec>>(exec, unknowns, users, is_linked);
}

}  // namespace

template <class Scalar, class Exec>
std::optional<TermPiece<Scalar, Exec>> SideFields<Scalar, Exec>::split_off(
    const Exec& exec, TermPiece<Scalar, Exec>& piece, bool at_points) {
  using Field = TermField<Scalar, Exec>;
  const auto has_dependents = [](Flow, const Field& field) {
    return field.restriction->dependents != nullptr;
  };
  if (piece.restrictions_of(has_dependents).empty()) {
    return std::nullopt;
  }
  const auto flags = [&](Flow flow, const Field& field) {
    std::vector<signed char> is_dependent;
    if (has_dependents(flow, field)) {
      is_dependent.resize(field.restriction->unknowns);
      for (const Index unknown : field.restriction->dependents->resolved.rows) {
        is_dependent[unknown] = 1;
      }
    }
    return is_dependent;
  };
  const auto [others, touching] =
      at_points ? std::array{piece.emptied(exec), piece} : piece.split(exec, flags);
  piece = others;
  return touching.fields.elements == 0 ? std::nullopt : std::optional(touching);
}

template <class Scalar, class Exec>
SideFields<Scalar, Exec>::SideFields(const Exec& exec, TermPiece<Scalar, Exec>& touching)
    : given_{touching.fields.inputs, touching.fields.outputs, {}, {}} {
  std::map<int, std::shared_ptr<const SideNumbering<Exec>>> numberings;
  std::map<std::pair<int, const void*>, std::shared_ptr<const SideMap<Scalar, Exec>>> made;
  for (const Flow flow : {Flow::forward, Flow::transposed}) {
    for (const TermField<Scalar, Exec>& field : given_.wholes(flow)) {
      const int unknowns = field.restriction->unknowns;
      auto& numbering = numberings[unknowns];
      numbering = numbering ? numbering : number_slots(exec, touching, unknowns);
      auto& own = made[{unknowns, field.dependences().data()}];
      own =
          own ? own
              : std::make_shared<const SideMap<Scalar, Exec>>(exec, numbering, field.dependences());
      maps_[index_of(flow)].push_back(own);
    }
  }
  touching.change_restrictions(
      [&](Flow, const auto& /*field*/, const RestrictionImpl<Exec>& old, bool writes_alone) {
        return numberings.at(old.unknowns)->renumber(exec, old, writes_alone);
      });
  touching.adopt_sizes();
  bind_states(exec, touching.fields);
  work_ = std::make_unique<const PerInstance<Work, Exec>>(make_work(exec));
  fence(exec, kernel_labels().dependents);
}

template <class Scalar, class Exec>
void SideFields<Scalar, Exec>::bind_states(const Exec& exec, TermFields<Scalar, Exec>& fields) {
  for (TermField<Scalar, Exec>& field : fields.inputs) {
    states_.push_back({nullptr, field.components, 1});
    if (field.is_frozen()) {
      const Index slots = field.restriction->unknowns;
      const auto state = allocate<Scalar>(exec, "sumfact::side", slots * field.components);
      states_.back().data = state.data();
      field.state = {state.data(), {2, {slots, field.components}, {field.components, 1}}};
      field.state_owner = std::make_shared<decltype(state)>(state);
    }
  }
}

template <class Scalar, class Exec>
auto SideFields<Scalar, Exec>::make_work(const Exec& exec) const -> Work {
  const auto each_field = [&](const auto& visit) {
    Index start = 0;
    for (const Flow flow : {Flow::transposed, Flow::forward}) {
      for (std::size_t k = 0; k < given_.wholes(flow).size(); ++k) {
        const int components = given_.wholes(flow)[k].components;
        const Index end = start + Index{map(flow, k).numbering().size()} * components;
        visit(flow, components, std::exchange(start, end), end);
      }
    }
    return start;
  };
  Work work{allocate<Scalar>(exec, "sumfact::side", each_field([](auto...) {})), 0, {}, {}};
  each_field([&](Flow flow, int components, Index start, Index end) {
    (flow == Flow::forward ? work.x : work.y)
        .push_back({&work.memory.data()[start], components, 1});
    work.output_size = flow == Flow::forward ? work.output_size : end;
  });
  return work;
}

template <class Scalar, class Exec>
void SideFields<Scalar, Exec>::apply(
    const Exec& exec, const TermVectors<Scalar>& vectors,
    const std::function<void(const TermVectors<Scalar>&, Update)>& term) const {
  const auto run = [&](const Work& work) {
    Vector<const Scalar> x[most_fields];
    for (std::size_t k = 0; k < work.x.size(); ++k) {
      map(Flow::forward, k).fill(exec, vectors.x[k], work.x[k], {0, given_.inputs[k].components});
      x[k] = work.x[k].as_input();
    }
    // Overwriting is faster, but an integral must keep what the other elements have given.
    const Update update = vectors.direct.empty() ? Update::overwrite : Update::add;
    if (update == Update::add) {
      set_to_zero(exec, work.memory.data(), work.output_size);
    }
    term({{x, work.x.size()}, work.y, vectors.direct}, update);
    for (std::size_t k = 0; k < work.y.size(); ++k) {
      map(Flow::transposed, k)
          .hand_on(exec, work.y[k], vectors.y[k], {0, given_.outputs[k].components});
    }
  };
  work_->use(
      exec, [&] { return make_work(exec); }, run);
}

template <class Scalar, class Exec>
std::unique_lock<std::mutex> SideFields<Scalar, Exec>::fill_states(const Exec& exec) const {
  std::unique_lock held(mutex_);
  for (std::size_t k = 0; k < states_.size(); ++k) {
    if (const TermField<Scalar, Exec>& field = given_.inputs[k]; field.is_frozen()) {
      map(Flow::forward, k).fill(exec, field.state_vector(), states_[k], {0, field.components});
    }
  }
  return held;
}

SUMFACT_INSTANTIATE_CLASS(SideFields)

}  // namespace sumfact::detail
