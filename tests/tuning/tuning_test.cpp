// Tuning files, as a basis meets them.
#include <unistd.h>

#include <fstream>
#include <regex>

#include "support/any_case.hpp"
#include "support/gpus.hpp"
#include "tuning/tuning.hpp"

namespace sumfact::tests::tuning_test {
namespace {

namespace fs = std::filesystem;
using hip::detail::Tuning;
using testing::HasSubstr;

/// Users have stored files like this one, so it must always be read.
constexpr const char* version_1 = R"({
  "format": "sumfact tuning",
  "version": 1,
  "architecture": "ARCHITECTURE",
  "device": "DEVICE",
  "kernels": [
    {"shape": "2d-p2q5-symmetric", "scalar": "double", "verb": "grad", "layout": "right",
     "mapping": "lines", "items": 37, "threads": 64, "streaming": true},
    {"shape": "2d-p2q5-symmetric", "scalar": "double", "verb": "interp_transpose", "layout": "strided",
     "mapping": "slab", "items": 5, "threads": 128, "streaming": false},
    {"shape": "2d-p2q5-symmetric", "scalar": "double", "verb": "interp_transpose", "layout": "right",
     "mapping": "slab", "items": 2, "threads": 64, "streaming": false}
  ]
})";

std::string replaced(const std::string& text, const char* pattern, const std::string& with) {
  return std::regex_replace(text, std::regex(pattern), with);
}

class TuningFile : public AnyCase {
 protected:
  void SetUp() override { use_gpu(""); }
  void TearDown() override { fs::remove(file_); }

  void make_with(const std::string& text, Options options = {.path = Path::hip}) {
    const Tuning here = Tuning::empty_for(0);
    std::ofstream(file_, std::ios::binary)
        << replaced(replaced(text, "ARCHITECTURE", here.architecture), "DEVICE", here.device);
    use({"", all_routes().front().space, options, ""}, {"tuned", {2, standard(2, 5)}});
  }

  std::string kernel(Op op, const Arrangement& layout) const {
    return check(op, 41, 2, layout, layout, Update::add).kernel;
  }

  fs::path file_ = fs::temp_directory_path() / detail::text("sumfact-tuning-", getpid(), ".json");
  Setting setting_{"SUMFACT_TUNING", file_};
};

TEST_F(TuningFile, OfVersion1ChangesTheKernelsThatItNames) {
  make_with(version_1);
  EXPECT_THAT(kernel(Op::grad, layout_right), HasSubstr("tuned, 37 items on 64 threads"));
  EXPECT_THAT(kernel(Op::interp_transpose, layout_left),
              HasSubstr("slab 2d-p2q5-symmetric tuned, 5"));
  EXPECT_THAT(kernel(Op::interp_transpose, layout_right), HasSubstr("tuned, 2 items"));
  EXPECT_THAT(kernel(Op::grad, layout_left), testing::Not(HasSubstr("tuned")));
  EXPECT_THAT(kernel(Op::interp, layout_right), testing::Not(HasSubstr("tuned")));

  const Tuning first = Tuning::read(file_, 0);
  first.write(file_);
  EXPECT_EQ(Tuning::read(file_, 0).kernels, first.kernels);
}

TEST_F(TuningFile, MayComeFromWindows) {
  make_with("\xEF\xBB\xBF" + replaced(version_1, "\n", "\r\n"));
  EXPECT_THAT(kernel(Op::grad, layout_right), HasSubstr("tuned, 37 items"));
}

TEST_F(TuningFile, YieldsToAForcedMapping) {
  make_with(version_1, {.mapping = Mapping::lines});
  EXPECT_THAT(kernel(Op::grad, layout_right), testing::Not(HasSubstr("tuned")));
}

TEST_F(TuningFile, ThatIsBadIsRefusedByItsCause) {
  const char* const changes[][3] = {
      {"DEVICE", "MI9", "is for another device, \"MI9\""},
      {"ARCHITECTURE", "gfx1", "is for another device"},
      {"\"version\": 1", "\"version\": 2", "has version 2, and this sumfact reads up to 1"},
      {"sumfact tuning", "other", "is not a file that `sumfact tune` wrote"},
      {"\\]\n\\}", "", "is damaged: parse error at line 13"},
      {"[^]*", "", "is damaged"},
      {"^", "\xFF\xFE", "UTF-16"},
      {"\"items\": 37,", "", "is damaged: key 'items' not found"},
      {"37", "3.5", "expected items to be a count, got 3.5"},
      {"\"lines\"", "\"rows\"", "there is no mapping \"rows\""},
      {"strided", "right", "is there twice"},
      {"37", "250", "grad of 2d-p2q5-symmetric needs more threads"},
      {"37, \"threads\": 64", "800, \"threads\": 1024", "needs less shared memory"},
      {"128", "100", "needs a whole number of waves"},
      {"\"lines\"", "\"mfma\"", "is damaged: grad of 2d-p2q5-symmetric needs"}};
  for (const auto& change : changes) {
    EXPECT_REFUSED(make_with(replaced(version_1, change[0], change[1]), {}), change[2]);
  }
  const Setting missing("SUMFACT_TUNING", file_ / "missing");
  EXPECT_REFUSED(make_with(version_1), "cannot be read");
}

}  // namespace
}  // namespace sumfact::tests::tuning_test
