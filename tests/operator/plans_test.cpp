// The kernels that only the HIP path has, in both its plans: those for one kind of mesh, and those
// with a thread for each component.
#include <sumfact/hip/detail/operator/block_budget.hpp>

#include "support/engines.hpp"

namespace sumfact::tests::plans_test {
namespace {

using detail::MeshKind, detail::Vendor;
using testing::HasSubstr, testing::Not;

/// Couples each derivative to others, with so few registers that no kernel for one kind of mesh
/// spills.
struct Light {
  template <class Scalar, class Point>
  KOKKOS_FUNCTION void operator()(const Site<Scalar, 3>& /*at*/, const Point& u, Point& v) const {
    constexpr int components = detail::PointTraits<Point>::components;
    for (int k = 0; k < 3 * components; ++k) {
      v.grad[k / 3][k % 3] =
          u.grad[k / 3][k % 3] + u.grad[(k / 3 + 1) % components][(k + 1) % 3] / 4;
    }
  }
};

/// Mixing also reads the Site, but only the emulator has the registers for it in NVIDIA's plan.
template <Vendor plan>
using Planned = detail::WithPlan<
    plan, std::conditional_t<plan == Vendor::nvidia && !detail::is_host<Exec>, Light, Mixing>>;

class Plans : public EngineChecks {
 protected:
  void SetUp() override {
    EngineChecks::SetUp();
    if (GetParam() != Path::hip) {
      GTEST_SKIP() << "the portable path has one plan";
    }
  }

  /// The nodes of cells of order 2 with a shape of this kind, some of which are mirrored. With
  /// MeshKind::any they have each kind in turn. `shear` flattens the last cell.
  template <class Scalar>
  static auto cells_of(MeshKind kind, int count, double shear = 0) {
    Kokkos::View<Scalar***, Kokkos::HostSpace> x("x", count, 3, 27);
    for (int k = 0; k < count * 81; ++k) {
      const int e = k / 81;
      const int i = k / 27 % 3;
      const int r[] = {k % 3 - 1, k / 3 % 3 - 1, k / 9 % 3 - 1};
      // One cell of the quadratic mesh is straight.
      const int order = kind == MeshKind::any         ? e % 3
                        : kind == MeshKind::quadratic ? (e == 1 ? 0 : 2)
                                                      : detail::index_of(kind) - 1;
      const int next = r[(i + 1) % 3];
      const double bend = order == 0   ? 0
                          : order == 1 ? next * r[(i + 2) % 3] * (1 + r[i])
                                       : next * next * (1 + r[i] * r[i] + r[(i + 2) % 3]);
      x(e, i, k % 27) = static_cast<Scalar>(e + (i == 0 && e % 4 == 3 ? -r[0] : r[i]) + next / 8.0 +
                                            bend / (32 << e % 3));
    }
    for (int node = 0; node < 27; ++node) {
      x(count - 1, 0, node) += static_cast<Scalar>(shear) * x(count - 1, 2, node);
    }
    return x;
  }

