// The libCEED backend /cpu/self/sumfact. It serves bases, and hands all else to libCEED's fastest
// backend for the CPU. See docs/libceed.md.
#include <ceed.h>
#include <ceed/backend.h>

#include <algorithm>
#include <functional>
#include <memory>

#include "host_basis.hpp"

namespace sumfact::detail::ceed {
namespace {

/// After 0.12.0, libCEED counts a reference for each handle that it takes or gives, and adds to
/// verbs.
#define SUMFACT_NEW_CEED CEED_VERSION_GE(0, 12, 1)

/// An error that libCEED has already reported.
struct Reported {
  int status;
};

void check(int status) {
  if (status != CEED_ERROR_SUCCESS) {
    throw Reported{status};
  }
}

/// Calls one of the functions that give a result through their last argument.
template <class Object, class Result>
Result get(int (*getter)(Object, Result*), Object object) {
  Result result{};
  check(getter(object, &result));
  return result;
}

/// The same for a context that outlives the caller's use, so that no reference is kept.
template <class Object>
Ceed borrow(int (*getter)(Object, Ceed*), Object object) {
  Ceed ceed = get(getter, object);
  if (Ceed reference = ceed; SUMFACT_NEW_CEED) {
    check(CeedDestroy(&reference));
  }
  return ceed;
}

/// Runs what libCEED has called, and turns its exceptions into libCEED's errors.
template <class Body>
int guarded(Ceed ceed, const Body& body) try {
  body();
  return CEED_ERROR_SUCCESS;
} catch (const Reported& error) {
  return error.status;
} catch (const std::exception& error) {
  return CeedError(ceed, CEED_ERROR_BACKEND, "%s", error.what());
}

template <class Function>
void set_function(Ceed ceed, const char* type, void* object, const char* name, Function* function) {
  auto* const plain = reinterpret_cast<void (*)()>(function);
#if SUMFACT_NEW_CEED
  check(CeedSetBackendFunctionImpl(ceed, type, object, name, plain));
#else
  check(CeedSetBackendFunction(ceed, type, object, name, reinterpret_cast<int (*)()>(plain)));
#endif
}

/// Holds the host's array of a vector while it lives.
template <class T>
class Access {
 public:
  Access(CeedVector vector, int (*take)(CeedVector, CeedMemType, T**),
         int (*restore)(CeedVector, T**))
      : vector_(vector), restore_(restore) {
    check(take(vector, CEED_MEM_HOST, &data_));
  }

  Access(const Access&) = delete;
  Access& operator=(const Access&) = delete;
  ~Access() { restore_(vector_, &data_); }

  T* data() const { return data_; }

 private:
  CeedVector vector_;
  int (*restore_)(CeedVector, T**);
  T* data_ = nullptr;
};

Access<const CeedScalar> reading(CeedVector vector) {
  return {vector, CeedVectorGetArrayRead, CeedVectorRestoreArrayRead};
}

Access<CeedScalar> writing(CeedVector vector, Update update) {
  return {vector, update == Update::add ? CeedVectorGetArray : CeedVectorGetArrayWrite,
          CeedVectorRestoreArray};
}

/// What a CeedBasis of this backend holds.
struct BasisData {
  Ceed ceed;
  CeedBasis twin =
      nullptr;  ///< The same basis on the other backend, for all that `own` does not serve.
  std::unique_ptr<HostBasis> own{};

