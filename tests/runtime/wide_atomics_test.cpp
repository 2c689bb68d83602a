// Kokkos adds to a wide type under a lock, which each source file must be told of. So this file is
// compiled by itself, and launches no kernel of Kokkos before the HIP path's.
#include <sumfact/sumfact.hpp>

#include "support/checks.hpp"

namespace sumfact::tests::wide_atomics_test {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Point = Values<double, 2>;

struct Wide {
  double parts[3];  ///< No GPU has an atomic instruction for as much.

  KOKKOS_FUNCTION Wide operator+(const Wide& other) const {
    return {{parts[0] + other.parts[0], parts[1] + other.parts[1], parts[2] + other.parts[2]}};
  }
};

struct CountPoints {
  Wide* sum;

  KOKKOS_FUNCTION void operator()(int /*e*/, int /*q*/, const Point& u, Point& v) const {
    v = u;
    Kokkos::atomic_add(sum, Wide{{1, 2, 3}});
  }
};

TEST(WideAtomics, WorkInTheFirstLaunchOfAFile) {
  const Exec exec;
  const TensorBasis<double> basis(exec, 2, lagrange({.nodes = 2, .points = 3}),
                                  {.path = Path::hip});
  const Restriction<> all(exec, Kokkos::View<int**, Kokkos::HostSpace>("indices", 5, 4), 1);
  const Kokkos::View<double*> words(Kokkos::view_alloc(Kokkos::WithoutInitializing, "words"), 5);
  const Kokkos::View<double*, Kokkos::HostSpace> on_host("on_host", 5);
  Kokkos::deep_copy(words, on_host);
  const CountPoints physics{reinterpret_cast<Wide*>(words.data())};
  make_operator<Point, Point, Sizes<2, 3>>(exec, basis, all, physics)
      .apply(exec, Kokkos::View<double*>(words.data() + 3, 1),
             Kokkos::View<double*>(words.data() + 4, 1));
  Kokkos::deep_copy(on_host, words);
  EXPECT_THAT(std::vector(on_host.data(), on_host.data() + 3), testing::ElementsAre(45, 90, 135));
}

}  // namespace
}  // namespace sumfact::tests::wide_atomics_test
