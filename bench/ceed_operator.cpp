// A bake-off operator in libCEED, from the functions of its gallery.
#include "bakeoff.hpp"
#include "ceed_backend.hpp"

namespace bench {
namespace {

Call make_call(const CeedBackend& ceed, const bakeoff::Problem& problem, const bakeoff::Vector& x,
               const bakeoff::Vector& y) {
  const auto borrow = [&](const auto& view) {
    Owned<CeedVector> vector = ceed.vector(view.size());
    ceed.check(CeedVectorSetArray(vector.get(), ceed.memory(), CEED_USE_POINTER, view.data()));
    return vector;
  };
  const bakeoff::Mesh& mesh = problem.mesh;
  const int p = problem.basis.axis(0).num_nodes();
  const int q = problem.basis.axis(0).num_points();
  const auto indices = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), mesh.indices);

  const auto basis = ceed.make(CeedBasisCreateTensorH1Lagrange, CeedBasisDestroy, 3,
                               problem.components, p, q, p == q ? CEED_GAUSS_LOBATTO : CEED_GAUSS);
  const auto nodes =
      ceed.make(CeedElemRestrictionCreate, CeedElemRestrictionDestroy, mesh.elements(), p * p * p,
                problem.components, mesh.unknowns(), static_cast<CeedSize>(x.size()), CEED_MEM_HOST,
                CEED_COPY_VALUES, indices.data());
  // It reads the factors in the order that it likes best, since their values do not affect the
  // time.
  const auto points =
      ceed.make(CeedElemRestrictionCreateStrided, CeedElemRestrictionDestroy, mesh.elements(),
                q * q * q, problem.factors.extent_int(1),
                static_cast<CeedSize>(problem.factors.size()), CEED_STRIDES_BACKEND);
  const std::string name = std::string(problem.components == 3 ? "Vector3" : "") +
                           (problem.mass ? "MassApply" : "Poisson3DApply");
  const auto physics =
      ceed.make(CeedQFunctionCreateInteriorByName, CeedQFunctionDestroy, name.c_str());
  const auto a = ceed.make(CeedOperatorCreate, CeedOperatorDestroy, physics.get(),
                           CEED_QFUNCTION_NONE, CEED_QFUNCTION_NONE);
  for (const char* field : {problem.mass ? "u" : "du", problem.mass ? "v" : "dv"}) {
    ceed.check(CeedOperatorSetField(a.get(), field, nodes.get(), basis.get(), CEED_VECTOR_ACTIVE));
  }
  ceed.check(CeedOperatorSetField(a.get(), "qdata", points.get(), CEED_BASIS_NONE,
                                  borrow(problem.factors).get()));
  return [&ceed, a, in = borrow(x), out = borrow(y)] {
    ceed.check(CeedOperatorApply(a.get(), in.get(), out.get(), CEED_REQUEST_IMMEDIATE));
  };
}

}  // namespace

OperatorContender ceed_operator(const std::string& resource) {
  return [ceed = std::make_shared<CeedBackend>(resource)](
             const bakeoff::Problem& problem, const bakeoff::Vector& x, const bakeoff::Vector& y) {
    return make_call(*ceed, problem, x, y);
  };
}

}  // namespace bench
