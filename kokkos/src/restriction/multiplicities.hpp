// Finds which nodes of a restriction share each unknown. That is done where the
// indices will be used, since a host takes longer for it than a GPU does for a whole solve.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <sumfact/detail/operator/access.hpp>

#include "counting.hpp"
#include "host_copy.hpp"
#include "labels.hpp"

namespace sumfact::detail {

/// The row of each element node, and how many element nodes each row has.
struct Uses {
  const int* rows;
  Index* counts;
  int nodes;

  KOKKOS_FUNCTION int row(Index e, int node) const {
    return rows[e * nodes + node] & ~unshared_bit;
  }
  KOKKOS_FUNCTION bool is_shared(Index e, int node) const { return counts[row(e, node)] > 1; }
};

struct CountUses {
  Uses uses;
  bool alone;  ///< A single thread needs no atomics.

  KOKKOS_FUNCTION void operator()(Index e) const {
    for (int node = 0; node < uses.nodes; ++node) {
      Index* const count = &uses.counts[uses.row(e, node)];
      if (alone) {
        ++*count;
      } else {
        Kokkos::atomic_add(count, Index{1});
      }
    }
  }
};

/// Copies the indices with `unshared_bit` set where it applies, and counts the other nodes.
struct MarkUnshared {
  Uses uses;
  const int* indices;
  int* marked;

  KOKKOS_FUNCTION void operator()(Index e, Index& shared) const {
    for (int node = 0; node < uses.nodes; ++node) {
      const Index k = e * uses.nodes + node;
      const bool is_shared = uses.is_shared(e, node);
      marked[k] = indices[k] | (is_shared ? 0 : unshared_bit);
      shared += is_shared ? 1 : 0;
    }
  }
};

/// Finds the end of the last row that has several element nodes, or fewer than `least`.
struct EndOfShared {
  const Index* counts;
  int least;

  KOKKOS_FUNCTION void operator()(Index row, Index& end) const {
    end = counts[row] >= least && counts[row] <= 1 ? end : larger(end, row + 1);
  }
};

struct IsUnused {
  const Index* counts;
  int first;

  KOKKOS_FUNCTION bool operator()(Index row) const { return row >= first && counts[row] == 0; }
};

/// Flags the elements that have a row at more than one node. A worker puts the rows of
/// one element after another into a hash table of its own, which is never more than half full.
struct FindRepeats {
  Uses uses;
  int elements;
  Index workers;
  int* tables;
  signed char* flags;

  KOKKOS_FUNCTION Index slots() const { return 2 * Index{uses.nodes}; }

  /// Returns whether the row was there already.
  KOKKOS_FUNCTION bool insert(int* table, int row) const {
    constexpr std::uint32_t golden_ratio = 0x9E3779B9;  // It spreads evenly spaced rows evenly.
    const std::uint64_t fraction = golden_ratio * static_cast<std::uint32_t>(row);
    auto slot = static_cast<Index>(fraction * static_cast<std::uint64_t>(slots()) >> 32);
    while (table[slot] >= 0 && table[slot] != row) {
      slot = slot + 1 == slots() ? 0 : slot + 1;
    }
    const bool found = table[slot] == row;
    table[slot] = row;
    return found;
  }

  KOKKOS_FUNCTION void operator()(Index worker) const {
    int* const table = tables + worker * slots();
    for (Index e = worker; e < elements; e += workers) {
      for (Index slot = 0; slot < slots(); ++slot) {
        table[slot] = -1;
      }
      bool repeats = false;
      for (int node = 0; node < uses.nodes; ++node) {
        repeats = repeats || (uses.is_shared(e, node) && insert(table, uses.row(e, node)));
      }
      flags[e] = repeats ? 1 : 0;
    }
  }
};

struct IsFlagged {
  const signed char* flags;

  KOKKOS_FUNCTION bool operator()(Index k) const { return flags[k] != 0; }
};

/// Gives each unknown that is in use a row, and counts the element nodes of each. Usually an
/// unknown is its own row. Where few of the unknowns are in use, that would take memory out of all
/// proportion to the indices, and only those get one.
template <class Exec>
struct Multiplicities {
  template <class T>
  using View = Kokkos::View<T*, typename Exec::memory_space>;

  int elements;
  int nodes;
  View<int> indices;          ///< By element node. They may have `unshared_bit` set.
  View<int> rows;             ///< Likewise.
  std::vector<int> unknowns;  ///< Of each row, or empty if each unknown is its own row.
  View<Index> counts;         ///< By row.

  Multiplicities(const Exec& exec, const View<int>& given, int num_elements, int num_nodes,
                 Index num_rows)
      : elements(num_elements), nodes(num_nodes), indices(given), rows(given) {
    if (num_rows > 2 * static_cast<Index>(indices.size())) {
      number_rows(exec);
      num_rows = std::ssize(unknowns);
    }
    counts = allocate<Index>(exec, "sumfact::census", num_rows);
    set_to_zero(exec, counts.data(), num_rows);
    launch_range(exec, kernel_labels().census, elements,
                 CountUses{uses(), is_host<Exec> && exec.concurrency() == 1});
    fence(exec, "sumfact::census");
  }

  /// Returns whether any unknown is shared. `marked` gets the indices as kernels take them.
  bool mark_unshared(const Exec& exec, const View<int>& marked) const {
    return count_over(exec, kernel_labels().census, elements,
                      MarkUnshared{uses(), indices.data(), marked.data()}) > 0;
  }

  /// Every row from this one on has at most one element node, and at least `least`.
  int first_unshared_row(const Exec& exec, int least) const {
    return static_cast<int>(largest_over(exec, kernel_labels().census, std::ssize(counts),
                                         EndOfShared{counts.data(), least}));
  }

  /// The rows from `first` on that have no element node.
  View<int> unused_rows(const Exec& exec, int first) const {
    return list_where<int>(exec, kernel_labels().census, std::ssize(counts),
                           IsUnused{counts.data(), first});
  }

  /// The elements that have an unknown at more than one node, ascending.
  std::vector<int> elements_with_repeats(const Exec& exec) const {
    const auto flags = allocate<signed char>(exec, "sumfact::census", elements);
    FindRepeats kernel{uses(), elements, smaller<Index>(elements, exec.concurrency()), nullptr,
                       flags.data()};
    const auto tables = allocate<int>(exec, "sumfact::census", kernel.workers * kernel.slots());
    kernel.tables = tables.data();
    launch_range(exec, kernel_labels().census, kernel.workers, kernel);
    return to_host(
        exec, list_where<int>(exec, kernel_labels().census, elements, IsFlagged{flags.data()}));
  }

 private:
  Uses uses() const { return {rows.data(), counts.data(), nodes}; }

  void number_rows(const Exec& exec) {
    std::vector<int> numbers = to_host(exec, indices);
    for (int& number : numbers) {
      number &= ~unshared_bit;
    }
    unknowns = numbers;
    std::sort(unknowns.begin(), unknowns.end());
    unknowns.erase(std::unique(unknowns.begin(), unknowns.end()), unknowns.end());
    for (int& number : numbers) {
      number = static_cast<int>(std::lower_bound(unknowns.begin(), unknowns.end(), number) -
                                unknowns.begin());
    }
    rows = to_device(exec, "sumfact::census", numbers);
  }
};

}  // namespace sumfact::detail
