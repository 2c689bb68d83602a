// Copies a user's indices to where kernels will read them, and checks their range on the way.
#pragma once

#include <algorithm>

#include <sumfact/detail/views.hpp>

#include "counting.hpp"
#include "host_copy.hpp"

namespace sumfact::detail {

/// Copies a row. An entry that is out of range is counted, and becomes -1.
template <class Integer>
struct CopyIndices {
  const Integer* given;
  Index row_stride;
  Index column_stride;
  int* indices;
  int columns;
  int limit;

  KOKKOS_FUNCTION void operator()(Index row, Index& invalid) const {
    for (int column = 0; column < columns; ++column) {
      const Integer index = given[row * row_stride + column * column_stride];
      const bool is_valid = index >= 0 && index < limit;
      invalid += is_valid ? 0 : 1;
      indices[row * columns + column] = is_valid ? static_cast<int>(index) : -1;
    }
  }
};

/// The entries of an array of rank 1 or 2, row by row. `reject(index, row, column)` must throw, and
/// is called for the first that is not from 0 to before `limit`. Allocates and fences `exec`.
template <class Exec, class Reject>
Kokkos::View<int*, typename Exec::memory_space> copy_indices(const Exec& exec, const Integers& all,
                                                             bool on_host, int limit,
                                                             const Reject& reject) {
  const auto copy = [&]<class Integer>(const Array<const Integer>& given) {
    const Layout& layout = given.layout;
    const int columns = layout.rank == 2 ? static_cast<int>(layout.extents[1]) : 1;
    const DeviceArray<Integer, Exec> source(exec, given, on_host);
    auto indices = allocate<int>(exec, "sumfact::indices", count_of(layout));
    if (count_over(exec, kernel_labels().census, layout.extents[0],
                   CopyIndices<Integer>{source.data(), layout.strides[0], layout.strides[1],
                                        indices.data(), columns, limit}) > 0) {
      const std::vector<int> copied = to_host(exec, indices);
      const Index k = std::ranges::find(copied, -1) - copied.begin();
      const HostArray<Integer> entries(exec, given, on_host, layout.strides);
      reject(entries(k / columns, k % columns), k / columns, k % columns);
    }
    return indices;
  };
  return all.narrow.layout.rank > 0 ? copy(all.narrow) : copy(all.wide);
}

}  // namespace sumfact::detail
