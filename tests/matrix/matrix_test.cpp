// Diagonals and matrices of seeded random operators, and what they refuse.
#include "support/matrices.hpp"
#include "support/random_operators.hpp"

namespace sumfact::tests::matrix_test {
namespace {

using testing::ElementsAre;

constexpr Mixing linear{.is_linear = true};

class Matrices : public OnEachPath {
 protected:
  /// The kernels between the verbs are the same on both paths, and the emulator is slow.
  template <class Check>
  static void for_each_seed(int most_elements, const Check& check) {
    for (unsigned seed = 0; seed < (GetParam() == Path::hip ? 1 : 4); ++seed) {
      SCOPED_TRACE(seed);
      Dice dice(seed, most_elements);
      check(dice);
    }
  }

  /// The input and the output have signs and masks of their own, on the same indices.
  template <class In, class Out, class Basis, class... Domain>
  auto square(Dice& dice, const Basis& basis, const Restriction<>& all,
              const Domain&... domain) const {
    constexpr int components = detail::PointTraits<In>::components;
    return make_operator(
        exec_, domain..., inputs(field<In>(basis, dice.with_signs_and_mask(all, components))),
        outputs(field<Out>(basis, dice.with_signs_and_mask(all, components))), linear);
  }
};

TEST_P(Matrices, OfATensorBasisOnAGeometryIn3D) {
  using Point = ValuesAndGradients<double, 3, 2>;
  const auto basis = make(3, 2, 3);
  for_each_seed(3, [&](Dice& dice) {
    expect_matrices(square<Point, Point>(dice, basis, dice.chain(8),
                                         dice.geometry<double, 3>(basis, basis.axis(0))));
  });
}

TEST_P(Matrices, OfTensorAndDenseBasesAndTheirSum) {
  using In = Gradients<double, 2, 2>;
  using Out = ValuesAndGradients<double, 2, 2>;
  const std::vector<Basis1D> axes{random_basis(3, 2, 1), random_basis(2, 4, 2)};
  const TensorBasis<double> tensor(exec_, axes, {.path = GetParam()});
  const auto dense = dense_basis_of<double>(axes, {.path = GetParam()});
  for_each_seed(4, [&](Dice& dice) {
    const Restriction<> all = dice.chain(6);
    expect_matrices(square<In, Out>(dice, tensor, all) +
                    square<In, Out>(dice, dense, all).unfused());
  });
}

TEST_P(Matrices, WhereAnElementNamesAnUnknownTwice) {
  using Point = ValuesAndGradients<float, 1, 2>;
  const auto basis = make<float>(1, 3, 3);
  for_each_seed(9, [&](Dice& dice) {
    expect_matrices(square<Point, Point>(dice, basis, dice.restriction(3, 2)));
  });
}

TEST_P(Matrices, OfSeveralFieldsWithOtherBasesInAndOut) {
  using U = Gradients<double, 2, 2>;
  using P = Values<double, 2>;
  const auto fine = make(2, 3, 3);
  const auto coarse = make(2, 2, 3);
  for_each_seed(3, [&](Dice& dice) {
    const auto u = field<U>(fine, dice.with_signs_and_mask(dice.chain(9), 2));
    const Restriction<> pressures = dice.chain(4);
    const HostMatrix<int> indices("indices", dice.elements(), 9);
    std::generate_n(indices.data(), indices.size(),
                    [&] { return dice.roll(pressures.num_unknowns()); });
    const Restriction<> tests(exec_, indices, pressures.num_unknowns());
    for (const Field<P>& r : {field<P>(fine, tests), dice.field<P>(coarse)}) {
      expect_matrices<2>(
          make_operator(exec_, inputs(u, field<P>(coarse, pressures)), outputs(u, r), linear));
    }
  });
}

TEST_P(Matrices, AtPoints) {
  using Point = ValuesAndGradients<double, 1, 2>;
  const auto basis = make(1, 3, 3);
  for_each_seed(4, [&](Dice& dice) {
    const Restriction<> all = dice.chain(3);
    expect_matrices(square<Point, Point>(dice, basis, all, dice.points<double>(1, 2)) +
                    square<Point, Point>(dice, basis, all, dice.padded_points<double>(1, 2)));
  });
}

INSTANTIATE_WITH_HIP_EXTENDED(Matrices);

using One = Values<double, 1>;

/// The state is the first input, so that it must be left out of the columns.
struct Flawed {
  enum Flaw { none, constant, square, magnitude, reciprocal };

