// Operators of several fields, on results that can be worked out by hand, and their bad arguments.
// The mesh has two linear elements, whose points are their nodes.
#include <cmath>

#include "support/random_operators.hpp"

namespace sumfact::tests::fields_test {
namespace {

using One = Values<double, 1>;
using Two = Values<double, 1, 2>;
using testing::ElementsAre;
using testing::HasSubstr;

struct Product {
  KOKKOS_FUNCTION void operator()(int /*e*/, std::int64_t /*q*/, const One& u, const One& s, One& v,
                                  Two& w) const {
    v.value[0] = s.value[0] * s.value[0] * u.value[0];
    w = {{u.value[0], s.value[0]}};
  }
};

class Fields : public testing::Test {
 protected:
  static Restriction<> restriction_of(const std::vector<int>& indices, int unknowns) {
    const HostMatrix<const int> view(indices.data(), indices.size() / 2, 2);
    return {Exec(), view, unknowns};
  }

  static TensorBasis<double> basis_of(const Basis1D& line, Path path = Path::portable) {
    return {Exec(), 1, line, {.path = path}};
  }

  /// `s` is the second input.
  template <class... Domain>
  Operator<double> product(const Field<One>& s, const Domain&... domain) const {
    return make_operator(exec_, domain..., inputs(u_, s), outputs(u_, w_), Product{});
  }

