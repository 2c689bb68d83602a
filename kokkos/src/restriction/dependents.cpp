// Checks the arguments of `with_dependents`, and finds what the verbs of such a restriction need.
#include "restriction/dependents.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "counting.hpp"
#include "indices.hpp"

namespace sumfact {
namespace detail {

struct HasFlaggedUnknown {
  FieldAccess<const double> field;  ///< It has no vector.
  const bool* flags;

  KOKKOS_FUNCTION bool operator()(Index node) const {
    return flags[field.unknown_of(field.locate(0, node))];
  }
};

/// Describes some element nodes as entries, each with its unknown and its sign.
struct DescribeNodes {
  FieldAccess<const double> field;  ///< It has no vector.
  const Index* nodes;
  SparseEntry* entries;

  KOKKOS_FUNCTION void operator()(Index k) const {
    entries[k] = {nodes[k], field.unknown_of(field.locate(0, nodes[k])),
                  as_gathered(field, {0, nodes[k]}, 0, 1.0)};
  }
};

struct FlagRows {
  const DeviceRow* rows;
  bool* flags;

  KOKKOS_FUNCTION void operator()(Index k) const { flags[rows[k].number] = true; }
};

namespace {

constexpr const char* depending = "Restriction::with_dependents";

template <class Exec>
std::vector<SparseRows> resolve_under_masks(const Exec& exec,
                                            const RestrictionImpl<Exec>& restriction,
                                            const Dependents<Exec>& made) {
  if (restriction.constrained.size() == 0) {
    return {made.resolved};
  }
  const int components = larger(1, restriction.mask_components);
  std::vector<bool> is_masked(Index{restriction.unknowns} * components);
  for (const Index entry : to_host(exec, restriction.constrained)) {
    is_masked[entry] = true;
  }
  std::vector<SparseRows> masked(components);
  for (int c = 0; c < components; ++c) {
    masked[c] = resolve_chains(made.given,
                               [&](Index unknown) { return is_masked[unknown * components + c]; });
  }
  return masked;
}

/// The matrices of `masked`, with a row for each element node that has a flagged unknown.
template <class Exec>
std::vector<SparseRows> by_element_node(const Exec& exec, const RestrictionImpl<Exec>& restriction,
                                        const bool* flags, std::span<const SparseRows> masked) {
  const std::string& label = kernel_labels().dependents;
  const auto field = restriction.unconstrained().access();
  const auto nodes = list_where<Index>(exec, label, std::ssize(restriction.indices),
                                       HasFlaggedUnknown{field, flags});
  const auto entries = allocate<SparseEntry>(exec, label, nodes.size());
  launch_range(exec, label, std::ssize(nodes), DescribeNodes{field, nodes.data(), entries.data()});
  std::vector<SparseRows> matrices(masked.size());
  for (const auto& [node, unknown, sign] : to_host(exec, entries)) {
    for (std::size_t c = 0; c < masked.size(); ++c) {
      matrices[c].begin_row(node);
      matrices[c].add_row_of(masked[c], masked[c].find(unknown), sign);
    }
  }
  return matrices;
}

/// The earlier dependences have no cycle, so one of the new `entries` must lie on any.
void refuse_cycles(const SparseRows& all, std::span<const SparseEntry> entries) {
  const std::vector<Index> cycle = find_cycle(all);
  std::set<std::pair<Index, Index>> links;
  for (std::size_t k = 0; k < cycle.size(); ++k) {
    links.emplace(cycle[k], cycle[(k + 1) % cycle.size()]);
  }
  for (Index k = std::ssize(entries) - 1; k >= 0 && !cycle.empty(); --k) {
    if (links.contains({entries[k].row, entries[k].column})) {
      refuse(depending, "expected no cycle, but entry ", k, " makes unknown ", entries[k].row,
             " depend on unknown ", entries[k].column, ", and so on itself");
    }
  }
}

}  // namespace

template <class Exec>
void set_dependents(const Exec& exec, const char* call, RestrictionImpl<Exec>& restriction,
                    const SparseRows& given) {
  const auto made = std::make_shared<Dependents<Exec>>();
  made->given = given;
  made->resolved = resolve_chains(given, [](Index /*unknown*/) { return false; });
  const std::vector<double>& weights = made->resolved.weights;
  if (const auto bad = std::ranges::find_if(weights, [](double w) { return !std::isfinite(w); });
      bad != weights.end()) {
    const SparseEntry entry = made->resolved.entries()[bad - weights.begin()];
    refuse(call, "expected finite weights, but those by which unknown ", entry.row,
           " depends on unknown ", entry.column, " come to ", entry.weight);
  }
  made->masked = resolve_under_masks(exec, restriction, *made);
  made->distribution = {exec, {&made->resolved, 1}};

  const auto flags = allocate<bool>(exec, "sumfact::mask", restriction.unknowns);
  set_to_zero(exec, flags.data(), restriction.unknowns);
  launch_range(exec, kernel_labels().dependents, given.size(),
               FlagRows{made->distribution.data(), flags.data()});
  const auto at_nodes = by_element_node(exec, restriction, flags.data(), made->masked);
  made->to_nodes = {exec, at_nodes};
  made->from_nodes = {exec, at_nodes, RowForm::transposed};

  restriction.dependents = nullptr;
  made->as_constrained = restriction;
  add_mask(exec, made->as_constrained, flags.data(), {1, 0});
  restriction.dependents = made;
}

}  // namespace detail

template <class Exec>
Restriction<Exec> Restriction<Exec>::with_entries(const Exec& exec, const detail::Integers& rows,
                                                  const detail::Integers& columns,
                                                  const detail::Array<const double>& weights,
                                                  const std::array<bool, 3>& on_host) const {
  using detail::depending, detail::Index;
  detail::RestrictionImpl<Exec> made = *impl_;
  made.check_device(depending, exec);
  const Index count = weights.layout.extents[0];
  if (rows.layout().extents[0] != count || columns.layout().extents[0] != count) {
    detail::refuse(depending, "expected equally many rows, columns and weights, got ",
                   rows.layout().extents[0], ", ", columns.layout().extents[0], " and ", count);
  }
  const auto read = [&](const char* name, const detail::Integers& given, bool is_on_host) {
    const auto reject = [&](Index index, Index entry, Index /*column*/) {
      detail::refuse(depending, "expected each ", name, " to be one of the ", made.unknowns,
                     " unknowns, got ", index, " in entry ", entry);
    };
    return detail::to_host(exec,
                           detail::copy_indices(exec, given, is_on_host, made.unknowns, reject));
  };
  const std::vector<int> own_rows = read("row", rows, on_host[0]);
  const std::vector<int> own_columns = read("column", columns, on_host[1]);
  const detail::HostArray<double> own_weights(exec, weights, on_host[2], weights.layout.strides);
  std::vector<detail::SparseEntry> entries;
  entries.reserve(count);
  for (Index k = 0; k < count; ++k) {
    entries.push_back({own_rows[k], own_columns[k], own_weights(k, 0)});
    if (!std::isfinite(entries[k].weight)) {
      detail::refuse(depending, "expected finite weights, got ", entries[k].weight, " in entry ",
                     k);
    }
  }
  Restriction result = *this;
  if (count > 0) {
    if (made.dependents) {
      std::ranges::copy(made.dependents->given.entries(), std::back_inserter(entries));
    }
    const auto given = detail::SparseRows::of(entries);
    detail::refuse_cycles(given, std::span(entries).first(count));
    detail::set_dependents(exec, depending, made, given);
    result.impl_ = std::make_shared<const detail::RestrictionImpl<Exec>>(made);
  }
  return result;
}

#define SUMFACT_INSTANTIATE(Class, Exec)                                                         \
  template Class<Exec> Class<Exec>::with_entries(                                                \
      const Exec&, const detail::Integers&, const detail::Integers&,                             \
      const detail::Array<const double>&, const std::array<bool, 3>&) const;                     \
  template void detail::set_dependents(const Exec&, const char*, detail::RestrictionImpl<Exec>&, \
                                       const detail::SparseRows&);
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE, Restriction)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact
