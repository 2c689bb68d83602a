// An MI250X loses atomic additions to fine-grained memory, so no call may make one there.
#include "emulator/emulator.hpp"
#include "support/meshes.hpp"

namespace sumfact::tests::coherence_test {
namespace {

using One = Values<double, 1>;

struct Identity {
  KOKKOS_FUNCTION void operator()(int /*e*/, int /*q*/, const One& u, One& v) const { v = u; }
};

TEST(FineGrainedMemory, IsRefusedWhereverAScatterWouldAddAtomically) {
  const Exec exec;
  const TensorBasis<double> basis(exec, 1, collocated_basis(2), {.path = Path::portable});
  const auto line = [&](Scatter scatter) {
    return Restriction<>(exec, rows_of<2>({0, 1, 1, 2}), 3, scatter);
  };
  const auto identity = [&](const Restriction<>& all) {
    return make_operator(exec, inputs(field<One>(basis, all)), outputs(field<One>(basis, all)),
                         Identity{});
  };
  const Restriction<> atomic = line(Scatter::atomic);
  const auto x = filled<double*>(1, 3);
  const auto y = filled<double*>(7, 3);
  const Transfer<double> transfer(exec, basis, atomic, basis, atomic);
  emulator::settings().fine_grained = y.data();

  const char* const cause = "coarse-grained memory";
  EXPECT_REFUSED(identity(atomic).apply(exec, x, y), cause);
  EXPECT_REFUSED(atomic.scatter(exec, filled<double**>(1, 2, 2), y), cause);
  EXPECT_REFUSED(line(Scatter::repeatable).multiplicity(exec, y), cause);
  EXPECT_REFUSED(transfer.apply(exec, x, y), cause);
  EXPECT_THAT(words_of(y), testing::Each(7));

  identity(atomic).diagonal(exec, y);  // It is summed in memory of the library.
  EXPECT_THAT(words_of(y), testing::ElementsAre(1, 2, 1));
  identity(line(Scatter::repeatable)).apply(exec, x, y);
  identity(atomic).apply(exec, y, x);  // An input may lie anywhere.
  EXPECT_THAT(words_of(x), testing::ElementsAre(1, 4, 1));
  emulator::settings().fine_grained = nullptr;
}

}  // namespace
}  // namespace sumfact::tests::coherence_test
