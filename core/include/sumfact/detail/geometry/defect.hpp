// What the kernels that set up a Geometry can find wrong with a mesh or a list of faces. Each
// reports its findings as one number, and only the least of those comes back to the host.
#pragma once

#include <string>

#include <sumfact/detail/kernels/operator/face.hpp>

namespace sumfact::detail {

/// One element may have several of these, and then the first is the cause of the others.
enum class Defect {
  none,
  no_such_side,
  side_listed_twice,
  not_finite,
  degenerate,
  out_of_range,
  inverted,
  inverted_at_corner,
  corners_differ,
  normals_not_opposed,
  sides_differ,
};

struct DefectReport {
  static constexpr Index nothing = Index{1} << 62;

  int item;  ///< A cell, or a face.
  Defect defect;
  int side;
  int point;  ///< Or a corner. A basis has fewer than 2^26.

  SUMFACT_INLINE constexpr Index number() const {
    return ((Index{item} * 16 + index_of(defect)) * 2 + side) << 26 | point;
  }

  static constexpr DefectReport of(Index number) {
    return {static_cast<int>(number >> 31), static_cast<Defect>(number >> 27 & 15),
            static_cast<int>(number >> 26 & 1), static_cast<int>(number & ((1 << 26) - 1))};
  }
};

/// As in "element 3 (on face 7)".
std::string name_of(const Face& face, int side = 0);

/// The message for a defect of the shape of an element. `face` is null for a cell. If the mesh
/// `has_moved`, det J was held to the sign that it had before.
std::string explain(const DefectReport& report, const Face* face, bool has_moved);

}  // namespace sumfact::detail