  Flaw flaw;
  int element;

  KOKKOS_FUNCTION void operator()(int e, int /*q*/, const One& state, const One& u, One& v) const {
    const double x = u.value[0];
    const double flaws[] = {0, 1e-3, 1e-3 * x * x, x < 0 ? -x : x, 1 / (x - 1)};
    v.value[0] = state.value[0] * state.value[0] * x + (e == element ? flaws[flaw] : 0);
  }
};

/// Linear elements in a row, whose points are their nodes. The first unknown is constrained.
class MatrixOfALine : public testing::Test {
 protected:
  Operator<double> make(int elements, Flawed::Flaw flaw = Flawed::none) {
    const HostMatrix<int> indices("indices", elements, 2);
    for (int k = 0; k < 2 * elements; ++k) {
      indices.data()[k] = (k + 1) / 2;
    }
    const Kokkos::View<bool*, Kokkos::HostSpace> mask("mask", elements + 1);
    mask(0) = true;
    const auto u =
        field<One>(basis_, Restriction<>(exec_, indices, elements + 1).constrained(exec_, mask));
    state_ = filled<double*>(3, elements + 1);
    return make_operator(exec_, inputs(frozen(u, state_), u), outputs(u),
                         Flawed{flaw, elements - 1});
  }

  Exec exec_;
  TensorBasis<double> basis_{exec_, 1, collocated_basis(2), {.path = Path::portable}};
  View<double*> state_;
};

TEST_F(MatrixOfALine, LeavesOutConstraintsKeepsZerosAndFollowsItsState) {
  const Operator<double> a = make(2);
  const Coo<double> matrix = a.assemble(exec_);
  EXPECT_THAT(words_of(matrix.rows), ElementsAre(1, 1, 2, 1, 2));
  EXPECT_THAT(words_of(matrix.columns), ElementsAre(1, 1, 1, 2, 2));
  EXPECT_THAT(words_of(matrix.values), ElementsAre(9, 9, 0, 0, 9));
  Kokkos::deep_copy(state_, 2);
  a.assemble(exec_, matrix);
  EXPECT_THAT(words_of(matrix.values), ElementsAre(4, 4, 0, 0, 4));
  const auto d = filled<double*>(7, 3);
  a.diagonal(exec_, d);
  EXPECT_THAT(words_of(d), ElementsAre(0, 8, 4));
  EXPECT_EQ(make(0).assemble(exec_).values.size(), 0);
}

// A host's work space holds fewer elements than these.
TEST_F(MatrixOfALine, EXTENDED(RefusesAPhysicsThatIsNotLinearInTheLastChunkAndWritesNothing)) {
  constexpr int elements = 50000;
  const Operator<double> right = make(elements);
  const Coo<double> matrix = right.assemble(exec_);
  const std::vector<double> values = words_of(matrix.values);
  EXPECT_EQ(std::accumulate(values.begin(), values.end(), 0.0), 9 * (2 * elements - 1));
  EXPECT_EQ(words_of(matrix.rows).back(), elements);
  const View<double*> d("d", elements + 1);
  right.diagonal(exec_, d);
  const std::vector<double> diagonal = words_of(d);
  EXPECT_EQ(std::count(diagonal.begin(), diagonal.end(), 18), elements - 1);
  for (const auto flaw : {Flawed::constant, Flawed::square, Flawed::magnitude}) {
    EXPECT_REFUSED(make(elements, flaw).diagonal(exec_, d), "nonlinear or affine in element 49999");
  }
  EXPECT_REFUSED(make(elements, Flawed::reciprocal).assemble(exec_, matrix),
                 "not finite for unit inputs");
  EXPECT_REFUSED(make(2, Flawed::constant).assemble(exec_), "nonlinear or affine in element 1");
  EXPECT_EQ(words_of(d), diagonal);
  EXPECT_EQ(words_of(matrix.values), values);
}

TEST_F(MatrixOfALine, RefusesBadArguments) {
  const Coo<double> other = make(3).assemble(exec_);
  const Operator<double> a = make(2);
  const View<double*> d("d", 3);
  EXPECT_REFUSED(a.assemble(exec_, other),
                 "matrix of 3 x 3 with 5 values, got one of 4 x 4 with 9");
  for (const auto numbers : {&Coo<double>::rows, &Coo<double>::columns}) {
    const Coo<double> changed = a.assemble(exec_);
    Kokkos::deep_copy(changed.*numbers, 1);
    EXPECT_REFUSED(a.assemble(exec_, changed), "the rows and columns that this operator assembles");
  }
  EXPECT_REFUSED(a.diagonal(exec_, View<double*>("d", 4)), "d to have extents (unknown = 3)");
  EXPECT_REFUSED(a.diagonal(exec_, std::tie(d, d)), "expected 1 vectors in d");
  EXPECT_REFUSED(a.diagonal(exec_, state_), "d and the state of a frozen input");
  EXPECT_REFUSED(a.block_diagonal(exec_, View<double***>("blocks", 3, 1, 2)), "column = 1");

  const Restriction<> all = Dice(0, 1).chain(2);
  const Operator<double> tall =
      make_operator(exec_, inputs(field<One>(basis_, all)),
                    outputs(field<Values<double, 1, 2>>(basis_, all)), linear);
  EXPECT_REFUSED(tall.diagonal(exec_, d), "inputs and outputs with the same unknowns x components");
  EXPECT_REFUSED(tall.block_diagonal(exec_, View<double***>()), "one input and one output");
}

/// Diffusion, with a reaction that is cubic or affine.
struct Reaction {
  using Point = ValuesAndGradients<float, 1>;

