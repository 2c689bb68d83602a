// A tuning file that release 0.1.0 wrote on an H200. Users keep such files, so it must always load,
// whole. Never change it: a later format gets a file of its own.
#include "emulator/emulator.hpp"
#include "support/any_case.hpp"

namespace sumfact::tests::released_file_test {
namespace {

class ReleasedTuningFile : public AnyCase {
 protected:
  void SetUp() override {
    emulator::settings().device_name = "NVIDIA H200";
    use({"", host_space_name(), {.path = Path::hip}, "sm_90"}, {"released", {3, standard(9, 10)}});
  }

  void TearDown() override { emulator::settings() = {}; }

  /// Checks the results of a verb too.
  std::string kernel(Op op, const Arrangement& layout) const {
    return check(op, 5, 1, layout, layout, Update::overwrite).kernel;
  }

  Setting file_{"SUMFACT_TUNING", SUMFACT_TESTS "/release/tuning-v1-h200.json"};
};

TEST_F(ReleasedTuningFile, EXTENDED(TunesEachKernelThatItNames)) {
  using testing::HasSubstr;
  for (const Op op : {Op::interp, Op::grad, Op::grad_transpose}) {
    EXPECT_THAT(kernel(op, layout_right), HasSubstr("tuned, 1 items on 128 threads"));
  }
  EXPECT_THAT(kernel(Op::interp_transpose, layout_right), HasSubstr("tuned, 2 items on 128"));
  for (const Op op : {Op::interp, Op::interp_transpose, Op::grad_transpose}) {
    EXPECT_THAT(kernel(op, layout_left), HasSubstr("tuned, 4 items on 224 threads"));
  }
  EXPECT_THAT(kernel(Op::grad, layout_left), testing::Not(HasSubstr("tuned")));
}

}  // namespace
}  // namespace sumfact::tests::released_file_test
