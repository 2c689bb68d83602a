// The members of a Restriction, mostly on two elements that share unknown 1 and leave unknown 3
// unused.
#include <cmath>
#include <map>
#include <random>

#include "restriction/impl.hpp"
#include "support/paths.hpp"

namespace sumfact::tests::restriction_test {
namespace {

using testing::ElementsAre;

template <class T, class Data = T**, class... Extents>
View<Data> array(const std::vector<T>& words, Extents... extents) {
  View<Data> view("array", extents...);
  Kokkos::deep_copy(View<T*>(view.data(), view.size()), view_of(words));
  return view;
}

View<bool**> mask_of(const std::vector<int>& bits, int components) {
  View<bool**> mask("mask", 4, components);
  const auto host = Kokkos::create_mirror_view(mask);
  std::copy(bits.begin(), bits.end(), host.data());
  Kokkos::deep_copy(mask, host);
  return mask;
}

auto scalar_mask(const std::vector<int>& bits) {
  return Kokkos::subview(mask_of(bits, 1), Kokkos::ALL, 0);
}

class Restrictions : public testing::TestWithParam<Scatter> {
 protected:
  /// u(elem, comp, node) for two components.
  std::vector<double> gathered(const Restriction<>& r, const std::vector<double>& x) const {
    const auto u = filled<double***>(NAN, 2, 2, 2);
    r.gather(exec_, array(x, 4, 2), u);
    return words_of(u);
  }

  std::vector<double> scattered(const Restriction<>& r, Update update) const {
    const auto y = filled<double**>(update == Update::add ? 100 : NAN, 4, 2);
    r.scatter(exec_, array<double, double***>({1, 2, 3, 4, 5, 6, 7, 8}, 2, 2, 2), y, update);
    return words_of(y);
  }

