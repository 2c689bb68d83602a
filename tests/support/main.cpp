#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

int main(int argc, char** argv) {
  unsetenv("SUMFACT_PATH");  // Tests that want these set them.
  unsetenv("SUMFACT_JIT");
  unsetenv("SUMFACT_TUNING");
  unsetenv("SUMFACT_VERIFY");
  const Kokkos::ScopeGuard kokkos(argc, argv);
  testing::InitGoogleTest(&argc, argv);  // This lists the routes, which needs Kokkos.
  return RUN_ALL_TESTS();
}
