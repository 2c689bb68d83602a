// The faces of triangles and tetrahedra.
#include "support/engines.hpp"
#include "support/simplices.hpp"

namespace sumfact::tests::simplex_test {
namespace {

template <int Dim>
Position<Dim> bent(const Position<Dim>& x) {
  return detail::tabulate<Dim>(
      [&](int i) { return x[i] + 0.1 * x[(i + 1) % Dim] * (x[i] + 0.5 * x[(i + 1) % Dim]); });
}

/// Pairs of simplices on one face, in which each side of the first meets every order of the second.
template <int Dim>
struct AllPairs : Simplices<Dim> {
  AllPairs() {
    for (int k = 0; k <= Dim; ++k) {
      this->vertices.push_back(
          detail::tabulate<Dim>([&](int i) { return (i == k ? 1 : 0) + 0.1 * i * k; }));
    }
    this->vertices.push_back(detail::tabulate<Dim>([&](int i) { return 0.9 + 0.2 * i; }));
    std::array<int, Dim + 1> second{};
    std::iota(second.begin(), second.end(), 0);
    second[Dim] = Dim + 1;
    for (int side = 0; side <= Dim; ++side) {
      do {
        std::array<int, Dim + 1> first{};
        std::iota(first.begin(), first.end(), 0);
        std::swap(first[side], first[Dim]);
        const auto e = static_cast<int>(this->cells.size());
        const auto other_side =
            static_cast<int>(std::ranges::find(second, Dim + 1) - second.begin());
        this->cells.insert(this->cells.end(), {first, second});
        rows.insert(rows.end(), {e, side, e + 1, other_side});
      } while (std::ranges::next_permutation(second).found);
    }
  }

  std::vector<int> rows;
};

/// The coordinates as a field with a component for each direction.
View<double**> as_field(const HostCoordinates<double>& x) {
  const HostMatrix<double> rows("rows", x.extent(0) * x.extent(2), x.extent(1));
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const std::size_t unknown = k / x.extent(1);
    rows.data()[k] = x(unknown / x.extent(2), k % x.extent(1), unknown % x.extent(2));
  }
  return Kokkos::create_mirror_view_and_copy(Exec::memory_space(), rows);
}

/// The field is the position. So both sides have the Site's as their value, and the identity as
/// their gradient.
template <int Dim>
struct SidesAgree {
  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& at,
                                  const Sides<ValuesAndGradients<double, Dim, Dim>>& u,
                                  double& worst) const {
    const auto miss = [&](const ValuesAndGradients<double, Dim, Dim>& side) {
      return norm(as_tensor(side.value) - as_tensor(at.x)) +
             norm(as_tensor(side.grad) - identity<double, Dim>());
    };
    worst = miss(u.minus) + miss(u.plus);
  }
};

/// The divergence of (x^2, y^2, z^2) in a cell, and its outflow on a face.
template <int Dim>
struct Outflow {
  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& at, double& sum) const {
    for (int i = 0; i < Dim; ++i) {
      sum += at.face < 0 ? 2 * at.x[i] : at.x[i] * at.x[i] * at.normal[i];
    }
  }
};

template <class Inputs>
double total_of(const Operator<double>& a, const Inputs& x) {
  const auto total = filled<double*>(0, 1);
  a.apply(Exec(), x, total);
  return words_of(total)[0];
}

class SimplexFaces : public EngineChecks {
 protected:
  template <int Dim>
  void check_every_orientation(const ElementMap<Dim>& shape) {
    const AllPairs<Dim> pairs;
    const DenseBasis<double> basis = Quadratics<Dim>().basis(3, options());
    const auto x = pairs.coordinates(shape);
    const Geometry<double, Dim> mesh(exec_, basis, x);
    const auto between = mesh.interior(exec_, rows_of<4>(pairs.rows));
    const auto u = field<ValuesAndGradients<double, Dim, Dim>>(
        basis, discontinuous(mesh.num_elements(), basis.num_nodes()));
    const auto agreement =
        make_operator(exec_, between, inputs(u), outputs(maximum<double>()), SidesAgree<Dim>{});
    EXPECT_LT(total_of(agreement, as_field(x)), 1e-12);

    // One launch serves all orientations.
    Dice dice(1, 1);
    const auto v = dice.on_elements(mesh.num_elements())
                       .template field<ValuesAndGradients<double, Dim>>(basis);
    const auto w = dice.field<Values<double, Dim, 2>>(basis);
    expect_right(make_operator(exec_, between, inputs(v, w), outputs(w, v), Mixing{}), "dense");
  }
};

TEST_P(SimplexFaces, TrianglesMeetInEveryOrientation) {
  check_every_orientation<2>(bent<2>);
  check_every_orientation<2>(std::identity());
}

TEST_P(SimplexFaces, EXTENDED(TetrahedraMeetInEveryOrientation)) {
  check_every_orientation<3>(bent<3>);
  check_every_orientation<3>(std::identity());
}

TEST_P(SimplexFaces, CurvedTetrahedraKeepTheDivergenceTheoremAsTheyMove) {
  AllPairs<3> pairs;
  pairs.cells.resize(6);  // Some of these are mirrored.
  const DenseBasis<double> basis = Quadratics<3>().basis(5, options());
  const Geometry<double, 3> mesh(exec_, basis, pairs.coordinates(std::identity()));
  std::vector<int> sides;
  for (int k = 0; k < 4 * mesh.num_elements(); ++k) {
    sides.insert(sides.end(), {k / 4, k % 4});
  }
  const auto inside =
      make_operator(exec_, mesh, inputs(), outputs(integral<double>()), Outflow<3>{});
  const auto out = make_operator(exec_, mesh.boundary(exec_, rows_of<2>(sides)), inputs(),
                                 outputs(integral<double>()), Outflow<3>{});
  const double straight = total_of(inside, std::tie());
  EXPECT_NEAR(total_of(out, std::tie()), straight, 1e-13);
  mesh.move(exec_, pairs.coordinates(bent<3>));
  EXPECT_GT(total_of(inside, std::tie()), 1.1 * straight);
  EXPECT_NEAR(total_of(out, std::tie()), total_of(inside, std::tie()), 1e-13);
}

