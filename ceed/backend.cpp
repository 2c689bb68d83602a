// The libCEED backends /cpu/self/sumfact and, in a GPU build, /gpu/hip/sumfact or
// /gpu/cuda/sumfact. They serve bases, and hand all else to one of libCEED's own. See
// docs/libceed.md.
#include <algorithm>
#include <string_view>

#include <sumfact/path.hpp>

#include "basis.hpp"
#include "calls.hpp"

namespace sumfact::detail::ceed {
namespace {

/// What a CeedBasis of this backend holds.
struct BasisData {
  Ceed ceed;
  CeedBasis twin =
      nullptr;  ///< The same basis on the other backend, for all that `own` does not serve.
  std::unique_ptr<Basis> own{};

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
      const CeedSize nodes = CeedSize{elements} * get(CeedBasisGetNumNodes, basis) *
                             get(CeedBasisGetNumComponents, basis);
      // In a transpose, libCEED overwrites all of a vector that is longer than the result.
      const bool clears = transpose == CEED_TRANSPOSE && update == Update::overwrite &&
                          get(CeedVectorGetLength, v) > nodes;
      if (clears) {
        check(CeedVectorSetValue(v, 0));
      }
      const CeedMemType memory = data.own->memory();
      data.own->apply({transpose, mode, reading(u, memory).data(),
                       writing(v, memory, clears ? Update::add : update).data(), update},
                      elements);
    });
  }
#if SUMFACT_NEW_CEED
  if (update == Update::add) {
    return CeedBasisApplyAdd(data.twin, elements, transpose, mode, u, v);
  }
#endif
  return CeedBasisApply(data.twin, elements, transpose, mode, u, v);
}

/// libCEED's own check of the lengths passes if either vector is long enough.
void check_lengths(CeedBasis basis, std::span<const CeedInt> counts, CeedEvalMode mode,
                   CeedVector x, CeedVector nodal, CeedVector at_points) {
  const CeedSize components = get(CeedBasisGetNumComponents, basis);
  const CeedSize dim = get(CeedBasisGetDimension, basis);
  const CeedSize slots = std::ssize(counts) * std::ranges::max(counts);
  if (std::ranges::min(counts) < 0 || get(CeedVectorGetLength, x) < dim * slots ||
      get(CeedVectorGetLength, nodal) <
          std::ssize(counts) * components * get(CeedBasisGetNumNodes, basis) ||
      get(CeedVectorGetLength, at_points) <
          components * (mode == CEED_EVAL_GRAD ? dim : 1) * slots) {
    refuse("CeedBasisApplyAtPoints", "expected vectors that hold all nodes, and all ", slots,
           " points");
  }
}

template <Update update>
int apply_at_points(CeedBasis basis, CeedInt elements, const CeedInt* counts,
                    CeedTransposeMode transpose, CeedEvalMode mode, CeedVector x, CeedVector u,
                    CeedVector v) {
  const BasisData& data = data_of(basis);
  // On a host, libCEED has no order for the points of several elements.
  if (data.own && data.own->serves_points(mode) &&
      (data.own->memory() == CEED_MEM_HOST ? elements == 1 : elements > 0)) {
    return guarded(data.ceed, [&] {
      const std::span all(counts, elements);
      const bool forward = transpose == CEED_NOTRANSPOSE;
      check_lengths(basis, all, mode, x, forward ? u : v, forward ? v : u);
      const CeedMemType memory = data.own->memory();
      data.own->apply_at_points(
          {transpose, mode, reading(u, memory).data(), writing(v, memory, update).data(), update},
          all, reading(x, memory).data());
    });
  }
#if SUMFACT_NEW_CEED
  return (update == Update::add ? CeedBasisApplyAddAtPoints : CeedBasisApplyAtPoints)(
      data.twin, elements, counts, transpose, mode, x, u, v);
#else
  return CeedBasisApplyAtPoints(data.twin, counts[0], transpose, mode, x, u, v);
#endif
}

