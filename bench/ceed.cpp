// libCEED as a contender: its shared-memory backend on a GPU, and its vectorized one on a host.
#include <ceed.h>

#include <map>
#include <memory>

#include "measure.hpp"
#include "tensor_cases.hpp"

namespace bench {
namespace {

/// By default libCEED aborts on an error, so its return codes need no checks.
Ceed context() {
  static Ceed ceed = [] {
    const std::string space = Exec::name();
    Ceed made = nullptr;
    CeedInit(!on_gpu           ? "/cpu/self/avx/blocked"
             : space == "Cuda" ? "/gpu/cuda/shared"
                               : "/gpu/hip/shared",
             &made);
    return made;
  }();
  return ceed;
}

/// Kept, because libCEED compiles each one anew.
CeedBasis basis_of(const TensorCase& c) {
  static std::map<std::pair<std::string, int>, CeedBasis> bases;
  CeedBasis& basis = bases[{c.shape(), c.components}];
  if (basis == nullptr) {
    CeedBasisCreateTensorH1Lagrange(context(), c.dim, c.components, c.p, c.q,
                                    c.collocated ? CEED_GAUSS_LOBATTO : CEED_GAUSS, &basis);
  }
  return basis;
}

using Vector = std::shared_ptr<std::remove_pointer_t<CeedVector>>;

Vector make_vector(std::size_t size) {
  CeedVector made = nullptr;
  CeedVectorCreate(context(), static_cast<CeedSize>(size), &made);
  return {made, [](CeedVector vector) { CeedVectorDestroy(&vector); }};
}

std::function<void()> ceed_call(const TensorCase& c) {
  // On a host, libCEED's own operators call a basis on eight elements at a time.
  const std::size_t batch = on_gpu ? c.elements() : 8;
  const bool weights = c.op == sumfact::Op::weights;
  const CeedEvalMode mode = weights ? CEED_EVAL_WEIGHT
                            : c.op == sumfact::Op::grad || c.op == sumfact::Op::grad_transpose
                                ? CEED_EVAL_GRAD
                                : CEED_EVAL_INTERP;
  const auto apply = c.update == sumfact::Update::add ? CeedBasisApplyAdd : CeedBasisApply;
  const Vector in = make_vector(batch * c.inputs());
  const Vector out = make_vector(batch * c.outputs());
  const Arrays<double> arrays = Arrays<double>::get();
  CeedBasis basis = basis_of(c);
  const std::size_t batches = c.elements() / batch;
  const std::size_t in_step = batch * c.inputs();
  const std::size_t out_step = batch * c.outputs();
  return [=] {
    const CeedMemType memory = on_gpu ? CEED_MEM_DEVICE : CEED_MEM_HOST;
    for (std::size_t b = 0; b < batches; ++b) {
      CeedVectorSetArray(in.get(), memory, CEED_USE_POINTER, arrays.in + b * in_step);
      CeedVectorSetArray(out.get(), memory, CEED_USE_POINTER, arrays.out + b * out_step);
      apply(basis, static_cast<CeedInt>(batch), c.transposed() ? CEED_TRANSPOSE : CEED_NOTRANSPOSE,
            mode, weights ? CEED_VECTOR_NONE : in.get(), out.get());
    }
  };
}

}  // namespace

Contender ceed_contender() { return ceed_call; }

}  // namespace bench