  Exec exec_;
  TensorBasis<double> basis_ = basis_of(collocated_basis(2));
  Restriction<> all_ = restriction_of({0, 1, 1, 2}, 3);
  Field<One> u_ = field<One>(basis_, all_);
  Field<Two> w_ = field<Two>(basis_, restriction_of({3, 2, 1, 0}, 4));
  View<double*> x_ = view_of<double>({1, 2, 3});
  View<double*> v_ = filled<double*>(9, 3);
  View<double**> y_ = filled<double**>(9, 4, 2);
};

TEST_F(Fields, TakeOneVectorForSeveralInputs) {
  const Operator<double> a = product(u_);
  for (const Operator<double>& engine : {a, a.unfused()}) {
    engine.apply(exec_, std::tie(x_, x_), std::tie(v_, y_));
    EXPECT_THAT(words_of(v_), ElementsAre(1, 16, 27));
    EXPECT_THAT(words_of(y_), ElementsAre(3, 3, 2, 2, 2, 2, 1, 1));
  }
  EXPECT_THAT(a.input_sizes(), ElementsAre(VectorSize{3, 1}, VectorSize{3, 1}));
  EXPECT_THAT(a.output_sizes(), ElementsAre(VectorSize{3, 1}, VectorSize{4, 2}));
}

TEST_F(Fields, AFrozenInputSharesItsViewAndKeepsItAlive) {
  View<double*> state = view_of<double>({1, 1, 1});
  const Operator<double> a = product(frozen(u_, state));
  Kokkos::deep_copy(state, 2);
  state = {};
  a.apply(exec_, x_, std::tie(v_, y_));
  EXPECT_THAT(words_of(v_), ElementsAre(4, 16, 12));
  EXPECT_THAT(a.input_sizes(), testing::SizeIs(1));
}

TEST_F(Fields, AFrozenInputKeepsItsDirichletDataAndItsSigns) {
  const Kokkos::View<bool*, Kokkos::HostSpace> mask("mask", 3);
  mask(0) = mask(2) = true;
  const int signs[] = {-1, 1, 1, 1};
  const HostMatrix<const int> by_node(signs, 2, 2);
  for (const Restriction<>& own : {all_.constrained(exec_, mask).with_signs(exec_, by_node),
                                   all_.with_signs(exec_, by_node).constrained(exec_, mask)}) {
    const Operator<double> a = product(frozen(field<One>(basis_, own), view_of<double>({4, 5, 6})));
    for (const Operator<double>& engine : {a, a.unfused()}) {
      engine.apply(exec_, x_, std::tie(v_, y_));
      EXPECT_THAT(words_of(y_), ElementsAre(3, 6, 2, 5, 2, 5, 1, -4));
    }
    EXPECT_TRUE(cross_check(exec_, a).passed());
  }
}

TEST_F(Fields, ASumKeepsTheConstraintsOfEachTerm) {
  const Kokkos::View<bool*, Kokkos::HostSpace> mask("mask", 3);
  mask(0) = true;
  const Operator<double> free = product(frozen(u_, view_of<double>({1, 1, 1})));
  u_ = field<One>(basis_, all_.constrained(exec_, mask));
  const Operator<double> sum = product(frozen(u_, view_of<double>({2, 2, 2}))) + free.unfused();
  sum.apply(exec_, x_, std::tie(v_, y_));
  EXPECT_THAT(words_of(v_), ElementsAre(1, 20, 15));
  sum.apply(exec_, x_, std::tie(v_, y_), Update::add);
  EXPECT_THAT(words_of(v_), ElementsAre(2, 40, 30));
  EXPECT_THAT(sum.describe().kernel, HasSubstr("] + [portable: unfused 1d-p2q2"));
  const Report report = cross_check(exec_, sum);
  EXPECT_TRUE(report.passed()) << report;
  EXPECT_THAT(report.findings.back().call, HasSubstr("term 1"));
  EXPECT_REFUSED(sum + product(u_), "got (3 x 1) -> (3 x 1, 4 x 2) and (3 x 1, 3 x 1) ->");
}

TEST_F(Fields, WithNoElementsClearTheirOutputs) {
  u_ = field<One>(basis_, restriction_of({}, 3));
  w_ = field<Two>(basis_, restriction_of({}, 4));
  product(u_).unfused().apply(exec_, std::tie(x_, x_), std::tie(v_, y_));
  EXPECT_THAT(words_of(y_), testing::Each(0.0));
  EXPECT_TRUE(cross_check(exec_, product(u_)).passed());
}

TEST_F(Fields, AreAppliedWithNoAllocationOrFence) {
  const Operator<double> a = product(u_) + product(u_).unfused();
  const auto apply = [&] { a.apply(exec_, std::tie(x_, x_), std::tie(v_, y_)); };
  apply();  // Kokkos may grow its scratch memory.
  EXPECT_EQ(allocations_and_fences(apply), 0);
  EXPECT_GT(allocations_and_fences([&] { a.unfused(); }), 0) << "the control";
}

TEST_F(Fields, ThatDoNotBelongTogetherAreRefusedByName) {
  const auto with_line = [&](const Basis1D& line) { product(field<One>(basis_of(line), all_)); };
  EXPECT_REFUSED(with_line(lagrange({.nodes = 2, .points = 3})),
                 "input 1 to have the quadrature points of output 0, got 3 points in place of 2");
  EXPECT_REFUSED(with_line(lagrange({.nodes = 2, .points = 2})), "other points on axis 0");
  EXPECT_REFUSED(with_line(lagrange_on({-1, 1}, {{-1, 1}, {2, 2}})), "other weights on axis 0");
  EXPECT_REFUSED(with_line(collocated_basis(3)), "input 1: expected the restriction to have the 3");
  EXPECT_REFUSED(product(field<One>(basis_, restriction_of({0, 1}, 2))),
                 "input 1 to have the 2 elements of output 0, got 1");
  const auto dense = [&](double weight) {
    return field<One>(DenseBasis<double>(exec_, 1, {1, 0, 0, 1}, {0, 0, 0, 0}, {1, weight},
                                         {.path = Path::portable}),
                      all_);
  };
  EXPECT_NO_THROW(product(dense(1 + 1e-15)));
  EXPECT_REFUSED(product(dense(1.001)), "got other weights");
  EXPECT_REFUSED(product(frozen(u_, View<double*>("state", 4))), "input 1: expected the state");
  EXPECT_REFUSED(product(field<One>(basis_, all_.constrained(exec_, View<bool**>("mask", 3, 2)))),
                 "input 1: expected the 2 components of the restriction's mask, got 1");

  const Points<double> two(exec_, View<double**>("x", 2, 1), view_of<int>({0, 1, 2}));
  EXPECT_REFUSED(product(dense(1), two), "input 1 to have a TensorBasis");
  EXPECT_REFUSED(product(field<One>(basis_of(random_basis(2, 2)), all_), two), "has no nodes");
  EXPECT_REFUSED(
      product(u_, Points<double>(exec_, View<double**>("x", 2, 1), view_of<int>({0, 2}))),
      "the points to have the 2 elements");
  EXPECT_REFUSED(
      product(u_, Points<double>(exec_, View<double**>("x", 2, 3), view_of<int>({0, 1, 2}))),
      "dir = 1");
  if (available(exec_, Path::hip)) {
    EXPECT_REFUSED(product(field<One>(basis_of(collocated_basis(2), Path::hip), all_)),
                   "expected all bases on one path");
  }
  const Field<One> input = u_;
  u_ = dense(1);  // Two points of Gauss and of Lobatto have the same weights.
  EXPECT_REFUSED(with_line(lagrange({.nodes = 2, .points = 2})),
                 "input 1 to have the quadrature points of output 1, got other points");
  u_ = frozen(u_, x_);
  EXPECT_REFUSED(product(input), "output 0: expected a field that is not frozen");
}

TEST_F(Fields, RefuseBadVectorsBeforeWriting) {
  const Operator<double> a = product(u_);
  const auto inside_y = View<double*>(y_.data(), 3);
  EXPECT_REFUSED(a.apply(exec_, x_, std::tie(v_, y_)), "expected 2 vectors in x");
  EXPECT_REFUSED(a.apply(exec_, std::tie(x_, x_), v_), "and 2 in y, got 2 and 1");
  EXPECT_REFUSED(a.apply(exec_, std::tie(x_, x_), std::tuple(v_, View<double*>("w", 4))),
                 "y[1] to have extents (unknown = 4, comp = 2), got (4)");
  EXPECT_REFUSED(a.apply(exec_, std::tie(x_, v_), std::tie(v_, y_)), "y[0] and x[1] to lie apart");
  EXPECT_REFUSED(a.apply(exec_, std::tie(x_, x_), std::tie(inside_y, y_)), "y[1] and y[0]");
  EXPECT_REFUSED(
      (product(frozen(u_, x_)) + product(frozen(u_, v_))).apply(exec_, x_, std::tie(v_, y_)),
      "y[0] and the state of a frozen input");
  const View<double**> moving("x", 3, 1);
  const Operator<double> at_points =
      product(u_, Points<double>(exec_, moving, view_of<int>({0, 1, 3})));
  EXPECT_REFUSED(at_points.apply(exec_, std::tie(x_, x_), std::tuple(moving, y_)),
                 "y[0] and the points");
  EXPECT_THAT(words_of(v_), testing::Each(9));
  EXPECT_THAT(words_of(y_), testing::Each(9));
}

}  // namespace
}  // namespace sumfact::tests::fields_test
