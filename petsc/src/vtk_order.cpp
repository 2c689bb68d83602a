#include "vtk_order.hpp"

namespace sumfact::detail {
namespace {

/// The point that lies `steps` from `from` towards `to`, which are `degree` steps apart.
LatticePoint towards(const LatticePoint& from, const LatticePoint& to, int steps, int degree) {
  LatticePoint point{};
  for (int i = 0; i < 3; ++i) {
    point[i] = from[i] + (to[i] - from[i]) / degree * steps;
  }
  return point;
}

/// The corners of the simplex that is left when its outer layer of nodes is taken off.
std::vector<LatticePoint> peeled(const std::vector<LatticePoint>& corners, int degree) {
  std::vector<LatticePoint> inner = corners;
  for (std::size_t k = 0; k < corners.size(); ++k) {
    for (const LatticePoint& other : corners) {
      for (int i = 0; i < 3; ++i) {
        inner[k][i] += (other[i] - corners[k][i]) / degree;
      }
    }
  }
  return inner;
}

/// The corners come first, then the edges and the faces, and then the same for what is inside.
void add_simplex(const std::vector<LatticePoint>& corners, int degree,
                 std::vector<LatticePoint>& all) {
  constexpr int edges[][2] = {{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}};
  constexpr int faces[][3] = {{0, 1, 3}, {2, 3, 1}, {0, 3, 2}, {0, 2, 1}};
  const bool is_solid = corners.size() == 4;
  all.insert(all.end(), corners.begin(),
             degree < 0    ? corners.begin()
             : degree == 0 ? corners.begin() + 1
                           : corners.end());
  if (degree <= 0) {
    return;
  }
  for (const auto& [from, to] : std::span(edges).first(is_solid ? 6 : 3)) {
    for (int steps = 1; steps < degree; ++steps) {
      all.push_back(towards(corners[from], corners[to], steps, degree));
    }
  }
  for (const auto& [a, b, c] : std::span(faces).first(is_solid ? 4 : 0)) {
    add_simplex(peeled({corners[a], corners[b], corners[c]}, degree), degree - 3, all);
  }
  add_simplex(peeled(corners, degree), degree - static_cast<int>(corners.size()), all);
}

}  // namespace

std::vector<LatticePoint> vtk_lattice(const ReferenceCell& cell, int degree) {
  std::vector<LatticePoint> all;
  if (cell.is_simplex) {
    std::vector<LatticePoint> corners{{0, 0, 0}, {degree, 0, 0}, {0, degree, 0}, {0, 0, degree}};
    corners.resize(cell.dim + 1);
    add_simplex(corners, degree, all);
    return all;
  }
  // Each word is a part of the cell. On each axis, it lies at the end 0 or 1, or runs between them.
  const std::string_view parts =
      cell.dim == 2
          ? "000 100 110 010 *00 1*0 *10 0*0 **0"
          : "000 100 110 010 001 101 111 011 *00 1*0 *10 0*0 *01 1*1 *11 0*1 00* 10* 01* 11* "
            "0** 1** *0* *1* **0 **1 ***";
  for (std::size_t word = 0; word < parts.size(); word += 4) {
    const auto first = [&](int axis) {
      return parts[word + axis] == '*' ? 1 : (parts[word + axis] - '0') * degree;
    };
    const auto end = [&](int axis) { return parts[word + axis] == '*' ? degree : first(axis) + 1; };
    for (int k = first(2); k < end(2); ++k) {
      for (int j = first(1); j < end(1); ++j) {
        for (int i = first(0); i < end(0); ++i) {
          all.push_back({i, j, k});
        }
      }
    }
  }
  return all;
}

}  // namespace sumfact::detail
