// Dependent unknowns, against the matrix C that the test forms densely from their definition.
#include "support/engines.hpp"
#include "support/hanging.hpp"

namespace sumfact::tests::dependents_test {
namespace {

using detail::Flow;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

/// Random dependents, chains, repeated entries and masks on a restriction that has none.
class RandomDependents {
 public:
  RandomDependents(Dice& dice, int nodes, int components)
      : plain(dice.indexed(nodes)), components_(components) {
    const HostMatrix<int> signs = dice.signs_for(plain);
    const int unknowns = plain.num_unknowns();
    for (int row = 1; row < unknowns; ++row) {
      const int entries = dice.roll(6) == 0 ? 1 + dice.roll(3) : 0;
      for (int k = 0; k < entries; ++k) {
        calls_[dice.roll(2)].add(row, dice.roll(row), dice.real());  // So there is no cycle.
      }
    }
    mask_ = HostMatrix<bool>("mask", unknowns, components);
    const bool has_components = dice.roll(2) == 0;
    for (int k = 0; k < unknowns * components; ++k) {
      mask_.data()[k] =
          has_components || k % components == 0 ? dice.roll(6) == 0 : mask_.data()[k - 1];
    }
    const Restriction<> half = calls_[0].on(plain);
    full = calls_[1].on(has_components
                            ? half.constrained(Exec(), mask_)
                            : half.constrained(Exec(), Kokkos::subview(mask_, Kokkos::ALL, 0)));
    if (dice.roll(2) == 0) {
      plain = plain.with_signs(Exec(), signs);
      full = full.with_signs(Exec(), signs);
    }
  }

  /// C x, or with `flow` its transpose.
  std::vector<double> times(std::vector<double> x, Flow flow, bool has_masks = true) const {
    const int unknowns = plain.num_unknowns();
    for (int step = 0; step < unknowns * components_; ++step) {
      const int k = flow == Flow::forward ? step : unknowns * components_ - 1 - step;
      const double own = has_masks && mask_.data()[k] ? 0 : x[k];
      double sum = 0;
      bool depends = false;
      for (const Dependences& call : calls_) {
        for (std::size_t entry = 0; entry < call.rows.size(); ++entry) {
          if (call.rows[entry] == k / components_) {
            double& other = x[call.columns[entry] * components_ + k % components_];
            flow == Flow::forward ? sum += call.weights[entry]* other
                                  : other += call.weights[entry] * own;
            depends = true;
          }
        }
      }
      x[k] = has_masks && mask_.data()[k] ? 0 : depends ? sum : own;
    }
    return x;
  }

  View<double**> rows_of(const std::vector<double>& entries) const {
    const View<double**> rows("rows", plain.num_unknowns(), components_);
    Kokkos::deep_copy(View<double*>(rows.data(), rows.size()), view_of(entries));
    return rows;
  }

  /// Random entries, with NaN wherever a gather must not look.
  std::vector<double> spoiled_input(Dice& dice) const {
    const View<double**> x =
        rows_of(words_of(dice.reals<double>(plain.num_unknowns() * components_)));
    full.fill_constrained(Exec(), x, NAN);
    return words_of(x);
  }

  /// `make(restriction)` gives an operator with one input and one output.
  template <class Make>
  void expect_projected(Dice& dice, const Make& make) const {
    const std::vector<double> x = spoiled_input(dice);
    const View<double**> y = rows_of(x);
    make(plain).apply(Exec(), rows_of(times(x, Flow::forward)), y);
    const std::vector<double> expected = times(words_of(y), Flow::transposed);
    const auto near =
        Pointwise(DoubleNear(1e-12 * (1 + detail::largest_magnitude(expected))), expected);
    for (const Operator<double>& a : {make(full), make(full).unfused()}) {
      Kokkos::deep_copy(y, NAN);
      a.apply(Exec(), rows_of(x), y);
      EXPECT_THAT(words_of(y), near);
      Kokkos::deep_copy(y, 0);
      a.apply(Exec(), rows_of(x), y, Update::add);
      EXPECT_THAT(words_of(y), near);
    }
    const Report report = cross_check(Exec(), make(full));
    EXPECT_TRUE(report.passed()) << report;
  }

  Restriction<> plain;
  Restriction<> full = plain;

