#include <sumfact/detail/geometry/defect.hpp>

#include <sumfact/detail/message.hpp>

namespace sumfact::detail {
namespace {

std::string explain_pair(const DefectReport& report, const Face& face) {
  const std::string sides =
      text("side ", face.sides[0].number(), " of element ", face.sides[0].element, " and side ",
           face.sides[1].number(), " of element ", face.sides[1].element);
  const char* const periodic = ". A periodic pair that is no translation needs its rotation";
  switch (report.defect) {
    case Defect::corners_differ:
      return text("expected both sides of face ", face.row, " to have the same corners, but ",
                  sides, " differ at corner ", report.point, periodic);
    case Defect::normals_not_opposed:
      return text("expected the normals of face ", face.row, " to be opposed, but ", sides,
                  " face the same way", periodic);
    default:
      return text("expected both sides of face ", face.row, " to have the same shape, but ", sides,
                  " differ at point ", report.point);
  }
}

}  // namespace

std::string name_of(const Face& face, int side) {
  return text("element ", face.sides[side].element, " (on face ", face.row, ")");
}

std::string explain(const DefectReport& report, const Face* face, bool has_moved) {
  if (face != nullptr && report.defect >= Defect::corners_differ) {
    return explain_pair(report, *face);
  }
  const std::string name =
      face == nullptr ? text("element ", report.item) : name_of(*face, report.side);
  const std::string where = text(
      report.defect == Defect::inverted_at_corner ? " at corner " : " at point ", report.point);
  const char* const order =
      face != nullptr
          ? ""
          : ". Check the order of its nodes: a tensor basis has the first axis fastest, "
            "and does not go round the corners as Gmsh and VTK do";
  switch (report.defect) {
    case Defect::not_finite:
      return text("expected det J to be finite, got nan in ", name, where);
    case Defect::degenerate:
      return text("expected det J not to be zero to the rounding of the coordinates, as it is in ",
                  name, where, order);
    case Defect::out_of_range:
      return text(
          "expected det J and the squares of J and its inverse to fit the scalar type, but ", name,
          " is too small or too large for that", where, ". Use other units of length");
    default:
      return text("expected det J to keep its sign, but ", name, " is tangled",
                  has_moved ? " or has turned over" : "", where, order);
  }
}

}  // namespace sumfact::detail
