// One of libCEED's backends as a contender.
#include <map>
#include <memory>

#include "case.hpp"
#include "ceed_backend.hpp"

namespace bench {
namespace {

CeedTransposeMode flow_of(const Case& c) {
  return c.transposed() ? CEED_TRANSPOSE : CEED_NOTRANSPOSE;
}

CeedEvalMode verb_of(const Case& c) {
  return c.op == sumfact::Op::weights ? CEED_EVAL_WEIGHT
         : c.gradient()               ? CEED_EVAL_GRAD
                                      : CEED_EVAL_INTERP;
}

class Backend : CeedBackend {
 public:
  using CeedBackend::CeedBackend;

  /// A host takes eight elements in a call, as in libCEED's own operators, and one at points.
  Call call(const Case& c) {
    const std::size_t batch = on_gpu ? c.elements() : c.arbitrary_points > 0 ? 1 : 8;
    const Arrays<double> arrays = Arrays<double>::get();
    const Window in = window(arrays.in, batch * c.inputs());
    const Window out = window(arrays.out, batch * c.outputs());
    const Window x = window(arrays.in + c.elements() * c.inputs(), batch * c.coordinates());
    return [=, this, basis = basis_of(c), batches = c.elements() / batch,
            counts = std::vector<CeedInt>(batch, c.arbitrary_points)] {
      const auto count = static_cast<CeedInt>(batch);
      for (std::size_t b = 0; b < batches; ++b) {
        if (c.arbitrary_points > 0) {
          apply_at_points(basis, counts, flow_of(c), verb_of(c), x.at(b), in.at(b), out.at(b));
        } else if (c.update == sumfact::Update::add) {
          apply_add(basis, count, flow_of(c), verb_of(c), in.at(b), out.at(b));
        } else {
          check(CeedBasisApply(basis, count, flow_of(c), verb_of(c), in.at(b), out.at(b)));
        }
      }
    };
  }

 private:
  /// A vector that moves along an array.
  struct Window {
    Owned<CeedVector> vector;
    double* data;
    std::size_t size;

    CeedVector at(std::size_t batch) const {
      if (size == 0) {
        return CEED_VECTOR_NONE;
      }
      CeedVectorSetArray(vector.get(), on_gpu ? CEED_MEM_DEVICE : CEED_MEM_HOST, CEED_USE_POINTER,
                         data + batch * size);
      return vector.get();
    }
  };

  Window window(double* data, std::size_t size) const { return {vector(size), data, size}; }

  /// Kept, because libCEED compiles each one anew.
  CeedBasis basis_of(const Case& c) {
    CeedBasis& basis = bases_[{c.shape(), c.components}];
    if (basis == nullptr && c.dense) {
      const std::vector<double> ones(static_cast<std::size_t>(c.dim) * c.q, 1);
      check(CeedBasisCreateH1(get(), CEED_TOPOLOGY_TET, c.components, c.p, c.q, c.table(1).data(),
                              c.table(c.dim).data(), ones.data(), ones.data(), &basis));
    } else if (basis == nullptr) {
      check(CeedBasisCreateTensorH1Lagrange(get(), c.dim, c.components, c.p, c.q,
                                            c.collocated ? CEED_GAUSS_LOBATTO : CEED_GAUSS,
                                            &basis));
    }
    return basis;
  }

  std::map<std::pair<std::string, int>, CeedBasis> bases_;
};

}  // namespace

Contender ceed_contender(const std::string& resource) {
  return
      [backend = std::make_shared<Backend>(resource)](const Case& c) { return backend->call(c); };
}

}  // namespace bench
