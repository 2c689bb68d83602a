// The sparse matrix that an operator assembles. See docs/solving.md.
#pragma once

#include <cstdint>

#include <Kokkos_Core.hpp>

namespace sumfact {

/// A matrix in coordinate format: entry k adds `values(k)` at row `rows(k)` and column
/// `columns(k)`. Entries come in no particular order, and those at one place are to be summed.
///
/// A row is `unknown * components + comp`, and the rows of each output follow those of the one
/// before. Columns count the inputs that are not frozen in the same way.
template <class Scalar, class Exec = Kokkos::DefaultExecutionSpace>
struct Coo {
  Kokkos::View<std::int64_t*, typename Exec::memory_space> rows;     ///< Of each entry.
  Kokkos::View<std::int64_t*, typename Exec::memory_space> columns;  ///< Of each entry.
  Kokkos::View<Scalar*, typename Exec::memory_space> values;         ///< Zeros too.
  std::int64_t num_rows = 0;     ///< All components of the unknowns of all outputs.
  std::int64_t num_columns = 0;  ///< Likewise of the inputs.
};

}  // namespace sumfact
