#include "global_operator.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/subdomain.hpp"
#include "operator/impl.hpp"

namespace sumfact::detail {
namespace {

using Piece = TermPiece<double, petsc::Exec>;
using Sum = OperatorImpl<double, petsc::Exec>;

std::vector<Piece> pieces_of(const Operator<double>& op) {
  std::vector<Piece> pieces;
  for (const Sum::Summand& summand : SharedState::of(op)->summands) {
    pieces.push_back({summand.term(), summand.term().geometry});
  }
  return pieces;
}

/// An operator like `op`, with a piece in place of each of its terms.
Operator<double> rebuild(const petsc::Exec& exec, const Operator<double>& op,
                         std::vector<Piece> pieces, FixedInput fixed) {
  std::vector<Sum::Summand> summands;
  for (Piece& piece : pieces) {
    for (auto& input : piece.fields.in) {
      if (fixed == FixedInput::read) {  // A Lagrange space has no signs but those of its mask.
        input.restriction =
            std::make_shared<const Piece::Restriction>(input.restriction->without_signs());
      }
    }
    piece.adopt_sizes();
    summands.push_back(
        Sum::Summand::of(exec, SharedState::of(op)->summands[summands.size()].definition, piece));
  }
  return Sum::sum_of(std::move(summands));
}

/// Makes some pieces take side vectors for the fields that are `wanted`, and returns the unknowns
/// of those.
std::vector<int> move_to_side(const PlexSpace& space, std::vector<Piece>& pieces,
                              const Piece::Choice& is_wanted) {
  std::vector<const Piece::Restriction*> users;
  for (const Piece& piece : pieces) {
    std::ranges::copy(piece.restrictions_of(is_wanted), std::back_inserter(users));
  }
  const SideNumbering<petsc::Exec> slots(space.exec(), space.numbering.local(), users);
  for (Piece& piece : pieces) {
    piece.change_restrictions([&](Flow flow, const Piece::Field& field,
                                  const Piece::Restriction& old, bool writes_alone) {
      return is_wanted(flow, field) ? slots.renumber(space.exec(), old, writes_alone) : nullptr;
    });
  }
  return slots.unknowns;
}

void apply_either(const petsc::Exec& exec, const Operator<double>& op, const Rows<const double>& x,
                  const Rows<double>& y) {
  op.input_sizes().empty() ? op.apply(exec, std::tie(), y) : op.apply(exec, x, y);
}

}  // namespace

void check_spaces(const char* call, const Operator<double>& op, const PlexSpace* to,
                  const PlexSpace& from) {
  const Sum& sum = *SharedState::of(op);
  const auto fields = std::ranges::count_if(sum.output_kinds, is_field);
  if (sum.input_sizes.size() > 1 ||
      (to == nullptr ? fields != 0 : fields != 1 || sum.output_sizes.size() != 1)) {
    refuse_on_all(call, "expected an operator with at most one input that is not frozen, and ",
                  to == nullptr ? "no field" : "one field and no integral or maximum",
                  " among its outputs");
  }
  for (const Sum::Summand& summand : sum.summands) {
    // Any other domain would count the neighbours' cells a second time.
    const auto& domain = summand.definition->subdomain;
    if (domain == nullptr || !from.plex().has_made(*domain->mesh)) {
      refuse_on_all(call,
                    "expected an operator on the cells, the boundary or the interior of a space on "
                    "this mesh");
    }
    for (const auto& [flow, space] : {std::pair{Flow::forward, &from}, {Flow::transposed, to}}) {
      for (const Piece::Field& field : summand.term().wholes(flow)) {
        if (!field.is_frozen() && (field.restriction != SharedState::of(space->masked) ||
                                   field.components != space->options.components)) {
          refuse_on_all(
              call, "expected ", field.name,
              " to be a field of the very space that the operator acts on, with its ",
              space->options.components,
              " components. For a solver's function, that is the space which it is called with");
        }
      }
    }
  }
}

auto GlobalOperator::split(const char* call, const PlexSpace& to, const PlexSpace& from,
                           const Operator<double>& op, FixedInput fixed) -> Halves {
  check_spaces(call, op, &to, from);
  const auto space_of = [&](Flow flow) { return flow == Flow::forward ? &from : &to; };
  const auto flag_ghosts = [&](Flow flow, const Piece::Field& field) {
    const PlexNumbering& numbering = space_of(flow)->numbering;
    std::vector<signed char> is_ghost(field.is_frozen() ? 0 : numbering.own, 0);
    is_ghost.resize(field.is_frozen() ? 0 : numbering.local(), 1);
    return is_ghost;
  };
  const auto cut_ghosts = [&](Flow flow, const Piece::Field& field, const Piece::Restriction& old,
                              bool writes_alone) {
    NodeSelection all = NodeSelection::of(old.elements, nullptr, 0, old.nodes);
    all.unknowns = space_of(flow)->numbering.own;
    all.finds_unshared = writes_alone;
    return field.is_frozen() || all.unknowns == old.unknowns ? nullptr
                                                             : select_nodes(to.exec(), old, all);
  };
  std::vector<Piece> inner;
  std::vector<Piece> outer;
  for (const Piece& piece : pieces_of(op)) {
    const auto [within, touching] = piece.split(to.exec(), flag_ghosts);
    inner.emplace_back(within).change_restrictions(cut_ghosts);
    outer.push_back(touching);
  }
  const auto move = [&](const PlexSpace& space) {
    return move_to_side(space, outer, [&](Flow flow, const Piece::Field& field) {
      return !field.is_frozen() && space_of(flow) == &space;
    });
  };
  const std::vector<int> outputs = move(to);
  const std::vector<int> inputs = op.input_sizes().empty() ? std::vector<int>()
                                  : &from == &to           ? outputs
                                                           : move(from);
  return {rebuild(to.exec(), op, inner, fixed), rebuild(to.exec(), op, outer, fixed), inputs,
          outputs};
}

GlobalOperator::GlobalOperator(const char* call, const petsc::AnySpace& to,
                               const petsc::AnySpace& from, const Operator<double>& op,
                               FixedInput fixed)
    : call_(call),
      to_(to),
      from_(from),
      halves_(split(call, this->to(), this->from(), op, fixed)),
      fetching_(this->to().comm(), this->from().numbering, from.options().components,
                halves_.inputs),
      adding_(this->to().comm(), this->to().numbering, to.options().components, halves_.outputs),
      x_(Kokkos::view_alloc(Kokkos::WithoutInitializing, "sumfact::side"), halves_.inputs.size(),
         from.options().components),
      y_(Kokkos::view_alloc(Kokkos::WithoutInitializing, "sumfact::side"), halves_.outputs.size(),
         to.options().components) {
  Kokkos::fence();  // Kokkos may have allocated those on its own stream.
}

void GlobalOperator::apply(Vec x, Vec y, bool keeps_fixed) const {
  const petsc::Exec& exec = to().exec();
  std::optional<VecEntries<VecUse::read>> input;
  if (!halves_.inner.input_sizes().empty()) {
    input.emplace(call_, x, from().numbering.own, from().options.components);
  }
  const Rows<const double> own_x = input ? input->rows : Rows<const double>();
  const auto own_y = to().entries<VecUse::overwrite>(call_, y);
  // PetscSF waits for the stream before it sends, so it must start before the long kernel does.
  fetching_.begin_fetch(own_x.data(), x_.data());
  apply_either(exec, halves_.inner, own_x, own_y.rows);
  if (keeps_fixed) {
    to().own_mask.copy_constrained(exec, own_x, own_y.rows);
  }
  fetching_.end_fetch(own_x.data(), x_.data());
  if (y_.extent(0) > 0) {
    apply_either(exec, halves_.outer, x_, y_);
  }
  adding_.add(y_.data(), own_y.rows.data());
}

std::vector<double> totals_over_ranks(const PlexSpace& space, const Operator<double>& op, Vec x) {
  const char* const call = "petsc::Space::totals";
  check_spaces(call, op, nullptr, space);
  const Sum& sum = *SharedState::of(op);
  std::vector<Array<const double>> inputs;
  const Rows<double> local = space.local(op.input_sizes().empty() ? 0 : space.options.components);
  if (!op.input_sizes().empty()) {
    space.to_local(call, x, local);
    inputs.push_back(array_of<const double, petsc::Exec>(local));
  }
  std::vector<Kokkos::View<double*, petsc::Exec::memory_space>> views;
  std::vector<Array<double>> outputs;
  for (const VectorSize size : op.output_sizes()) {
    outputs.push_back(array_of<double, petsc::Exec>(
        views.emplace_back(allocate<double>(space.exec(), "sumfact::totals", size.unknowns))));
  }
  together(space.comm(), [&] {
    SharedState::of(rebuild(space.exec(), op, pieces_of(op), FixedInput::read))
        ->apply(space.exec(), inputs, outputs, Update::overwrite);
    fence(space.exec(), call);
  });
  std::vector<double> totals;
  for (std::size_t k = 0; k < views.size(); ++k) {
    for (double total : to_host(space.exec(), views[k])) {
      const bool is_nan = over_ranks(space.comm(), std::isnan(total) ? 1 : 0, MPI_MAX) !=
                          0;  // MPI_MAX may drop one.
      MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE,
                    sum.output_kinds[k] == ArgumentKind::maximum ? MPI_MAX : MPI_SUM, space.comm());
      totals.push_back(is_nan ? std::nan("") : total);
    }
  }
  return totals;
}

}  // namespace sumfact::detail
