// libCEED as a contender: its shared-memory backend on a GPU, and its vectorized one on a host.
#include <ceed.h>

#include <map>
#include <memory>

#include "case.hpp"

namespace bench {
namespace {

Ceed context() {
  static Ceed ceed = [] {
    const std::string space = Exec::name();
    Ceed made = nullptr;
    CeedInit(!on_gpu           ? "/cpu/self/avx/blocked"
             : space == "Cuda" ? "/gpu/cuda/shared"
                               : "/gpu/hip/shared",
             &made);
    CeedSetErrorHandler(made, CeedErrorStore);
    return made;
  }();
  return ceed;
}

/// A case that libCEED cannot run is skipped, with its reason.
void check(int status) {
  if (status != CEED_ERROR_SUCCESS) {
    const char* message = nullptr;
    CeedGetErrorMessage(context(), &message);
    throw sumfact::Unavailable(message);
  }
}

/// Kept, because libCEED compiles each one anew.
CeedBasis basis_of(const Case& c) {
  static std::map<std::pair<std::string, int>, CeedBasis> bases;
  CeedBasis& basis = bases[{c.shape(), c.components}];
  if (basis == nullptr && c.dense) {
    const std::vector<double> ones(static_cast<std::size_t>(c.dim) * c.q, 1);
    check(CeedBasisCreateH1(context(), CEED_TOPOLOGY_TET, c.components, c.p, c.q, c.table(1).data(),
                            c.table(c.dim).data(), ones.data(), ones.data(), &basis));
  } else if (basis == nullptr) {
    check(CeedBasisCreateTensorH1Lagrange(context(), c.dim, c.components, c.p, c.q,
                                          c.collocated ? CEED_GAUSS_LOBATTO : CEED_GAUSS, &basis));
  }
  return basis;
}

using Vector = std::shared_ptr<std::remove_pointer_t<CeedVector>>;

Vector make_vector(std::size_t size) {
  CeedVector made = nullptr;
  check(CeedVectorCreate(context(), static_cast<CeedSize>(size), &made));
  return {made, [](CeedVector vector) { CeedVectorDestroy(&vector); }};
}

constexpr CeedMemType memory = on_gpu ? CEED_MEM_DEVICE : CEED_MEM_HOST;

CeedTransposeMode flow_of(const Case& c) {
  return c.transposed() ? CEED_TRANSPOSE : CEED_NOTRANSPOSE;
}

CeedEvalMode verb_of(const Case& c) {
  return c.op == sumfact::Op::weights ? CEED_EVAL_WEIGHT
         : c.gradient()               ? CEED_EVAL_GRAD
                                      : CEED_EVAL_INTERP;
}

Call at_points(const Case& c) {
  const auto wrap = [&](double* data, std::size_t size) {
    Vector vector = make_vector(c.elements() * size);
    check(CeedVectorSetArray(vector.get(), memory, CEED_USE_POINTER, data));
    return vector;
  };
  const Arrays<double> arrays = Arrays<double>::get();
  return [c, basis = basis_of(c), counts = std::vector<CeedInt>(c.elements(), c.arbitrary_points),
          x = wrap(arrays.in + c.elements() * c.inputs(), c.coordinates()),
          in = wrap(arrays.in, c.inputs()), out = wrap(arrays.out, c.outputs())] {
    check(CeedBasisApplyAtPoints(basis, static_cast<CeedInt>(counts.size()), counts.data(),
                                 flow_of(c), verb_of(c), x.get(), in.get(), out.get()));
  };
}

Call at_quadrature(const Case& c) {
  // On a host, libCEED's own operators call a basis on eight elements at a time.
  const std::size_t batch = on_gpu ? c.elements() : 8;
  const std::size_t batches = c.elements() / batch;
  const std::size_t in_step = batch * c.inputs();
  const std::size_t out_step = batch * c.outputs();
  const auto apply = c.update == sumfact::Update::add ? CeedBasisApplyAdd : CeedBasisApply;
  return [=, basis = basis_of(c), arrays = Arrays<double>::get(), in = make_vector(in_step),
          out = make_vector(out_step)] {
    for (std::size_t b = 0; b < batches; ++b) {
      check(CeedVectorSetArray(in.get(), memory, CEED_USE_POINTER, arrays.in + b * in_step));
      check(CeedVectorSetArray(out.get(), memory, CEED_USE_POINTER, arrays.out + b * out_step));
      check(apply(basis, static_cast<CeedInt>(batch), flow_of(c), verb_of(c),
                  in_step == 0 ? CEED_VECTOR_NONE : in.get(), out.get()));
    }
  };
}

}  // namespace

Contender ceed_contender() {
  return [](const Case& c) { return c.arbitrary_points > 0 ? at_points(c) : at_quadrature(c); };
}

}  // namespace bench
