// Operators as applications write them, and what it costs to set them up. An operator reports
// GDoF/s, and a set-up its time in applies of the operator that it is for.
#include <numeric>
#include <optional>

#include "application_mesh.hpp"
#include "operators.hpp"

namespace bench::application {

using benchmark::State;
using sumfact::field;
using sumfact::Sides;
using sumfact::Sizes;
using Operator = sumfact::Operator<double>;
using Site = sumfact::Site<double, 3>;
using Heat = sumfact::Gradients<double, 3>;
using Displacement = sumfact::Gradients<double, 3, 3>;
using Conserved = sumfact::Values<double, 3, 5>;
using Fluxes = sumfact::Gradients<double, 3, 5>;

struct Poisson {
  using Point = Heat;

  KOKKOS_FUNCTION void operator()(const Site& /*at*/, const Heat& u, Heat& v) const { v = u; }
};

struct Elasticity {
  using Point = Displacement;

  KOKKOS_FUNCTION void operator()(const Site& /*at*/, const Displacement& u,
                                  Displacement& v) const {
    const auto strain = sym(sumfact::as_tensor(u.grad));
    assign(v.grad, 1.6 * strain + 1.2 * trace(strain) * sumfact::identity<double, 3>());
  }
};

/// The Euler equations of an ideal gas, with a Lax-Friedrichs flux of a fixed speed.
struct Euler {
  KOKKOS_FUNCTION static sumfact::Tensor<double, 5, 3> flux(const Conserved& u) {
    const sumfact::Tensor<double, 3> momentum{u.value[1], u.value[2], u.value[3]};
    const auto velocity = 1 / u.value[0] * momentum;
    const double pressure = 0.4 * (u.value[4] - dot(momentum, velocity) / 2);
    auto all = outer(sumfact::as_tensor(u.value), velocity);
    for (int i = 0; i < 3; ++i) {
      all[1 + i][i] += pressure;
    }
    all[4] += pressure * velocity;
    return all;
  }

  KOKKOS_FUNCTION void operator()(const Site& /*at*/, const Conserved& u, Fluxes& v) const {
    assign(v.grad, flux(u));
  }

  KOKKOS_FUNCTION void operator()(const Site& at, const Sides<Conserved>& u,
                                  Sides<Conserved>& v) const {
    using sumfact::as_tensor;
    const auto across = (flux(u.minus) + flux(u.plus)) * as_tensor(at.normal) / 2 +
                        2 * (as_tensor(u.minus.value) - as_tensor(u.plus.value));
    assign(v.minus.value, -across);
    assign(v.plus.value, across);
  }
};

/// Gives densities and energies near 1.
void fill_near_one(double* x, std::int64_t size) {
  sumfact::command::fill_randomly(x, size);
  Kokkos::parallel_for(
      "near one", size, KOKKOS_LAMBDA(std::int64_t k) { x[k] = 1 + x[k] / 20; });
}

namespace {

template <class Point>
auto listed(const Cube& cube, const sumfact::Restriction<>& restriction) {
  return field<Point, Sizes<2, 3>, Sizes<3, 4>, Sizes<5, 6>, Sizes<8, 9>>(
      cube.basis(cube.degree + 1), restriction);
}

template <class Physics, class Domain>
Operator continuous_operator(const Cube& cube, const Domain& mesh) {
  const auto u = listed<typename Physics::Point>(cube, cube.continuous());
  return make_operator(Exec(), mesh, inputs(u), outputs(u), Physics{});
}

template <class Physics>
Operator with_no_sizes(const Cube& cube) {
  const auto u = field<typename Physics::Point>(cube.basis(cube.degree + 1), cube.continuous());
  return make_operator(Exec(), cube.mesh(Cells::curved), inputs(u), outputs(u), Physics{});
}

/// All that the Euler operators of a discontinuous Galerkin method are made from.
struct Gas {
  explicit Gas(const Cube& cube)
      : mesh(cube.mesh(Cells::curved)),
        pairs(cube.pairs()),
        all(cube.discontinuous()),
        state(listed<Conserved>(cube, all)),
        cells(make_operator(Exec(), mesh, inputs(state), outputs(listed<Fluxes>(cube, all)),
                            Euler{})) {}

