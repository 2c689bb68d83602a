#pragma once

#include <numeric>
#include <optional>
#include <vector>

#include <sumfact/detail/kernels/operator/face.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/detail/operator/access.hpp>
#include <sumfact/restriction.hpp>

#include "host_copy.hpp"
#include "restriction/coherence.hpp"

namespace sumfact::detail {

/// Where a kernel finds which nodes are constrained. A GPU's fused kernels are faster if it is in
/// the sign bit of the indices, where that says all that the signs do.
enum class Constraints { in_signs, in_indices };

template <class Exec>
struct Dependents;

/// All that a Restriction owns. Its size follows that of the indices, however many unknowns there
/// are. An *element node* is one node of one element, numbered element * nodes + node.
template <class Exec>
struct RestrictionImpl {
  template <class T>
  using View = Kokkos::View<T*, typename Exec::memory_space>;

  int device = 0;
  int elements = 0;
  int nodes = 0;
  int unknowns = 0;
  bool repeatable = false;
  View<int> indices;  ///< By element node, as FieldAccess has them.

  /// Each unknown from this one on has exactly one element node, or is among `unused` and has none.
  /// Mesh libraries number the unknowns inside the elements last, and at a high degree those are
  /// most of them.
  int first_unshared = 0;
  View<int> unused;

  std::shared_ptr<const Dependents<Exec>> dependents;  ///< It is null if there are none.

  /// (comp, element node), as Signs has them. It is empty if all are 1, and has no index for the
  /// component unless a mask has.
  View<signed char> signs;
  int mask_components = 0;  ///< It is 0 unless a mask has components.

  /// The indices as FieldAccess has them with `marks_constraints`. It is empty unless that says all
  /// that the signs do, and on a host.
  View<int> marked_indices;

  /// The signs as they were given, by element node, which a constraint hides in `signs`.
  View<signed char> orientations;

  /// The constrained unknowns, ascending. With such a mask, each is unknown * components + comp.
  View<Index> constrained;

  // The transpose of the indices, in compressed rows: row r has the element nodes from
  // row_nodes(row_starts(r)) to before row_nodes(row_starts(r + 1)), ascending. All are empty
  // unless the scatter is repeatable and some unknown has several element nodes.
  View<Index> row_starts;
  View<Index> row_nodes;
  View<int> row_unknowns;  ///< The unknown of each row. Empty if there is a row for every unknown.

  // These tell a host which parts of a vector to prefetch, and are empty on a GPU. Unknowns are
  // taken in groups that fill a cache line. Those that element e uses, and the elements shortly
  // before it do not, are prefetch_groups(k) for k from prefetch_starts(e) to the next start.
  static constexpr int prefetch_group = 8;
  View<Index> prefetch_starts;
  View<int> prefetch_groups;

  bool one_to_one() const { return first_unshared == 0 && unused.size() == 0; }
  bool sums_in_order() const { return row_nodes.size() > 0; }

  /// Whether a scatter needs no additions, since it overwrites and each unknown has one node.
  bool only_stores(Update update) const { return update == Update::overwrite && one_to_one(); }

  /// The same with its signs, but no constraints.
  RestrictionImpl unconstrained() const {
    RestrictionImpl plain = without_signs();
    plain.signs = plain.orientations = orientations;
    return plain;
  }

  /// The same, with no signs and no constraints.
  RestrictionImpl without_signs() const {
    RestrictionImpl plain = *this;
    plain.signs = plain.orientations = {};
    plain.mask_components = 0;
    plain.constrained = {};
    plain.marked_indices = {};
    return plain;
  }

  Signs signs_by_node() const {
    return {signs.size() == 0 ? nullptr : signs.data(),
            mask_components > 0 ? static_cast<Index>(indices.size()) : 0};
  }

  template <class T>
  FieldAccess<T> access(const Vector<T>& vector, ScatterMode mode = ScatterMode::atomic,
                        Constraints constraints = Constraints::in_signs) const {
    const bool marks = constraints == Constraints::in_indices && marked_indices.size() > 0;
    return {(marks ? marked_indices : indices).data(), signs_by_node(), vector, nodes, mode, marks};
  }

