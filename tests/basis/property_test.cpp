// Random shapes, routes, verbs, sizes, strides and updates against the reference, from fixed seeds.
// SUMFACT_TEST_SHAPES sets how many shapes there are. Each gets 200 cases.
#include <algorithm>

#include "support/any_case.hpp"
#include "support/gpus.hpp"

namespace sumfact::tests::property_test {
namespace {

class Property : public AnyCase, public testing::WithParamInterface<int> {
 protected:
  int draw(int least, int most) {
    return least + static_cast<int>(engine_() % static_cast<unsigned>(most - least + 1));
  }

  Basis1D draw_axis(int most) {
    const int p = draw(1, most);
    const int q = draw(1, most);
    const Basis1D kinds[] = {standard(p, q), standard(p, p + 1), random_basis(p, q, engine_() % 99),
                             random_collocated(p)};
    return kinds[draw(0, 3)];
  }

  Case draw_case() {
    const std::string name = detail::text("seed ", GetParam());
    const int dim = draw(1, 3);
    const bool single = draw(0, 3) == 0;
    if (GetParam() % 8 == 3) {
      const int nodes = draw(1, 60);
      return dense_case(name, dim, nodes, draw(1, 60), single);
    }
    const int most[] = {48, 20, 10};
    std::vector<Basis1D> axes{draw_axis(most[dim - 1])};
    const bool uniform = draw(0, 1) == 0;
    while (std::ssize(axes) < dim) {
      axes.push_back(uniform ? axes.front() : draw_axis(most[dim - 1]));
    }
    return {name, axes, single};
  }

  /// Half of them have adjacent entries, which have kernels of their own.
  Arrangement draw_arrangement(bool adjacent) {
    Arrangement drawn{
        "a drawn layout", {3, 2, 1, 0}, adjacent ? 1 : draw(1, 2), draw(0, 1) * draw(1, 5)};
    for (int k = adjacent ? 1 : 0; k < 3; ++k) {
      std::swap(drawn.fastest_first[k], drawn.fastest_first[draw(k, 3)]);
    }
    return drawn;
  }

  void check_a_case() {
    const auto op = static_cast<Op>(draw(0, 4));
    const int elements = draw(0, 3) == 0 ? draw(0, 70) : draw(1, 9);
    const int components = op == Op::weights ? 1 : draw(1, 3);
    const bool adjacent = draw(0, 1) == 0;
    const Arrangement from = draw_arrangement(adjacent);
    const Arrangement to = draw_arrangement(adjacent);
    const bool adds = op != Op::weights && draw(0, 1) == 0;
    check(op, elements, components, from, to, adds ? Update::add : Update::overwrite);
  }

 private:
  std::mt19937 engine_{static_cast<unsigned>(GetParam())};
};

TEST_P(Property, EXTENDED(EveryRouteMatchesTheReference)) {
  const Case drawn = draw_case();
  std::vector<Route> routes = all_routes();
  std::erase_if(routes, [&](const Route& route) {
    // Each further GPU that is emulated would cost a compilation.
    const bool further =
        !route.gpu.empty() && route.gpu != gpu_names()[GetParam() % gpu_names().size()];
    return further || !drawn.runs_on(route) || !has_hardware(route);
  });
  constexpr int cases = 200;
  for (std::size_t r = 0; r < routes.size(); ++r) {
    SCOPED_TRACE(routes[r].name);
    use(routes[r], drawn);
    for (std::size_t k = r; k < cases && !HasFailure(); k += routes.size()) {
      check_a_case();
    }
  }
}

int shapes() {
  const std::string wanted = detail::environment("SUMFACT_TEST_SHAPES");
  return wanted.empty() ? 4 : std::stoi(wanted);
}

INSTANTIATE_TEST_SUITE_P(, Property, testing::Range(0, shapes()));

}  // namespace
}  // namespace sumfact::tests::property_test
