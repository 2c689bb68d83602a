// Checks the list of `Geometry::cells`.
#include <limits>

#include "geometry/subdomain.hpp"
#include "indices.hpp"

namespace sumfact::detail {

/// Finds the first row that lists each element, and counts the rows that repeat another.
struct FindFirstRows {
  const int* cells;
  int* first_rows;

  static constexpr int no_row = std::numeric_limits<int>::max();

  KOKKOS_FUNCTION void operator()(Index row, Index& repeats) const {
    repeats +=
        Kokkos::atomic_fetch_min(&first_rows[cells[row]], static_cast<int>(row)) == no_row ? 0 : 1;
  }
};

template <class Scalar, class Exec>
std::shared_ptr<const SubdomainImpl<Scalar, Exec>> list_cells(
    const Exec& exec, const std::shared_ptr<const GeometryImpl<Scalar, Exec>>& mesh,
    const Integers& list, bool on_host) {
  const char* const call = "Geometry::cells";
  mesh->shape().dispatcher().check_device(call, "exec", device_of(exec));
  const Index rows = list.layout().extents[0];
  if (rows > std::numeric_limits<int>::max()) {
    refuse(call, "expected from 0 to 2^31 - 1 rows, got ", rows);
  }
  const auto cells =
      copy_indices(exec, list, on_host, mesh->elements, [&](Index element, Index row, Index) {
        refuse(call, "expected one of the ", mesh->elements, " elements, got ", element, " in row ",
               row);
      });
  const auto first_rows = allocate<int>(exec, "sumfact::geometry", mesh->elements);
  Kokkos::deep_copy(exec, first_rows, FindFirstRows::no_row);
  if (count_over(exec, kernel_labels().geometry, rows,
                 FindFirstRows{cells.data(), first_rows.data()}) > 0) {
    const std::vector<int> elements = to_host(exec, cells);
    const std::vector<int> firsts = to_host(exec, first_rows);
    int row = 0;
    while (firsts[elements[row]] == row) {
      ++row;
    }
    refuse(call, "expected each element once, got element ", elements[row], " in rows ",
           firsts[elements[row]], " and ", row);
  }
  return std::make_shared<const SubdomainImpl<Scalar, Exec>>(
      SubdomainImpl<Scalar, Exec>{mesh, MeshPart::cells, {}, cells});
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                                     \
  template std::shared_ptr<const SubdomainImpl<Scalar, Exec>> list_cells(                     \
      const Exec&, const std::shared_ptr<const GeometryImpl<Scalar, Exec>>&, const Integers&, \
      bool);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
