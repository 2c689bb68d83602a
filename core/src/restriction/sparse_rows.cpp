#include <sumfact/detail/restriction/sparse_rows.hpp>

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace sumfact::detail {
namespace {

/// Sorts entries by their rows, by counting, and keeps their order within each. `each_entry(visit)`
/// calls `visit(row, column, weight)` for them all.
template <class EachEntry>
SparseRows by_rows(const EachEntry& each_entry) {
  std::vector<Index> places;
  each_entry([&](Index row, Index /*column*/, double /*weight*/) {
    places.resize(std::max<Index>(std::ssize(places), row + 1));
    ++places[row];
  });
  SparseRows matrix;
  for (Index row = 0; row < std::ssize(places); ++row) {
    if (const Index count = std::exchange(places[row], matrix.starts.back()); count > 0) {
      matrix.rows.push_back(row);
      matrix.starts.push_back(places[row] + count);
    }
  }
  matrix.columns.resize(matrix.starts.back());
  matrix.weights.resize(matrix.starts.back());
  each_entry([&](Index row, Index column, double weight) {
    matrix.columns[places[row]] = column;
    matrix.weights[places[row]++] = weight;
  });
  return matrix;
}

/// Appends a row of (column, weight), in the order of its columns and with each of those once.
void append_sum(SparseRows& matrix, Index row, std::vector<std::pair<Index, double>>& terms) {
  std::sort(terms.begin(), terms.end());
  matrix.begin_row(row);
  for (std::size_t k = 0; k < terms.size(); ++k) {
    if (k == 0 || terms[k].first != terms[k - 1].first) {
      matrix.add(terms[k].first, 0);
    }
    matrix.weights.back() += terms[k].second;
  }
  terms.clear();
}

/// Does what `find` does, and is faster where most columns are no stored row.
class RowFinder {
 public:
  explicit RowFinder(const SparseRows& matrix)
      : matrix_(matrix), is_stored_(matrix.rows.empty() ? 0 : matrix.rows.back() + 1) {
    for (const Index row : matrix.rows) {
      is_stored_[row] = true;
    }
  }

  Index operator()(Index row) const {
    return row < std::ssize(is_stored_) && is_stored_[row] ? matrix_.find(row) : -1;
  }

 private:
  const SparseRows& matrix_;
  std::vector<bool> is_stored_;
};

struct DependenceOrder {
  std::vector<Index> finished;  ///< Stored rows, each after all that it depends on.
  std::vector<Index> cycle;     ///< As from `find_cycle`. With one, `finished` is incomplete.
};

/// A search in depth. It keeps its own stack, since a chain may be as long as the mesh.
DependenceOrder order_dependences(const SparseRows& matrix) {
  enum class Visit : char { not_yet, under_way, done };
  std::vector<Visit> visits(matrix.size(), Visit::not_yet);
  std::vector<Index> next_entries = matrix.starts;
  const RowFinder find(matrix);
  DependenceOrder order;
  std::vector<Index> path;
  for (Index first = 0; first < matrix.size(); ++first) {
    path.assign(visits[first] == Visit::not_yet ? 1 : 0, first);
    while (!path.empty()) {
      const Index k = path.back();
      visits[k] = Visit::under_way;
      if (next_entries[k] == matrix.starts[k + 1]) {
        visits[k] = Visit::done;
        order.finished.push_back(k);
        path.pop_back();
      } else if (const Index other = find(matrix.columns[next_entries[k]++]); other < 0) {
        continue;
      } else if (visits[other] == Visit::not_yet) {
        path.push_back(other);
      } else if (visits[other] == Visit::under_way) {
        std::transform(std::ranges::find(path, other), path.end(), std::back_inserter(order.cycle),
                       [&](Index stored) { return matrix.rows[stored]; });
        return order;
      }
    }
  }
  return order;
}

}  // namespace

SparseRows SparseRows::of(std::span<const SparseEntry> entries) {
  const SparseRows unsorted = by_rows([&](const auto& visit) {
    for (const auto& [row, column, weight] : entries) {
      visit(row, column, weight);
    }
  });
  SparseRows matrix;
  std::vector<std::pair<Index, double>> terms;
  for (Index k = 0; k < unsorted.size(); ++k) {
    for (Index entry = unsorted.starts[k]; entry < unsorted.starts[k + 1]; ++entry) {
      terms.emplace_back(unsorted.columns[entry], unsorted.weights[entry]);
    }
    append_sum(matrix, unsorted.rows[k], terms);
  }
  return matrix;
}

Index SparseRows::find(Index row) const {
  const auto found = std::lower_bound(rows.begin(), rows.end(), row);
  return found == rows.end() || *found != row ? -1 : found - rows.begin();
}

void SparseRows::begin_row(Index row) {
  rows.push_back(row);
  starts.push_back(starts.back());
}

void SparseRows::add(Index column, double weight) {
  columns.push_back(column);
  weights.push_back(weight);
  ++starts.back();
}

void SparseRows::add_row_of(const SparseRows& other, Index k, double factor) {
  for (Index entry = other.starts[k]; entry < other.starts[k + 1]; ++entry) {
    add(other.columns[entry], factor * other.weights[entry]);
  }
}

std::vector<SparseEntry> SparseRows::entries() const {
  std::vector<SparseEntry> all;
  all.reserve(columns.size());
  for (Index k = 0; k < size(); ++k) {
    for (Index entry = starts[k]; entry < starts[k + 1]; ++entry) {
      all.push_back({rows[k], columns[entry], weights[entry]});
    }
  }
  return all;
}

SparseRows SparseRows::transposed() const {
  return by_rows([&](const auto& visit) {
    for (Index k = 0; k < size(); ++k) {
      for (Index entry = starts[k]; entry < starts[k + 1]; ++entry) {
        visit(columns[entry], rows[k], weights[entry]);
      }
    }
  });
}

void SparseRows::each_block(const std::function<void(const DenseBlock&)>& visit) const {
  std::unordered_map<std::string_view, std::size_t> by_columns;
  std::vector<std::vector<Index>> groups;
  for (Index k = 0; k < size(); ++k) {
    const std::string_view bytes(reinterpret_cast<const char*>(columns.data() + starts[k]),
                                 (starts[k + 1] - starts[k]) * sizeof(Index));
    auto [known, is_new] = by_columns.try_emplace(bytes);
    if (is_new || std::ssize(groups[known->second]) == DenseBlock::most_rows) {
      known->second = groups.size();
      groups.emplace_back();
    }
    groups[known->second].push_back(k);
  }
  DenseBlock block;
  for (const std::vector<Index>& group : groups) {
    block.columns.assign(columns.begin() + starts[group[0]],
                         columns.begin() + starts[group[0] + 1]);
    block.rows.clear();
    block.weights.resize(group.size() * block.columns.size());
    for (const Index k : group) {
      for (std::size_t j = 0; j < block.columns.size(); ++j) {
        block.weights[j * group.size() + block.rows.size()] = weights[starts[k] + j];
      }
      block.rows.push_back(rows[k]);
    }
    visit(block);
  }
}

void SparseRows::each_transposed_block(const std::function<void(const DenseBlock&)>& visit) const {
  DenseBlock turned;
  each_block([&](const DenseBlock& block) {
    const Index height = std::ssize(block.rows);
    turned.columns = block.rows;
    for (Index first = 0; first < std::ssize(block.columns); first += DenseBlock::most_rows) {
      const Index count = std::min<Index>(DenseBlock::most_rows, std::ssize(block.columns) - first);
      turned.rows.assign(block.columns.begin() + first, block.columns.begin() + first + count);
      turned.weights.resize(count * height);
      for (Index k = 0; k < count * height; ++k) {
        turned.weights[k] = block.weights[(first + k % count) * height + k / count];
      }
      visit(turned);
    }
  });
}

std::vector<Index> find_cycle(const SparseRows& dependences) {
  return order_dependences(dependences).cycle;
}

SparseRows resolve_chains(const SparseRows& dependences,
                          const std::function<bool(Index)>& is_zero) {
  const RowFinder find(dependences);
  SparseRows found;  // It has the rows in the order in which they are finished.
  std::vector<Index> places(dependences.size());
  std::vector<std::pair<Index, double>> terms;
  for (const Index k : order_dependences(dependences).finished) {
    const Index row = dependences.rows[k];
    for (Index entry = dependences.starts[k]; entry < dependences.starts[k + 1]; ++entry) {
      const Index column = dependences.columns[entry];
      const double weight = dependences.weights[entry];
      if (weight == 0 || is_zero(row) || is_zero(column)) {
        continue;
      }
      if (const Index link = find(column); link < 0) {
        terms.emplace_back(column, weight);
      } else {
        for (Index at = found.starts[places[link]]; at < found.starts[places[link] + 1]; ++at) {
          terms.emplace_back(found.columns[at], weight * found.weights[at]);
        }
      }
    }
    places[k] = found.size();
    append_sum(found, row, terms);
  }
  SparseRows resolved;
  for (Index k = 0; k < dependences.size(); ++k) {
    resolved.begin_row(dependences.rows[k]);
    resolved.add_row_of(found, places[k], 1);
  }
  return resolved;
}

}  // namespace sumfact::detail
