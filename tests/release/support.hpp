// What the tests of the released interface share. It uses nothing of the other tests' support,
// which follows the library's internals.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

#include <sumfact/basis_1d.hpp>
#include <sumfact/path.hpp>

namespace release {

using Exec = Kokkos::DefaultExecutionSpace;
using Numbers = std::vector<double>;
using Texts = std::vector<std::string>;

template <class Data>
using View = Kokkos::View<Data, Kokkos::LayoutRight>;

/// Every build has this path, and it compiles nothing at run time.
inline constexpr sumfact::Options portable{.path = sumfact::Path::portable};

/// The two hat functions at -1/2 and 1/2, so that results can be worked out by hand:
/// B = [3 1; 1 3] / 4 and G = [-1 1; -1 1] / 2. The weights differ, to tell the points apart.
inline sumfact::Basis1D hats() { return sumfact::lagrange_on({-1, 1}, {{-0.5, 0.5}, {0.5, 1.5}}); }

/// A View of these entries, with the last index fastest.
template <class Data, class... Extents>
View<Data> view_of(const Numbers& entries, Extents... extents) {
  View<Data> view("view", extents...);
  // Copies of one rank serve all Views, which saves much compile time.
  const View<typename View<Data>::value_type*> flat(view.data(), view.size());
  const auto host = Kokkos::create_mirror_view(flat);
  for (std::size_t k = 0; k < flat.size(); ++k) {
    host(k) = entries.at(k);
  }
  Kokkos::deep_copy(flat, host);
  return view;
}

/// An output that starts at 9, so that overwriting and adding give different results.
template <class Data, class... Extents>
View<Data> nines(Extents... extents) {
  return view_of<Data>(Numbers((extents * ...), 9), extents...);
}

template <class T>
Numbers entries_at(const T* device, std::size_t size) {
  const View<T*> flat(const_cast<T*>(device), size);
  const auto host = Kokkos::create_mirror_view(flat);
  Kokkos::deep_copy(host, flat);
  return Numbers(host.data(), host.data() + size);
}

/// The tolerance suits float too, since other tests hold the accuracy.
inline testing::AssertionResult near(const Numbers& got, const Numbers& expected) {
  const auto close = [](double a, double b) { return std::abs(a - b) < 1e-5; };
  if (std::equal(got.begin(), got.end(), expected.begin(), expected.end(), close)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "got " << testing::PrintToString(got);
}

template <class Array>
testing::AssertionResult holds(const Array& view, const Numbers& expected) {
  return near(entries_at(view.data(), view.size()), expected);
}

/// The labels that Kokkos Tools see for the launches of `action`.
template <class Action>
Texts labels_of(const Action& action) {
  static Texts labels;  // A callback cannot capture.
  labels.clear();
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
      [](const char* label, std::uint32_t, std::uint64_t*) { labels.emplace_back(label); });
  action();
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);
  Kokkos::fence();
  return labels;
}

}  // namespace release
