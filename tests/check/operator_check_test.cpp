// cross_check and SUMFACT_VERIFY find a fault in each engine of an operator. Kokkos Tools switch it
// on in the physics for one launch, so that the library needs no hook for it.
#include <cmath>
#include <numeric>
#include <string_view>

#include "support/random_operators.hpp"

namespace sumfact::tests::operator_check_test {
namespace {

using Point = Values<double, 2, 2>;
using testing::HasSubstr;

constexpr int bad_point = 5;

/// Its last output is off by `shift(0)` in one component, at one point of element `bad_element`.
struct Faulty {
  View<double*> shift;
  int bad_element;

  KOKKOS_FUNCTION void operator()(int e, std::int64_t q, const Point& u, Point& v, Point& w) const {
    v = u;
    (*this)(e, q, u, w);
  }

  KOKKOS_FUNCTION void operator()(int e, std::int64_t q, const Point& u, Point& w) const {
    w.value[0] = u.value[0] * u.value[1];
    w.value[1] = u.value[0] + (e == bad_element && q % 9 == bad_point ? shift(0) : 0);
  }
};

/// While it lives, sets the shift for one apply of an engine, counting from 0, or for all if that
/// is negative. The reference launches neither of the two kernels that an apply starts with.
class FaultInApply {
 public:
  FaultInApply(const View<double*>& shift, double size, int apply) {
    plan = {shift.data(), size, apply, 0};
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
        [](const char* name, std::uint32_t, std::uint64_t*) {
          const std::string_view label = name;
          if (label == "sumfact::operator" || label == "sumfact::operator::gather") {
            set(plan.apply < 0 || plan.count++ == plan.apply ? plan.size : 0);
          } else if (label == "sumfact::operator::scatter") {
            set(0);
          }
        });
  }

  FaultInApply(const FaultInApply&) = delete;
  FaultInApply& operator=(const FaultInApply&) = delete;

  ~FaultInApply() {
    Kokkos::Tools::Experimental::set_callbacks({});
    set(0);
  }

  static void set(double shift) {
    Kokkos::deep_copy(View<double*>(plan.shift, 1),
                      Kokkos::View<double*, Kokkos::HostSpace>(&shift, 1));
  }

 private:
  static inline struct Plan {
    double* shift;
    double size;
    int apply;
    int count;
  } plan;
};

class OperatorChecks : public OperatorsOnEachPath {
 protected:
  /// Each of the 9 points of an element lies on a node, and that has an unknown of its own.
  static Restriction<> discontinuous(int elements) {
    const HostMatrix<int> indices("indices", elements, 9);
    std::iota(indices.data(), indices.data() + indices.size(), 0);
    return {Exec(), indices, 9 * elements};
  }

  template <class... Listed, class Basis, class... Domain>
  Operator<double> faulty(const Basis& basis, int elements, const Domain&... domain) const {
    const auto u = field<Point, Listed...>(basis, discontinuous(elements));
    return make_operator(exec_, domain..., inputs(u), outputs(u, u), Faulty{shift_, elements - 1});
  }

  static auto is_at_the_fault(int elements, int output = 1) {
    using testing::Field;
    return testing::AllOf(Field("op", &Finding::op, Op::apply),
                          Field("field", &Finding::field, output),
                          Field("unknown", &Finding::unknown, 9 * (elements - 1) + bad_point),
                          Field("component", &Finding::component, 1),
                          Field("element", &Finding::element, elements - 1));
  }

  /// Plants the fault in one engine after another. Returns their names.
  std::string expect_each_engine_caught(const Operator<double>& a, int elements) const {
    const Report clean = cross_check(exec_, a);
    EXPECT_TRUE(clean.passed()) << clean;
    const auto output = static_cast<int>(a.output_sizes().size()) - 1;
    std::string engines;
    for (int apply = 0; apply < std::ssize(clean.findings); ++apply) {
      const FaultInApply fault(shift_, apply % 2 == 0 ? 1e-11 : NAN, apply);
      const Report report = cross_check(exec_, a);
      for (int k = 0; k < std::ssize(report.findings); ++k) {
        EXPECT_EQ(report.findings[k].passed(), k != apply) << report.findings[k];
      }
      if (apply % 2 == 0) {  // A NaN spreads over its element.
        EXPECT_THAT(report.worst(), is_at_the_fault(elements, output));
        EXPECT_THAT(detail::text(report), HasSubstr(detail::text("output ", output, ", unknown ",
                                                                 report.worst().unknown)));
      }
      engines += report.worst().kernel + "\n";
    }
    return engines;
  }

