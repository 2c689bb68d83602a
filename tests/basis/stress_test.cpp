// Threads, instances, repetition and a lack of memory.
#include <malloc.h>

#include <cstdint>
#include <thread>

#include <sumfact/detail/spaces.hpp>

#include "support/paths.hpp"

namespace sumfact::tests::stress_test {
namespace {

namespace tools = Kokkos::Tools::Experimental;

/// The arrays of one user of a shared basis, who adds its own value to them in each round.
class Client {
 public:
  Client(const Exec& exec, const TensorBasis<double>& basis, double value, int elements)
      : exec_(exec),
        basis_(basis),
        value_(value),
        u_(filled<double**>(value, elements, basis.num_nodes())),
        uq_("uq", elements, basis.num_points()),
        up_("up", elements, 2),
        at_(exec, filled<double***>(0.25, elements, basis.dim(), 2), filled<int*>(2, elements)) {}

  void run_round() const {
    const TensorBasis<double> copy = basis_;  // NOLINT(performance-unnecessary-copy-initialization)
    copy.interp(exec_, u_, uq_, Update::add);
    copy.interp(exec_, at_, u_, up_, Update::add);
  }

  void expect_rounds(int rounds) const {
    exec_.fence();
    EXPECT_THAT(words_of(uq_), testing::Each(testing::DoubleNear(rounds * value_, 1e-10)));
    EXPECT_THAT(words_of(up_), testing::Each(testing::DoubleNear(rounds * value_, 1e-10)));
  }

 private:
  Exec exec_;
  TensorBasis<double> basis_;
  double value_;
  View<double**> u_;
  View<double**> uq_;
  View<double**> up_;
  PaddedPoints<double> at_;
};

class Stress : public OnEachPath {
 protected:
  static bool is_emulated() { return gpu_names().size() > 1; }

  static std::vector<Client> clients_of(const TensorBasis<double>& basis, int count, int elements) {
    std::vector<Client> clients;
    for (const Exec& exec : instances(count)) {
      clients.emplace_back(exec, basis, 1.0 + static_cast<double>(clients.size()), elements);
    }
    Kokkos::fence();
    return clients;
  }
};

TEST_P(Stress, EightThreadsShareABasis) {
  for (const char* verify : {"0", "1"}) {
    const Setting setting("SUMFACT_VERIFY", verify);
    const std::vector<Client> clients = clients_of(make(3, 4, 5), 8, is_emulated() ? 3 : 41);
    constexpr int rounds = 20;
    std::vector<std::jthread> threads;
    threads.reserve(clients.size());
    for (const Client& client : clients) {
      threads.emplace_back([&client] {
        for (int round = 0; round < rounds; ++round) {
          client.run_round();
        }
      });
    }
    threads.clear();
    for (const Client& client : clients) {
      client.expect_rounds(rounds);
    }
  }
}

TEST_P(Stress, EXTENDED(TwoInstancesRunAtOnce)) {
  if (!has_instances(2)) {
    GTEST_SKIP() << "this version of Kokkos cannot divide this space";
  }
  // The second shape needs level-1 scratch on a GPU's portable path.
  for (const auto& [p, q] : {std::pair{4, 5}, std::pair{13, 20}}) {
    const int elements = is_emulated() ? 3 : p == 4 ? 3000 : 60;
    const std::vector<Client> clients = clients_of(make(3, p, q), 2, elements);
    constexpr int rounds = 10;
    for (int round = 0; round < 2 * rounds; ++round) {
      clients[round % 2].run_round();
    }
    clients[0].expect_rounds(rounds);
    clients[1].expect_rounds(rounds);
  }
}

std::int64_t kokkos_bytes = 0;
int allocations_left = 0;

void on_allocation(Kokkos::Tools::SpaceHandle /*space*/, const char* /*label*/,
                   const void* /*data*/, std::uint64_t bytes) {
  kokkos_bytes += static_cast<std::int64_t>(bytes);
}

void on_release(Kokkos::Tools::SpaceHandle /*space*/, const char* /*label*/, const void* /*data*/,
                std::uint64_t bytes) {
  kokkos_bytes -= static_cast<std::int64_t>(bytes);
}

std::int64_t heap_bytes() {
  const auto heap = mallinfo2();
  return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}

TEST_P(Stress, EXTENDED(ConstructionsLeaveNoMemoryBehind)) {
  const auto construct = [&](int count) {
    for (int k = 0; k < count; ++k) {
      make(1, k % 2 == 0 ? 2 : 3, 2);  // One is listed, and one compiled at run time.
    }
  };
  construct(100);
  const std::int64_t before = heap_bytes();
  kokkos_bytes = 0;
  tools::set_allocate_data_callback(on_allocation);
  tools::set_deallocate_data_callback(on_release);
  construct(10'000);
  tools::set_callbacks({});
  EXPECT_EQ(kokkos_bytes, 0);
#if defined(KOKKOS_ENABLE_SYCL)
  GTEST_SKIP()
      << "the heap is not checked, since Intel's OpenCL runtime keeps an event of each copy";
#endif
  EXPECT_LT(heap_bytes() - before, 80'000) << "the smallest leak is 32 bytes a basis";
}

TEST_P(Stress, EachAllocationOfABasisMayFail) {
  int failures = 0;
  for (bool made = false; !made; ++failures) {
    allocations_left = failures;
    // Before a table is copied is when its allocation would have thrown.
    tools::set_begin_deep_copy_callback([](Kokkos::Tools::SpaceHandle, const char*, const void*,
                                           Kokkos::Tools::SpaceHandle, const char*, const void*,
                                           std::uint64_t) {
      if (allocations_left-- == 0) {
        throw std::bad_alloc();
      }
    });
    kokkos_bytes = 0;
    tools::set_allocate_data_callback(on_allocation);
    tools::set_deallocate_data_callback(on_release);
    try {
      make(3, 4, 5);
      made = true;
    } catch (const std::bad_alloc&) {
      EXPECT_EQ(kokkos_bytes, 0) << "after failure " << failures;
    }
    tools::set_callbacks({});
  }
  EXPECT_GT(failures, 2) << "a basis uploads its tables, and those for points";
  const Client client(exec_, make(3, 4, 5), 2, 3);
  client.run_round();
  client.expect_rounds(1);
}

TEST_P(Stress, ARealFailedAllocationLeavesTheLibraryUsable) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer ends the program when memory runs out";
#endif
  const Client client(exec_, make(3, 4, 5), 2, 3);
  // Every point of this set has the same coordinates, and noting their elements takes petabytes.
  constexpr std::int64_t points = std::int64_t{1} << 50;
  const auto one = filled<double*>(0, 1);
  const View<double**, Kokkos::LayoutStride> x(one.data(), Kokkos::LayoutStride(points, 0, 3, 0));
  EXPECT_THROW(Points<double>(exec_, x, view_of<std::int64_t>({0, points})), std::exception);
  client.run_round();
  client.expect_rounds(1);
  const Client later(exec_, make(3, 2, 3), 2, 3);
  later.run_round();
  later.expect_rounds(1);
}

INSTANTIATE_ON_EACH_PATH(Stress);

}  // namespace
}  // namespace sumfact::tests::stress_test
