// Between vectors on the host and the memory of an instance. Both ways fence the instance.
#pragma once

#include <string>
#include <vector>

#include <sumfact/detail/device.hpp>
#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

template <class T, class Space = Kokkos::HostSpace>
using Borrowed = Kokkos::View<T*, Space, Kokkos::MemoryUnmanaged>;

template <class Exec, class T>
Kokkos::View<T*, typename Exec::memory_space> to_device(const Exec& exec, const std::string& label,
                                                        const std::vector<T>& values) {
  const auto view = allocate<T>(exec, label, values.size());
  Kokkos::deep_copy(exec, view, Borrowed<const T>(values.data(), values.size()));
  fence(exec, "sumfact::upload");
  return view;
}

template <class Exec, class T>
std::vector<T> to_host(const Exec& exec, const T* data, Index size) {
  std::vector<T> values(size);
  if (size > 0) {
    Kokkos::deep_copy(exec, Borrowed<T>(values.data(), size),
                      Borrowed<const T, typename Exec::memory_space>(data, size));
  }
  fence(exec, "sumfact::download");
  return values;
}

}  // namespace sumfact::detail
