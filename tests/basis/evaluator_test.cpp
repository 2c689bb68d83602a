// The Evaluator in a user's kernel, on teams of every form that the execution space allows.
#include <sumfact/detail/check/reference.hpp>

#include "support/paths.hpp"

namespace sumfact::tests::evaluator_test {

/// Its slope is carried through a linear map just as its value is.
struct alignas(16) Dual {
  double value;
  double slope;

  KOKKOS_FUNCTION Dual operator-() const { return {-value, -slope}; }
  KOKKOS_FUNCTION Dual operator+(Dual b) const { return {value + b.value, slope + b.slope}; }
  KOKKOS_FUNCTION void operator+=(Dual b) { *this = *this + b; }
  KOKKOS_FUNCTION friend Dual operator*(double a, Dual b) { return {a * b.value, a * b.slope}; }
};

using Policy = Kokkos::TeamPolicy<Exec>;

/// One verb on each element, with no barrier of its own. The output tile starts at 1.
template <class Basis>
struct OneVerb {
  Basis basis;
  Op op;
  Update update;
  View<double**> in;
  View<double***> out;

  KOKKOS_FUNCTION void operator()(const Policy::member_type& team) const {
    const int e = team.league_rank();
    const auto tiles = basis.template tiles<Dual>(team);
    Dual* const at_points = detail::differentiates(op) ? tiles.du : tiles.uq;
    const bool forward = detail::flow_of(op) == detail::Flow::forward;
    Dual* const from = forward ? tiles.u : at_points;
    Dual* const to = forward ? at_points : tiles.u;
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, in.extent_int(1)), [&](int k) {
      from[k] = {in(e, k), -2 * in(e, k)};
    });
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, out.extent_int(1)), [&](int k) {
      to[k] = {1, -2};
    });
    if (op == Op::interp) {
      basis.interp(team, from, to, tiles.work, update);
    } else if (op == Op::grad) {
      basis.grad(team, from, to, tiles.work, update);
    } else if (op == Op::interp_transpose) {
      basis.interp_transpose(team, from, to, tiles.work, update);
    } else {
      basis.grad_transpose(team, from, to, tiles.work, update);
    }
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, out.extent_int(1)), [&](int from_end) {
      const int k = out.extent_int(1) - 1 - from_end;  // What another thread wrote.
      out(e, k, 0) = to[k].value;
      out(e, k, 1) = to[k].slope / -2;
    });
  }
};

template <class Basis>
struct Weights {
  Basis basis;
  View<double*> w;

  KOKKOS_FUNCTION void operator()(int q) const { w(q) = basis.weight(q); }
};

