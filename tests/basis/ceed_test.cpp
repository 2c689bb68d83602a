// Every route against libCEED, on a CPU and on a GPU. It gets one element in a call, for which all
// of its backends order arrays as (dir, comp, entry).
//
// It is no oracle at points with P > Q, nor for a GPU's transposes at points in 1D.
#include <algorithm>

#include "ceed_backend.hpp"
#include "support/any_case.hpp"
#include "support/point_subject.hpp"

namespace sumfact::tests::ceed_test {
namespace {

using bench::Owned;

constexpr int elements = 3;
constexpr int components = 2;
constexpr int points_in_element = 5;

struct Lagrange {
  int dim;
  int p;
  int q;
  Rule rule = Rule::gauss;

  Basis1D line() const { return lagrange({.nodes = p, .points = q, .point_rule = rule}); }
};

/// One element of a Storage in libCEED's order.
std::vector<double> element_of(const Storage& storage, int e, bool at_points = false) {
  // Its release 0.12.0 orders arrays at points as (point, dir, comp).
  const bool points_first = at_points && !CEED_VERSION_GE(0, 12, 1);
  const auto [rows, comps, directions, entries] = storage.extents;
  std::vector<double> values(static_cast<std::size_t>(directions) * comps * entries);
  for (int part = 0; part < directions * comps; ++part) {
    for (int k = 0; k < entries; ++k) {
      values[points_first ? k * directions * comps + part : part * entries + k] =
          storage(e * comps + part % comps, part / comps * entries + k);
    }
  }
  return values;
}

Storage random_storage(Extents extents, unsigned seed) {
  Storage storage(extents, layout_right);
  const auto values = random_values(storage.words.size(), seed);
  storage.fill([&](int item, int value) { return values[storage.position(item, value)]; });
  return storage;
}

/// To the rounding of the largest value.
void expect_close(const std::vector<double>& ours, const std::vector<double>& theirs) {
  double largest = 1;
  for (const double value : theirs) {
    largest = std::max(largest, std::abs(value));
  }
  EXPECT_THAT(ours, testing::Pointwise(testing::DoubleNear(1e-12 * largest), theirs));
}

class LibCeed : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    try {
      ceed_.get();
    } catch (const Unavailable&) {
      GTEST_SKIP() << "this libCEED has no " << GetParam();
    }
  }

  Owned<CeedBasis> lagrange_basis(const Lagrange& s, int comps = components) const {
    return ceed_.make(CeedBasisCreateTensorH1Lagrange, CeedBasisDestroy, s.dim, comps, s.p, s.q,
                      s.rule == Rule::gauss ? CEED_GAUSS : CEED_GAUSS_LOBATTO);
  }

  Owned<CeedVector> vector_of(std::vector<double> values) const {
    Owned<CeedVector> vector = ceed_.vector(values.size());
    ceed_.check(CeedVectorSetArray(vector.get(), CEED_MEM_HOST, CEED_COPY_VALUES, values.data()));
    return vector;
  }

  /// Compares `out` with what libCEED makes of `in`, at the coordinates `x` if there are any.
  void compare(CeedBasis basis, Op op, const Storage& in, const Storage& out,
               const Storage* x = nullptr) const {
    SCOPED_TRACE(op);
    const auto flow =
        detail::flow_of(op) == detail::Flow::forward ? CEED_NOTRANSPOSE : CEED_TRANSPOSE;
    const auto verb = op == Op::weights            ? CEED_EVAL_WEIGHT
                      : detail::differentiates(op) ? CEED_EVAL_GRAD
                                                   : CEED_EVAL_INTERP;
    for (int e = 0; e < elements; ++e) {
      const std::vector<double> ours = element_of(out, e, x != nullptr && flow == CEED_NOTRANSPOSE);
      const auto u = vector_of(element_of(in, e, x != nullptr && flow == CEED_TRANSPOSE));
      const auto v = vector_of(std::vector<double>(ours.size()));
      CeedVector input = op == Op::weights ? CEED_VECTOR_NONE : u.get();
      if (x == nullptr) {
        ceed_.check(CeedBasisApply(basis, 1, flow, verb, input, v.get()));
      } else {
        ceed_.apply_at_points(basis, {points_in_element}, flow, verb,
                              vector_of(element_of(*x, e, true)).get(), input, v.get());
      }
      const double* theirs = nullptr;
      ceed_.check(CeedVectorGetArrayRead(v.get(), CEED_MEM_HOST, &theirs));
      expect_close(ours, {theirs, theirs + ours.size()});
      ceed_.check(CeedVectorRestoreArrayRead(v.get(), &theirs));
    }
  }

  void compare_verbs(CeedBasis basis, const Case& c) const {
    for (const Route& route : all_routes(Mappings::automatic)) {
      SCOPED_TRACE(route.name + " " + c.name);
      const auto subject = c.dense ? Subject::make(route, *c.dense) : Subject::make(route, c.axes);
      for (const Op op :
           {Op::interp, Op::grad, Op::interp_transpose, Op::grad_transpose, Op::weights}) {
        const Storage in =
            random_storage(subject->input_of(op, elements, op == Op::weights ? 1 : components), 1);
        compare(basis, op, in, subject->apply(op, in));
      }
    }
  }

