// A backend of libCEED, for the benchmarks and the tests that compare with it.
#pragma once

#include <ceed.h>

#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include <sumfact/path.hpp>

namespace bench {

template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

class CeedBackend {
 public:
  explicit CeedBackend(const std::string& resource) {
    setenv("CEED_ERROR_HANDLER", "store", 1);  // Else a backend that is not built aborts.
    status_ = CeedInit(resource.c_str(), &ceed_);
  }

  /// Throws Unavailable if the backend is not built.
  Ceed get() const {
    check(status_);
    return ceed_;
  }

  /// A case that libCEED cannot run is skipped, with its reason.
  void check(int status) const {
    if (status != CEED_ERROR_SUCCESS) {
      const char* message = nullptr;
      CeedGetErrorMessage(ceed_, &message);
      throw sumfact::Unavailable(message);
    }
  }

  /// Calls one of the functions that take the context first and give a handle last.
  template <class Handle, class Create, class... Arguments>
  Owned<Handle> make(Create create, int (*destroy)(Handle*), Arguments... arguments) const {
    Handle made = nullptr;
    check(create(get(), arguments..., &made));
    return {made, [destroy](Handle handle) { destroy(&handle); }};
  }

  Owned<CeedVector> vector(std::size_t size) const {
    return make(CeedVectorCreate, CeedVectorDestroy, static_cast<CeedSize>(size));
  }

  /// Where it keeps its arrays.
  CeedMemType memory() const {
    CeedMemType preferred = CEED_MEM_HOST;
    check(CeedGetPreferredMemType(get(), &preferred));
    return preferred;
  }

  // These two take the basis, the elements or each one's points, and then what libCEED's take.
#if CEED_VERSION_GE(0, 12, 1)
  template <class... Arguments>
  void apply_at_points(CeedBasis basis, const std::vector<CeedInt>& counts,
                       Arguments... rest) const {
    check(
        CeedBasisApplyAtPoints(basis, static_cast<CeedInt>(counts.size()), counts.data(), rest...));
  }

  template <class... Arguments>
  void apply_add(Arguments... arguments) const {
    check(CeedBasisApplyAdd(arguments...));
  }
#else
  template <class... Arguments>
  void apply_at_points(CeedBasis basis, const std::vector<CeedInt>& counts,
                       Arguments... rest) const {
    if (counts.size() != 1) {
      throw sumfact::Unavailable("libCEED 0.12.0 takes the points of one element at a time");
    }
    check(CeedBasisApplyAtPoints(basis, counts[0], rest...));
  }

  template <class... Arguments>
  void apply_add(Arguments... /*arguments*/) const {
    throw sumfact::Unavailable("libCEED 0.12.0 cannot add");
  }
#endif

 private:
  Ceed ceed_ = nullptr;
  int status_;
};

}  // namespace bench
