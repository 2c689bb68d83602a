// The small sparse matrices that say how dependent unknowns follow from others, on the host.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include <sumfact/detail/kernels/device.hpp>

namespace sumfact::detail {

struct SparseEntry {
  Index row;
  Index column;
  double weight;
};

/// Some rows of a matrix that all have the same columns, as the hanging nodes of a face do. The
/// threads of neighbouring rows then read one entry of the vector, and weights that lie together.
struct DenseBlock {
  static constexpr Index most_rows = 96;

  std::vector<Index> rows;
  std::vector<Index> columns;
  std::vector<double> weights;  ///< (column, row)
};

/// A matrix in compressed rows, which stores only some of its rows. A stored row may be empty.
struct SparseRows {
  std::vector<Index> rows{};  ///< The number of each stored row, ascending.
  std::vector<Index> starts{0};
  std::vector<Index> columns{};
  std::vector<double> weights{};

  /// The entries may come in any order, and those at one place are summed.
  static SparseRows of(std::span<const SparseEntry> entries);

  Index size() const { return std::ssize(rows); }

  /// Where a row is among the stored ones, or -1.
  Index find(Index row) const;

  /// Appends an empty row, to which `add` then adds.
  void begin_row(Index row);
  void add(Index column, double weight);

  /// Adds a multiple of the stored row `k` of another matrix.
  void add_row_of(const SparseRows& other, Index k, double factor);

  std::vector<SparseEntry> entries() const;
  SparseRows transposed() const;

  /// Visits blocks that together have each stored row once.
  void each_block(const std::function<void(const DenseBlock&)>& visit) const;

  /// Visits blocks whose sum is the transpose. Several may have the same row.
  void each_transposed_block(const std::function<void(const DenseBlock&)>& visit) const;
};

/// Some rows that each depend on the next, and the last on the first. It is empty if there is no
/// such cycle.
std::vector<Index> find_cycle(const SparseRows& dependences);

/// Expresses each dependent by independent unknowns alone. An unknown that `is_zero` has an empty
/// row, and takes no part in any other. There must be no cycle.
SparseRows resolve_chains(const SparseRows& dependences, const std::function<bool(Index)>& is_zero);

/// The entries of left^T middle right, each place once. Which places those are does not depend on
/// the weights. `middle` has the rows of `left` and the columns that are the rows of `right`.
std::vector<SparseEntry> triple_product(std::span<const SparseEntry> left,
                                        std::span<const SparseEntry> middle,
                                        std::span<const SparseEntry> right);

}  // namespace sumfact::detail
