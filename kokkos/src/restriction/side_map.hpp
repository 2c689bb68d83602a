// A *side vector* is a small vector with a *slot* for each unknown that some elements use. Elements
// that cannot read all their unknowns from a user's vector, since some are dependents or belong to
// another rank, run on such a vector. So no fused kernel needs to know of either.
#pragma once

#include "restriction/dependents.hpp"

namespace sumfact::detail {

/// Which unknown each slot stands for.
template <class Exec>
struct SideNumbering {
  /// `is_linked` marks the dependents and all that they depend on. It may be empty. Allocates and
  /// fences `exec`.
  SideNumbering(const Exec& exec, int num_unknowns,
                std::span<const RestrictionImpl<Exec>* const> users,
                const std::vector<bool>& is_linked = {});

  int size() const { return static_cast<int>(unknowns.size()); }

  /// The same nodes, with slots for their unknowns. `is_alone` says that nothing else writes the
  /// side vector together with it. Allocates and fences `exec`.
  std::shared_ptr<const RestrictionImpl<Exec>> renumber(const Exec& exec,
                                                        const RestrictionImpl<Exec>& user,
                                                        bool is_alone) const;

  std::vector<int> unknowns;   ///< The linked ones come first, and each kind ascends.
  int linked = 0;              ///< How many those are.
  bool is_repeatable = false;  ///< Whether any user sums in order.
  Kokkos::View<int*, typename Exec::memory_space> unknowns_on_device;
  Kokkos::View<int*, typename Exec::memory_space> slots;  ///< By unknown, where it has one.
};

/// Marks the rows and the columns of some dependences.
inline void mark_linked(const SparseRows& dependences, std::vector<bool>& is_linked) {
  for (const auto* const unknowns : {&dependences.rows, &dependences.columns}) {
    for (const Index unknown : *unknowns) {
      is_linked[unknown] = true;
    }
  }
}

/// The matrix S that fills a side vector from a user's. Its linked slots have rows of weights, and
/// the others are copies.
template <class Scalar, class Exec>
class SideMap {
 public:
  /// `dependences` are resolved ones, for all components or for each. There may be none. Allocates
  /// and fences `exec`.
  SideMap(const Exec& exec, std::shared_ptr<const SideNumbering<Exec>> numbering,
          std::span<const SparseRows> dependences);

  const SideNumbering<Exec>& numbering() const { return *numbering_; }

  /// The rows of the linked slots, for all components or for each.
  const std::vector<SparseRows>& linked_rows() const { return linked_rows_; }

  /// Their transposes, which are in pieces unless the sums must be repeatable.
  const DeviceRows<Exec>& linked_columns() const { return transposed_; }

  /// All of S, with `unknown * components + comp` for the rows and the columns.
  std::vector<SparseEntry> entries(int components) const;

  /// side = S x.
  void fill(const Exec& exec, const Vector<const Scalar>& x, const Vector<Scalar>& side,
            ComponentRange components) const;

  /// y += S^T side.
  void hand_on(const Exec& exec, const Vector<Scalar>& side, const Vector<Scalar>& y,
               ComponentRange components) const;

  /// The same for the slots that are copies alone.
  void hand_on_copies(const Exec& exec, const Vector<Scalar>& side, const Vector<Scalar>& y,
                      ComponentRange components) const;

 private:
  void multiply(const Exec& exec, Flow flow, const DeviceRows<Exec>& rows,
                const Vector<const Scalar>& from, const Vector<Scalar>& to,
                ComponentRange components) const;

  std::shared_ptr<const SideNumbering<Exec>> numbering_;
  std::vector<SparseRows> linked_rows_;
  DeviceRows<Exec> forward_;
  DeviceRows<Exec> transposed_;
};

}  // namespace sumfact::detail
