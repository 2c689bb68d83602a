// The order of contractions, which all engines follow.
#include <array>
#include <string>

#include <gtest/gtest.h>

#include <sumfact/detail/kernels/schedule.hpp>

namespace sumfact::detail::schedule_test {
namespace {

/// Runs a schedule on words, in which each axis has the letter of the table that it has had.
std::array<std::string, Derivatives::most_parts> tables_applied(const Schedule& schedule, int dim) {
  std::array<std::string, Derivatives::most_parts> parts{std::string(dim, '-')};
  for (int k = 0; k < schedule.count; ++k) {
    const Contraction step = schedule.step(Flow::forward, k);
    std::string word = parts[step.from];
    EXPECT_EQ(word.at(step.axis), step.table == LineTable::collocated ? 'B' : '-');
    word[step.axis] = step.table == LineTable::values ? 'B' : 'G';
    if (!step.keeps_input) {
      parts[step.from].clear();
    }
    parts[step.to] = word;
  }
  return parts;
}

TEST(Schedules, GiveEachWantedPartAndKeepNoOther) {
  for (int dim = 1; dim <= max_dim; ++dim) {
    for (unsigned wanted = 1; wanted <= Derivatives::all(dim).bits; ++wanted) {
      for (unsigned variant = 0; variant < 2U << dim; ++variant) {
        const Schedule schedule(dim, {wanted}, variant / 2,
                                variant % 2 == 0 ? AxisOrder::ascending : AxisOrder::descending);
        EXPECT_LE(schedule.count, Schedule::most_steps(dim));
        const auto parts = tables_applied(schedule, dim);
        for (int part = 0; part <= dim; ++part) {
          const std::string right = std::string(dim + 1, 'B').replace(part, 1, "G").substr(1);
          EXPECT_EQ(parts[part], Derivatives{wanted}.has(part) ? right : "");
        }
      }
    }
  }
}

TEST(Schedules, ShareTheInterpolationsOfAGradient) {
  EXPECT_EQ(Schedule(3, Derivatives::gradient(3)).count, 8);
  EXPECT_EQ(Schedule(3, Derivatives::all(3)).count, 9);
  EXPECT_EQ(Schedule(3, Derivatives::all(3), ~0U).count, 6);
}

}  // namespace
}  // namespace sumfact::detail::schedule_test
