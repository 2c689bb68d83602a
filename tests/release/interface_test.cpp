// Bases, verbs and checks, as a program written for 0.1.0 uses them. If a change makes this file
// fail, it breaks such programs too: mend the library, and leave the test as it is.
#include <concepts>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <type_traits>

#include <gmock/gmock.h>

// A program may include any of these by name. fused_interface_test.cpp takes them all at once.
#include <sumfact/basis_1d.hpp>
#include <sumfact/cross_check.hpp>
#include <sumfact/dense_basis.hpp>
#include <sumfact/device_tables.hpp>
#include <sumfact/enums.hpp>
#include <sumfact/evaluator.hpp>
#include <sumfact/fusion.hpp>
#include <sumfact/operator.hpp>
#include <sumfact/path.hpp>
#include <sumfact/points.hpp>
#include <sumfact/quadrature.hpp>
#include <sumfact/report.hpp>
#include <sumfact/restriction.hpp>
#include <sumfact/tensor_basis.hpp>

#include "support.hpp"

namespace release {
namespace {

using sumfact::Mapping, sumfact::Op, sumfact::Path, sumfact::Rule, sumfact::Update;
using testing::HasSubstr;

using Tensor = sumfact::TensorBasis<double>;
using Dense = sumfact::DenseBasis<double>;
using Ragged = sumfact::Points<double>;
using Padded = sumfact::PaddedPoints<double>;

static_assert(std::is_same_v<Tensor, sumfact::TensorBasis<double, Exec>>);
static_assert(std::is_same_v<Dense, sumfact::DenseBasis<double, Exec>>);
static_assert(std::is_same_v<Ragged, sumfact::Points<double, Exec>>);
static_assert(std::is_same_v<Padded, sumfact::PaddedPoints<double, Exec>>);
static_assert(std::copyable<sumfact::Basis1D> && std::copyable<Tensor> && std::copyable<Dense> &&
              std::copyable<Ragged> && std::copyable<Padded>);
static_assert(std::is_trivially_copyable_v<sumfact::DeviceTables<double>>);
static_assert(std::is_convertible_v<sumfact::Unavailable*, std::runtime_error*>);
static_assert(std::is_convertible_v<sumfact::Mismatch*, std::runtime_error*>);

/// Programs store enumerators and index arrays with them, so a new one must go last.
template <auto... enumerators>
constexpr bool count_from_zero() {
  int next = 0;
  return ((static_cast<int>(enumerators) == next++) && ...);
}

static_assert(count_from_zero<Op::interp, Op::grad, Op::interp_transpose, Op::grad_transpose,
                              Op::weights, Op::interp_grad, Op::interp_grad_transpose>());
static_assert(count_from_zero<Mapping::automatic, Mapping::lines, Mapping::slab, Mapping::flat,
                              Mapping::mfma, Mapping::team>());
static_assert(count_from_zero<Path::automatic, Path::portable, Path::hip>());
static_assert(count_from_zero<Update::overwrite, Update::add>());
static_assert(count_from_zero<Rule::gauss, Rule::lobatto>());
static_assert(count_from_zero<sumfact::Scatter::atomic, sumfact::Scatter::repeatable>());

/// With a space after each.
template <class... Parts>
std::string printed(const Parts&... parts) {
  std::ostringstream out;
  ((out << parts << ' '), ...);
  return out.str();
}

Dense dense_hats(sumfact::Options options) {
  return {Exec(), 1, {0.75, 0.25, 0.25, 0.75}, {-0.5, 0.5, -0.5, 0.5}, {0.5, 1.5}, options};
}

/// The two points of `hats`, in one element.
Ragged ragged_points() {
  return {Exec(), view_of<double**>({-0.5, 0.5}, 2, 1), view_of<int*>({0, 2}, 2)};
}

TEST(Release, EnumeratorsPrintAsTheirNames) {
  EXPECT_EQ(printed(Op::interp, Op::grad, Op::interp_transpose, Op::grad_transpose, Op::weights),
            "interp grad interp_transpose grad_transpose weights ");
  EXPECT_EQ(printed(Op::interp_grad, Op::interp_grad_transpose),
            "interp_grad interp_grad_transpose ");
  EXPECT_EQ(printed(Path::automatic, Path::portable, Path::hip), "automatic portable hip ");
  EXPECT_EQ(printed(Mapping::automatic, Mapping::lines, Mapping::slab, Mapping::flat, Mapping::mfma,
                    Mapping::team),
            "automatic lines slab flat mfma team ");
}

TEST(Release, RulesAndLagrangeBases) {
  const double root = 1 / std::sqrt(3.0);
  EXPECT_TRUE(near(sumfact::gauss(2).points, {-root, root}));
  EXPECT_TRUE(near(sumfact::lobatto(3).weights, {1. / 3, 4. / 3, 1. / 3}));
  EXPECT_THROW(sumfact::lobatto(1), std::invalid_argument);

  const sumfact::Basis1D usual = sumfact::lagrange({.nodes = 2, .points = 2});
  EXPECT_TRUE(near(usual.nodes(), {-1, 1}));
  EXPECT_TRUE(near(usual.points(), {-root, root}));
  const sumfact::LagrangeOptions named{
      .nodes = 2, .points = 3, .node_rule = Rule::gauss, .point_rule = Rule::lobatto};
  for (const auto& options : {named, {2, 3, Rule::gauss, Rule::lobatto}}) {
    EXPECT_TRUE(near(sumfact::lagrange(options).nodes(), {-root, root}));
    EXPECT_TRUE(near(sumfact::lagrange(options).points(), {-1, 0, 1}));
  }
  EXPECT_EQ(printed(sumfact::LagrangeOptions{}.nodes, sumfact::LagrangeOptions{}.points), "0 0 ");
}

TEST(Release, BasisFromTables) {
  const sumfact::Quadrature rule{.points = {-1, 0, 1}, .weights = {3, 4, 5}};
  const auto line = sumfact::Basis1D::from_tables({1, 2, 3, 4, 5, 6}, {7, 8, 9, 10, 11, 12}, rule);
  EXPECT_EQ(printed(line.num_nodes(), line.num_points()), "2 3 ");
  EXPECT_EQ(printed(line.interp(2, 0), line.grad(0, 1)), "5 8 ");
  EXPECT_TRUE(line.nodes().empty());
  EXPECT_EQ(line.points(), rule.points);
  EXPECT_EQ(line.weights(), rule.weights);
  EXPECT_THROW(line.interp(3, 0), std::invalid_argument);
}

/// Each verb overwrites by default, and then adds. The field is 3 + 2 x.
template <class Basis>
void expect_verbs_of_hats(const Basis& basis) {
  const Exec exec;
  EXPECT_EQ(printed(basis.dim(), basis.num_nodes(), basis.num_points()), "1 2 2 ");
  const auto u = view_of<double**>({1, 5}, 1, 2);
  const auto uq = nines<double**>(1, 2);
  const auto du = nines<double***>(1, 1, 2);
  basis.interp(exec, u, uq);
  basis.interp(exec, u, uq, Update::add);
  EXPECT_TRUE(holds(uq, {4, 8}));
  basis.grad(exec, u, du);
  basis.grad(exec, u, du, Update::add);
  EXPECT_TRUE(holds(du, {4, 4}));
  basis.interp_transpose(exec, uq, u);
  basis.interp_transpose(exec, uq, u, Update::add);
  EXPECT_TRUE(holds(u, {10, 14}));
  basis.grad_transpose(exec, du, u);
  basis.grad_transpose(exec, du, u, Update::add);
  EXPECT_TRUE(holds(u, {-8, 8}));
  basis.weights(exec, uq);
  EXPECT_TRUE(holds(uq, {0.5, 1.5}));
  EXPECT_THROW(basis.interp(exec, u, u), std::invalid_argument);

  EXPECT_EQ(basis.describe(Op::interp).path, Path::portable);
  EXPECT_EQ(basis.describe(Op::grad, u, du).path, Path::portable);
  EXPECT_EQ(basis.describe(Op::weights, uq).path, Path::portable);
}

TEST(Release, TensorVerbs) { expect_verbs_of_hats(Tensor(Exec(), 1, hats(), portable)); }

TEST(Release, DenseVerbs) { expect_verbs_of_hats(dense_hats(portable)); }

TEST(Release, OrderOfAxesComponentsAndDirections) {
  const sumfact::Basis1D line = sumfact::lagrange({.nodes = 2, .points = 5});
  const sumfact::TensorBasis<float> square(Exec(), {line, line}, portable);
  EXPECT_EQ(printed(square.dim(), square.num_nodes(), square.num_points()), "2 4 25 ");
  EXPECT_EQ(square.axis(1).points(), line.points());
  EXPECT_THROW(square.axis(2), std::invalid_argument);

  // The components are x + 2 y and 3 x + 4 y. In LayoutLeft they alternate in memory.
  const auto entries = view_of<float*>({-3, -7, -1, -1, 1, 1, 3, 7}, 8);
  const Kokkos::View<const float***, Kokkos::LayoutLeft> u(entries.data(), 1, 2, 4);
  const auto du = nines<float****>(1, 2, 2, 25);
  square.grad(Exec(), u, du);
  Numbers slopes;
  for (const double slope : {1, 2, 3, 4}) {
    slopes.insert(slopes.end(), 25, slope);
  }
  EXPECT_TRUE(holds(du, slopes));
}

TEST(Release, DeviceTables) {
  using Tables = sumfact::DeviceTables<double>;
  const Tensor basis(Exec(), 1, hats(), portable);
  const Tables tables = basis.device_tables();
  const Tables::Axis& axis = tables.axis[0];
  EXPECT_EQ(printed(tables.dim, axis.num_nodes, axis.num_points), "1 2 2 ");
  EXPECT_TRUE(near(entries_at(axis.interp, 4), {0.75, 0.25, 0.25, 0.75}));
  EXPECT_TRUE(near(entries_at(axis.grad, 4), {-0.5, 0.5, -0.5, 0.5}));
  EXPECT_TRUE(near(entries_at(axis.collocated_grad, 4), {-1, 1, -1, 1}));
  EXPECT_TRUE(near(entries_at(axis.weights, 2), {0.5, 1.5}));

  const double t[] = {3, 4, 5, 6};
  const Tables::Axis named{.num_nodes = 1,
                           .num_points = 2,
                           .interp = t,
                           .grad = t + 1,
                           .collocated_grad = t + 2,
                           .weights = t + 3};
  for (const Tables& own : {Tables{.dim = 3, .axis = {{}, {}, named}},
                            Tables{3, {{}, {}, {1, 2, t, t + 1, t + 2, t + 3}}}}) {
    const Tables::Axis& z = own.axis[2];
    EXPECT_EQ(printed(own.dim, z.num_nodes, z.num_points), "3 1 2 ");
    EXPECT_EQ(printed(*z.interp, *z.grad, *z.collocated_grad, *z.weights), "3 4 5 6 ");
  }
}

/// As `expect_verbs_of_hats`, at a set that has the same two points.
template <class Set, class Values, class Gradients>
void expect_verbs_at(const Set& at, const Values& up, const Gradients& dup) {
  const Exec exec;
  const Tensor basis(exec, 1, hats(), portable);
  const auto u = view_of<double**>({1, 5}, 1, 2);
  basis.interp(exec, at, u, up);
  basis.interp(exec, at, u, up, Update::add);
  EXPECT_TRUE(holds(up, {4, 8}));
  basis.grad(exec, at, u, dup);
  basis.grad(exec, at, u, dup, Update::add);
  EXPECT_TRUE(holds(dup, {4, 4}));
  basis.interp_grad(exec, at, u, up, dup);
  basis.interp_grad(exec, at, u, up, dup, Update::add);
  EXPECT_TRUE(holds(up, {4, 8}));
  EXPECT_TRUE(holds(dup, {4, 4}));
  basis.interp_transpose(exec, at, up, u);
  basis.interp_transpose(exec, at, up, u, Update::add);
  EXPECT_TRUE(holds(u, {10, 14}));
  basis.grad_transpose(exec, at, dup, u);
  basis.grad_transpose(exec, at, dup, u, Update::add);
  EXPECT_TRUE(holds(u, {-8, 8}));
  basis.interp_grad_transpose(exec, at, up, dup, u);
  basis.interp_grad_transpose(exec, at, up, dup, u, Update::add);
  EXPECT_TRUE(holds(u, {2, 22}));
  basis.weights(exec, at, up);
  EXPECT_TRUE(holds(up, {1, 1}));

  EXPECT_EQ(basis.describe(Op::interp, at).path, Path::portable);
  EXPECT_EQ(basis.describe(Op::interp_grad, at, u, up, dup).path, Path::portable);
}

TEST(Release, VerbsAtPoints) {
  expect_verbs_at(ragged_points(), nines<double*>(2), nines<double**>(2, 1));
}

TEST(Release, VerbsAtPaddedPoints) {
  const Padded at(Exec(), view_of<double***>({-0.5, 0.5}, 1, 1, 2), view_of<std::int64_t*>({2}, 1));
  expect_verbs_at(at, nines<double**>(1, 2), nines<double***>(1, 1, 2));
}

TEST(Release, BasesTakeTheHipPathByDefaultWhereThereIsOne) {
  const Exec exec;
  EXPECT_TRUE(sumfact::available(exec, Path::automatic));
  EXPECT_TRUE(sumfact::available(exec, Path::portable));
  const Path best = sumfact::available(exec, Path::hip) ? Path::hip : Path::portable;
  EXPECT_EQ(Tensor(exec, 1, hats()).describe(Op::grad).path, best);
  EXPECT_EQ(Tensor(exec, {hats()}).describe(Op::grad).path, best);
  const Dense dense(exec, 1, {0.75, 0.25, 0.25, 0.75}, {-0.5, 0.5, -0.5, 0.5}, {0.5, 1.5});
  EXPECT_EQ(dense.describe(Op::grad).path, best);
}

TEST(Release, OptionsAndDescriptions) {
  EXPECT_EQ(printed(sumfact::Options{}.path, sumfact::Options{}.mapping), "automatic automatic ");
  const sumfact::Options named{.path = Path::portable, .mapping = Mapping::team};
  for (const auto& options : {named, {Path::portable, Mapping::team}}) {
    EXPECT_THAT(Tensor(Exec(), 1, hats(), options).describe(Op::grad).kernel, HasSubstr("team"));
  }
  // No GPU has this mapping for so small an element.
  EXPECT_THROW(Tensor(Exec(), 1, hats(), {.mapping = Mapping::mfma}), sumfact::Unavailable);
  EXPECT_STREQ(sumfact::Unavailable("why").what(), "why");

  EXPECT_EQ(sumfact::Description{}.path, Path::portable);
  const sumfact::Description told{.path = Path::hip, .kernel = "what", .reason = "why"};
  for (const auto& description : {told, {Path::hip, "what", "why"}}) {
    EXPECT_EQ(printed(description.path, description.kernel, description.reason), "hip what why ");
    EXPECT_THAT(printed(description), testing::ContainsRegex("hip.*what.*why"));
  }
}

TEST(Release, CrossChecks_Extended) {
  for (const sumfact::Report& report :
       {sumfact::cross_check(Exec(), Tensor(Exec(), 1, hats(), portable)),
        sumfact::cross_check(Exec(), dense_hats(portable))}) {
    EXPECT_TRUE(report.passed()) << report;
    EXPECT_FALSE(report.findings.empty());
  }
}

std::string fields_of(const sumfact::Finding& f) {
  return printed(f.op, f.call, f.kernel, f.against, f.element, f.component, f.direction, f.point,
                 f.value, f.expected, f.error, f.tolerance, f.passed());
}

TEST(Release, FindingsAndReports) {
  const sumfact::Finding good;
  const sumfact::Finding bad{.op = Op::grad,
                             .call = "how",
                             .kernel = "ours",
                             .against = "theirs",
                             .element = 1,
                             .component = 2,
                             .direction = 0,
                             .point = 3,
                             .value = 4,
                             .expected = 10,
                             .error = 6,
                             .tolerance = 5};
  EXPECT_EQ(fields_of(good), "interp    0 0 -1 0 0 0 0 0 1 ");
  EXPECT_EQ(fields_of(bad), "grad how ours theirs 1 2 0 3 4 10 6 5 0 ");
  EXPECT_EQ(fields_of({Op::grad, "how", "ours", "theirs", 1, 2, 0, 3, 4, 10, 6, 5}),
            fields_of(bad));
  EXPECT_THAT(printed(bad), HasSubstr("theirs"));

  const sumfact::Report named{.findings = {good, bad}, .skipped = {"no GPU"}};
  for (const auto& report : {named, {{good, bad}, {"no GPU"}}}) {
    EXPECT_FALSE(report.passed());
    EXPECT_EQ(fields_of(report.worst()), fields_of(bad));
    EXPECT_THAT(printed(report), testing::ContainsRegex("theirs.*no GPU"));
  }
  const sumfact::Mismatch mismatch(bad);
  EXPECT_EQ(fields_of(mismatch.finding()), fields_of(bad));
  EXPECT_THAT(mismatch.what(), HasSubstr("theirs"));
}

/// Why no basis can be made with this setting, or nothing. The tests' main leaves these unset.
std::string refusal_of(const char* variable, const char* value) {
  std::string message;
  setenv(variable, value, 1);
  try {
    const Tensor basis(Exec(), 1, hats(), portable);
  } catch (const std::invalid_argument& refusal) {
    message = refusal.what();
  }
  unsetenv(variable);
  return message;
}

TEST(Release, EnvironmentVariables) {
  for (const char* value : {"automatic", "portable", "hip"}) {
    EXPECT_EQ(refusal_of("SUMFACT_PATH", value), "");
  }
  for (const char* value : {"0", "1", "off", "on"}) {
    EXPECT_EQ(refusal_of("SUMFACT_VERIFY", value), "");
  }
  EXPECT_THAT(refusal_of("SUMFACT_PATH", "portible"), HasSubstr("SUMFACT_PATH"));
  EXPECT_THAT(refusal_of("SUMFACT_VERIFY", "onn"), HasSubstr("SUMFACT_VERIFY"));
}

TEST(Release, LabelsOfVerbs) {
  const Exec exec;
  const Tensor basis(exec, 1, hats(), portable);
  const Ragged at = ragged_points();
  const auto u = nines<double**>(1, 2);
  const auto uq = nines<double**>(1, 2);
  const auto du = nines<double***>(1, 1, 2);
  const auto up = nines<double*>(2);
  const auto dup = nines<double**>(2, 1);
  const Texts labels = labels_of([&] {
    basis.interp(exec, u, uq);
    basis.grad(exec, u, du);
    basis.interp_transpose(exec, uq, u);
    basis.grad_transpose(exec, du, u);
    basis.weights(exec, uq);
    basis.interp(exec, at, u, up);
    basis.grad(exec, at, u, dup);
    basis.interp_transpose(exec, at, up, u);
    basis.grad_transpose(exec, at, dup, u);
    basis.weights(exec, at, up);
    basis.interp_grad(exec, at, u, up, dup);
    basis.interp_grad_transpose(exec, at, up, dup, u);
  });
  Texts expected;
  for (const char* verb :
       {"interp", "grad", "interp_transpose", "grad_transpose", "weights", "interp_at_points",
        "grad_at_points", "interp_transpose_at_points", "grad_transpose_at_points",
        "weights_at_points", "interp_grad_at_points", "interp_grad_transpose_at_points"}) {
    expected.push_back(std::string("sumfact::portable::") + verb);
  }
  EXPECT_EQ(labels, expected);
}

}  // namespace
}  // namespace release
