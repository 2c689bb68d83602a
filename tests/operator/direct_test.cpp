// Point data, integrals and maxima on every engine, against the reference.
#include "support/engines.hpp"
#include "support/turned_pairs.hpp"

namespace sumfact::tests::direct_test {
namespace {

class DirectOutputs : public EngineChecks {
 protected:
  /// Mixes a field and point data into some of each kind of output, which lie between the `fields`.
  template <class Function = Mixing, class Layout = Kokkos::LayoutRight, class Input, class Domain,
            class... Fields>
  static auto mixing(Dice& dice, const Domain& domain, int rows, int points, const Input& u,
                     const Fields&... fields) {
    using Scalar = typename Input::Scalar;
    using Pair = Tensor<Scalar, 2>;
    const View<Scalar***, Layout> old("old", rows, 2, points);
    Kokkos::deep_copy(View<Scalar*>(old.data(), old.size()), dice.reals<Scalar>(old.size()));
    const auto next =
        point_data<Tensor<Scalar, 2, 2>>(View<Scalar***, Layout>("next", rows, 4, points));
    return make_operator(Exec(), domain, inputs(point_data<Pair>(old), u),
                         outputs(integral<Pair>(), fields..., next, maximum<Pair>()), Function{});
  }
};

TEST_P(DirectOutputs, OnCellsWithAndWithoutAnOutputField) {
  const auto basis = tensor(3, gauss_line(3, 4));
  for_each_seed(12, [&](Dice& dice) {
    const auto mesh = dice.geometry<double, 3>(basis, basis.axis(0));
    const auto some = mesh.cells(exec_, dice.partition()[0]);
    const auto u = dice.field<Gradients<double, 3>, Sizes<3, 4>>(basis);
    const auto w = dice.field<ValuesAndGradients<double, 3, 2>, Sizes<3, 4>>(basis);
    expect_right(mixing(dice, some, dice.elements(), 64, u, u), "columns");
    expect_right(mixing<MixingInTheOtherPlan>(dice, mesh, dice.elements(), 64, w), "columns");
  });
}

TEST_P(DirectOutputs, InFloatAndInLayoutLeftWithNoSizesListed) {
  const auto basis = tensor<float>(2, gauss_line(3, 4));
  for_each_seed(60, [&](Dice& dice) {
    const auto u = dice.field<Values<float, 2>>(basis);
    expect_right(mixing<Mixing, Kokkos::LayoutLeft>(
                     dice, dice.geometry<float, 2>(basis, basis.axis(0)), dice.elements(), 16, u),
                 "tiles");
  });
}

TEST_P(DirectOutputs, OnADenseBasis) {
  const auto basis = dense_basis_of<double>({2, gauss_line(2, 3)}, options());
  for_each_seed(90, [&](Dice& dice) {
    const auto u = dice.field<Values<double, 2>>(basis);
    expect_right(
        mixing(dice, dice.geometry<double, 2>(basis, gauss_line(2, 3)), dice.elements(), 9, u),
        "dense");
  });
}

TEST_P(DirectOutputs, OnInteriorFaces) {
  const TurnedPairs<2> pairs(3, 0.05);
  const auto basis = tensor(2, gauss_line(3, 4));
  const auto faces = pairs.geometry({2, basis.axis(0)}, options()).interior(exec_, pairs.pairs());
  for_each_seed(1, [&](Dice& dice) {
    const auto u =
        dice.on_elements(pairs.elements()).field<ValuesAndGradients<double, 2>, Sizes<3, 4>>(basis);
    expect_right(mixing(dice, faces, pairs.elements() / 2, 4, u), "faces");
  });
}

TEST_P(DirectOutputs, AtPoints) {
  const auto basis = tensor(2, gauss_line(2, 2));
  for_each_seed(5, [&](Dice& dice) {
    dice.on_elements(3 + dice.elements());  // The second has no points.
    const auto u = dice.field<Values<double, 2>, Sizes<2, 2>>(basis);
    expect_right(mixing(dice, dice.padded_points<double>(2, 20), dice.elements(), 111, u), "points",
                 "unfused");
    const Points<double> points = dice.points<double>(2, 28);
    const auto count =
        static_cast<int>(detail::SharedState::of<detail::PointsOfRank<double, Exec, 2>>(points)
                             ->x.layout.extents[0]);
    expect_right(
        make_operator(exec_, points, inputs(u, point_data<double>(dice.reals<double>(count))),
                      outputs(point_data<Tensor<double, 2>>(View<double**>("next", count, 2)), u),
                      Mixing{}),
        "points", "unfused");
  });
}

TEST_P(DirectOutputs, WithNoField) {
  const auto shape = tensor(2, gauss_line(3, 4));
  for_each_seed(30, [&](Dice& dice) {
    const View<double**> next("next", dice.elements(), 16);
    const auto a = make_operator(
        exec_, dice.geometry<double, 2>(shape, shape.axis(0)), inputs(),
        outputs(maximum<double>(), point_data<double>(next), integral<double>()), Mixing{});
    expect_right(a, "unfused", "unfused");
    EXPECT_THAT(a.describe().reason, testing::HasSubstr("no field"));
    EXPECT_THAT(words_of(next), testing::Each(0));
  });
}

INSTANTIATE_WITH_HIP_EXTENDED(DirectOutputs);

}  // namespace
}  // namespace sumfact::tests::direct_test
