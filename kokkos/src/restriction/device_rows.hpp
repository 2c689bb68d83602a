// SparseRows as kernels read them, and their product with a vector.
#pragma once

#include <string>
#include <unordered_map>

#include <sumfact/detail/kernels/team.hpp>
#include <sumfact/detail/restriction/sparse_rows.hpp>

#include "host_copy.hpp"

namespace sumfact::detail {

/// The components from `first` to before `end`.
struct ComponentRange {
  int first;
  int end;
};

struct DeviceRow {
  static constexpr int all_components = -1;

  Index number;
  const Index* columns;
  const double* weights;
  int count;
  int component : 24;  ///< The only one that it is for, where a mask has components.
  int stride : 8;      ///< Of its weights.

  KOKKOS_FUNCTION double weight(int k) const { return weights[Index{k} * stride]; }
  KOKKOS_FUNCTION bool is_for(int c) const { return component == all_components || component == c; }

  /// `x(column, c)` gives an entry.
  template <class X>
  KOKKOS_FUNCTION double times(const X& x, int c) const {
    double sum = 0;
    SUMFACT_UNROLL_BY(8)
    for (int k = 0; k < count; ++k) {
      sum += weight(k) * x(columns[k], c);
    }
    return sum;
  }

  /// Adds its product to y, for a row that is in several pieces.
  template <class X, class Y>
  KOKKOS_FUNCTION void add_piece(const X& x, const Y& y, ComponentRange components) const {
    for (int c = components.first; c < components.end; ++c) {
      if (is_for(c)) {
        auto& target = y(number, c);
        Kokkos::atomic_add(&target,
                           static_cast<std::remove_reference_t<decltype(target)>>(times(x, c)));
      }
    }
  }
};

/// A thread for each row, so that its sum has the same bits every time.
template <class From, class To>
struct MultiplyRows {
  const DeviceRow* rows;
  From from;
  To to;
  ComponentRange components;
  Update update;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const DeviceRow row = rows[k];
    for (int c = components.first; c < components.end; ++c) {
      if (row.is_for(c)) {
        auto& target = to(row.number, c);
        put(target, static_cast<std::remove_reference_t<decltype(target)>>(row.times(from, c)),
            update);
      }
    }
  }
};

/// What a DeviceRows holds of the matrix that it is made from.
enum class RowForm {
  plain,
  transposed,

  /// The transpose, with each row in several pieces whose results are to be added. That gives a GPU
  /// more threads and shorter sums.
  transposed_in_pieces,
};

/// Its copies share the arrays.
template <class Exec>
class DeviceRows {
 public:
  DeviceRows() = default;

  /// There is one matrix for all components, or one for each. Allocates and fences `exec`.
  DeviceRows(const Exec& exec, std::span<const SparseRows> by_component,
             RowForm form = RowForm::plain) {
    Pool<Index> columns;
    Pool<double> weights;
    std::vector<std::pair<Index, Index>> places;
    std::vector<DeviceRow> rows;
    for (const SparseRows& matrix : by_component) {
      const int component = by_component.size() == 1
                                ? DeviceRow::all_components
                                : static_cast<int>(&matrix - by_component.data());
      const auto add = [&](const DenseBlock& block) {
        const Index first_column = columns.place_of(block.columns);
        const Index first_weight = weights.place_of(block.weights);
        const auto height = static_cast<int>(block.rows.size());
        for (int k = 0; k < height; ++k) {
          places.emplace_back(first_column, first_weight + k);
          rows.push_back({block.rows[k], nullptr, nullptr, static_cast<int>(block.columns.size()),
                          component, height});
        }
      };
      if (form == RowForm::transposed_in_pieces) {
        matrix.each_transposed_block(add);
      } else {
        form == RowForm::plain ? matrix.each_block(add) : matrix.transposed().each_block(add);
      }
    }
    const Index* const all_columns = arrays_.add(exec, columns.entries);
    const double* const all_weights = arrays_.add(exec, weights.entries);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      rows[k].columns = all_columns + places[k].first;
      rows[k].weights = rows[k].count == 0 ? nullptr : all_weights + places[k].second;
    }
    rows_ = arrays_.add(exec, rows);
    size_ = std::ssize(rows);
  }

  const DeviceRow* data() const { return rows_; }
  Index size() const { return size_; }

  /// Writes only the rows that are stored.
  template <class From, class To>
  void multiply(const Exec& exec, const From& from, const To& to, int components,
                Update update) const {
    launch_range(exec, kernel_labels().dependents, size_,
                 MultiplyRows<From, To>{rows_, from, to, {0, components}, update});
  }

 private:
  /// Keeps each list once. A mesh has few blocks of weights, which then stay in cache. Stored for
  /// each face, they would be more to read than the elements' own data.
  template <class T>
  struct Pool {
    std::vector<T> entries;
    std::unordered_map<std::string, Index> places;

    Index place_of(const std::vector<T>& list) {
      const std::string bytes(reinterpret_cast<const char*>(list.data()), list.size() * sizeof(T));
      const auto [known, is_new] = places.try_emplace(bytes, std::ssize(entries));
      if (is_new) {
        entries.insert(entries.end(), list.begin(), list.end());
      }
      return known->second;
    }
  };

  Uploads<Exec> arrays_;
  const DeviceRow* rows_ = nullptr;
  Index size_ = 0;
};

}  // namespace sumfact::detail
