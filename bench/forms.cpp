// Whether the ways to write a physics cost any speed. Each case reports its time over that of the
// same work in the plainest form, on the cube of the applications.
#include "applications/operators.hpp"
#include "applications/physics.hpp"
#include "bakeoff/operators.hpp"
#include "operators.hpp"

namespace bench::forms {

using benchmark::State;
using sumfact::as_tensor, sumfact::inputs, sumfact::make_operator, sumfact::outputs, sumfact::Sizes;
using sumfact::command::Cells, sumfact::command::Cube, sumfact::command::Mesh;
using Site = sumfact::Site<double, 3>;
using Strain = sumfact::Gradients<double, 3, 3>;
using Value = sumfact::Values<double, 3>;

struct ElasticityInLoops {
  KOKKOS_FUNCTION void operator()(const Site& /*at*/, const Strain& u, Strain& v) const {
    const double trace = u.grad[0][0] + u.grad[1][1] + u.grad[2][2];
    for (int a = 0; a < 3; ++a) {
      for (int d = 0; d < 3; ++d) {
        v.grad[a][d] = 0.8 * (u.grad[a][d] + u.grad[d][a]) + (a == d ? 1.2 * trace : 0);
      }
    }
  }
};

struct JacobianByHand : sumfact::command::NeoHookean<3> {
  KOKKOS_FUNCTION void operator()(const Site& /*at*/, const Strain& du, const Strain& u,
                                  Strain& v) const {
    const auto f = sumfact::identity<double, 3>() + as_tensor(u.grad);
    const auto back = inverse(f);
    const auto change = back * as_tensor(du.grad);
    assign(v.grad,
           mu * as_tensor(du.grad) + transpose(lambda * trace(change) * back -
                                               (lambda * log(det(f)) - mu) * (change * back)));
  }
};

struct Mass {
  template <class Point>
  KOKKOS_FUNCTION void operator()(const Site& /*at*/, const Point& u, Point& v) const {
    v = u;
  }
};

struct Square {
  KOKKOS_FUNCTION void operator()(const Site& /*at*/, const Value& u, double& sum) const {
    sum = u.value[0] * u.value[0];
  }
};

namespace {

template <class Point, int MorePoints = 1>
auto listed(const sumfact::command::Space& space) {
  return sumfact::field<Point, Sizes<3, 3 + MorePoints>, Sizes<5, 5 + MorePoints>,
                        Sizes<8, 8 + MorePoints>>(space.basis, space.restriction);
}

template <class Layout = Kokkos::LayoutRight>
Kokkos::View<double**, Layout> random_vector(sumfact::VectorSize size, double radius = 1) {
  const Kokkos::View<double**, Layout> x("x", size.unknowns, size.components);
  sumfact::command::fill_randomly(x.data(), std::ssize(x), 0, radius);
  return x;
}

/// The two take turns, on the same vectors, and each has its best median.
template <class Layout = Kokkos::LayoutRight, class Form>
void compare(State& state, const Form& form, const sumfact::Operator<double>& plain,
             Kokkos::View<double**, Layout> result = {}) {
  const auto x = random_vector<Layout>(plain.input_sizes()[0]);
  const auto y = random_vector<Layout>(plain.output_sizes()[0]);
  double own = std::numeric_limits<double>::infinity();
  double other = own;
  for (int round = 0; round < 3; ++round) {
    own = std::min(own,
                   median_seconds([&] { form.apply(Exec(), x, result.size() > 0 ? result : y); }));
    other = std::min(other, median_seconds([&] { plain.apply(Exec(), x, y); }));
  }
  set_time(state, own);
  state.counters["time over plain"] = own / other;
}

void time_tensors(State& state, const Cube& cube) {
  const Mesh mesh = cube.mesh(Cells::curved);
  const auto space = cube.continuous();
  const auto u = listed<Strain>(space);
  compare(state, sumfact::command::elasticity(mesh, space),
          make_operator(Exec(), mesh, inputs(u), outputs(u), ElasticityInLoops{}));
}

void time_linearized(State& state, const Cube& cube) {
  const Mesh mesh = cube.mesh(Cells::curved);
  const auto u = listed<Strain>(cube.continuous());
  const auto at = random_vector({cube.unknowns(), 3}, 1e-5);
  compare(state,
          make_operator(Exec(), mesh, inputs(linearized(u, at)), outputs(u),
                        sumfact::command::NeoHookean<3>{}),
          make_operator(Exec(), mesh, inputs(u, frozen(u, at)), outputs(u), JacobianByHand{}));
}

void time_integral(State& state, const Cube& cube) {
  const Mesh mesh = cube.mesh(Cells::curved);
  const auto u = listed<Value>(cube.continuous());
  compare(state,
          make_operator(Exec(), mesh, inputs(u), outputs(sumfact::integral<double>()), Square{}),
          make_operator(Exec(), mesh, inputs(u), outputs(u), Mass{}), random_vector({1, 1}));
}

void time_point_data(State& state, const Cube& cube) {
  using Physics = sumfact::command::PoissonOfPointData<3>;
  const Mesh mesh = cube.mesh(Cells::curved);
  const bakeoff::Factors::non_const_type factors("factors", cube.elements(), 6, mesh.num_points());
  const auto data = sumfact::point_data<Physics::Factors>(factors);
  const auto write = make_operator(Exec(), mesh, inputs(), outputs(data), Physics{});
  const double writing = median_seconds([&] { write.apply(Exec(), std::tie(), std::tie()); });
  const auto u = listed<Physics::Point>(cube.continuous());
  const auto bp3 = make_operator(Exec(), inputs(u), outputs(u), bakeoff::Diffusion<1>{factors},
                                 bakeoff::Factors(factors));
  compare(state, make_operator(Exec(), inputs(u, data), outputs(u), Physics{}), bp3);
  state.counters["writing, in applies"] = writing / sumfact::command::seconds_of(bp3);
}

template <int Components, int MorePoints, class Layout = Kokkos::LayoutRight>
void time_inverse_mass(State& state, const Cube& usual, Cells kind, sumfact::Rule rule) {
  const int nodes = usual.degree + 1;
  const Cube cube(usual.degree - 1 + MorePoints, usual.path);
  const auto basis = [&](int own) -> sumfact::command::Basis {
    return {Exec(),
            3,
            sumfact::lagrange({.nodes = own, .points = nodes + MorePoints, .point_rule = rule}),
            {.path = cube.path}};
  };
  const Mesh mesh(Exec(), basis(cube.shape(kind).axis(0).num_nodes()), cube.coordinates(kind));
  const sumfact::command::Space space{basis(nodes), cube.discontinuous(nodes).restriction};
  const auto u = listed<sumfact::Values<double, 3, Components>, MorePoints>(space);
  compare<Layout>(state, sumfact::InverseMass<double>(Exec(), mesh, space.basis, space.restriction),
                  make_operator(Exec(), mesh, inputs(u), outputs(u), Mass{}));
}

void add_cases(int degree, const OperatorEntrant& entrant) {
  const auto add_case = [&](const std::string& name,
                            const std::function<void(State&, const Cube&)>& run) {
    add(sumfact::detail::text("forms/degree-", degree, "/", name, "/", entrant.name),
        [=, path = entrant.path](State& state) { run(state, Cube(degree, path)); });
  };
  add_case("tensors", time_tensors);
  add_case("linearized", time_linearized);
  add_case("integral", time_integral);
  add_case("point-data", time_point_data);
  const auto add_inverse = [&](const std::string& name, auto time, Cells kind,
                               sumfact::Rule rule = sumfact::Rule::gauss) {
    add_case("inverse-mass-" + name,
             [=](State& state, const Cube& cube) { time(state, cube, kind, rule); });
  };
  add_inverse("square", time_inverse_mass<1, 0>, Cells::curved);
  add_inverse("square-five", time_inverse_mass<5, 0>, Cells::curved);
  add_inverse("square-five-left", time_inverse_mass<5, 0, Kokkos::LayoutLeft>, Cells::curved);
  add_inverse("square-affine", time_inverse_mass<1, 0>, Cells::affine);
  add_inverse("collocated", time_inverse_mass<1, 0>, Cells::curved, sumfact::Rule::lobatto);
  add_inverse("collocated-five", time_inverse_mass<5, 0>, Cells::curved, sumfact::Rule::lobatto);
  add_inverse("affine", time_inverse_mass<1, 1>, Cells::affine);
  add_inverse("affine-five", time_inverse_mass<5, 1>, Cells::affine);
  add_inverse("iterated", time_inverse_mass<1, 1>, Cells::curved);
}

}  // namespace
}  // namespace bench::forms

void bench::add_forms() {
  for (const OperatorEntrant& entrant : operator_entrants({})) {
    for (const int degree : {2, 4, 7}) {
      if (!entrant.libceed) {
        forms::add_cases(degree, entrant);
      }
    }
  }
}
