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

/// The same for a suite whose kernels on the HIP path are those of other suites.
#define INSTANTIATE_WITH_HIP_EXTENDED(Suite)                                                     \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(available_paths()), [](const auto& test) { \
    return extended(testing::PrintToString(test.param), test.param == Path::hip);                \
  })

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

/// Whether Kokkos can divide the space into so many instances, each with a stream or scratch memory
/// of its own.
inline bool has_instances(int count) {
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
  return count > 0;
#else
  return KOKKOS_VERSION >= 40300 &&
         (std::string(Exec::name()) == "Serial" || Exec().concurrency() >= count);
#endif
}

/// If it cannot, all are the default instance, which threads must be able to share too.
inline std::vector<Exec> instances(int count) {
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || KOKKOS_VERSION >= 40300
  if (has_instances(count)) {
    std::vector<int> weights(count, 1);
    return Kokkos::Experimental::partition_space(Exec(), weights);
  }
#endif
  return std::vector<Exec>(count);
}

/// An instance with a stream of its own, where the space has streams.
inline Exec second_instance() { return detail::is_host<Exec> ? Exec() : instances(2)[1]; }

/// How many of these Kokkos reports while `work` runs.
template <class Work>
int allocations_and_fences(const Work& work) {
  namespace tools = Kokkos::Tools::Experimental;
  static int events;
  events = 0;
  // Tools make Kokkos fence. On SYCL it also sends a functor that holds Views through a buffer of
  // its own, which it allocates and waits for.
  static constexpr auto counts = [](const std::string& label) {
    return label.find("Profile Tool Fence") == std::string::npos &&
           label.find("USMObject") == std::string::npos;
  };
  tools::set_allocate_data_callback(
      [](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
        events += bytes > 0 && counts(label) ? 1 : 0;
      });
  tools::set_begin_fence_callback(
      [](const char* label, std::uint32_t, std::uint64_t*) { events += counts(label) ? 1 : 0; });
  work();
  tools::set_callbacks({});
  return events;
}

}  // namespace sumfact::tests