 private:
  int components_;
  Dependences calls_[2];
  HostMatrix<bool> mask_;
};

class Dependents : public EngineChecks {
 protected:
  static constexpr Mixing linear{true};
};

TEST_P(Dependents, ProjectAnOperatorOnCellsWithItsDiagonalsAndItsMatrix) {
  const auto basis = tensor(2, gauss_line(2, 3));
  for_each_seed(14, [&](Dice& dice) {
    const RandomDependents drawn(dice, basis.num_nodes(), 2);
    const auto mesh = dice.geometry<double, 2>(basis, basis.axis(0));
    const auto list = mesh.cells(exec_, dice.partition()[0]);
    const auto u = [&](const Restriction<>& r) {
      return field<ValuesAndGradients<double, 2, 2>, Sizes<2, 3>>(basis, r);
    };
    const auto plain = [&](const Restriction<>& r) {
      return make_operator(exec_, inputs(u(r)), outputs(u(r)), linear);
    };
    const auto summed = [&](const Restriction<>& r) {
      return make_operator(exec_, mesh, inputs(u(r)), outputs(u(r)), linear) +
             make_operator(exec_, list, inputs(u(r)), outputs(u(r)), linear);
    };
    drawn.expect_projected(dice, plain);
    drawn.expect_projected(dice, summed);
    expect_right(plain(drawn.full), "columns");
    expect_matrices(plain(drawn.full));
    expect_matrices(summed(drawn.full));
  });
}

TEST_P(Dependents, EXTENDED(ProjectVectorFieldsFacesAndArbitraryPoints)) {
  const auto basis = tensor(2, gauss_line(2, 3));
  const auto edges = VectorBasis<double>::nedelec(exec_, 2, gauss_line(2, 3),
                                                  lagrange({.nodes = 1, .points = 3}), options());
  for_each_seed(9, [&](Dice& dice) {
    const auto mesh = dice.geometry<double, 2>(basis, basis.axis(0));
    const auto sides = mesh.boundary(
        exec_, tests::rows_of<2>({0, 1, dice.elements() - 1, 2, dice.elements() / 2, 3}));
    const auto points = dice.points<double>(2, 3);
    const auto check = [&](int nodes, const auto& make) {
      const RandomDependents drawn(dice, nodes, 1);
      drawn.expect_projected(dice, make);
      expect_matrices(make(drawn.full));
    };
    const auto value = [&](const Restriction<>& r) { return field<Values<double, 2>>(basis, r); };
    check(4, [&](const Restriction<>& r) {
      return make_operator(exec_, sides, inputs(value(r)), outputs(value(r)), linear);
    });
    check(4, [&](const Restriction<>& r) {
      return make_operator(exec_, points, inputs(value(r)), outputs(value(r)), linear);
    });
    check(edges.num_nodes(), [&](const Restriction<>& r) {
      const auto e = field<VectorsAndCurls<double, 2>>(edges, r);
      return make_operator(exec_, mesh, inputs(e), outputs(e), linear);
    });
  });
}

/// Linear in its first input. It also keeps the state, and sums it.
struct Weighted {
  using Value = Values<double, 1>;

