// A physics with a state of its own, and physics that random inputs do not suit.
#include "support/meshes.hpp"

namespace sumfact::tests::state_test {
namespace {

using One = Values<double, 1>;
using testing::Each;
using testing::HasSubstr;

/// Like a material with a history, it reads the old state at each point and writes the next.
struct Material {
  enum Law { linear, square, root, never_finite, counts_its_calls };

  Law law;
  View<const double**> old;
  View<double**> next;

  KOKKOS_FUNCTION void operator()(int e, std::int64_t q, const One& u, One& v) const {
    const double x = u.value[0];
    const double responses[] = {x, x * x, std::sqrt(x), std::sqrt(-1 - x * x),
                                std::sqrt(x) + next(e, q)};
    v.value[0] = old(e, q) * responses[law];
    next(e, q) += 1 + x * x;
  }
};

class States : public OnEachPath {
 protected:
  Operator<double> named(Material::Law law) const {
    return make_operator(exec_, inputs(u_), outputs(u_), Material{law, old_, next_}, old_, next_);
  }

  Operator<double> unnamed(Material::Law law) const {
    return make_operator(exec_, inputs(u_), outputs(u_), Material{law, old_, next_}, old_,
                         View<double**>("other", 3, 2));
  }

  void SetUp() override {
    OnEachPath::SetUp();
    Kokkos::deep_copy(next_, 5);
  }

  Field<One> u_ =
      field<One>(TensorBasis<double>(exec_, 1, collocated_basis(2), {.path = GetParam()}),
                 discontinuous(3, 2));
  View<const double**> old_ = filled<double**>(3, 3, 2);
  View<double**> next_{"next", 3, 2};
  View<double*> x_ = filled<double*>(2, 6);
  View<double*> y_{"y", 6};
};

TEST_P(States, AreChangedOnlyByAnApply) {
  const Operator<double> a = named(Material::linear);
  const Report report = cross_check(exec_, a);
  EXPECT_TRUE(report.passed()) << report;
  a.diagonal(exec_, y_);
  EXPECT_THAT(words_of(y_), Each(3));
  a.assemble(exec_);
  EXPECT_REFUSED(named(Material::square).diagonal(exec_, y_), "nonlinear");
  EXPECT_THAT(words_of(next_), Each(5));

  const Setting on("SUMFACT_VERIFY", "1");
  named(Material::linear).apply(exec_, x_, y_);
  EXPECT_THAT(words_of(next_), Each(10));
}

TEST_P(States, AreNoPlaceForAnOutput) {
  const Operator<double> a = named(Material::linear);
  for (const double* data : {old_.data(), static_cast<const double*>(next_.data())}) {
    const View<double*> y(const_cast<double*>(data), 6);
    EXPECT_REFUSED(a.apply(exec_, x_, y), "named after the physics");
    EXPECT_REFUSED((a + a.unfused()).diagonal(exec_, y), "named after the physics");
  }
  EXPECT_THAT(words_of(old_), Each(3));
  EXPECT_THAT(words_of(next_), Each(5));
}

TEST_P(States, AreCheckedOnInputsThatThePhysicsCanTake) {
  const Report report = cross_check(exec_, named(Material::root));
  EXPECT_TRUE(report.passed()) << report;
  EXPECT_THAT(report.skipped, testing::Not(testing::Contains(HasSubstr("not finite"))));
}

TEST_P(States, FailACheckThatCanCompareNothing) {
  const auto says = [](const char* why) {
    return testing::Contains(testing::Field(&Finding::call, HasSubstr(why)));
  };
  const Report empty = cross_check(exec_, named(Material::never_finite));
  EXPECT_FALSE(empty.passed());
  EXPECT_THAT(empty.findings, says("nothing was compared"));
  const Report changing = cross_check(exec_, unnamed(Material::counts_its_calls));
  EXPECT_FALSE(changing.passed());
  EXPECT_THAT(changing.findings, says("another result at each call"));
}

INSTANTIATE_WITH_HIP_EXTENDED(States);

}  // namespace
}  // namespace sumfact::tests::state_test
