// One of libCEED's backends as a contender.
#include <ceed.h>

#include <cstdlib>
#include <map>
#include <memory>

#include "case.hpp"

namespace bench {
namespace {

constexpr CeedMemType memory = on_gpu ? CEED_MEM_DEVICE : CEED_MEM_HOST;

CeedTransposeMode flow_of(const Case& c) {
  return c.transposed() ? CEED_TRANSPOSE : CEED_NOTRANSPOSE;
}

CeedEvalMode verb_of(const Case& c) {
  return c.op == sumfact::Op::weights ? CEED_EVAL_WEIGHT
         : c.gradient()               ? CEED_EVAL_GRAD
                                      : CEED_EVAL_INTERP;
}

class Backend {
  using Vector = std::shared_ptr<std::remove_pointer_t<CeedVector>>;

 public:
  explicit Backend(const std::string& resource) {
    setenv("CEED_ERROR_HANDLER", "store", 1);  // Else a backend that is not built aborts.
    status_ = CeedInit(resource.c_str(), &ceed_);
  }

  /// A host takes eight elements in a call, as in libCEED's own operators, and one at points.
  Call call(const Case& c) {
    check(status_);
    const std::size_t batch = on_gpu ? c.elements() : c.arbitrary_points > 0 ? 1 : 8;
    const Arrays<double> arrays = Arrays<double>::get();
    const auto apply = c.update == sumfact::Update::add ? CeedBasisApplyAdd : CeedBasisApply;
    const Window in = window(arrays.in, batch * c.inputs());
    const Window out = window(arrays.out, batch * c.outputs());
    const Window x = window(arrays.in + c.elements() * c.inputs(), batch * c.coordinates());
    return [=, this, basis = basis_of(c), batches = c.elements() / batch,
            counts = std::vector<CeedInt>(batch, c.arbitrary_points)] {
      const auto count = static_cast<CeedInt>(batch);
      for (std::size_t b = 0; b < batches; ++b) {
        check(c.arbitrary_points > 0
                  ? CeedBasisApplyAtPoints(basis, count, counts.data(), flow_of(c), verb_of(c),
                                           x.at(b), in.at(b), out.at(b))
                  : apply(basis, count, flow_of(c), verb_of(c), in.at(b), out.at(b)));
      }
    };
  }

 private:
  /// A vector that moves along an array.
  struct Window {
    Vector vector;
    double* data;
    std::size_t size;

    CeedVector at(std::size_t batch) const {
      if (size == 0) {
        return CEED_VECTOR_NONE;
      }
      CeedVectorSetArray(vector.get(), memory, CEED_USE_POINTER, data + batch * size);
      return vector.get();
    }
  };

  Window window(double* data, std::size_t size) const {
    CeedVector made = nullptr;
    check(CeedVectorCreate(ceed_, static_cast<CeedSize>(size), &made));
    return {{made, [](CeedVector vector) { CeedVectorDestroy(&vector); }}, data, size};
  }

  /// A case that libCEED cannot run is skipped, with its reason.
  void check(int status) const {
    if (status != CEED_ERROR_SUCCESS) {
      const char* message = nullptr;
      CeedGetErrorMessage(ceed_, &message);
      throw sumfact::Unavailable(message);
    }
  }

  /// Kept, because libCEED compiles each one anew.
  CeedBasis basis_of(const Case& c) {
    CeedBasis& basis = bases_[{c.shape(), c.components}];
    if (basis == nullptr && c.dense) {
      const std::vector<double> ones(static_cast<std::size_t>(c.dim) * c.q, 1);
      check(CeedBasisCreateH1(ceed_, CEED_TOPOLOGY_TET, c.components, c.p, c.q, c.table(1).data(),
                              c.table(c.dim).data(), ones.data(), ones.data(), &basis));
    } else if (basis == nullptr) {
      check(CeedBasisCreateTensorH1Lagrange(ceed_, c.dim, c.components, c.p, c.q,
                                            c.collocated ? CEED_GAUSS_LOBATTO : CEED_GAUSS,
                                            &basis));
    }
    return basis;
  }

  Ceed ceed_ = nullptr;
  int status_;
  std::map<std::pair<std::string, int>, CeedBasis> bases_;
};

}  // namespace

Contender ceed_contender(const std::string& resource) {
  return
      [backend = std::make_shared<Backend>(resource)](const Case& c) { return backend->call(c); };
}

}  // namespace bench
