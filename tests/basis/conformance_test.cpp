// Every route against the dense reference.
#include <sumfact/detail/basis/tensor_tables.hpp>

#include "support/any_case.hpp"

namespace sumfact::tests::conformance_test {
namespace {

std::vector<Case> all_cases() {
  return {
      // The shapes of the short list.
      {"1d_p2q2", {random_basis(2, 2)}},
      {"1d_p3q3_float", {random_basis(3, 3)}, true},
      {"2d_p1q1", {2, random_basis(1, 1)}},
      {"2d_p2q5", {2, random_basis(2, 5)}},
      {"2d_p3q3_collocated", {2, random_collocated(3)}},
      {"2d_p7q6_float_symmetric", {2, standard(7, 6)}, true},
      {"3d_p2q3", {3, random_basis(2, 3)}},
      {"3d_p3q3_collocated_symmetric", {3, collocated_basis(3)}},
      {"3d_p4q2", {3, random_basis(4, 2)}},
      {"3d_p4q5", {3, random_basis(4, 5)}},
      {"3d_p5q6_symmetric", {3, standard(5, 6)}},
      {"per_axis", {random_basis(2, 3, 1), random_basis(4, 1, 2), random_basis(3, 4, 3)}},
      // The largest of the default list.
      {extended("3d_p9q10"), {3, random_basis(9, 10)}},
      // In no list.
      {"1d_p40q70", {random_basis(40, 70)}},
      {"2d_p12q13", {2, standard(12, 13)}},
      {extended("2d_p19q17_tables_by_pointer"), {random_basis(19, 17, 1), random_basis(18, 14, 2)}},
      {"3d_same_sizes_other_tables", {standard(4, 5), random_basis(4, 5), standard(4, 5)}},
      {"3d_face_float", {standard(3, 4), standard(3, 1), collocated_basis(3)}, true},
      {extended("3d_p12q12"), {3, random_basis(12, 12)}},
      {"3d_past_lines", {random_basis(2, 19, 1), random_basis(18, 3, 2), random_basis(3, 4, 3)}},
      dense_case("dense_1d_size_1", 1, 1, 1),
      dense_case("dense_2d_float", 2, 6, 7, true),
      dense_case("dense_3d_fewer_points", 3, 10, 4),
      dense_case(extended("dense_3d_in_tiles"), 3, 84, 130),
  };
}

using Pair = std::pair<Route, Case>;

/// Of the cases whose kernels are compiled at run time, one for each family has the label `core`.
bool is_core(const Route& route, const Case& c, bool is_listed) {
  if (route.forces_a_hip_mapping()) {
    return c.name == (route.options.mapping == Mapping::mfma ? "2d_p12q13" : "3d_p2q3");
  }
  return route.options.path != Path::hip ||
         (!route.is_on_another_gpu() && (is_listed || c.name == "dense_2d_float"));
}

std::vector<Pair> all_pairs() {
  constexpr std::size_t listed = 12;
  const std::vector<Case> cases = all_cases();
  std::vector<Pair> pairs;
  for (const Route& route : all_routes()) {
    for (std::size_t k = 0; k < cases.size(); ++k) {
      if (cases[k].runs_on(route) && (k < listed || route.takes_turn(k))) {
        pairs.emplace_back(route, cases[k]).second.name =
            extended(cases[k].name, !is_core(route, cases[k], k < listed));
      }
    }
  }
  return pairs;
}

class Conformance : public AnyCase, public testing::WithParamInterface<Pair> {
 protected:
  void SetUp() override {
    if (!has_hardware(route())) {
      GTEST_SKIP() << "this GPU has no FP64 matrix cores of AMD's";
    }
    use(route(), GetParam().second);
  }

  static const Route& route() { return GetParam().first; }