  /// Moves a mesh through every kind, under one operator that must be right on each. `manners` are
  /// what its kernel says of itself, in the order of MeshKind.
  template <class Point, int P, int Q, Vendor plan>
  void expect_right_on_each_kind(const std::array<const char*, 4>& manners) const {
    using Scalar = typename detail::PointTraits<Point>::Scalar;
    const auto line = P == Q ? lobatto_line : gauss_line;
    const auto basis = tensor<Scalar>(3, line(P, Q));
    Dice dice(P, 1);
    dice.on_elements(Q < 5 ? 23 : 5);
    const Geometry<Scalar, 3> mesh(exec_, tensor<Scalar>(3, line(3, Q)),
                                   cells_of<Scalar>(MeshKind::any, dice.elements()));
    // With a mask and no signs, the constraints are marked in the indices.
    const Restriction<> chain = dice.chain(basis.num_nodes());
    const Kokkos::View<bool*, Kokkos::HostSpace> mask("mask", chain.num_unknowns());
    std::generate_n(mask.data(), mask.size(), [&] { return dice.roll(5) == 0; });
    const auto u = field<Point, Sizes<P, Q>>(basis, chain.constrained(exec_, mask));
    const auto a = make_operator(exec_, mesh, inputs(u), outputs(u), Planned<plan>{});
    const auto b = make_operator(exec_, mesh.cells(exec_, dice.partition()[0]), inputs(u),
                                 outputs(dice.field<Point, Sizes<P, Q>>(basis)), Planned<plan>{});
    for (const MeshKind kind : detail::mesh_kinds) {
      mesh.move(exec_, cells_of<Scalar>(kind, dice.elements()));
      EXPECT_THAT(a.describe().kernel,
                  testing::EndsWith(detail::text("team", manners[detail::index_of(kind)])));
      expect_right(a, "columns");
      expect_right(b, "columns");
    }
    // A Jacobian from coefficients would lose digits in a skewed cell.
    mesh.move(exec_, cells_of<Scalar>(MeshKind::quadratic, dice.elements(), 100));
    EXPECT_THAT(a.describe().kernel, Not(HasSubstr("order 2")));
  }
};

TEST_P(Plans, NvidiasHasSlicesOnStraightCellsOfLowDegree) {
  const std::array manners{"", ", in slices, for an affine mesh",
                           ", in slices, for a trilinear mesh", ", for a mesh of order 2"};
  expect_right_on_each_kind<Gradients<double, 3>, 3, 4, Vendor::nvidia>(manners);
  expect_right_on_each_kind<ValuesAndGradients<double, 3>, 2, 2, Vendor::nvidia>(manners);
  expect_right_on_each_kind<Gradients<float, 3>, 3, 3, Vendor::nvidia>(manners);
  expect_right_on_each_kind<Gradients<double, 3, 2>, 2, 3, Vendor::nvidia>(
      {"", manners[1], "", ""});
}

TEST_P(Plans, EXTENDED(NvidiasHasColumnsForEachKindOfMesh)) {
  expect_right_on_each_kind<Gradients<double, 3>, 4, 5, Vendor::nvidia>(
      {"", ", for an affine mesh", ", for a trilinear mesh", ", for a mesh of order 2"});
}

TEST_P(Plans, AmdsTakesAFewPlanesAtATime) {
  const char* const bands = ", by component and in bands";
  expect_right_on_each_kind<ValuesAndGradients<double, 3>, 5, 7, Vendor::amd>(
      {bands, bands, bands, ", by component and in bands, for a mesh of order 2"});
}

struct Counting {
  using Point = Gradients<double, 3>;

  View<int**> calls;

  KOKKOS_FUNCTION void operator()(const Site<double, 3>& at, const Point& u, Point& v) const {
    Kokkos::atomic_add(&calls(at.element, at.point), 1);
    v = u;
  }
};

// The last block has threads with no element.
TEST_P(Plans, CallThePhysicsOnceAtEachPoint) {
  constexpr int cells = 11;
  const Geometry<double, 3> mesh(exec_, tensor(3, gauss_line(3, 3)),
                                 cells_of<double>(MeshKind::affine, cells));
  const Restriction<> chain = Dice(0, 1).on_elements(cells).chain(8);
  const auto u = field<Counting::Point, Sizes<2, 3>>(tensor(3, gauss_line(2, 3)), chain);
  const Counting physics{View<int**>("calls", cells, 27)};
  const View<double*> x("x", chain.num_unknowns());
  const View<double*> y("y", chain.num_unknowns());
  make_operator(exec_, mesh, inputs(u), outputs(u),
                detail::WithPlan<Vendor::nvidia, Counting>{physics})
      .apply(exec_, x, y);
  make_operator(exec_, mesh, inputs(u), outputs(u),
                detail::WithPlan<Vendor::amd, Counting>{physics})
      .apply(exec_, x, y);
  EXPECT_THAT(words_of(physics.calls), testing::Each(2));
}

/// It keeps a table that no GPU can hold in registers.
struct Tabulated {
  using Point = Gradients<double, 3>;

