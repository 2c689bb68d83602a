// Operators as applications write them, and what it costs to set them up. An operator reports
// GDoF/s, and a set-up its time in applies of the operator that it is for.
#include <numeric>
#include <optional>

#include "applications/operators.hpp"
#include "applications/physics.hpp"
#include "operators.hpp"

namespace bench::application {
namespace {

using benchmark::State;
using sumfact::command::Basis, sumfact::command::Cells, sumfact::command::Coordinates,
    sumfact::command::Cube, sumfact::command::Mesh, sumfact::command::Table;
using sumfact::command::elasticity, sumfact::command::euler, sumfact::command::poisson,
    sumfact::command::seconds_of;
using Operator = sumfact::Operator<double>;

template <class Physics>
Operator with_no_sizes(const Cube& cube) {
  const auto [basis, restriction] = cube.continuous();
  const auto u = sumfact::field<typename Physics::Point>(basis, restriction);
  return make_operator(Exec(), cube.mesh(Cells::curved), inputs(u), outputs(u), Physics{});
}

/// All that the Euler operators of a discontinuous Galerkin method are made from.
struct Gas {
  explicit Gas(const Cube& cube)
      : mesh(cube.mesh(Cells::curved)),
        pairs(cube.pairs()),
        space(cube.discontinuous()),
        cells(euler(mesh, space)) {}

  Operator on(const sumfact::InteriorFaces<double, 3>& faces) const { return euler(faces, space); }

  Mesh mesh;
  Table pairs;
  sumfact::command::Space space;
  Operator cells;
};

template <class Layout = Kokkos::LayoutRight>
void time_apply(State& state, const Operator& a) {
  const double seconds = seconds_of<Layout>(a);
  set_time(state, seconds);
  state.counters["GDoF/s"] = 1e-9 * sumfact::command::unknowns_of(a) / seconds;
}

/// A set-up happens once, so it gets no warm-up.
double seconds_once(const Call& call) {
  Kokkos::fence();
  const Kokkos::Timer timer;
  call();
  Kokkos::fence();
  return timer.seconds();
}

void report_set_up(State& state, double seconds, const Operator& unit) {
  set_time(state, seconds);
  state.counters["applies"] = seconds / seconds_of(unit);
}

/// Follows the bytes that Kokkos has allocated since it was made.
struct Footprint {
  static inline double kept = 0;
  static inline double peak = 0;

  Footprint() {
    namespace tools = Kokkos::Tools::Experimental;
    kept = peak = 0;
    tools::set_allocate_data_callback([](auto, const char*, const void*, std::uint64_t bytes) {
      peak = std::max(peak, kept += static_cast<double>(bytes));
    });
    tools::set_deallocate_data_callback([](auto, const char*, const void*, std::uint64_t bytes) {
      kept -= static_cast<double>(bytes);
    });
  }

  Footprint(const Footprint&) = delete;
  Footprint& operator=(const Footprint&) = delete;