  bool is_cubic;

  KOKKOS_FUNCTION void operator()(const Site<float, 1>& /*at*/, const Point& u, Point& v) const {
    v = u;
    v.value[0] += is_cubic ? u.value[0] * u.value[0] * u.value[0] : 1;
  }
};

TEST(MatrixOnAFineMesh, IsRefusedThoughDiffusionOutweighsTheFlaw) {
  const TensorBasis<float> basis(Exec(), 1, collocated_basis(2), {.path = Path::portable});
  const Kokkos::View<float***, Kokkos::HostSpace> x("x", 1, 1, 2);
  x(0, 0, 1) = 1e-6F;
  const auto u = field<Reaction::Point>(basis, Dice(0, 1).chain(2));
  for (const bool is_cubic : {false, true}) {
    const auto a = make_operator(Exec(), Geometry<float, 1>(Exec(), basis, x), inputs(u),
                                 outputs(u), Reaction{is_cubic});
    EXPECT_REFUSED(a.assemble(Exec()), "nonlinear or affine");
  }
}

TEST(Diagonal, EXTENDED(PaysForAnOddElementOnlyThere)) {
  const TensorBasis<double> basis(Exec(), 3, collocated_basis(7), {.path = Path::portable});
  const auto launches = [&](int elements, bool has_odd) {
    const HostMatrix<int> indices("indices", elements, basis.num_nodes());
    std::iota(indices.data(), indices.data() + indices.size(), 0);
    indices(elements / 2, 1) -= has_odd ? 1 : 0;
    const int unknowns = static_cast<int>(indices.size());
    const auto u = field<Values<double, 3>>(basis, Restriction<>(Exec(), indices, unknowns));
    const auto a = make_operator(Exec(), inputs(u), outputs(u), linear);
    const View<double*> d("d", unknowns);
    static int count;
    count = 0;
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
        [](const char*, std::uint32_t, std::uint64_t*) { ++count; });
    a.diagonal(Exec(), d);
    Kokkos::Tools::Experimental::set_callbacks({});
    const View<double*> row_sums("row_sums",
                                 unknowns);  // The basis is collocated, so they are alike.
    a.apply(Exec(), filled<double*>(1, unknowns), row_sums);
    EXPECT_THAT(words_of(d), testing::Pointwise(testing::DoubleNear(1e-13), words_of(row_sums)));
    return count;
  };
  EXPECT_LE(launches(300, true), 2 * launches(300, false) + launches(1, true));
}

TEST(MatrixTooLarge, IsRefusedWithItsSize) {
  using Point = Values<double, 3, 10>;
  const TensorBasis<double> basis(Exec(), 3, lagrange({.nodes = 32, .points = 2}),
                                  {.path = Path::portable});
  const auto u =
      field<Point>(basis, Restriction<>(Exec(), HostMatrix<int>("indices", 10, 32768), 1));
  EXPECT_REFUSED(make_operator(Exec(), inputs(u), outputs(u), linear).assemble(Exec()),
                 "got 1073741824000 entries, which take 25769.8 GB");
}

}  // namespace
}  // namespace sumfact::tests::matrix_test