  ~BasisData() { CeedBasisDestroy(&twin); }
};

BasisData& data_of(CeedBasis basis) {
  BasisData* data = nullptr;
  CeedBasisGetData(basis, static_cast<void*>(&data));
  return *data;
}

template <Update update>
int apply(CeedBasis basis, CeedInt elements, CeedTransposeMode transpose, CeedEvalMode mode,
          CeedVector u, CeedVector v) {
  const BasisData& data = data_of(basis);
  if (data.own && data.own->serves(mode) && u != CEED_VECTOR_NONE) {
    return guarded(data.ceed, [&] {
      const Access out = writing(v, update);
      data.own->apply({transpose, mode, reading(u).data(), out.data(), update}, elements);
      if (transpose == CEED_TRANSPOSE && update == Update::overwrite) {  // libCEED clears all of v.
        const CeedSize nodes = get(CeedBasisGetNumNodes, basis);
        const CeedSize length = get(CeedVectorGetLength, v);
        const CeedSize written = nodes * elements * get(CeedBasisGetNumComponents, basis);
        std::fill(out.data() + std::min(written, length), out.data() + length, 0);
      }
    });
  }
#if SUMFACT_NEW_CEED
  if (update == Update::add) {
    return CeedBasisApplyAdd(data.twin, elements, transpose, mode, u, v);
  }
#endif
  return CeedBasisApply(data.twin, elements, transpose, mode, u, v);
}

template <Update update>
int apply_at_points(CeedBasis basis, CeedInt count, CeedTransposeMode transpose, CeedEvalMode mode,
                    CeedVector x, CeedVector u, CeedVector v) {
  const BasisData& data = data_of(basis);
  if (data.own && data.own->serves_points(mode)) {
    return guarded(data.ceed, [&] {
      // libCEED's own check passes if either vector is long enough.
      const bool forward = transpose == CEED_NOTRANSPOSE;
      const CeedSize components = get(CeedBasisGetNumComponents, basis);
      const CeedSize directions = mode == CEED_EVAL_GRAD ? get(CeedBasisGetDimension, basis) : 1;
      if (get(CeedVectorGetLength, forward ? u : v) <
              components * get(CeedBasisGetNumNodes, basis) ||
          get(CeedVectorGetLength, forward ? v : u) < components * directions * count ||
          count < 0) {
        refuse("CeedBasisApplyAtPoints", "expected vectors that hold all nodes, and all ", count,
               " points");
      }
      data.own->apply_at_points(
          {transpose, mode, reading(u).data(), writing(v, update).data(), update}, count,
          reading(x).data());
    });
  }
#if SUMFACT_NEW_CEED
  return (update == Update::add ? CeedBasisApplyAddAtPoints : CeedBasisApplyAtPoints)(
      data.twin, 1, &count, transpose, mode, x, u, v);
#else
  return CeedBasisApplyAtPoints(data.twin, count, transpose, mode, x, u, v);
#endif
}

#if SUMFACT_NEW_CEED
template <Update update>
int apply_to_elements(CeedBasis basis, CeedInt elements, const CeedInt* counts,
                      CeedTransposeMode transpose, CeedEvalMode mode, CeedVector x, CeedVector u,
                      CeedVector v) {
  return elements == 1 ? apply_at_points<update>(basis, counts[0], transpose, mode, x, u, v)
                       : CeedError(data_of(basis).ceed, CEED_ERROR_UNSUPPORTED,
                                   "A CPU takes the points of one element at a time");
}
#endif

int destroy(CeedBasis basis) {
  delete &data_of(basis);
  return CEED_ERROR_SUCCESS;
}

/// Completes a new basis, given how to make its twin and its own kernels for so many components.
int create(CeedBasis basis, const std::function<int(Ceed, CeedInt, CeedBasis*)>& make_twin,
           const std::function<std::unique_ptr<HostBasis>(int)>& make_own) {
  Ceed ceed = borrow(CeedBasisGetCeed, basis);
  return guarded(ceed, [&] {
    auto* const data = new BasisData{ceed};
    CeedBasisSetData(basis, data);
    set_function(ceed, "Basis", basis, "Destroy", destroy);
    set_function(ceed, "Basis", basis, "Apply", apply<Update::overwrite>);
#if SUMFACT_NEW_CEED
    set_function(ceed, "Basis", basis, "ApplyAdd", apply<Update::add>);
    set_function(ceed, "Basis", basis, "ApplyAtPoints", apply_to_elements<Update::overwrite>);
    set_function(ceed, "Basis", basis, "ApplyAddAtPoints", apply_to_elements<Update::add>);
#else
    set_function(ceed, "Basis", basis, "ApplyAtPoints", apply_at_points<Update::overwrite>);
#endif
    const CeedInt components = get(CeedBasisGetNumComponents, basis);
    check(make_twin(borrow(CeedGetDelegate, ceed), components, &data->twin));
    // libCEED assembles matrices with this.
    check(CeedBasisSetTensorContract(basis, get(CeedBasisGetTensorContract, data->twin)));
    try {
      data->own = make_own(components);
    } catch (const std::invalid_argument&) {
      data->own = nullptr;  // It is past sumfact's limits, so the twin does all.
    }
  });
}

/// libCEED takes a null table for zeros.
std::vector<double> copy_of(const CeedScalar* table, Index size) {
  return table == nullptr ? std::vector<double>(size) : std::vector<double>(table, table + size);
}

int create_tensor(CeedInt dim, CeedInt p, CeedInt q, const CeedScalar* interp,
                  const CeedScalar* grad, const CeedScalar* points, const CeedScalar* weights,
                  CeedBasis basis) {
  return create(
      basis,
      [&](Ceed other, CeedInt components, CeedBasis* twin) {
        return CeedBasisCreateTensorH1(other, dim, components, p, q, interp, grad, points, weights,
                                       twin);
      },
      [&](int components) {
        const Basis1D line =
            Basis1D::from_tables(copy_of(interp, Index{p} * q), copy_of(grad, Index{p} * q),
                                 {copy_of(points, q), copy_of(weights, q)});
        return std::make_unique<HostBasis>(dim, line, components);
      });
}

/// `derivative` is the mode of the second table, and `make_twin` the function of libCEED's that
/// calls this.
template <CeedEvalMode derivative, auto make_twin>
int create_dense(CeedElemTopology topology, CeedInt /*dim*/, CeedInt nodes, CeedInt count,
                 const CeedScalar* values, const CeedScalar* derivatives, const CeedScalar* points,
                 const CeedScalar* weights, CeedBasis basis) {
  const auto table = [&](CeedEvalMode mode, const CeedScalar* entries) {
    CeedInt directions = 0;
    check(CeedBasisGetNumQuadratureComponents(basis, mode, &directions));
    return std::pair{mode, copy_of(entries, Index{directions} * count * nodes)};
  };
  return create(
      basis,
      [&](Ceed other, CeedInt components, CeedBasis* twin) {
        return make_twin(other, topology, components, nodes, count, values, derivatives, points,
                         weights, twin);
      },
      [&](int components) {
        return std::make_unique<HostBasis>(
            nodes, count, components,
            std::map{table(CEED_EVAL_INTERP, values), table(derivative, derivatives)});
      });
}

int initialize(const char* /*resource*/, Ceed ceed) {
  return guarded(ceed, [&] {
    Ceed other = nullptr;
    check(CeedInit("/cpu/self", &other));
    check(CeedSetDelegate(ceed, other));
    if (SUMFACT_NEW_CEED) {
      check(CeedDestroy(&other));
    }
    check(CeedSetDeterministic(ceed, true));
    set_function(ceed, "Ceed", ceed, "BasisCreateTensorH1", create_tensor);
    set_function(ceed, "Ceed", ceed, "BasisCreateH1",
                 create_dense<CEED_EVAL_GRAD, CeedBasisCreateH1>);
    set_function(ceed, "Ceed", ceed, "BasisCreateHdiv",
                 create_dense<CEED_EVAL_DIV, CeedBasisCreateHdiv>);
    set_function(ceed, "Ceed", ceed, "BasisCreateHcurl",
                 create_dense<CEED_EVAL_CURL, CeedBasisCreateHcurl>);
  });
}

// It has the lowest priority that libCEED lists, so that "/cpu/self" keeps its meaning.
[[gnu::constructor]] void register_backend() {
  CeedRegister("/cpu/self/sumfact", initialize, CEED_MAX_BACKEND_PRIORITY - 1);
}

}  // namespace
}  // namespace sumfact::detail::ceed
