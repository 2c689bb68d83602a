// Kernels that count, and so hand one number back to the host. Each fences its instance.
#pragma once

#include <string>

#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

template <class Exec>
using IndexRange = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;

/// The total of what `kernel(index, count)` adds to its count at each index below `size`.
template <class Exec, class Kernel>
Index count_over(const Exec& exec, const std::string& label, Index size, const Kernel& kernel) {
  Index total = 0;
  const auto lock = lock_reduction<Exec>();
  Kokkos::parallel_reduce(label, IndexRange<Exec>(exec, 0, size), kernel, total);
  return total;
}

/// The most to which `kernel(index, most)` raises its second argument, and at least 0.
template <class Exec, class Kernel>
Index largest_over(const Exec& exec, const std::string& label, Index size, const Kernel& kernel) {
  Index most = 0;
  const auto lock = lock_reduction<Exec>();
  Kokkos::parallel_reduce(label, IndexRange<Exec>(exec, 0, size), kernel, Kokkos::Max<Index>(most));
  return larger<Index>(most, 0);
}

/// The total for `kernel(index, before, is_final)`, whose final call has the count so far.
template <class Exec, class Kernel>
Index scan_over(const Exec& exec, const std::string& label, Index size, const Kernel& kernel) {
  Index total = 0;
  const auto lock = lock_reduction<Exec>();
  Kokkos::parallel_scan(label, IndexRange<Exec>(exec, 0, size), kernel, total);
  return total;
}

/// A scan that counts the indices at which a condition holds, and lists them unless `list` is null.
template <class Entry, class Condition>
struct ListWhere {
  Condition holds;
  Entry* list;

  KOKKOS_FUNCTION void operator()(Index index, Index& before, bool is_final) const {
    if (holds(index)) {
      if (is_final && list != nullptr) {
        list[before] = static_cast<Entry>(index);
      }
      ++before;
    }
  }
};

/// The indices below `size` at which `holds(index)`, ascending.
template <class Entry, class Exec, class Condition>
Kokkos::View<Entry*, typename Exec::memory_space> list_where(const Exec& exec,
                                                             const std::string& label, Index size,
                                                             const Condition& holds) {
  ListWhere<Entry, Condition> scan{holds, nullptr};
  const auto list = allocate<Entry>(exec, label, scan_over(exec, label, size, scan));
  scan.list = list.data();
  scan_over(exec, label, size, scan);
  return list;
}

}  // namespace sumfact::detail
