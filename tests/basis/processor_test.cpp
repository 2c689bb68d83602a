// A library that was built for a newer processor says so before it runs an illegal instruction.
#include <sumfact/detail/processor.hpp>
#include <sumfact/path.hpp>

#include "support/checks.hpp"

namespace sumfact::tests::processor_test {
namespace {

TEST(Processor, IsRefusedByTheInstructionsThatItLacks) {
  const detail::Extension extensions[] = {
      {"avx2", true, true}, {"gfni", false, false}, {"avx512f", true, false}};
  EXPECT_NO_THROW(detail::require(std::span(extensions).first(2)));
  EXPECT_THROWS_WITH(detail::require(extensions), Unavailable,
                     "built with: avx512f. Build it with a SUMFACT_HOST_ARCH");
}

}  // namespace
}  // namespace sumfact::tests::processor_test