  Operator on(const sumfact::InteriorFaces<double, 3>& faces) const {
    return make_operator(Exec(), faces, inputs(state), outputs(state), Euler{});
  }

  Mesh mesh;
  Table pairs;
  sumfact::Restriction<> all;
  decltype(listed<Conserved>(std::declval<Cube>(), all)) state;
  Operator cells;
};

template <class Layout = Kokkos::LayoutRight>
double seconds_of(const Operator& a, sumfact::Update update = sumfact::Update::overwrite) {
  const auto [unknowns, components] = a.input_sizes()[0];
  const Kokkos::View<double**, Layout> x("x", unknowns, components);
  const Kokkos::View<double**, Layout> y("y", unknowns, components);
  fill_near_one(x.data(), std::ssize(x));
  return median_seconds([&] { a.apply(Exec(), x, y, update); });
}

template <class Layout = Kokkos::LayoutRight>
void time_apply(State& state, const Operator& a) {
  const auto [unknowns, components] = a.input_sizes()[0];
  const double seconds = seconds_of<Layout>(a);
  set_time(state, seconds);
  state.counters["GDoF/s"] = 1e-9 * unknowns * components / seconds;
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
  report_set_up(state, seconds, continuous_operator<Poisson>(cube, cube.mesh(Cells::curved)));
}

void time_move(State& state, const Cube& cube) {
  const Mesh mesh = cube.mesh(Cells::curved);
  const Coordinates x = cube.coordinates(Cells::curved);
  report_set_up(state, median_seconds([&] { mesh.move(Exec(), x); }),
                continuous_operator<Poisson>(cube, mesh));
}

void time_restriction(State& state, const Cube& cube) {
  const Table indices = cube.continuous_indices();
  const auto mask = cube.mask();
  const double seconds = seconds_once(
      [&] { sumfact::Restriction<>(Exec(), indices, cube.unknowns()).constrained(Exec(), mask); });
  report_set_up(state, seconds, continuous_operator<Poisson>(cube, cube.mesh(Cells::curved)));
}

/// The Laplacian on a list of all cells and on one of the first tenth, over that on the mesh. They
/// add to y, since clearing it would take the same time whatever the list.
void time_cells(State& state, const Cube& cube) {
  const Mesh mesh = cube.mesh(Cells::curved);
  const auto seconds_on = [&](const auto& domain) {
    return seconds_of(continuous_operator<Poisson>(cube, domain), sumfact::Update::add);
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
      time_apply(state, continuous_operator<Poisson>(cube, cube.mesh(kind)));
    });
    add_case("elastic-" + word, [=](State& state, const Cube& cube) {
      time_apply(state, continuous_operator<Elasticity>(cube, cube.mesh(kind)));
    });
    add_case("setup-" + word,
             [=](State& state, const Cube& cube) { time_geometry(state, cube, kind); });
  }
  add_case("elastic-curved-left", [](State& state, const Cube& cube) {
    time_apply<Kokkos::LayoutLeft>(state,
                                   continuous_operator<Elasticity>(cube, cube.mesh(Cells::curved)));
  });
  add_case("poisson-no-sizes",
           [](State& state, const Cube& cube) { time_apply(state, with_no_sizes<Poisson>(cube)); });
  add_case("elastic-no-sizes", [](State& state, const Cube& cube) {
    time_apply(state, with_no_sizes<Elasticity>(cube));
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
    for (const int degree : {1, 2, 4, 7}) {
      if (!entrant.libceed) {
        application::add_cases(degree, entrant);
      }
    }
  }
}
