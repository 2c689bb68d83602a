// libCEED's interface for backends, with exceptions in place of its status codes.
#pragma once

#include <ceed.h>
#include <ceed/backend.h>

#include <exception>

#include <sumfact/enums.hpp>

namespace sumfact::detail::ceed {

/// After 0.12.0, libCEED counts a reference for each handle that it takes or gives, adds to
/// verbs, and evaluates several elements at points in one call.
#define SUMFACT_NEW_CEED CEED_VERSION_GE(0, 12, 1)

/// An error that libCEED has already reported.
struct Reported {
  int status;
};

inline void check(int status) {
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

/// Holds the array of a vector while it lives.
template <class T>
class Access {
 public:
  Access(CeedVector vector, CeedMemType memory, int (*take)(CeedVector, CeedMemType, T**),
         int (*restore)(CeedVector, T**))
      : vector_(vector), restore_(restore) {
    check(take(vector, memory, &data_));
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

inline Access<const CeedScalar> reading(CeedVector vector, CeedMemType memory) {
  return {vector, memory, CeedVectorGetArrayRead, CeedVectorRestoreArrayRead};
}

inline Access<CeedScalar> writing(CeedVector vector, CeedMemType memory, Update update) {
  return {vector, memory, update == Update::add ? CeedVectorGetArray : CeedVectorGetArrayWrite,
          CeedVectorRestoreArray};
}

}  // namespace sumfact::detail::ceed
