// A backend of sumfact's beside libCEED's reference for the same machine, in a program with no
// Kokkos. SUMFACT_TEST_CEED names another machine than /cpu/self, such as /gpu/cuda.
#include <ceed/backend.h>

#include <functional>
#include <future>

#include <sumfact/detail/environment.hpp>

#include "ceed_backend.hpp"
#include "support/checks.hpp"

namespace sumfact::tests::backend_test {
namespace {

using bench::CeedBackend;
using bench::Owned;
using MakeBasis = std::function<Owned<CeedBasis>(const CeedBackend&)>;

Owned<CeedVector> vector_of(const CeedBackend& ceed, std::vector<double> values) {
  Owned<CeedVector> vector = ceed.vector(values.size());
  ceed.check(CeedVectorSetArray(vector.get(), CEED_MEM_HOST, CEED_COPY_VALUES, values.data()));
  // Before a transpose, /gpu/cuda/ref clears only the host's copy of a vector that has no other.
  ceed.check(CeedVectorSyncArray(vector.get(), ceed.memory()));
  return vector;
}

/// One call on random vectors. With `points`, it is at so many arbitrary ones of one element.
std::vector<double> result_of(const CeedBackend& ceed, CeedBasis basis, CeedEvalMode mode,
                              CeedTransposeMode transpose, int elements, int points = 0) {
  CeedInt components = 0;
  CeedInt directions = 0;
  CeedInt dim = 0;
  CeedInt lengths[2] = {};
  CeedBasisGetDimension(basis, &dim);
  CeedBasisGetNumComponents(basis, &components);
  CeedBasisGetNumQuadratureComponents(basis, mode, &directions);
  CeedBasisGetNumNodes(basis, &lengths[0]);
  CeedBasisGetNumQuadraturePoints(basis, &lengths[1]);
  lengths[1] = directions * (points > 0 ? points : lengths[1]);
  const auto u = vector_of(ceed, random_values(elements * components * lengths[transpose], 1));
  const auto v = vector_of(ceed, random_values(elements * components * lengths[1 - transpose], 2));
  if (points > 0) {
    ceed.apply_at_points(basis, {points}, transpose, mode,
                         vector_of(ceed, random_values(dim * points, 3)).get(), u.get(), v.get());
  } else {
    ceed.check(CeedBasisApply(basis, elements, transpose, mode,
                              mode == CEED_EVAL_WEIGHT ? CEED_VECTOR_NONE : u.get(), v.get()));
  }
  const double* entries = nullptr;
  ceed.check(CeedVectorGetArrayRead(v.get(), CEED_MEM_HOST, &entries));
  std::vector<double> result(entries, entries + elements * components * lengths[1 - transpose]);
  ceed.check(CeedVectorRestoreArrayRead(v.get(), &entries));
  return result;
}

std::string resource(const char* backend) {
  const std::string machine = detail::environment("SUMFACT_TEST_CEED");
  return (machine.empty() ? "/cpu/self" : machine) + backend;
}

const CeedBackend& reference() {
  static const CeedBackend ceed(
      resource(resource("").starts_with("/gpu") ? "/ref" : "/ref/serial"));
  return ceed;
}

const CeedBackend& ours() {
  static const CeedBackend ceed(resource("/sumfact"));
  return ceed;
}

void expect_same(const MakeBasis& make, CeedEvalMode derivative, int points = 0) {
  const Owned<CeedBasis> basis = make(ours());
  const Owned<CeedBasis> other = make(reference());
  for (const int elements : points > 0 ? std::vector{1} : std::vector{1, 8, 21}) {
    for (const CeedEvalMode mode : {CEED_EVAL_INTERP, derivative}) {
      for (const CeedTransposeMode transpose : {CEED_NOTRANSPOSE, CEED_TRANSPOSE}) {
        EXPECT_THAT(
            result_of(ours(), basis.get(), mode, transpose, elements, points),
            testing::Pointwise(testing::DoubleNear(1e-11), result_of(reference(), other.get(), mode,
                                                                     transpose, elements, points)))
            << "mode " << mode << ", transpose " << transpose << ", elements " << elements;
      }
    }
  }
}

MakeBasis lagrange_basis(int dim, int components, int p, int q, CeedQuadMode rule = CEED_GAUSS) {
  return [=](const CeedBackend& ceed) {
    return ceed.make(CeedBasisCreateTensorH1Lagrange, CeedBasisDestroy, dim, components, p, q,
                     rule);
  };
}

TEST(CeedBackend, ServesTensorBases) {
  for (const MakeBasis& make :
       {lagrange_basis(1, 2, 3, 5), lagrange_basis(2, 3, 4, 4, CEED_GAUSS_LOBATTO),
        lagrange_basis(3, 1, 4, 5), lagrange_basis(3, 2, 4, 2)}) {
    expect_same(make, CEED_EVAL_GRAD);
  }
  EXPECT_THAT(result_of(ours(), lagrange_basis(2, 1, 2, 2)(ours()).get(), CEED_EVAL_WEIGHT,
                        CEED_NOTRANSPOSE, 3),
              testing::Each(testing::DoubleNear(1, 1e-14)));
}

TEST(CeedBackend, HandsOnBasesPastItsLimits) {
#if defined(__x86_64__) && !CEED_VERSION_GE(0, 12, 1)
  if (resource("") == "/cpu/self" && __builtin_cpu_supports("avx512vl") == 0) {
    GTEST_SKIP() << "/cpu/self of PyPI's libCEED 0.12.0 needs AVX-512, which this processor lacks";
  }
#endif
  expect_same(lagrange_basis(2, 1, 2, 40), CEED_EVAL_GRAD);
}

TEST(CeedBackend, ServesDenseBasesOfEachSpace) {
  const std::vector<double> table = random_values(400, 4);
  for (const CeedElemTopology topology : {CEED_TOPOLOGY_TRIANGLE, CEED_TOPOLOGY_TET}) {
    const auto dense = [&](decltype(&CeedBasisCreateH1) create) -> MakeBasis {
      return [&, create](const CeedBackend& ceed) {
        return ceed.make(create, CeedBasisDestroy, topology, 2, 6, 5, &table[0], &table[100],
                         &table[200], &table[300]);
      };
    };
    expect_same(dense(CeedBasisCreateH1), CEED_EVAL_GRAD);
    expect_same(dense(CeedBasisCreateHdiv), CEED_EVAL_DIV);
    expect_same(dense(CeedBasisCreateHcurl), CEED_EVAL_CURL);
  }
}

TEST(CeedBackend, ServesPoints) {
  // In libCEED 0.12.0, the derivatives of several components overwrite each other.
  expect_same(lagrange_basis(2, 2, 3, 4),
              CEED_VERSION_GE(0, 12, 1) ? CEED_EVAL_GRAD : CEED_EVAL_INTERP, 11);
  expect_same(lagrange_basis(3, 1, 4, 4), CEED_EVAL_GRAD, 5);
}

TEST(CeedBackend, ClearsAllOfALongerVectorInATranspose) {
  const Owned<CeedVector> v = vector_of(ours(), {9, 9, 9, 9});
  ours().check(CeedBasisApply(lagrange_basis(1, 1, 2, 2)(ours()).get(), 1, CEED_TRANSPOSE,
                              CEED_EVAL_INTERP, vector_of(ours(), {1, 1}).get(), v.get()));
  double sum = 0;
  ours().check(CeedVectorNorm(v.get(), CEED_NORM_1, &sum));
  EXPECT_NEAR(sum, 2, 1e-14);
}

// Only sumfact refuses this, so it also shows that the calls reach sumfact.
TEST(CeedBackend, ReportsErrorsAsLibCeedDoes) {
  const Owned<CeedBasis> basis = lagrange_basis(1, 1, 2, 2)(ours());
  const Owned<CeedVector> owner = vector_of(ours(), {0, 0});
  double* shared = nullptr;
  ours().check(CeedVectorGetArray(owner.get(), ours().memory(), &shared));
  const Owned<CeedVector> vectors[] = {ours().vector(2), ours().vector(2)};
  for (const Owned<CeedVector>& vector : vectors) {
    ours().check(CeedVectorSetArray(vector.get(), ours().memory(), CEED_USE_POINTER, shared));
  }
  ours().check(CeedVectorRestoreArray(owner.get(), &shared));
  EXPECT_THROWS_WITH(ours().check(CeedBasisApply(basis.get(), 1, CEED_NOTRANSPOSE, CEED_EVAL_INTERP,
                                                 vectors[0].get(), vectors[1].get())),
                     Unavailable, "sumfact::CeedBasisApply");
  EXPECT_EQ(CeedVectorSetValue(vectors[1].get(), 0), CEED_ERROR_SUCCESS)
      << "the vector was given back";
}

TEST(CeedBackend, ServesAContextOnEachOfSeveralThreads) {
  const auto work = [](const CeedBackend& ceed) {
    return result_of(ceed, lagrange_basis(3, 2, 4, 5)(ceed).get(), CEED_EVAL_GRAD, CEED_TRANSPOSE,
                     200);
  };
  static const CeedBackend contexts[] = {CeedBackend(resource("/sumfact")),
                                         CeedBackend(resource("/sumfact")),
                                         CeedBackend(resource("/sumfact"))};
  std::vector<std::future<std::vector<double>>> results;
  for (const CeedBackend& ceed : contexts) {
    results.push_back(std::async(std::launch::async, work, std::cref(ceed)));
  }
  for (auto& result : results) {
    EXPECT_EQ(result.get(), work(ours()));
  }
}

}  // namespace
}  // namespace sumfact::tests::backend_test