TEST_P(SimplexFaces, ASiteFollowsTheVerticesAndTheAxesOfItsElement) {
  const Simplices<3> one{{{1, 1, 1}, {3, 1, 1}, {1, 5, 1}, {1, 1, 9}}, {{0, 1, 2, 3}}};
  const DenseBasis<double> basis = Quadratics<3>().basis(2, options());
  const Geometry<double, 3> mesh(exec_, basis, one.coordinates(std::identity()));
  const View<Site<double, 3>**> sites("sites", 4, 4);
  make_operator(exec_, mesh.boundary(exec_, rows_of<2>({0, 0, 0, 1, 0, 2, 0, 3})), inputs(),
                outputs(field<Values<double, 3>>(basis, discontinuous(1, 10))),
                RecordSites<double, 3>{sites})
      .apply(exec_, std::tie(), filled<double*>(0, 10));
  const std::vector<double> rule = collapsed_rule(2, 2).points;
  for (const Site<double, 3>& at : words_of(sites)) {
    const auto corner = [&](int k) { return one.vertices[k + (k >= at.face ? 1 : 0)]; };
    const Position<3> expected = corner(0) + rule[2 * at.point] * (corner(1) - corner(0)) +
                                 rule[2 * at.point + 1] * (corner(2) - corner(0));
    EXPECT_LT(norm(as_tensor(at.x) - expected), 1e-14);
    EXPECT_LT(dot(as_tensor(at.normal), one.vertices[at.face] - expected), 0);
    EXPECT_LT(norm(as_tensor(at.inverse_jacobian) -
                   Tensor<double, 3, 3>{{{0.5, 0, 0}, {0, 0.25, 0}, {0, 0, 0.125}}}),
              1e-14);
  }
}

TEST_P(SimplexFaces, ABasisWithNoSymmetryTakesATermForEachOrientation) {
  const AllPairs<2> pairs;
  Quadratics<2> scaled;
  scaled.is_nodal = false;
  const DenseBasis<double> nodal = Quadratics<2>().basis(3, options());
  const auto x = pairs.coordinates(bent<2>);
  const Geometry<double, 2> mesh(exec_, nodal, x);
  for (std::size_t k = 0; k < x.size(); ++k) {
    x.data()[k] /= 1 + k % 6;
  }
  const auto between = mesh.interior(exec_, rows_of<4>(pairs.rows));
  const Restriction<> own = discontinuous(mesh.num_elements(), 6);
  const auto u = field<ValuesAndGradients<double, 2, 2>>(scaled.basis(3, options()), own);
  const auto agreement =
      make_operator(exec_, between, inputs(u), outputs(maximum<double>()), SidesAgree<2>{});
  EXPECT_THAT(agreement.describe().kernel, testing::HasSubstr("] + ["));
  EXPECT_LT(total_of(agreement, as_field(x)), 1e-12);
  const auto v = field<Values<double, 2>>(scaled.basis(3, options()), own);
  expect_matrices(make_operator(exec_, between, inputs(v), outputs(v), Mixing{true}));
}

INSTANTIATE_WITH_HIP_EXTENDED(SimplexFaces);

TEST(OnSimplex, RefusesRulesTablesAndSidesThatDoNotFit) {
  const Quadratics<2> functions;
  const Quadrature cell = collapsed_rule(2, 2);
  const Quadrature face = collapsed_rule(1, 2);
  const auto make = [](const auto&... arguments) {
    return DenseBasis<double>::on_simplex(Exec(), arguments...);
  };
  EXPECT_REFUSED(make(1, face, face, functions), "a dim of 2 or 3, got 1");
  EXPECT_REFUSED(make(2, cell, cell, functions),
                 "the face rule to have a point or more, with 1 coordinates");
  EXPECT_REFUSED(make(2, cell, gauss(2), functions),
                 "the weights of the face rule to sum to 1 / 1");
  EXPECT_REFUSED(
      make(2, cell, face, [&](const auto& /*points*/) { return functions(cell.points); }),
      "18 entries of interp, (point, node), and 36 of grad, (dir, point, node), for the 3 points "
      "of the vertices, got 24");
  const auto spoiled = [&](const std::vector<double>& points) {
    auto tables = functions(points);
    tables.second[5] = points.size() == 4 ? NAN : tables.second[5];
    return tables;
  };
  EXPECT_REFUSED(make(2, cell, face, spoiled), "grad on a face");

  const AllPairs<2> pairs;
  const Geometry<double, 2> mesh(Exec(), functions.basis(2), pairs.coordinates(bent<2>));
  EXPECT_REFUSED(mesh.boundary(Exec(), rows_of<2>({0, 3})),
                 "a side from 0 to 2, got element 0 and side 3");
  EXPECT_REFUSED(mesh.interior(Exec(), rows_of<4>({0, 1, 1, 2})),
                 "side 1 of element 0 and side 2 of element 1");
  const auto u = field<Values<double, 2>>(make(2, cell, collapsed_rule(1, 3), functions),
                                          discontinuous(mesh.num_elements(), 6));
  EXPECT_REFUSED(
      make_operator(Exec(), mesh.boundary(Exec(), rows_of<2>({})), inputs(u), outputs(u), Mixing{}),
      "its face rule is not that of the shape");
}

}  // namespace
}  // namespace sumfact::tests::simplex_test