  bool is_copy(Op op) const { return !basis().dense && detail::shape_of(basis().axes).copies(op); }
};

TEST_P(Conformance, CountsAroundOneBlock) {
  for (const Op op : detail::contractions) {
    for (const detail::Order order : detail::orders) {
      const Arrangement& layout = order == detail::Order::entries ? layout_right : layout_left;
      check(op, 0, 1, layout, layout, Update::overwrite);
      check(op, 1, 1, layout, layout, Update::overwrite);
      const Description ran = check(op, 2, 1, layout, layout, Update::overwrite);
      EXPECT_EQ(ran.path, route().options.path == Path::portable ? Path::portable : Path::hip);
      // A copy has no blocks of items, and is tried on a few.
      const int block = std::max(subject().items_in_block(op, order), is_copy(op) ? 8 : 1);
      check(op, block - 1, 1, layout, layout, Update::overwrite);
      check(op, block, 1, layout, layout, Update::add);
      check(op, block + 1, 1, layout, layout, Update::overwrite);
      if (ran.path == Path::portable) {  // A host's thread takes one chunk after another.
        check(op, 5 * block + 3, 1, layout, layout, Update::add);
      }
    }
  }
}

TEST_P(Conformance, ComponentsStridesAndGaps) {
  for (const Op op : detail::contractions) {
    check(op, 2, 3, layout_right, layout_right, Update::add);
    check(op, 3, 2, layout_left, layout_left, Update::overwrite);
    check(op, 3, 2, ceed_order, ceed_order, Update::overwrite);
    check(op, 2, 3, padded_rows, padded_rows, Update::overwrite);
    check(op, 3, 2, ceed_order, padded_rows, Update::add);
    check(op, 2, 2, layout_right, scattered, Update::add);
    check(op, 2, 2, scattered, layout_left, Update::overwrite);
    if (route().options.path == Path::portable) {  // Enough to fill the widest pack.
      check(op, 17, 2, layout_left, padded_rows, Update::add);
      check(op, 17, 2, scattered, ceed_order, Update::overwrite);
    }
    check(op, 2, 0, layout_right, layout_right, Update::overwrite);
  }
}

TEST_P(Conformance, Weights) {
  for (const Arrangement& layout : {layout_right, layout_left, padded_rows, scattered}) {
    for (const int elements : {0, 1, 37}) {
      check(Op::weights, elements, 1, layout, layout, Update::overwrite);
    }
  }
}

TEST_P(Conformance, TransposesAreAdjointsAndRepeatTheirBits) {
  const auto random_input = [&](Op op, unsigned seed) {
    Storage in(subject().input_of(op, 3, 1), layout_right);
    const std::vector<double> values = random_values(in.words.size(), seed);
    in.fill([&](int item, int value) { return values[in.position(item, value)]; });
    return in;
  };
  const auto dot = [](const Storage& a, const Storage& b) {
    return std::inner_product(a.words.begin() + Storage::margin, a.words.end() - Storage::margin,
                              b.words.begin() + Storage::margin, 0.0L);
  };
  for (const auto& [forward, transpose] :
       {std::pair{Op::interp, Op::interp_transpose}, std::pair{Op::grad, Op::grad_transpose}}) {
    const Storage u = random_input(forward, 1);
    const Storage v = random_input(transpose, 2);
    const Storage bu = subject().apply(forward, u);
    const Storage btv = subject().apply(transpose, v);
    EXPECT_LE(std::abs(dot(bu, v) - dot(u, btv)),
              32 * epsilon() * std::sqrt(dot(bu, bu) * dot(v, v)));
    EXPECT_THAT(subject().apply(transpose, v).words,
                testing::Pointwise(testing::Truly([](const auto& pair) {
                                     const auto [again, first] = pair;
                                     return again == first || std::isnan(first);
                                   }),
                                   btv.words));
  }
}

INSTANTIATE_TEST_SUITE_P(, Conformance, testing::ValuesIn(all_pairs()), [](const auto& test) {
  return test.param.first.name + "_" + test.param.second.name;
});

TEST_F(AnyCase, EXTENDED(HostTilesAreReusedRightlyForAxesOfEveryKindInEveryOrder)) {
  // They grow, shrink, stay, need no product, allow the collocated table, and are not listed.
  const std::vector<Basis1D> kinds{random_basis(2, 5),  random_basis(4, 2), random_basis(2, 2),
                                   collocated_basis(3), standard(5, 6),     random_basis(3, 6)};
  const Route route{"host", host_space_name(), {.path = Path::portable}, ""};
  constexpr int elements = 19;  // Several packs.
  const std::size_t count = kinds.size();
  for (std::size_t k = 0; k < count * count * count; ++k) {
    use(route, {detail::text("kinds_", k),
                {kinds[k % count], kinds[k / count % count], kinds[k / count / count]}});
    for (const Op op : detail::contractions) {
      check(op, elements, 1, layout_right, layout_right, Update::overwrite);
    }
  }
}

}  // namespace
}  // namespace sumfact::tests::conformance_test
