#include "vectors.hpp"

namespace sumfact::detail {

Exchange::Exchange(MPI_Comm comm, const PlexNumbering& numbering, int components,
                   std::span<const int> unknowns) {
  if (over_ranks(comm, std::ssize(unknowns), MPI_MAX) == 0) {
    return;
  }
  std::vector<PetscInt> entries;
  entries.reserve(unknowns.size() * components);
  for (const int unknown : unknowns) {
    for (int c = 0; c < components; ++c) {
      entries.push_back(numbering.global(unknown) * components + c);
    }
  }
  PetscLayout layout = nullptr;
  check(PetscLayoutCreateFromSizes(comm, numbering.own * components, PETSC_DECIDE, 1, &layout));
  check(PetscSFCreate(comm, sf_.out()));
  check(PetscSFSetGraphLayout(sf_, layout, static_cast<PetscInt>(entries.size()), nullptr,
                              PETSC_COPY_VALUES, entries.data()));
  check(PetscLayoutDestroy(&layout));
  check(PetscSFSetFromOptions(sf_));
  check(PetscSFSetUp(sf_));
}

void Exchange::begin_fetch(const double* own, double* rows) const {
  if (!is_empty()) {
    check(PetscSFBcastWithMemTypeBegin(sf_, MPIU_SCALAR, memory_type, own, memory_type, rows,
                                       MPI_REPLACE));
  }
}

void Exchange::end_fetch(const double* own, double* rows) const {
  if (!is_empty()) {
    check(PetscSFBcastEnd(sf_, MPIU_SCALAR, own, rows, MPI_REPLACE));
  }
}

void Exchange::add(const double* rows, double* own) const {
  if (!is_empty()) {
    check(PetscSFReduceWithMemTypeBegin(sf_, MPIU_SCALAR, memory_type, rows, memory_type, own,
                                        MPIU_SUM));
    check(PetscSFReduceEnd(sf_, MPIU_SCALAR, rows, own, MPIU_SUM));
  }
}

}  // namespace sumfact::detail
