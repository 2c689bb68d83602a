// How often `apply_operator` calls a user's functors, on each engine.
#include "support/engines.hpp"

namespace sumfact::tests::functors_test {
namespace {

class Functors : public EngineChecks {};

/// Reads or adds to an array (elem, comp, node), and counts its calls there.
struct CountedNodes {
  View<double***> u;
  View<int***> calls;

  KOKKOS_FUNCTION double operator()(int e, int c, int node) const {
    Kokkos::atomic_add(&calls(e, c, node), 1);
    return u(e, c, node);
  }

  KOKKOS_FUNCTION void operator()(int e, int c, int node, double value) const {
    Kokkos::atomic_add(&calls(e, c, node), 10);
    u(e, c, node) += value;
  }
};

/// The weak form of a mass operator with no weights, which counts its calls.
struct CountedMass {
  using Point = Values<double, 1, 2>;

  View<int**> calls;

  KOKKOS_FUNCTION void operator()(int e, int q, const Point& u, Point& v) const {
    Kokkos::atomic_add(&calls(e, q), 1);
    v = u;
  }
};

// Lagrange functions sum to 1, so each point turns a constant into as much at the nodes. The first
// two bases have fused kernels on a GPU, and a host's team mapping has none.
TEST_P(Functors, AreEachCalledOnceAndAllocateOnlyAtFirst) {
  const Setting verified("SUMFACT_VERIFY", "1");
  constexpr int elements = 45;
  for (const int q : {3, 4, 40}) {
    const Mapping mapping = q == 40 && !is_gpu_like() ? Mapping::team : Mapping::automatic;
    const TensorBasis<double> basis(exec_, 1, gauss_line(2, q), {GetParam(), mapping});
    const View<int***> calls("calls", elements, 2, 2);
    const CountedNodes from{filled<double***>(3, elements, 2, 2), calls};
    const CountedNodes to{filled<double***>(0, elements, 2, 2), calls};
    const CountedMass mass{View<int**>("calls", elements, q)};
    const auto apply = [&] {
      apply_operator<CountedMass::Point, CountedMass::Point, Sizes<2, 3>>(exec_, basis, elements,
                                                                          from, mass, to);
    };
    apply();
    EXPECT_EQ(allocations_and_fences(apply), 0);
    EXPECT_THAT(words_of(calls), testing::Each(2 * 11));
    EXPECT_THAT(words_of(mass.calls), testing::Each(2));
    EXPECT_THAT(words_of(to.u), all_near(2 * 3 * q / 2.0));
  }
}

INSTANTIATE_WITH_HIP_EXTENDED(Functors);

}  // namespace
}  // namespace sumfact::tests::functors_test
