#include "support.hpp"

namespace {

namespace petsc = sumfact::petsc;

/// The last rank passes a Vec of another size, while the others wait for it in the exchange.
int fail_on_last_rank() {
  using sumfact::tests::petsc_test::helmholtz, sumfact::tests::petsc_test::read;
  const petsc::Space<2> space(read("disk-quad2"), {.degree = 1});
  petsc::Handle<Vec> wrong;
  petsc::check(VecCreateSeq(PETSC_COMM_SELF, 1, wrong.out()));
  const auto x = space.vector();
  petsc::Residual(space, helmholtz(space))
      .apply(PetscGlobalRank + 1 == PetscGlobalSize ? wrong : x, space.vector());
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const bool fails = argc > 1 && std::string_view(argv[1]) == "--fail-on-last-rank";
  return petsc::run(argc, argv, [=] { return fails ? fail_on_last_rank() : RUN_ALL_TESTS(); });
}