  static void expect_engines(const std::string& engines, const std::string& gpu_kernel,
                             const std::string& host_kernel) {
    EXPECT_THAT(engines, HasSubstr(": unfused"));
    EXPECT_THAT(engines,
                HasSubstr(detail::is_host<Exec> ? host_kernel : "portable: " + gpu_kernel));
    if (available(Exec(), Path::hip)) {
      EXPECT_THAT(engines, HasSubstr("hip: " + gpu_kernel));
    }
  }

  TensorBasis<double> collocated() const { return {exec_, 2, collocated_basis(3), options()}; }

  View<double*> shift_{"shift", 1};
};

TEST_P(OperatorChecks, FindAFaultInEachEngineOfTensorBases) {
  expect_engines(expect_each_engine_caught(faulty<Sizes<3, 3>>(collocated(), 20), 20), "columns",
                 "portable: simd");
}

TEST_P(OperatorChecks, FindAFaultInEachEngineOfDenseBases) {
  const auto dense = dense_basis_of<double>({2, collocated_basis(3)}, options());
  expect_engines(expect_each_engine_caught(faulty(dense, 20), 20), "dense", "portable: simd");
}

TEST_P(OperatorChecks, FindAFaultInEachEngineAtPoints) {
  std::vector<double> nodes;  // Each element has each of its nodes three times.
  for (int k = 0; k < 3 * 27; ++k) {
    nodes.insert(nodes.end(), {k % 3 - 1.0, k / 3 % 3 - 1.0});  // NOLINT(bugprone-integer-division)
  }
  const auto words = view_of(nodes);
  const Points<double> at(exec_, View<double**>(words.data(), 81, 2),
                          view_of<int>({0, 27, 54, 81}));
  expect_engines(expect_each_engine_caught(faulty<Sizes<3, 3>>(collocated(), 3, at), 3), "points",
                 ": unfused");
}

TEST_P(OperatorChecks, FindAFaultInEachEngineOfOneBasis) {
  const auto a =
      make_operator<Point, Point>(exec_, collocated(), discontinuous(5), Faulty{shift_, 4});
  expect_engines(expect_each_engine_caught(a, 5), "tiles", "portable: simd");
}

TEST_P(OperatorChecks, SayWhereThePhysicsIsNotFinite) {
  Kokkos::deep_copy(shift_, NAN);
  const Report report = cross_check(exec_, faulty<Sizes<3, 3>>(collocated(), 4));
  EXPECT_TRUE(report.passed()) << report;
  EXPECT_THAT(report.skipped, testing::ElementsAre(HasSubstr("9 of the 72 entries of output 1")));
}

TEST_P(OperatorChecks, VerifyThrowsForAFaultInASmallMeshAndInASampleOfALargeOne) {
  const Setting on("SUMFACT_VERIFY", "1");
  for (const int elements : {20, 1500}) {
    const auto fused = faulty<Sizes<3, 3>>(collocated(), elements);
    const auto x = filled<double**>(0.3, 9 * elements, 2);
    const auto v = filled<double**>(1, 9 * elements, 2);
    const auto w = filled<double**>(2, 9 * elements, 2);
    for (const Operator<double>& a : {fused, fused.unfused()}) {
      a.apply(exec_, x, std::tie(v, w));
      a.apply(exec_, x, std::tie(v, w), Update::add);
      const FaultInApply fault(shift_, 1e-11, -1);
      // Every sample holds the last element.
      EXPECT_THAT([&] { a.apply(exec_, x, std::tie(v, w), Update::add); },
                  testing::Throws<Mismatch>(
                      testing::Property(&Mismatch::finding, is_at_the_fault(elements))));
    }
  }
}

struct CountCalls {
  View<int*> calls;

  KOKKOS_FUNCTION void operator()(int /*e*/, int /*q*/, const Point& u, Point& v) const {
    Kokkos::atomic_add(&calls(0), 1);
    v = u;
  }
};

TEST_P(OperatorChecks, VerifyLeavesAnOperatorOnOneBasisAndRestrictionAlone) {
  const Setting on("SUMFACT_VERIFY", "1");
  const View<int*> calls("calls", 1);
  make_operator<Point, Point>(exec_, collocated(), discontinuous(4), CountCalls{calls})
      .apply(exec_, filled<double**>(1, 36, 2), filled<double**>(0, 36, 2));
  EXPECT_THAT(words_of(calls), testing::ElementsAre(36));
}

INSTANTIATE_ON_EACH_PATH(OperatorChecks);

}  // namespace
}  // namespace sumfact::tests::operator_check_test