  /// For a kernel that reads no vector.
  FieldAccess<const double> access() const { return access(Vector<const double>{}); }

  /// The unknown of each element node. Fences `exec`.
  std::vector<int> indices_on_host(const Exec& exec) const {
    std::vector<int> unmarked = to_host(exec, indices);
    for (int& index : unmarked) {
      index &= ~unshared_bit;
    }
    return unmarked;
  }

  // These throw std::invalid_argument in the name of `call`.

  void check_device(const char* call, const Exec& exec) const {
    if (device_of(exec) != device) {
      refuse(call, "expected exec to be on device ", device, " like the restriction, got device ",
             device_of(exec));
    }
  }

  void check_nodes(const char* call, int of_basis) const {
    if (elements > 0 && nodes != of_basis) {
      refuse(call, "expected the restriction to have the ", of_basis,
             " nodes of the basis in each element, got ", nodes);
    }
  }

  /// Refuses a vector to which a scatter would add atomically in vain.
  template <class Scalar>
  void check_additions(const char* call, const char* name, const Array<Scalar>& y,
                       Update update) const {
    if (!sums_in_order() && !only_stores(update) &&
        loses_additions(!is_host<Exec>, y.data, span_of(y.layout) * sizeof(Scalar))) {
      refuse(call, "expected ", name,
             " in coarse-grained memory, as Kokkos allocates, since this GPU loses "
             "atomic additions to any other. Advise hipMemAdviseSetCoarseGrain, or use "
             "Scatter::repeatable");
    }
  }

  void check_components(const char* call, Index components) const {
    if (mask_components > 0 && components != mask_components) {
      refuse(call, "expected the ", mask_components, " components of the restriction's mask, got ",
             components);
    }
  }
};

/// The elements that have an unknown at more than one node, ascending. Allocates and fences `exec`.
template <class Exec>
std::vector<int> elements_with_repeats(const Exec& exec, const RestrictionImpl<Exec>& restriction);

/// Constrains the entries at which a mask in the memory of `exec` is true. It has these strides
/// for the unknown and the component, and `components` is 0 if it has none.
/// Allocates and fences `exec`.
template <class Exec>
void add_mask(const Exec& exec, RestrictionImpl<Exec>& restriction, const bool* mask,
              const std::array<Index, 2>& strides, int components = 0);

/// Sets `marked_indices` from the indices and the signs. Allocates and fences `exec`.
template <class Exec>
void mark_constraints(const Exec& exec, RestrictionImpl<Exec>& restriction);

/// The nodes of a subfield, among those of its field.
struct NodeSelection {
  int elements;

  // If the new elements are some of the cells, or one side of some faces, these say which, as in
  // Maps.
  const Face* faces = nullptr;
  const int* subset = nullptr;
  int side = 0;

  std::vector<int>
      nodes{};  ///< The old node of each new one. On faces, it is by (orientation, node).
  std::vector<signed char> signs{};  ///< On faces, a further factor for each orientation.

  // The result may be for a vector of another size. It then has the numbers that a table on the
  // device gives for the old unknowns, or if that is null the old numbers.
  std::optional<int> unknowns{};
  const int* renumbering = nullptr;

  /// Whether it is worth finding which unknowns a scatter can store. It must then be the only one
  /// to write its vector.
  bool finds_unshared = false;

  /// Consecutive nodes of the elements in `subset`, or of all if that is null.
  static NodeSelection of(int elements, const int* subset, int first_node, int nodes) {
    NodeSelection selection{elements, nullptr, subset};
    selection.nodes.resize(nodes);
    std::iota(selection.nodes.begin(), selection.nodes.end(), first_node);
    return selection;
  }
};

/// The restriction of a subfield, which may write to a vector together with others. It has no
/// dependents. Allocates and fences `exec`.
template <class Exec>
std::shared_ptr<const RestrictionImpl<Exec>> select_nodes(const Exec& exec,
                                                          const RestrictionImpl<Exec>& whole,
                                                          const NodeSelection& selection);

}  // namespace sumfact::detail
