// Threads and instances share operators, transfers and geometries. Each has vectors of its own.
#include <functional>
#include <thread>

#include "support/meshes.hpp"

namespace sumfact::tests::concurrency_test {
namespace {

using Point = Values<double, 2>;
using Call = std::function<void(const Exec&, const View<double*>&, const View<double*>&)>;

struct Mass {
  KOKKOS_FUNCTION void operator()(const Site<double, 2>& /*at*/, const Point& u, Point& v) const {
    v = u;
  }
};

class Concurrency : public OnEachPath {
 protected:
  /// Each element shares a node with the next.
  Restriction<> chain(int nodes, Scatter scatter) const {
    const HostMatrix<int> indices("indices", mesh_.elements(), nodes);
    for (int k = 0; k < mesh_.elements() * nodes; ++k) {
      indices.data()[k] = k - k / nodes;
    }
    return {exec_, indices, mesh_.elements() * (nodes - 1) + 1, scatter};
  }

  Operator<double> mass(Scatter scatter) const {
    const auto u = field<Point>(mesh_.basis, chain(4, scatter));
    return make_operator(exec_, mesh_.geometry, inputs(u), outputs(u), Mass{});
  }

  /// A call for each kind of object that has work space. All but the last are linear.
  std::vector<Call> calls() const {
    const Operator<double> fused = mass(Scatter::atomic);
    const Transfer<double> transfer(exec_, mesh_.basis, chain(4, Scatter::repeatable), mesh_.basis,
                                    chain(4, Scatter::repeatable));
    std::vector<Call> all;
    for (const Operator<double>& a : {fused, fused.unfused(), mass(Scatter::repeatable)}) {
      all.emplace_back(
          [a](const Exec& exec, const auto& x, const auto& y) { a.apply(exec, x, y); });
    }
    all.emplace_back(
        [transfer](const Exec& exec, const auto& x, const auto& y) { transfer.apply(exec, x, y); });
    all.emplace_back([transfer](const Exec& exec, const auto& x, const auto& y) {
      transfer.apply_transpose(exec, x, y);
    });
    all.emplace_back(
        [fused](const Exec& exec, const auto& /*x*/, const auto& y) { fused.diagonal(exec, y); });
    return all;
  }

  /// Each instance makes the call in every round, and keeps all its results.
  struct Client {
    Exec exec;
    View<double*> x;
    View<double**> results;

    View<double*> result(int round) const { return Kokkos::subview(results, round, Kokkos::ALL); }
  };

  std::vector<Client> clients_on(const std::vector<Exec>& instances) const {
    const int unknowns = 3 * mesh_.elements() + 1;
    std::vector<Client> clients;
    clients.reserve(instances.size());
    for (const Exec& exec : instances) {
      clients.push_back({exec, view_of(random_values(unknowns, clients.size())),
                         View<double**>("results", rounds, unknowns)});
    }
    Kokkos::fence();
    return clients;
  }

  void expect_as_if_alone(const Call& call, const std::vector<Client>& clients) const {
    Kokkos::fence();
    for (const Client& client : clients) {
      const View<double*> alone("alone", client.x.size());
      call(exec_, client.x, alone);
      const std::vector<double> expected = words_of(alone);
      const std::vector<double> found = words_of(client.results);
      std::size_t wrong = 0;
      for (std::size_t k = 0; k < found.size(); ++k) {
        wrong += std::abs(found[k] - expected[k % expected.size()]) <= 1e-13 ? 0 : 1;
      }
      EXPECT_EQ(wrong, 0);
    }
  }

  static constexpr int rounds = 20;
  SmallMesh<double, 2> mesh_{make(2, 2, 2), grid_of<2>(!detail::is_host<Exec>    ? 200
                                                       : GetParam() == Path::hip ? 2
                                                                                 : 24,
                                                       std::identity())};
};

TEST_P(Concurrency, ThreadsShareOperatorsAndTransfers) {
  for (const Call& call : calls()) {
    for (const std::vector<Exec>& on : {std::vector<Exec>(3), instances(3)}) {
      const std::vector<Client> clients = clients_on(on);
      std::vector<std::jthread> threads;
      threads.reserve(clients.size());
      for (const Client& client : clients) {
        threads.emplace_back([&] {
          for (int round = 0; round < rounds; ++round) {
            call(client.exec, client.x, client.result(round));
          }
        });
      }
      threads.clear();
      expect_as_if_alone(call, clients);
    }
  }
}

TEST_P(Concurrency, TwoInstancesTakeTurnsWithNoAllocationOrFence) {
  if (!has_instances(2)) {
    GTEST_SKIP() << "this version of Kokkos cannot divide this space";
  }
  std::vector<Call> applies = calls();
  applies.pop_back();
  for (const Call& call : applies) {
    const std::vector<Client> clients = clients_on(instances(2));
    const auto run = [&](int round) {
      for (const Client& client : clients) {
        call(client.exec, client.x, client.result(round));
      }
    };
    run(0);
    EXPECT_EQ(allocations_and_fences([&] {
                for (int round = 1; round < rounds; ++round) {
                  run(round);
                }
              }),
              0);
    expect_as_if_alone(call, clients);
  }
}

INSTANTIATE_WITH_HIP_EXTENDED(Concurrency);

}  // namespace
}  // namespace sumfact::tests::concurrency_test
