// Run-time compilation as a basis meets it, with a compiler that can be watched and broken.
#include <unistd.h>

#include <filesystem>

#include "emulator/emulator.hpp"
#include "support/paths.hpp"

namespace sumfact::tests::compilation_test {
namespace {

namespace fs = std::filesystem;

class Compilation : public testing::Test {
 protected:
  void SetUp() override { use_gpu(""); }

  void TearDown() override {
    emulator::settings() = {};
    fs::remove_all(folder_);
  }

  /// No other test has these shapes.
  static TensorBasis<double> make(int p, Options options = {}) {
    return {Exec(), 1, lagrange({.nodes = p, .points = 1}), options};
  }

  /// Runs `action` in a copy of this process, which takes what it loads to its end.
  template <class Action>
  static void in_another_process(const Action& action) {
    EXPECT_EXIT((action(), _exit(testing::Test::HasFailure() ? 1 : 0)), testing::ExitedWithCode(0),
                "");
  }

  fs::path folder_ = fs::temp_directory_path() / detail::text("sumfact-kernels-", getpid());
  Setting cache_{"SUMFACT_CACHE_DIR", folder_};
};

TEST_F(Compilation, EXTENDED(HappensAtConstructionAndOnce)) {
  const int before = emulator::compilations();
  const auto basis = make(5);
  EXPECT_EQ(emulator::compilations(), before + 1);
  const auto uq = filled<double**, Kokkos::LayoutLeft>(0, 3, 1);
  basis.interp(Exec(), filled<double**, Kokkos::LayoutLeft>(2, 3, 5), uq);
  EXPECT_THAT(words_of(uq), all_near(2));
  make(5);
  EXPECT_EQ(emulator::compilations(), before + 1);
}

TEST_F(Compilation, EXTENDED(IsSavedByTheDiskCacheAndRedoneForACorruptEntry)) {
  use_gpu("sm_90");  // Each of the eight kernels is then an entry.
  in_another_process([] { make(6); });
  fs::resize_file(*fs::directory_iterator(folder_), 2000);
  const int before = emulator::compilations();
  EXPECT_EQ(make(6).describe(Op::grad).path, Path::hip);
  EXPECT_EQ(emulator::compilations(), before + 1);

  use_gpu("sm_80");  // The same source for another architecture.
  make(6);
  EXPECT_EQ(emulator::compilations(), before + 9);
}

TEST_F(Compilation, EXTENDED(ThatFailsLeavesThePortablePathOrThrowsTheLog)) {
  emulator::settings().source_suffix = "#error planted";
  const Description fallback = make(7).describe(Op::grad);
  EXPECT_EQ(fallback.path, Path::portable);
  EXPECT_THAT(fallback.reason, testing::HasSubstr("compilation failed"));
  EXPECT_THROWS_WITH(make(7, {.path = Path::hip}), Unavailable, "planted");
}

}  // namespace
}  // namespace sumfact::tests::compilation_test
