// Carries faults from one rank to all, and through PETSc's callbacks.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string>

#include <sumfact/detail/message.hpp>
#include <sumfact/petsc/session.hpp>

namespace sumfact::detail {

using petsc::check, petsc::Handle;

/// For a fault that every rank finds by itself.
template <class... Parts>
[[noreturn]] void refuse_on_all(const char* call, const Parts&... parts) {
  throw petsc::Error(text("sumfact::", call, ": ", parts...));
}

/// Runs work that does not communicate. If it throws on any rank, all throw an Error with the
/// message of the lowest such.
void together(MPI_Comm comm, const std::function<void()>& work);

int rank_in(MPI_Comm comm);
int size_of(MPI_Comm comm);
void broadcast(MPI_Comm comm, int root, std::string& message);

/// Joins one number of each rank, as by MPI_SUM.
std::int64_t over_ranks(MPI_Comm comm, std::int64_t own, MPI_Op join);

/// The sum of those of the lower ranks.
std::int64_t sum_before(MPI_Comm comm, std::int64_t own);

/// While it lives, PETSc only returns its errors, and prints no trace of them.
class QuietErrors {
 public:
  QuietErrors() { check(PetscPushErrorHandler(PetscReturnErrorHandler, nullptr)); }
  QuietErrors(const QuietErrors&) = delete;
  QuietErrors& operator=(const QuietErrors&) = delete;
  ~QuietErrors() { static_cast<void>(PetscPopErrorHandler()); }
};

/// The body of a callback. No exception may pass through PETSc, so one is kept for `check`.
PetscErrorCode in_callback(const std::function<void()>& body);

/// Has a PETSc object keep a value alive under a name, and returns where it lies.
void* keep_with(void* object, const char* name, std::shared_ptr<void> value);

}  // namespace sumfact::detail