#if !SUMFACT_NEW_CEED
int apply_to_one_element(CeedBasis basis, CeedInt count, CeedTransposeMode transpose,
                         CeedEvalMode mode, CeedVector x, CeedVector u, CeedVector v) {
  return apply_at_points<Update::overwrite>(basis, 1, &count, transpose, mode, x, u, v);
}
#endif

int destroy(CeedBasis basis) {
  delete &data_of(basis);
  return CEED_ERROR_SUCCESS;
}

/// Completes a new basis, given how to make its twin and its own kernels for so many components.
int create(CeedBasis basis, const std::function<int(Ceed, CeedInt, CeedBasis*)>& make_twin,
           const std::function<std::unique_ptr<Basis>(std::unique_ptr<Machine>, int)>& make_own) {
  Ceed ceed = borrow(CeedBasisGetCeed, basis);
  return guarded(ceed, [&] {
    auto* const data = new BasisData{ceed};
    CeedBasisSetData(basis, data);
    set_function(ceed, "Basis", basis, "Destroy", destroy);
    set_function(ceed, "Basis", basis, "Apply", apply<Update::overwrite>);
#if SUMFACT_NEW_CEED
    set_function(ceed, "Basis", basis, "ApplyAdd", apply<Update::add>);
    set_function(ceed, "Basis", basis, "ApplyAtPoints", apply_at_points<Update::overwrite>);
    set_function(ceed, "Basis", basis, "ApplyAddAtPoints", apply_at_points<Update::add>);
#else
    set_function(ceed, "Basis", basis, "ApplyAtPoints", apply_to_one_element);
#endif
    const CeedInt components = get(CeedBasisGetNumComponents, basis);
    Ceed other = borrow(CeedGetDelegate, ceed);
    check(make_twin(other, components, &data->twin));
    // On a host, libCEED assembles matrices with this.
    if (CeedTensorContract contract = get(CeedBasisGetTensorContract, data->twin)) {
      check(CeedBasisSetTensorContract(basis, contract));
    }
    try {
      const bool on_host = get(CeedGetPreferredMemType, other) == CEED_MEM_HOST;
      data->own = make_own(on_host ? make_host() : make_gpu(other), components);
    } catch (const Unavailable&) {
      data->own = nullptr;  // Its kernels cannot be compiled, so the twin does all.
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
      [&](std::unique_ptr<Machine> machine, int components) {
        const Basis1D line =
            Basis1D::from_tables(copy_of(interp, Index{p} * q), copy_of(grad, Index{p} * q),
                                 {copy_of(points, q), copy_of(weights, q)});
        return std::make_unique<Basis>(std::move(machine), dim, line, components);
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
      [&](std::unique_ptr<Machine> machine, int components) {
        return std::make_unique<Basis>(
            std::move(machine), nodes, count, components,
            std::map{table(CEED_EVAL_INTERP, values), table(derivative, derivatives)});
      });
}

int initialize(const char* resource, Ceed ceed) {
  return guarded(ceed, [&] {
    // A GPU's options follow a colon, such as the device. libCEED's fastest backend there fuses
    // operators with its own bases, and would never call these.
    const std::string_view asked = resource;
    const std::string delegate =
        asked.starts_with("/gpu")
            ? text(SUMFACT_CEED_GPU "/ref", asked.substr(smaller(asked.find(':'), asked.size())))
            : "/cpu/self";
    Ceed other = nullptr;
    check(CeedInit(delegate.c_str(), &other));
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

// They have the lowest priority that libCEED lists, so that "/cpu/self" and "/gpu" keep their
// meaning.
[[gnu::constructor]] void register_backend() {
  CeedRegister("/cpu/self/sumfact", initialize, CEED_MAX_BACKEND_PRIORITY - 1);
  if (has_gpu()) {
    CeedRegister(SUMFACT_CEED_GPU "/sumfact", initialize, CEED_MAX_BACKEND_PRIORITY - 1);
  }
}

}  // namespace
}  // namespace sumfact::detail::ceed
