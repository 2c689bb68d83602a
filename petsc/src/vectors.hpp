// Reaches the entries of Vecs where they lie, on this rank and on others.
#pragma once

#include <petscsf.h>

#include "device.hpp"
#include "numbering.hpp"

namespace sumfact::detail {

/// (unknown, comp), in the memory of the device.
template <class T>
using Rows = Kokkos::View<T**, Kokkos::LayoutRight, petsc::Exec::memory_space>;

/// What is to be done with the entries of a Vec.
enum class VecUse { read, overwrite, change };

/// A rank's part of a Vec, for as long as this lives. Nothing is copied.
template <VecUse use>
class VecEntries {
  using Entry = std::conditional_t<use == VecUse::read, const double, double>;

 public:
  /// Throws std::invalid_argument in the name of `call` for a Vec of another size or type.
  VecEntries(const char* call, Vec vec, int unknowns, int components) : vec_(vec) {
    PetscInt size = -1;
    if (vec != nullptr) {
      check(VecGetLocalSize(vec, &size));
    }
    if (size != Index{unknowns} * components) {
      refuse(call, "expected a Vec of the space, with ", Index{unknowns} * components,
             " entries on this rank, got ", vec == nullptr ? "none" : text(size));
    }
    PetscMemType type{};
    if constexpr (use == VecUse::read) {
      check(VecGetArrayReadAndMemType(vec, &data_, &type));
    } else {
      check((use == VecUse::change ? VecGetArrayAndMemType : VecGetArrayWriteAndMemType)(
          vec, &data_, &type));
    }
    if (size > 0 && PetscMemTypeHost(type) != PetscMemTypeHost(memory_type)) {
      restore();
      refuse(call, "expected a Vec of the type ", vector_type, ", as the space makes them");
    }
    rows = Rows<Entry>(data_, unknowns, components);
  }

  VecEntries(const VecEntries&) = delete;
  VecEntries& operator=(const VecEntries&) = delete;
  ~VecEntries() { restore(); }

  Rows<Entry> rows;

 private:
  void restore() {
    if constexpr (use == VecUse::read) {
      static_cast<void>(VecRestoreArrayReadAndMemType(vec_, &data_));
    } else {
      static_cast<void>((use == VecUse::change ? VecRestoreArrayAndMemType
                                               : VecRestoreArrayWriteAndMemType)(vec_, &data_));
    }
  }

  Vec vec_;
  Entry* data_ = nullptr;
};

/// Links the rows of an array to unknowns of a Vec, whichever ranks own them. All of it is
/// collective. Each transfer has two halves, so that other work can run between them.
class Exchange {
 public:
  /// Row k is the rank's unknown `unknowns[k]`.
  Exchange(MPI_Comm comm, const PlexNumbering& numbering, int components,
           std::span<const int> unknowns);

  /// Whether no rank has a row.
  bool is_empty() const { return PetscSF{sf_} == nullptr; }

  /// `own` is this rank's part of the Vec.
  void begin_fetch(const double* own, double* rows) const;
  void end_fetch(const double* own, double* rows) const;

  /// Adds the rows to their unknowns.
  void add(const double* rows, double* own) const;

 private:
  Handle<PetscSF> sf_;
};

}  // namespace sumfact::detail
