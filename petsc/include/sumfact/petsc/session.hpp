// Starts PETSc and Kokkos, owns PETSc's objects, and turns its errors into exceptions.
#pragma once

#include <functional>
#include <stdexcept>
#include <utility>

#include <petscsys.h>
#include <Kokkos_Core.hpp>

/// Meshes, spaces and solvers on many ranks. Unless it says otherwise, each call is collective: all
/// ranks of the mesh must make it, with the same arguments.
namespace sumfact::petsc {

/// Where all vectors lie, and all kernels run.
using Exec = Kokkos::DefaultExecutionSpace;

/// A fault that all ranks know of. Each throws one with the same message, so none is left waiting.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws unless a call of PETSc has succeeded. If it has failed in one of sumfact's callbacks, the
/// exception is the one from there. Otherwise it is a std::runtime_error with PETSc's message. It
/// is not collective.
void check(PetscErrorCode code);

/// The whole of a `main`. It starts MPI, PETSc and Kokkos on one device, calls `program`, ends
/// them, and returns the exit status.
///
/// An Error is printed once, and gives the status 1. Any other exception may be known to one rank
/// alone, so that rank prints it and aborts them all.
int run(int argc, char** argv, const std::function<int()>& program);

/// Owns a reference to a PETSc object, such as a Vec, and converts to it. Its copies share the
/// object.
template <class Object>
class Handle {
 public:
  Handle() = default;  ///< It is null.

  /// Takes a further reference to the object of another.
  Handle(const Handle& other) : object_(other.object_) {
    static_cast<void>(PetscObjectReference(reinterpret_cast<PetscObject>(object_)));
  }

  /// Takes over the reference of another, which becomes null.
  Handle(Handle&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}

  /// Lets go of its own object, and shares that of another.
  Handle& operator=(Handle other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }

  ~Handle() { static_cast<void>(PetscObjectDestroy(reinterpret_cast<PetscObject*>(&object_))); }

  /// The object, for any call of PETSc.
  operator Object() const { return object_; }  // NOLINT(google-explicit-constructor)

  /// Where a call such as `VecDuplicate(x, y.out())` is to put the object that it makes.
  Object* out() {
    *this = {};
    return &object_;
  }

 private:
  Object object_ = nullptr;
};

}  // namespace sumfact::petsc