  static constexpr int entries = 64;

  KOKKOS_FUNCTION void operator()(const Site<double, 3>& at, const Point& u, Point& v) const {
    double table[entries] = {1};
    for (int k = 1; k < entries; ++k) {
      table[k] = 1 + table[(k * at.element + at.point) % k] / 2;
    }
    assign(v.grad, table[entries - 1] * as_tensor(u.grad));
  }
};

TEST_P(Plans, APhysicsThatWouldSpillGetsTheKernelForAnyMesh) {
  const Geometry<double, 3> mesh(exec_, tensor(3, gauss_line(3, 3)),
                                 cells_of<double>(MeshKind::affine, 2));
  const auto u =
      Dice(0, 1).on_elements(2).field<Tabulated::Point, Sizes<2, 3>>(tensor(3, gauss_line(2, 3)));
  pretend_to_spill(sizeof(double) * Tabulated::entries);
  const auto a = make_operator(exec_, mesh, inputs(u), outputs(u),
                               detail::WithPlan<Vendor::nvidia, Tabulated>{});
  pretend_to_spill(0);
  EXPECT_THAT(a.describe().kernel, testing::EndsWith("to a team"));
  expect_right(a, "columns");
}

// The velocities are collocated. Beside a pressure that is not, NVIDIA's plan keeps them together.
TEST_P(Plans, EXTENDED(BothSpreadSeveralComponentsOfHighDegree)) {
  const auto high = tensor(3, lobatto_line(7, 7));
  const auto low = tensor(3, lobatto_line(4, 7));
  for_each_seed(3, [&](Dice& dice) {
    const auto mesh = dice.geometry<double, 3>(low, low.axis(0));
    const auto u = dice.field<ValuesAndGradients<double, 3, 2>, Sizes<7, 7>>(high);
    const auto p = dice.field<Values<double, 3>, Sizes<4, 7>>(low);
    const auto check = [&](const Operator<double>& a) {
      EXPECT_THAT(a.describe().kernel, HasSubstr("by component"));
      expect_right(a, "columns");
    };
    check(make_operator(exec_, mesh, inputs(u, p), outputs(p, u),
                        detail::WithPlan<Vendor::amd, Mixing>{}));
    check(make_operator(exec_, mesh, inputs(u), outputs(u),
                        detail::WithPlan<Vendor::nvidia, Mixing>{}));
  });
}

INSTANTIATE_WITH_HIP_EXTENDED(Plans);

// A column thread needs about as much LDS as its line of nodes takes.
TEST(BlockBudgets, FillTheWavesOfAmdsGpusForAnyComponents) {
  for (const char* const name : {"gfx90a", "gfx942", "gfx950", "gfx1100"}) {
    const auto budget = hip::detail::BlockBudget::of(Vendor::amd, detail::architecture_of(name));
    for (int k = 0; k < 2 * 7 * 9; ++k) {
      const int q = 3 + k / 2 % 7;
      const int each = (1 + k / 14) * (k % 2 == 0 ? q : q * q);
      SCOPED_TRACE(detail::text(name, " with ", each, " threads for an element"));
      const int bytes = each * (q - 1) * static_cast<int>(sizeof(double));
      const int items = budget.items(each, bytes);
      const int lanes = detail::round_up(items * each, budget.wave);
      EXPECT_GE(10 * items * each, 9 * lanes);
      const int resident = budget.unit_bytes / budget.share(items * each, items * bytes) * lanes;
      EXPECT_GE(3 * resident, 2 * budget.unit_threads);
    }
  }
}

}  // namespace
}  // namespace sumfact::tests::plans_test
