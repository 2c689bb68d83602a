#include "restriction/side_map.hpp"

#include <sumfact/detail/kernels/line.hpp>

namespace sumfact::detail {

/// The first threads multiply the rows, and each of the others copies a few slots. Those lie far
/// apart, so that neighbouring threads have neighbouring ones.
template <class Scalar>
struct MoveSide {
  static constexpr int copies = 4;  ///< With one, a GPU has too few loads in flight.

  MultiplyRows<Vector<const Scalar>, Vector<Scalar>> product;
  Index rows;
  const int* unknowns;
  int first_copy;
  int slots;
  Flow flow;

  KOKKOS_FUNCTION Index copiers() const { return divide_up<Index>(slots - first_copy, copies); }

  KOKKOS_FUNCTION void operator()(Index k) const {
    if (k >= rows) {
      copy(first_copy + k - rows);
    } else if (flow == Flow::forward) {
      product(k);
    } else {
      DeviceRow(product.rows[k]).add_piece(product.from, product.to, product.components);
    }
  }

  KOKKOS_FUNCTION void copy(Index first) const {
    const bool fills = flow == Flow::forward;
    const auto is_slot = [&](int k) { return first + k * copiers() < slots; };
    const auto slot = [&](int k) { return is_slot(k) ? first + k * copiers() : first; };
    int own[copies];
    repeat<copies>([&](int k) { own[k] = unknowns[slot(k)]; });
    for (int c = product.components.first; c < product.components.end; ++c) {
      Scalar values[copies];
      repeat<copies>([&](int k) {
        values[k] =
            fills ? product.from(own[k], c) : product.from(slot(k), c) + product.to(own[k], c);
      });
      repeat<copies>([&](int k) {
        if (is_slot(k)) {
          product.to(fills ? slot(k) : own[k], c) = values[k];
        }
      });
    }
  }
};

template <class Exec>
SideNumbering<Exec>::SideNumbering(const Exec& exec, int num_unknowns,
                                   std::span<const RestrictionImpl<Exec>* const> users,
                                   const std::vector<bool>& is_linked) {
  constexpr int no_slot = -1;
  std::vector<int> table(num_unknowns, no_slot);
  for (const RestrictionImpl<Exec>* const user : users) {
    is_repeatable = is_repeatable || user->repeatable;
    for (const int unknown : user->indices_on_host(exec)) {
      table[unknown] = 0;
    }
  }
  for (const bool takes_linked : {true, false}) {
    linked = size();
    for (int unknown = 0; unknown < num_unknowns; ++unknown) {
      if (table[unknown] != no_slot && (!is_linked.empty() && is_linked[unknown]) == takes_linked) {
        table[unknown] = size();
        unknowns.push_back(unknown);
      }
    }
  }
  unknowns_on_device = to_device(exec, "sumfact::slots", unknowns);
  slots = to_device(exec, "sumfact::slots", table);
}

template <class Exec>
std::shared_ptr<const RestrictionImpl<Exec>> SideNumbering<Exec>::renumber(
    const Exec& exec, const RestrictionImpl<Exec>& user, bool is_alone) const {
  NodeSelection all = NodeSelection::of(user.elements, nullptr, 0, user.nodes);
  all.unknowns = size();
  all.renumbering = slots.data();
  all.finds_unshared = is_alone;
  return select_nodes(exec, user, all);
}

template <class Scalar, class Exec>
SideMap<Scalar, Exec>::SideMap(const Exec& exec,
                               std::shared_ptr<const SideNumbering<Exec>> numbering,
                               std::span<const SparseRows> dependences)
    : numbering_(std::move(numbering)), linked_rows_(larger<std::size_t>(1, dependences.size())) {
  for (std::size_t c = 0; c < linked_rows_.size(); ++c) {
    for (int slot = 0; slot < numbering_->linked; ++slot) {
      const int unknown = numbering_->unknowns[slot];
      const Index k = dependences.empty() ? -1 : dependences[c].find(unknown);
      linked_rows_[c].begin_row(slot);
      k < 0 ? linked_rows_[c].add(unknown, 1) : linked_rows_[c].add_row_of(dependences[c], k, 1);
    }
  }
  forward_ = {exec, linked_rows_};
  transposed_ = {exec, linked_rows_,
                 numbering_->is_repeatable ? RowForm::transposed : RowForm::transposed_in_pieces};
}

template <class Scalar, class Exec>
std::vector<SparseEntry> SideMap<Scalar, Exec>::entries(int components) const {
  std::vector<SparseEntry> all;
  for (int c = 0; c < components; ++c) {
    const auto add = [&](Index slot, Index unknown, double weight) {
      all.push_back({slot * components + c, unknown * components + c, weight});
    };
    for (const SparseEntry& entry : linked_rows_[c % linked_rows_.size()].entries()) {
      add(entry.row, entry.column, entry.weight);
    }
    for (int slot = numbering_->linked; slot < numbering_->size(); ++slot) {
      add(slot, numbering_->unknowns[slot], 1);
    }
  }
  return all;
}

template <class Scalar, class Exec>
void SideMap<Scalar, Exec>::fill(const Exec& exec, const Vector<const Scalar>& x,
                                 const Vector<Scalar>& side, ComponentRange components) const {
  multiply(exec, Flow::forward, forward_, x, side, components);
}

template <class Scalar, class Exec>
void SideMap<Scalar, Exec>::hand_on(const Exec& exec, const Vector<Scalar>& side,
                                    const Vector<Scalar>& y, ComponentRange components) const {
  multiply(exec, Flow::transposed, transposed_, side.as_input(), y, components);
}

template <class Scalar, class Exec>
void SideMap<Scalar, Exec>::hand_on_copies(const Exec& exec, const Vector<Scalar>& side,
                                           const Vector<Scalar>& y,
                                           ComponentRange components) const {
  multiply(exec, Flow::transposed, {}, side.as_input(), y, components);
}

/// The unknown of a copy is no column of any row, so the copies need no atomics.
template <class Scalar, class Exec>
void SideMap<Scalar, Exec>::multiply(const Exec& exec, Flow flow, const DeviceRows<Exec>& rows,
                                     const Vector<const Scalar>& from, const Vector<Scalar>& to,
                                     ComponentRange components) const {
  const SideNumbering<Exec>& slots = *numbering_;
  const MoveSide<Scalar> move{{rows.data(), from, to, components, Update::overwrite},
                              rows.size(),
                              slots.unknowns_on_device.data(),
                              slots.linked,
                              slots.size(),
                              flow};
  launch_range(exec, kernel_labels().dependents, rows.size() + move.copiers(), move);
}

#define SUMFACT_INSTANTIATE(Class, Exec) template struct Class<Exec>;
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE, SideNumbering)
#undef SUMFACT_INSTANTIATE

SUMFACT_INSTANTIATE_CLASS(SideMap)

}  // namespace sumfact::detail
