// The unit square in curved quadrilaterals, with a continuous Lagrange space on them.
#pragma once

#include "study.hpp"

namespace examples {

struct Square {
  Square(int cells, int degree)
      : cells_along(cells),
        side(cells * degree + 1),
        indices("indices", cells * cells, (degree + 1) * (degree + 1)),
        coordinates("coordinates", cells * cells, 2, indices.extent(1)),
        positions("positions", unknowns(), 2),
        on_boundary("on_boundary", unknowns()) {
    const std::vector<double> nodes = sumfact::lobatto(degree + 1).points;
    for (int e = 0; e < cells * cells; ++e) {
      for (int node = 0; node < indices.extent_int(1); ++node) {
        const int cell[] = {e % cells, e / cells};
        const int within[] = {node % (degree + 1), node / (degree + 1)};
        const int i = cell[0] * degree + within[0];
        const int j = cell[1] * degree + within[1];
        const double a = (cell[0] + (nodes[within[0]] + 1) / 2) / cells;
        const double b = (cell[1] + (nodes[within[1]] + 1) / 2) / cells;
        const double bump = std::sin(pi * a) * std::sin(pi * b);  // The boundary keeps its shape.
        const int unknown = indices(e, node) = i + side * j;
        coordinates(e, 0, node) = positions(unknown, 0) = a + 0.05 * bump;
        coordinates(e, 1, node) = positions(unknown, 1) = b + 0.08 * bump;
        on_boundary(unknown) = i % (side - 1) == 0 || j % (side - 1) == 0;
      }
    }
  }

  int unknowns() const { return side * side; }

  enum class Ends { apart, periodic };

  /// Each row has an element and its side, and then the neighbour there and that one's side.
  OnHost<int**> pairs(Ends ends = Ends::apart) const {
    OnHost<int**> rows("pairs", 2 * cells_along * (cells_along - (ends == Ends::apart ? 1 : 0)), 4);
    for (int face = 0; face < rows.extent_int(0); ++face) {
      const int axis = face % 2;
      const int across = face / 2 % cells_along;
      for (int second = 0; second < 2; ++second) {
        rows(face, 2 * second) =
            element_at(axis, (face / 2 / cells_along + second) % cells_along, across);
        rows(face, 2 * second + 1) = 2 * axis + 1 - second;
      }
    }
    return rows;
  }

  /// Each row has an element and its side. The sides of the square count as those of an element.
  OnHost<int**> outer_sides(const std::vector<int>& sides = {0, 1, 2, 3}) const {
    OnHost<int**> rows("sides", sides.size() * cells_along, 2);
    for (int face = 0; face < rows.extent_int(0); ++face) {
      const int own = rows(face, 1) = sides[face / cells_along];
      rows(face, 0) = element_at(own / 2, own % 2 * (cells_along - 1), face % cells_along);
    }
    return rows;
  }

  /// Of a discontinuous space, in which no two elements share an unknown.
  sumfact::Restriction<> own_unknowns() const {
    const OnHost<int**> own("own", indices.extent(0), indices.extent(1));
    std::iota(own.data(), own.data() + own.size(), 0);
    return {Exec(), own, std::ssize(own)};
  }

  int element_at(int axis, int along, int across) const {
    return axis == 0 ? along + cells_along * across : across + cells_along * along;
  }

  int cells_along;
  int side;                       ///< The unknowns along an axis.
  OnHost<int**> indices;          ///< (elem, node)
  OnHost<double***> coordinates;  ///< (elem, dir, node)
  OnHost<double**> positions;     ///< (unknown, dir)
  OnHost<bool*> on_boundary;
};

}  // namespace examples
