// What both of libCEED's contenders need.
#pragma once

#include <ceed.h>

#include <cstdlib>
#include <memory>
#include <string>

#include <sumfact/path.hpp>

#include "measure.hpp"

namespace bench {

inline constexpr CeedMemType ceed_memory = on_gpu ? CEED_MEM_DEVICE : CEED_MEM_HOST;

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

 private:
  Ceed ceed_ = nullptr;
  int status_;
};

}  // namespace bench