  bench::CeedBackend ceed_{GetParam()};
};

TEST_P(LibCeed, HasTheSameTables) {
  if (ceed_.memory() == CEED_MEM_DEVICE) {
    GTEST_SKIP() << "libCEED makes the tables of every backend on the host";
  }
  for (int p = 2; p <= 12; ++p) {
    for (const Lagrange& sizes : {Lagrange{1, p, p - 1}, {1, p, p + 2}, {1, p, p, Rule::lobatto}}) {
      SCOPED_TRACE(detail::text("P = ", sizes.p, ", Q = ", sizes.q));
      const Basis1D line = sizes.line();
      const Owned<CeedBasis> basis = lagrange_basis(sizes);
      const auto expect_table = [&](auto get, const std::vector<double>& ours) {
        const double* theirs = nullptr;
        ceed_.check(get(basis.get(), &theirs));
        expect_close(ours, {theirs, theirs + ours.size()});
      };
      std::vector<double> interp;
      std::vector<double> grad;
      for (int k = 0; k < sizes.q * p; ++k) {
        interp.push_back(line.interp(k / p, k % p));
        grad.push_back(line.grad(k / p, k % p));
      }
      expect_table(CeedBasisGetQRef, line.points());
      expect_table(CeedBasisGetQWeights, line.weights());
      expect_table(CeedBasisGetInterp1D, interp);
      expect_table(CeedBasisGetGrad1D, grad);
    }
  }
}

TEST_P(LibCeed, GivesTheSameVerbs) {
  for (const Lagrange& s : {Lagrange{1, 2, 2},
                            {2, 2, 5},
                            {2, 3, 3, Rule::lobatto},
                            {3, 2, 3},
                            {3, 3, 3, Rule::lobatto},
                            {3, 4, 2},
                            {3, 4, 5},
                            {3, 5, 6}}) {
    compare_verbs(lagrange_basis(s).get(),
                  {detail::text(s.dim, "d-p", s.p, "q", s.q), std::vector(s.dim, s.line())});
  }
}

TEST_P(LibCeed, GivesTheSameDenseVerbs) {
  const Case tetrahedron = dense_case("tetrahedron", 3, 10, 4);
  const auto [dim, interp, grad, weights] = tetrahedron.dense.value_or(detail::DenseData{});
  const std::vector<double> points(dim * weights.size());
  const auto basis = ceed_.make(CeedBasisCreateH1, CeedBasisDestroy, CEED_TOPOLOGY_TET, components,
                                10, 4, interp.data(), grad.data(), points.data(), weights.data());
  compare_verbs(basis.get(), tetrahedron);
}

TEST_P(LibCeed, GivesTheSameVerbsAtPoints) {
  // In libCEED 0.12.0, the derivatives of several components overwrite each other.
  constexpr int comps = CEED_VERSION_GE(0, 12, 1) ? components : 1;
  for (const Lagrange& s : {Lagrange{1, 2, 2}, {2, 2, 5}, {3, 4, 5}}) {
    const Owned<CeedBasis> basis = lagrange_basis(s, comps);
    for (const Route& route : all_routes(Mappings::automatic)) {
      SCOPED_TRACE(detail::text(route.name, " ", s.dim, "D"));
      const auto subject = PointSubject::make(route, std::vector(s.dim, s.line()));
      for (const Op op : detail::contractions) {
        const bool forward = detail::flow_of(op) == detail::Flow::forward;
        if (s.dim == 1 && !forward && ceed_.memory() == CEED_MEM_DEVICE) {
          continue;
        }
        PointCall call{
            std::vector(elements, points_in_element),
            true,
            random_storage({elements, 1, s.dim, points_in_element}, 1),
            random_storage({elements, comps, 1, static_cast<int>(std::pow(s.p, s.dim))}, 2),
            random_storage({elements, comps, 1, points_in_element}, 3),
            random_storage({elements, comps, s.dim, points_in_element}, 4)};
        subject->apply(op, call, Update::overwrite);
        const Storage& side = detail::differentiates(op) ? call.gradients : call.values;
        compare(basis.get(), op, forward ? call.u : side, forward ? side : call.u, &call.x);
      }
    }
  }
}

std::vector<const char*> resources() {
  const std::string space = all_routes().front().space;
  std::vector<const char*> all{"/cpu/self/ref/serial"};
  if (space != host_space_name()) {
    all.push_back(space == "Cuda" ? "/gpu/cuda/shared" : "/gpu/hip/shared");
  }
  return all;
}

// libCEED leaks, which a sanitizer would report.
INSTANTIATE_TEST_SUITE_P(Extended, LibCeed, testing::ValuesIn(resources()),
                         [](const auto& resource) { return std::string(resource.param + 1, 3); });

}  // namespace
}  // namespace sumfact::tests::ceed_test
