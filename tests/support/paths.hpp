// For tests that use Kokkos directly, on its default space.
#pragma once

#include <vector>

#include <sumfact/sumfact.hpp>

#include "support/checks.hpp"
#include "support/gpus.hpp"

namespace sumfact::tests {

using Exec = Kokkos::DefaultExecutionSpace;

template <class Data, class Layout = Kokkos::LayoutRight>
using View = Kokkos::View<Data, Layout, Exec>;

inline std::vector<Path> available_paths() {
  std::vector<Path> paths{Path::portable};
  if (available(Exec(), Path::hip)) {
    paths.push_back(Path::hip);
  }
  return paths;
}

class OnEachPath : public testing::TestWithParam<Path> {
 protected:
  void SetUp() override { use_gpu(""); }

  template <class Scalar = double>
  TensorBasis<Scalar> make(int dim, int p, int q) const {
    return {exec_, dim, lagrange({.nodes = p, .points = q}), {.path = GetParam()}};
  }

  Exec exec_;
};

#define INSTANTIATE_ON_EACH_PATH(Suite)                                   \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(available_paths()), \
                           testing::PrintToStringParamName())

/// A contiguous View's words, in the order of memory.
template <class Contiguous>
auto words_of(const Contiguous& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return std::vector<typename Contiguous::non_const_value_type>(host.data(),
                                                                host.data() + host.span());
}

template <class Data, class Layout = Kokkos::LayoutRight, class... Extents>
View<Data, Layout> filled(double value, Extents... extents) {
  View<Data, Layout> view("filled", extents...);
  Kokkos::deep_copy(view, static_cast<typename View<Data, Layout>::value_type>(value));
  return view;
}

template <class T>
View<T*> view_of(std::vector<T> values) {
  View<T*> view("values", values.size());
  Kokkos::deep_copy(view, Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

inline auto all_near(double value) { return testing::Each(testing::DoubleNear(value, 1e-12)); }

/// An instance with a stream of its own, where Kokkos has such.
inline Exec second_instance() {
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
  return Kokkos::Experimental::partition_space(Exec(), 1, 1)[1];
#else
  return {};
#endif
}

}  // namespace sumfact::tests
