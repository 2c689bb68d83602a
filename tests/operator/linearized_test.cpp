// The Jacobians of linearized inputs, against those derived by hand and against differences.
#include "support/engines.hpp"
#include "support/turned_pairs.hpp"

namespace sumfact::tests::linearized_test {
namespace {

template <class T>
using Strain = Gradients<T, 2, 2>;

struct NeoHookean {
  double mu = 1.5;
  double lambda = 2;

  template <class Scalar, class T>
  KOKKOS_FUNCTION void operator()(const Site<Scalar, 2>& /*at*/, const Strain<T>& u,
                                  Strain<T>& v) const {
    const auto f = identity<double, 2>() + as_tensor(u.grad);
    assign(v.grad, mu * f + (lambda * log(det(f)) - mu) * transpose(inverse(f)));
  }

  /// Its Jacobian, by hand.
  template <class Scalar>
  KOKKOS_FUNCTION void operator()(const Site<Scalar, 2>& /*at*/, const Strain<Scalar>& du,
                                  const Strain<Scalar>& u, Strain<Scalar>& v) const {
    const auto f = identity<double, 2>() + as_tensor(u.grad);
    const auto change = inverse(f) * as_tensor(du.grad);
    assign(v.grad,
           mu * as_tensor(du.grad) + transpose(lambda * trace(change) * inverse(f) -
                                               (lambda * log(det(f)) - mu) * change * inverse(f)));
  }
};

/// Returns a trial stress to a circle, and keeps the plastic strain.
struct Plasticity {
  using Matrix = Tensor<double, 2, 2>;

  template <class T>
  KOKKOS_FUNCTION void operator()(const Site<double, 2>& /*at*/, const Strain<T>& u,
                                  const Matrix& old, Strain<T>& v, Tensor<T, 2, 2>& next) const {
    const auto trial = sym(as_tensor(u.grad)) - old;
    next = old;
    if (norm(trial) > 1) {
      next += (1 - 1 / norm(trial)) * trial;
    }
    assign(v.grad, sym(as_tensor(u.grad)) - next);
  }
};

/// Every output is a smooth function of all inputs, of any kind and on any domain.
struct Smooth {
  template <class... Fields>
  KOKKOS_FUNCTION void operator()(int /*e*/, std::int64_t /*q*/, Fields&... fields) const {
    mix(fields...);
  }

  template <int Dim, class... Fields>
  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& /*at*/, Fields&... fields) const {
    mix(fields...);
  }

  template <class... Fields>
  KOKKOS_FUNCTION static void mix(Fields&... fields) {
    Dual<double> sum;
    int count = 0;
    const auto visit = [&](auto& scalar) {
      using Scalar = std::remove_reference_t<decltype(scalar)>;
      if constexpr (std::is_const_v<Scalar>) {
        sum += sin(scalar / 3 + ++count);
      } else if constexpr (std::is_same_v<Scalar, double>) {
        scalar = cos(sum + ++count).value;
      } else {
        scalar = cos(sum + ++count);
      }
    };
    (detail::each_scalar(visit, fields), ...);
  }
};

class Linearized : public EngineChecks {
 protected:
  /// Both have so many vectors in x and in y, and `jacobian` is linearized at `state`.
  template <int Inputs, int Outputs>
  static void expect_differences(Dice& dice, const Operator<double>& residual,
                                 const Operator<double>& jacobian,
                                 const Stacked<double, Inputs>& state) {
    constexpr double step = 1e-6;
    const Stacked<double, Inputs> x(residual.input_sizes());
    const Stacked<double, Outputs> y(residual.output_sizes());
    const std::vector<double> direction = words_of(dice.reals<double>(x.all.extent_int(0)));
    const auto result = [&](const Operator<double>& a, double of_state, double of_direction) {
      std::vector<double> entries = words_of(state.all);
      for (std::size_t k = 0; k < entries.size(); ++k) {
        entries[k] = of_state * entries[k] + of_direction * direction[k];
      }
      Kokkos::deep_copy(x.all, view_of(entries));
      a.apply(Exec(), x.views, y.views);
      return words_of(y.all);
    };
    const std::vector<double> slopes = result(jacobian, 0, 1);
    const std::vector<double> ahead = result(residual, 1, step);
    const std::vector<double> behind = result(residual, 1, -step);
    const double size = detail::largest_magnitude(slopes);
    EXPECT_GT(size, 1e-2);
    for (std::size_t k = 0; k < slopes.size(); ++k) {
      ASSERT_NEAR(slopes[k], (ahead[k] - behind[k]) / (2 * step), 1e-7 * size) << "at " << k;
    }
  }

  template <int Inputs>
  static Stacked<double, Inputs> random_state(Dice& dice, const std::vector<VectorSize>& sizes) {
    Stacked<double, Inputs> state(sizes);
    Kokkos::deep_copy(state.all, dice.reals<double>(state.all.extent_int(0)));
    return state;
  }