namespace {

/// Threads and vector lengths.
std::vector<std::pair<int, int>> team_forms() {
  if (detail::is_host<Exec>) {
    return {{1, 1}, {std::min(Exec().concurrency(), 3), 4}};
  }
  return {{1, 1}, {7, 1}, {5, 4}, {3, 32}, {128, 1}};
}

template <class Basis>
void expect_verb(const Basis& basis, const std::vector<Basis1D>& axes, Op op, Update update) {
  constexpr int elements = 3;
  const int at_points = basis.num_points() * (detail::differentiates(op) ? std::ssize(axes) : 1);
  const bool forward = detail::flow_of(op) == detail::Flow::forward;
  const int in_size = forward ? basis.num_nodes() : at_points;
  const int out_size = forward ? at_points : basis.num_nodes();
  const std::vector<double> given = random_values(elements * in_size, 4);
  const View<double*> in = view_of(given);

  for (const auto& [threads, lanes] : team_forms()) {
    const auto out = filled<double***>(NAN, elements, out_size, 2);
    Kokkos::parallel_for(
        Policy(elements, threads, lanes)
            .set_scratch_size(0, Kokkos::PerTeam(basis.template scratch_bytes<Dual>())),
        OneVerb<Basis>{basis, op, update, View<double**>(in.data(), elements, in_size), out});
    const std::vector<double> words = words_of(out);
    for (int e = 0; e < elements; ++e) {
      const auto first = given.begin() + e * in_size;
      const detail::Reference expected =
          detail::evaluate_reference(axes, op, std::vector<long double>(first, first + in_size));
      for (int k = 0; k < 2 * out_size; ++k) {
        ASSERT_NEAR(words[2 * e * out_size + k],
                    expected.values[k / 2] + (update == Update::add ? 1 : 0),
                    1e-14 * (1 + expected.magnitude))
            << op << " on " << threads << " threads of " << lanes << " lanes";
      }
    }
  }
}

template <int Dim, class Size>
void expect_every_verb(const std::vector<Basis1D>& axes) {
  const TensorBasis<double> owner(Exec(), axes, {.path = Path::portable});
  const Evaluator<double, Dim, Size> basis(owner);
  for (const Op op : detail::contractions) {
    expect_verb(basis, axes, op, Update::overwrite);
    expect_verb(basis, axes, op, Update::add);
  }
  const View<double*> w("w", basis.num_points());
  Kokkos::parallel_for(w.size(), Weights<Evaluator<double, Dim, Size>>{basis, w});
  EXPECT_THAT(words_of(w),
              testing::Pointwise(testing::DoubleNear(1e-15),
                                 detail::evaluate_reference(axes, Op::weights, {}).values));
}

TEST(Evaluators, WithFixedSizes) {
  expect_every_verb<1, Sizes<3, 5>>({random_basis(3, 5)});
  expect_every_verb<2, Sizes<4, 2>>({random_basis(4, 2), random_basis(4, 2, 1)});
  expect_every_verb<3, Sizes<3, 4>>(
      {random_basis(3, 4), random_basis(3, 4, 1), random_basis(3, 4)});
}

TEST(Evaluators, WithRunTimeSizes) {
  expect_every_verb<1, AnySizes>({random_basis(6, 2)});
  expect_every_verb<2, AnySizes>({random_basis(1, 3), random_basis(4, 1)});
  expect_every_verb<3, AnySizes>({random_basis(2, 5), random_basis(4, 3), random_basis(3, 4)});
}

TEST(Evaluators, KeepTheirTablesAlive) {
  const auto make = [](int p) {
    return TensorBasis<double>(Exec(), 3, lagrange({.nodes = p, .points = p + 1}),
                               {.path = Path::portable});
  };
  const Evaluator<double, 3> rule(make(3));
  const TensorBasis<double> other = make(2);  // It would take the memory of the first.
  const View<double*> w("w", 1);
  Kokkos::parallel_for(1, Weights<Evaluator<double, 3>>{rule, w});
  EXPECT_THAT(words_of(w), all_near(std::pow(gauss(4).weights[0], 3)));
}

TEST(Evaluators, RefuseAnotherBasis) {
  const TensorBasis<double> basis(Exec(), {random_basis(3, 4), random_basis(3, 5)},
                                  {.path = Path::portable});
  EXPECT_REFUSED((Evaluator<double, 3>(basis)), "dimension 3, got 2");
  EXPECT_REFUSED((Evaluator<double, 2, Sizes<3, 4>>(basis)), "got 3 and 5 on axis 1");
}

struct InPlace {
  Evaluator<double, 2> basis;

  KOKKOS_FUNCTION void operator()(const Policy::member_type& team) const {
    const auto tiles = basis.tiles<double>(team);
    basis.interp(team, tiles.u, tiles.u, tiles.work);
  }
};

TEST(Evaluators, EXTENDED(AbortIfTheirTilesOverlap)) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // Neither threads nor a GPU survive a fork.
  const TensorBasis<double> basis(Exec(), 2, random_basis(3, 3), {.path = Path::portable});
  const InPlace kernel{Evaluator<double, 2>(basis)};
  const auto run = [&] {
    Kokkos::parallel_for(Policy(1, 1).set_scratch_size(0, Kokkos::PerTeam(4096)), kernel);
    Kokkos::fence();
  };
  EXPECT_DEATH(run(), "the tiles of a call overlap");
}

}  // namespace
}  // namespace sumfact::tests::evaluator_test
