// The faces of triangles and tetrahedra. As with a tensor element, a face is evaluated as an
// element that has been *reoriented*: its vertices are put in another order, with the opposite one
// last. The face is then where the last coordinate is 0, and both sides number its points alike.
#pragma once

#include <functional>
#include <map>
#include <utility>

#include <sumfact/detail/faces/orientation.hpp>

namespace sumfact::detail {

/// Takes points (point, dir), and gives the `interp` and `grad` of a DenseBasis there.
using Tabulate =
    std::function<std::pair<std::vector<double>, std::vector<double>>(const std::vector<double>&)>;

/// A basis on a simplex, tabulated wherever the library may need it. So the user's function is
/// checked at once, and never called again.
struct SimplexTables {
  /// Takes the arguments of `DenseBasis::on_simplex`, and throws std::invalid_argument.
  SimplexTables(int dim, const Quadrature& cell_rule, Quadrature rule_of_faces,
                const Tabulate& tabulate);

  /// As `offsets_of_points` gives those of a tensor basis.
  std::vector<double> offsets_on_faces() const;

  /// It leaves out the nodes whose tables vanish on the face.
  ReorientedBasis reorient(FaceSide side, bool gradients) const;

  Quadrature face_rule;
  DenseData cell;
  DenseData vertices;
  std::map<int, DenseData> faces;  ///< By `FaceSide::orientation`, along the reoriented axes.
};

/// Whether the dense tables of `own` are those of `other` in some order of the nodes, as on all
/// sides of a Lagrange element. If so, it puts the `nodes` of `own` in that order.
bool align_nodes(ReorientedBasis& own, const ReorientedBasis& other);

}  // namespace sumfact::detail