  /// The state has entries where the restriction is constrained too.
  template <class Scalar>
  void expect_the_jacobian_by_hand() const {
    Dice dice(3, 6);
    const auto basis = tensor<Scalar>(2, gauss_line(3, 4));
    const auto mesh = dice.geometry<Scalar, 2>(basis, basis.axis(0));
    const Restriction<> all = dice.chain(9);
    const HostMatrix<bool> is_fixed("is_fixed", all.num_unknowns(), 2);
    is_fixed(1, 0) = is_fixed(4, 1) = true;
    const auto u = field<Strain<Scalar>, Sizes<3, 4>>(basis, all.constrained(exec_, is_fixed));
    std::vector<Scalar> small(is_fixed.size());
    std::generate(small.begin(), small.end(),
                  [&] { return static_cast<Scalar>(dice.real() / 20); });
    const View<Scalar*> entries = view_of(small);
    const View<Scalar**> state(entries.data(), all.num_unknowns(), 2);
    const auto jacobian =
        make_operator(exec_, mesh, inputs(linearized(u, state)), outputs(u), NeoHookean{});
    expect_right(jacobian, "columns");
    const FullMatrix<Scalar, 1, 1> by_hand(
        make_operator(exec_, mesh, inputs(u, frozen(u, state)), outputs(u), NeoHookean{}));
    by_hand.expect_assembled(jacobian.assemble(exec_));
    expect_matrices(jacobian);
  }
};

TEST_P(Linearized, IsTheJacobianByHandWithItsDiagonalsAndMatrix) {
  expect_the_jacobian_by_hand<double>();
  expect_the_jacobian_by_hand<float>();
}

TEST_P(Linearized, ServesPlasticityAndLeavesItsState) {
  Dice dice(1, 9);
  const auto basis = tensor(2, gauss_line(3, 4));
  const auto mesh = dice.geometry<double, 2>(basis, basis.axis(0));
  const Restriction<> all = dice.chain(9);
  const auto u = field<Strain<double>>(basis, all);
  const auto old = point_data<Plasticity::Matrix>(filled<double***>(0.1, dice.elements(), 4, 16));
  const auto next = filled<double***>(7, dice.elements(), 4, 16);
  const auto out = outputs(u, point_data<Plasticity::Matrix>(next));
  const auto state = random_state<1>(dice, {{all.num_unknowns(), 2}});
  const auto jacobian =
      make_operator(exec_, mesh, inputs(linearized(u, state.views[0]), old), out, Plasticity{});
  expect_matrices(jacobian);
  EXPECT_THAT(words_of(next), testing::Each(7));
  expect_differences<1, 1>(dice, make_operator(exec_, mesh, inputs(u, old), out, Plasticity{}),
                           jacobian, state);
  EXPECT_THAT(words_of(next),
              testing::AllOf(testing::Contains(0.1), testing::Contains(testing::Gt(0.2))));
}

TEST_P(Linearized, TakesSeveralInputsOfAnyKindOnAnyDomain) {
  const TurnedPairs<2> pairs(17, 0.05);
  Dice dice(1, 1);
  dice.on_elements(pairs.elements());
  const auto basis = tensor(2, gauss_line(3, 4));
  const auto open = lagrange({.nodes = 2, .points = 4, .node_rule = Rule::gauss});
  const Restriction<> nodes = dice.chain(9);
  const Restriction<> edges = dice.chain(12);
  const auto u = field<ValuesAndGradients<double, 2>>(basis, nodes);
  const auto fixed =
      frozen(field<Values<double, 2>>(basis, nodes), dice.reals<double>(nodes.num_unknowns()));
  const auto state = random_state<2>(dice, {{nodes.num_unknowns(), 1}, {edges.num_unknowns(), 1}});
  const auto check = [&](const auto& domain, const auto& e) {
    const auto out = outputs(e, integral<Tensor<double, 2>>());
    const auto jacobian = make_operator(
        exec_, domain, inputs(linearized(u, state.views[0]), fixed, linearized(e, state.views[1])),
        out, Smooth{});
    expect_differences<2, 2>(dice, make_operator(exec_, domain, inputs(u, fixed, e), out, Smooth{}),
                             jacobian, state);
    const Report report = cross_check(exec_, jacobian);
    EXPECT_TRUE(report.passed()) << report;
  };
  const auto curl = VectorBasis<double>::nedelec(exec_, 2, basis.axis(0), open, options());
  const auto div = VectorBasis<double>::raviart_thomas(exec_, 2, basis.axis(0), open, options());
  check(pairs.geometry({2, basis.axis(0)}, options()).interior(exec_, pairs.pairs()),
        field<VectorsAndCurls<double, 2>>(curl, edges));
  check(dice.points<double>(2, 3), field<VectorsAndDivergences<double, 2>>(div, edges));
}

TEST_P(Linearized, RefusesAMaximumAndAStateOfAnotherSize) {
  const auto u = field<Values<double, 1>>(tensor(1, gauss_line(2, 2)), discontinuous(3, 2));
  const auto make_at = [&](int unknowns) {
    make_operator(exec_, inputs(linearized(u, View<double*>("state", unknowns))),
                  outputs(u, maximum<double>()), Smooth{});
  };
  EXPECT_REFUSED(make_at(6), "output 1: expected no maximum");
  EXPECT_REFUSED(make_at(5), "input 0: expected the state to have extents");
}

INSTANTIATE_WITH_HIP_EXTENDED(Linearized);

}  // namespace
}  // namespace sumfact::tests::linearized_test