  ~Footprint() {
    Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
    Kokkos::Tools::Experimental::set_deallocate_data_callback(nullptr);
  }
};

void time_geometry(State& state, const Cube& cube, Cells kind) {
  const Basis shape = cube.shape(kind);
  const Coordinates x = cube.coordinates(kind);
  std::optional<Mesh> mesh;
  const double seconds = seconds_once([&] { mesh.emplace(Exec(), shape, x); });
  {
    const Footprint
        footprint;  // It is not on while the time is taken, since tools make Kokkos fence.
    const Mesh second(Exec(), shape, x);
    state.counters["MB"] = 1e-6 * Footprint::kept;
    state.counters["peak over kept"] = Footprint::peak / Footprint::kept;
  }
  report_set_up(state, seconds, poisson(cube.mesh(Cells::curved), cube.continuous()));
}

void time_move(State& state, const Cube& cube) {
  const Mesh mesh = cube.mesh(Cells::curved);
  const Coordinates x = cube.coordinates(Cells::curved);
  report_set_up(state, median_seconds([&] { mesh.move(Exec(), x); }),
                poisson(mesh, cube.continuous()));
}

void time_restriction(State& state, const Cube& cube) {
  const Table indices = cube.continuous_indices();
  const auto mask = cube.mask();
  const double seconds = seconds_once(
      [&] { sumfact::Restriction<>(Exec(), indices, cube.unknowns()).constrained(Exec(), mask); });
  report_set_up(state, seconds, poisson(cube.mesh(Cells::curved), cube.continuous()));
}

/// The Laplacian on a list of all cells and on one of the first tenth, over that on the mesh. They
/// add to y, since clearing it would take the same time whatever the list.
void time_cells(State& state, const Cube& cube) {
  const Mesh mesh = cube.mesh(Cells::curved);
  const auto seconds_on = [&](const auto& domain) {
    return seconds_of(poisson(domain, cube.continuous()), sumfact::Update::add);
  };
  std::vector<int> all(cube.elements());
  std::iota(all.begin(), all.end(), 0);
  using List = Kokkos::View<const int*, Kokkos::HostSpace>;
  const double whole = seconds_on(mesh);
  set_time(state, whole);
  state.counters["all over the mesh"] =
      seconds_on(mesh.cells(Exec(), List(all.data(), all.size()))) / whole;
  state.counters["a tenth over the mesh"] =
      seconds_on(mesh.cells(Exec(), List(all.data(), all.size() / 10))) / whole;
}

/// The first operator includes the making of the faces.
void time_faces(State& state, const Cube& cube) {
  const Gas gas(cube);
  std::optional<sumfact::InteriorFaces<double, 3>> faces;
  std::vector<Operator> made;
  const double first = seconds_once(
      [&] { made.push_back(gas.on(faces.emplace(gas.mesh.interior(Exec(), gas.pairs)))); });
  const double second = seconds_once([&] { made.push_back(gas.on(*faces)); });
  report_set_up(state, first, gas.cells + made[0]);
  state.counters["second operator"] = state.counters["applies"] * second / first;
}

/// Of a curved geometry with its interior faces, from a third of the usual points to ten times
/// that.
void time_growth(State& state, int degree, sumfact::Path path) {
  double each[2][2];
  for (const int k : {0, 1}) {
    const Cube cube(degree, path, Cube::usual_points / 3 * (k == 0 ? 1 : 10));
    const Basis shape = cube.shape(Cells::curved);
    const Coordinates x = cube.coordinates(Cells::curved);
    const Table pairs = cube.pairs();
    const Call make = [&] { Mesh(Exec(), shape, x).interior(Exec(), pairs); };
    each[k][0] = median_seconds(make, 3, 1) / cube.elements();
    const Footprint footprint;
    make();
    each[k][1] = Footprint::peak / cube.elements();
  }
  set_time(state, each[1][0]);
  state.counters["time over a tenth"] = 10 * each[1][0] / each[0][0];
  state.counters["memory over a tenth"] = 10 * each[1][1] / each[0][1];
}

void add_cases(int degree, const OperatorEntrant& entrant) {
  const auto add_case = [&](const std::string& name,
                            const std::function<void(State&, const Cube&)>& run) {
    add(sumfact::detail::text("application/degree-", degree, "/", name, "/", entrant.name),
        [=, path = entrant.path](State& state) { run(state, Cube(degree, path)); });
  };
  for (const auto& [word, cells] : {std::pair<std::string, Cells>{"affine", Cells::affine},
                                    {"trilinear", Cells::trilinear},
                                    {"quadratic", Cells::quadratic},
                                    {"curved", Cells::curved}}) {
    const Cells kind = cells;
    add_case("poisson-" + word, [=](State& state, const Cube& cube) {
      time_apply(state, poisson(cube.mesh(kind), cube.continuous()));
    });
    add_case("elastic-" + word, [=](State& state, const Cube& cube) {
      time_apply(state, elasticity(cube.mesh(kind), cube.continuous()));
    });
    add_case("setup-" + word,
             [=](State& state, const Cube& cube) { time_geometry(state, cube, kind); });
  }
  add_case("elastic-curved-left", [](State& state, const Cube& cube) {
    time_apply<Kokkos::LayoutLeft>(state, elasticity(cube.mesh(Cells::curved), cube.continuous()));
  });
  add_case("poisson-no-sizes", [](State& state, const Cube& cube) {
    time_apply(state, with_no_sizes<sumfact::command::Poisson<3>>(cube));
  });
  add_case("elastic-no-sizes", [](State& state, const Cube& cube) {
    time_apply(state, with_no_sizes<sumfact::command::Elasticity<3>>(cube));
  });
  add_case("euler-cells",
           [](State& state, const Cube& cube) { time_apply(state, Gas(cube).cells); });
  add_case("euler-dg", [](State& state, const Cube& cube) {
    const Gas gas(cube);
    time_apply(state, gas.cells + gas.on(gas.mesh.interior(Exec(), gas.pairs)));
  });
  add_case("poisson-cells", time_cells);
  add_case("setup-restriction", time_restriction);
  add_case("setup-faces", time_faces);
  add_case("setup-move", time_move);
  add_case("setup-growth",
           [](State& state, const Cube& cube) { time_growth(state, cube.degree, cube.path); });
}

}  // namespace
}  // namespace bench::application

void bench::add_applications() {
  for (const OperatorEntrant& entrant : operator_entrants({})) {
    for (const int degree : sumfact::command::listed_degrees) {
      if (!entrant.libceed) {
        application::add_cases(degree, entrant);
      }
    }
  }
}