  KOKKOS_FUNCTION void operator()(int /*e*/, int /*q*/, const Value& u, const Value& state,
                                  Value& v, double& kept) const {
    v.value[0] = state.value[0] * state.value[0] * u.value[0];
    kept = state.value[0];
  }
};

TEST_P(Dependents, AStateIsResolvedWithoutMasksAndOnlyAnApplyWritesPointData) {
  const auto basis = tensor(1, lobatto_line(3, 3));
  for_each_seed(20, [&](Dice& dice) {
    const RandomDependents drawn(dice, 3, 1);
    const std::vector<double> given = words_of(dice.reals<double>(drawn.plain.num_unknowns()));
    const View<double**> resolved = drawn.rows_of(given);
    drawn.full.distribute(exec_, resolved);
    EXPECT_THAT(words_of(resolved),
                Pointwise(DoubleNear(1e-14), drawn.times(given, Flow::forward, false)));

    const auto u = field<Weighted::Value>(basis, drawn.full);
    const auto kept = filled<double**>(7, dice.elements(), 3);
    const auto a = make_operator(exec_, inputs(u, frozen(u, drawn.rows_of(given))),
                                 outputs(u, point_data<double>(kept)), Weighted{});
    a.diagonal(exec_, drawn.rows_of(given));
    a.assemble(exec_);
    EXPECT_TRUE(cross_check(exec_, a).passed());
    EXPECT_THAT(words_of(kept), testing::Each(7));
    expect_matrices(a);
    const View<double***> at_nodes("at_nodes", dice.elements(), 1, 3);
    drawn.plain.gather(exec_, resolved, at_nodes);
    EXPECT_THAT(words_of(kept), Pointwise(DoubleNear(1e-14), words_of(at_nodes)));
  });
}

TEST_P(Dependents, GatherScatterAndTransferThroughC) {
  const auto coarse = tensor(2, gauss_line(2, 3));
  const auto fine = tensor(2, gauss_line(3, 3));
  for_each_seed(14, [&](Dice& dice) {
    const RandomDependents low(dice, 4, 2);
    const RandomDependents high(dice, 9, 2);
    const auto near = [](const std::vector<double>& expected) {
      return Pointwise(DoubleNear(1e-13), expected);
    };
    const std::vector<double> x = low.spoiled_input(dice);
    const View<double***> u("u", dice.elements(), 2, 4);
    low.plain.gather(exec_, low.rows_of(low.times(x, Flow::forward)), u);
    const std::vector<double> gathered = words_of(u);
    low.full.gather(exec_, low.rows_of(x), u);
    EXPECT_THAT(words_of(u), near(gathered));

    const View<double**> y = low.rows_of(x);
    low.plain.scatter(exec_, u, y);
    const std::vector<double> scattered = low.times(words_of(y), Flow::transposed);
    low.full.scatter(exec_, u, y);
    EXPECT_THAT(words_of(y), near(scattered));

    const Transfer<double> plain(exec_, coarse, low.plain, fine, high.plain);
    const Transfer<double> full(exec_, coarse, low.full, fine, high.full);
    const View<double**> z = high.rows_of(high.spoiled_input(dice));
    plain.apply(exec_, low.rows_of(low.times(x, Flow::forward)), z);
    high.full.fill_constrained(exec_, z, 0);
    const std::vector<double> prolonged = words_of(z);
    full.apply(exec_, low.rows_of(x), z);
    EXPECT_THAT(words_of(z), near(prolonged));
    plain.apply_transpose(exec_, z, y);
    const std::vector<double> restricted = low.times(words_of(y), Flow::transposed);
    high.full.fill_constrained(exec_, z, NAN);
    full.apply_transpose(exec_, z, y);
    EXPECT_THAT(words_of(y), near(restricted));
  });
}

struct Laplace {
  template <class Site, class Flux>
  KOKKOS_FUNCTION void operator()(const Site& /*at*/, const Flux& u, Flux& v) const {
    v = u;
  }
};

/// A harmonic polynomial that the space holds leaves no residual inside the mesh.
template <int Dim>
void expect_patch_test(const TensorBasis<double>& basis) {
  const HangingMesh<Dim> patch(basis.axis(0));
  const Geometry<double, Dim> mesh(Exec(), basis,
                                   coordinates_of<double, Dim>(patch.line, patch.maps));
  std::vector<double> values;
  const Kokkos::View<bool*, Kokkos::HostSpace> on_boundary("on_boundary", patch.unknowns());
  for (const Position<Dim>& x : patch.positions) {
    for (int a = 0; a < Dim; ++a) {
      on_boundary(values.size()) |= std::abs(x[a] - 1) > 1 - 1e-12;
    }
    values.push_back(x[0] * x[0] - x[1] * x[1] + 3 * x[0] * x[Dim - 1]);
  }
  const auto residual = [&](const Restriction<>& all) {
    using Flux = Gradients<double, Dim>;
    const auto a =
        make_operator(Exec(), mesh, inputs(field<Flux>(basis, all)),
                      outputs(field<Flux>(basis, all.constrained(Exec(), on_boundary))), Laplace{});
    const auto y = filled<double*>(1, patch.unknowns());
    a.apply(Exec(), view_of(values), y);
    return detail::largest_magnitude(words_of(y));
  };
  const Restriction<> cracked(Exec(), patch.indices, patch.unknowns());
  EXPECT_GT(residual(cracked), 0.01);
  EXPECT_LT(residual(patch.hanging.on(cracked)), 1e-12);
}

TEST_P(Dependents, EXTENDED(HangingNodesPassThePatchTest)) {
  expect_patch_test<2>(tensor(2, gauss_line(4, 5)));
  expect_patch_test<3>(tensor(3, gauss_line(3, 4)));
}

TEST_P(Dependents, AnApplyNeitherAllocatesNorFencesAndSaysWhatItCosts) {
  const auto u = field<Values<double, 1>>(tensor(1, gauss_line(2, 2)),
                                          Dependences{{1}, {4}, {2}}.on(discontinuous(3, 2)));
  const auto a = make_operator(exec_, inputs(u), outputs(u), linear);
  const auto x = filled<double*>(1, 6);
  const auto y = filled<double*>(1, 6);
  EXPECT_EQ(allocations_and_fences([&] { a.apply(exec_, x, y); }), 0);
  EXPECT_THAT(a.describe().reason, HasSubstr("1 of its 3 elements touch a dependent"));
}

TEST_P(Dependents, MayHaveMoreRowsAndColumnsInCommonThanABlockHolds) {
  constexpr int half = 100;
  Dependences dense;
  for (int k = 0; k < half * half; ++k) {
    const int row = k / half;
    dense.add(half + row, k % half, 1 + row);
  }
  const auto u =
      field<Values<double, 1>>(tensor(1, gauss_line(2, 2)), dense.on(discontinuous(half, 2)));
  const Report report = cross_check(exec_, make_operator(exec_, inputs(u), outputs(u), linear));
  EXPECT_TRUE(report.passed()) << report;
}

INSTANTIATE_WITH_HIP_EXTENDED(Dependents);

TEST(DependentEntries, AChainMayBeAsLongAsTheMesh) {
  constexpr int length = 50000;
  Dependences chain;
  for (int k = 0; k < length; ++k) {
    chain.add(k, k + 1, -1);
  }
  const auto x = filled<float*>(3, length + 1);
  chain.on(discontinuous(1, length + 1)).distribute(Exec(), x);
  const std::vector<float> found = words_of(x);
  EXPECT_THAT(std::vector(found.begin(), found.begin() + 3), ElementsAre(3, -3, 3));
}

TEST(DependentEntries, AreRefusedByTheirNumber) {
  const Restriction<> all = discontinuous(2, 3);
  const auto with = [&](const Dependences& entries) { return entries.on(all); };
  EXPECT_REFUSED(with({{0, 6}, {1, 1}, {1, 1}}),
                 "each row to be one of the 6 unknowns, got 6 in entry 1");
  EXPECT_REFUSED(with({{0}, {-1}, {1}}),
                 "each column to be one of the 6 unknowns, got -1 in entry 0");
  EXPECT_REFUSED(with({{0}, {1LL << 32}, {1}}), "got 4294967296 in entry 0");
  EXPECT_REFUSED(with({{0, 0}, {1, 2}, {1, INFINITY}}), "finite weights, got inf in entry 1");
  EXPECT_REFUSED(with({{0, 1}, {1, 2}, {1e200, 1e200}}),
                 "unknown 0 depends on unknown 2 come to inf");
  EXPECT_REFUSED(with({{0, 1}, {1}, {1, 1}}), "got 2, 1 and 2");
  EXPECT_REFUSED(with({{4, 3}, {5, 3}, {1, 1}}), "entry 1 makes unknown 3 depend on unknown 3");
  const Restriction<> earlier = with({{0, 1}, {1, 2}, {1, 1}});
  EXPECT_REFUSED((Dependences{{2, 5}, {0, 4}, {1, 1}}.on(earlier)),
                 "no cycle, but entry 0 makes unknown 2");

  const TensorBasis<double> basis(Exec(), 1, gauss_line(3, 3));
  const SmallMesh<double, 1> mesh(basis, grid_of<1>(2, [](const Position<1>& x) { return x; }));
  EXPECT_REFUSED(InverseMass<double>(Exec(), mesh.geometry, basis, earlier), "no dependents");
}

}  // namespace
}  // namespace sumfact::tests::dependents_test