  Exec exec_;
  Restriction<> all_{exec_, array<int>({0, 1, 1, 2}, 2, 2), 4, GetParam()};
};

TEST_P(Restrictions, GatherAndScatter) {
  EXPECT_THAT(gathered(all_, {1, 2, 3, 4, 5, 6, 7, 8}), ElementsAre(1, 3, 2, 4, 3, 5, 4, 6));
  EXPECT_THAT(scattered(all_, Update::overwrite), ElementsAre(1, 3, 7, 11, 6, 8, 0, 0));
  EXPECT_THAT(scattered(all_, Update::add), ElementsAre(101, 103, 107, 111, 106, 108, 100, 100));
}

TEST_P(Restrictions, TakeFloatInLayoutLeftWithoutComponents) {
  const auto u = filled<float**, Kokkos::LayoutLeft>(0, 2, 2);
  all_.gather(exec_, view_of<float>({1, 2, 4, 8}), u);
  EXPECT_THAT(words_of(u), ElementsAre(1, 2, 2, 4));
  const auto y = filled<float*>(NAN, 4);
  all_.scatter(exec_, u, y);
  EXPECT_THAT(words_of(y), ElementsAre(1, 4, 4, 0));
}

TEST_P(Restrictions, ConstraintsGatherZeroEvenFromNanAndTakeNothing) {
  const auto inner = all_.constrained(exec_, scalar_mask({0, 1, 0, 0}));
  EXPECT_THAT(gathered(inner, {1, 2, NAN, NAN, 5, 6, 7, 8}), ElementsAre(1, 0, 2, 0, 0, 5, 0, 6));
  EXPECT_THAT(scattered(inner, Update::overwrite), ElementsAre(1, 3, 0, 0, 6, 8, 0, 0));
  EXPECT_THAT(scattered(inner, Update::add), ElementsAre(101, 103, 100, 100, 106, 108, 100, 100));
  EXPECT_THAT(scattered(all_, Update::overwrite), ElementsAre(1, 3, 7, 11, 6, 8, 0, 0));
}

TEST_P(Restrictions, MasksUniteAndSignsMultiplyInAnyOrder) {
  const auto whole = scalar_mask({1, 0, 0, 0});
  const auto parts = mask_of({0, 0, 0, 1, 0, 0, 1, 0}, 2);
  const auto flip = array<int>({1, -1, -1, -1}, 2, 2);
  const auto back = array<int>({1, 1, 1, -1}, 2, 2);
  for (const Restriction<>& r : {all_.constrained(exec_, whole)
                                     .with_signs(exec_, flip)
                                     .constrained(exec_, parts)
                                     .with_signs(exec_, back),
                                 all_.with_signs(exec_, back)
                                     .constrained(exec_, parts)
                                     .with_signs(exec_, flip)
                                     .constrained(exec_, whole)}) {
    EXPECT_THAT(gathered(r, {1, 2, 3, 4, 5, 6, 7, 8}), ElementsAre(0, -3, 0, 0, -3, 5, 0, 6));
    EXPECT_THAT(scattered(r, Update::overwrite), ElementsAre(0, 0, -7, 0, 6, 8, 0, 0));

    const auto y = filled<double**>(9, 4, 2);
    r.copy_constrained(exec_, array<double>({1, 2, 3, 4, 5, 6, 7, 8}, 4, 2), y);
    EXPECT_THAT(words_of(y), ElementsAre(1, 2, 9, 4, 9, 9, 7, 9));
    r.fill_constrained(exec_, y, 0);
    EXPECT_THAT(words_of(y), ElementsAre(0, 0, 9, 0, 9, 9, 0, 9));
    const auto m = filled<float*>(NAN, 4);
    r.multiplicity(exec_, m);
    EXPECT_THAT(words_of(m), ElementsAre(1, 2, 1, 0));
  }
}

TEST_P(Restrictions, AMaskWithoutComponentsServesAnyNumber) {
  const auto y = filled<double**>(9, 4, 3);
  all_.fill_constrained(exec_, y, 5);
  all_.constrained(exec_, scalar_mask({0, 0, 0, 1})).fill_constrained(exec_, y, 1);
  EXPECT_THAT(words_of(y), ElementsAre(9, 9, 9, 9, 9, 9, 9, 9, 9, 1, 1, 1));
}

TEST_P(Restrictions, RefuseWhatDoesNotMatch) {
  const auto y = filled<double*>(9, 4);
  const auto pairs = all_.constrained(exec_, mask_of({}, 2));
  EXPECT_REFUSED(pairs.fill_constrained(exec_, y, 1), "the 2 components of the restriction's mask");
  EXPECT_REFUSED(pairs.constrained(exec_, mask_of({}, 3)), "mask, got 3");
  EXPECT_REFUSED(all_.constrained(exec_, View<bool*>("mask", 3)), "(unknown = 4), got (3)");
  EXPECT_REFUSED(all_.with_signs(exec_, array<int>({1, 1, 0, 1}, 2, 2)),
                 "1 or -1, got 0 at element 1, node 0");
  EXPECT_REFUSED(all_.with_signs(exec_, View<int**>("signs", 2, 3)), "(elem = 2, node = 2)");
  EXPECT_REFUSED(all_.scatter(exec_, View<double**>("u", 3, 2), y), "u to have extents");
  EXPECT_REFUSED(all_.scatter(exec_, View<double**>(y.data(), 2, 2), y), "overlap");
  EXPECT_REFUSED(all_.gather(exec_, y, View<double**>(y.data(), 2, 2)), "overlap");
  EXPECT_REFUSED(all_.multiplicity(exec_, View<double*>("m", 5)), "m to have extents");
  EXPECT_THAT(words_of(y), testing::Each(9));
}

/// Each element takes unknowns at random from a pool, all different ones unless `repeats`.
std::vector<int> random_indices(int elements, int nodes, int spacing, bool repeats) {
  std::mt19937 random(nodes);
  std::vector<int> pool(elements * nodes / 2);
  std::generate(pool.begin(), pool.end(), [&, k = 0]() mutable { return spacing * k++; });
  std::vector<int> indices;
  for (int e = 0; e < elements; ++e) {
    std::shuffle(pool.begin(), pool.end(), random);
    indices.insert(indices.end(), pool.begin(), pool.begin() + nodes);
  }
  if (repeats) {
    indices.back() = indices[indices.size() - nodes];
  }
  return indices;
}

TEST_P(Restrictions, FindWhatIsSharedAndWhatAnElementRepeats) {
  constexpr int elements = 7;
  for (const int nodes : {2, 27, 512}) {
    for (const int spacing : {1, 1 << 20}) {  // With the second, few of the unknowns are in use.
      for (const bool repeats : {false, true}) {
        std::vector<int> indices = random_indices(elements, nodes, spacing, repeats);
        const Restriction<> r(exec_, array(indices, elements, nodes),
                              spacing * (elements * nodes / 2), GetParam());
        std::map<int, int> uses;
        for (const int index : indices) {
          ++uses[index];
        }
        for (int& index : indices) {
          index |= uses[index] == 1 ? detail::unshared_bit : 0;
        }
        const auto& found = *detail::SharedState::of(r);
        EXPECT_EQ(detail::elements_with_repeats(Exec(), found),
                  std::vector<int>(repeats ? 1 : 0, elements - 1))
            << nodes << " nodes, " << spacing << " apart";
        EXPECT_EQ(detail::to_host(exec_, found.indices), indices);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Restrictions, testing::Values(Scatter::atomic, Scatter::repeatable),
                         [](const auto& test) {
                           return test.param == Scatter::atomic ? "atomic" : "repeatable";
                         });

}  // namespace
}  // namespace sumfact::tests::restriction_test
