#include "shapes.hpp"

#include <algorithm>

#include <petscfe.h>

namespace sumfact::detail {
namespace {

constexpr const char* meshing = "petsc::Mesh";

/// The element in which DMPlex has its coordinates, or null if they lie on the vertices.
PetscFE curved_element(DM dm, PetscInt& order) {
  DM coordinates = nullptr;
  PetscInt fields = 0;
  PetscObject field = nullptr;
  PetscClassId kind = 0;
  PetscSpace space = nullptr;
  order = 1;
  check(DMGetCoordinateDM(dm, &coordinates));
  check(DMGetNumFields(coordinates, &fields));
  if (fields > 0) {
    check(DMGetField(coordinates, 0, nullptr, &field));
    check(PetscObjectGetClassId(field, &kind));
  }
  if (fields == 0 || kind != PETSCFE_CLASSID) {
    return nullptr;
  }
  check(PetscFEGetBasisSpace(reinterpret_cast<PetscFE>(field), &space));
  check(PetscSpaceGetDegree(space, &order, nullptr));
  return reinterpret_cast<PetscFE>(field);
}

/// The matrix that takes the closure of a cell's coordinates to its `points`, by (point, dir).
/// Gmsh's curved tetrahedra are `turned`.
std::vector<double> closure_table(DM dm, const ReferenceCell& cell, std::vector<double> points,
                                  bool turned) {
  const Index size = std::ssize(points);
  PetscInt order = 0;
  PetscFE curved = curved_element(dm, order);
  if (curved == nullptr) {
    const std::vector<double> linear = LagrangeElement(cell, 1).tabulate(points).first;
    const int corners = cell.num_corners();
    std::vector<double> table(size * corners * cell.dim);
    for (Index row = 0; row < size; ++row) {
      for (int k = 0; k < corners; ++k) {
        table[(row * corners + k) * cell.dim + row % cell.dim] =
            linear[row / cell.dim * corners + cell.corner_of_vertex(k)];
      }
    }
    return table;
  }
  for (Index k = 0; turned && k < size; k += 3) {
    points[k + 1] = std::exchange(points[k], 1 - points[k] - points[k + 1] - points[k + 2]);
  }
  std::ranges::for_each(points, [](double& x) { x = 2 * x - 1; });
  PetscTabulation found = nullptr;
  check(PetscFECreateTabulation(curved, 1, static_cast<PetscInt>(size / cell.dim), points.data(), 0,
                                &found));
  const Index functions = found->Nb;
  std::vector<double> table(size * functions);
  for (Index k = 0; k < std::ssize(table); ++k) {
    const Index row = k / functions;
    table[k] =
        found->T[0][(row / cell.dim * functions + k % functions) * cell.dim + row % cell.dim];
  }
  check(PetscTabulationDestroy(&found));
  return table;
}

CellShapes sample_shapes(DM dm, const LagrangeElement& element, bool turned) {
  const PetscInt cells = stratum(dm, 0).size();
  CellShapes shapes{element};
  const int size = shapes.cell_size();
  const int dim = element.cell().dim;
  shapes.coordinates.resize(Index{cells} * size);
  const std::vector<double> table = closure_table(dm, element.cell(), element.nodes(), turned);
  DM layout = nullptr;
  Vec coordinates = nullptr;
  check(DMGetCoordinateDM(dm, &layout));
  check(DMGetCoordinatesLocal(dm, &coordinates));
  for (PetscInt cell = 0; cell < cells; ++cell) {
    PetscInt count = 0;
    PetscScalar* closure = nullptr;
    check(DMPlexVecGetClosure(layout, nullptr, coordinates, cell, &count, &closure));
    std::vector<double> nodal(closure, closure + count);
    check(DMPlexVecRestoreClosure(layout, nullptr, coordinates, cell, &count, &closure));
    if (Index{count} * size != std::ssize(table)) {
      refuse(meshing, "expected coordinates on the vertices, or in one PetscFE");
    }
    // Sums from a node of the cell keep their digits far from the origin, and keep a wall flat.
    const std::vector<double> origin(nodal.begin(), nodal.begin() + dim);
    const auto own = std::span(shapes.coordinates).subspan(Index{cell} * size, size);
    for (PetscInt k = 0; k < count; ++k) {
      nodal[k] -= origin[k % dim];
    }
    evaluate_table(table, nodal, 1, own);
    for (int k = 0; k < size; ++k) {
      own[k] += origin[k % dim];
    }
  }
  return shapes;
}

std::string place_of(const CellShapes& shapes, PetscInt cell) {
  Tensor<double, 3> sum;
  for (int node = 0; node < shapes.element.size(); ++node) {
    sum += shapes.position(cell, node) / shapes.element.size();
  }
  return text("the cell at (", sum[0], ", ", sum[1],
              shapes.element.cell().dim == 3 ? text(", ", sum[2]) : "", ")");
}

/// The first cell that has a vertex elsewhere than an earlier cell has it, or -1.
PetscInt find_gap(DM dm, const CellShapes& shapes) {
  const ReferenceCell& reference = shapes.element.cell();
  const PointRange vertices = vertices_of(dm);
  std::vector<std::optional<Tensor<double, 3>>> places(vertices.size());
  for (PetscInt cell = 0; cell < shapes.num_cells(); ++cell) {
    const Closure closure(dm, reference, cell);
    const auto first = shapes.position(cell, 0);
    const double size = norm(shapes.position(cell, shapes.element.size() - 1) - first);
    for (int corner = 0; corner < reference.num_corners(); ++corner) {
      const auto own = shapes.position(cell, shapes.element.nodes_by_entity().at(1U << corner)[0]);
      auto& known = places[closure.vertex(corner) - vertices.first];
      if (norm(known.value_or(own) - own) > 1e-8 * size + 1e-14 * norm(own)) {
        return cell;
      }
      known = own;
    }
  }
  return -1;
}

/// Whether det J is negative in each cell. It is sampled more closely than the cell has nodes.
std::vector<bool> find_mirrored(const CellShapes& shapes) {
  const int dim = shapes.element.cell().dim;
  const LagrangeElement samples(shapes.element.cell(), shapes.element.degree() + 1);
  const std::vector<double> slopes = shapes.element.tabulate(samples.nodes()).second;
  std::vector<double> tangents(Index{dim} * samples.size() * dim);
  std::vector<bool> is_mirrored;
  for (PetscInt cell = 0; cell < shapes.num_cells(); ++cell) {
    shapes.evaluate(cell, slopes, tangents);
    double least = 0;
    double most = 0;
    bool is_finite = true;
    for (int q = 0; q < samples.size(); ++q) {
      Tensor<double, 3, 3> jacobian = identity<double, 3>();
      for (int k = 0; k < dim * dim; ++k) {
        jacobian[k / dim][k % dim] = tangents[(k / dim * samples.size() + q) * dim + k % dim];
      }
      const double volume = det(jacobian);
      least = std::min(least, volume);
      most = std::max(most, volume);
      is_finite = is_finite && std::isfinite(volume);
    }
    constexpr double flat = 1e-4;  // A corner may be flat, also in a file with few digits.
    if (!is_finite || !(std::min(most, -least) < flat * std::max(most, -least))) {
      refuse(meshing, "expected det J to keep one sign in each cell, but ", place_of(shapes, cell),
             !is_finite      ? " has a coordinate that is not finite"
             : most == least ? " is degenerate"
                             : " is tangled");
    }
    is_mirrored.push_back(-least > most);
  }
  return is_mirrored;
}

/// A straight simplex that has turned over is sound by itself, but lies on the same side of a face
/// as its neighbour.
void check_faces(DM dm, const CellShapes& shapes) {
  const std::vector<bool> is_mirrored = find_mirrored(shapes);
  const auto points_out = [&](PetscInt cell, PetscInt face) {
    const PetscInt* cone = nullptr;
    const PetscInt* ways = nullptr;
    check(DMPlexGetCone(dm, cell, &cone));
    check(DMPlexGetConeOrientation(dm, cell, &ways));
    const auto side = std::find(cone, cone + shapes.element.cell().num_sides(), face) - cone;
    return (ways[side] >= 0) != is_mirrored[cell];
  };
  const PointRange faces = stratum(dm, 1);
  for (PetscInt face = faces.first; face < faces.end; ++face) {
    const auto cells = support_of(dm, face);
    if (cells.size() > 2 ||
        (cells.size() == 2 && points_out(cells[0], face) == points_out(cells[1], face))) {
      refuse(meshing, "expected cells that do not overlap, but ", place_of(shapes, cells[0]),
             " and ", place_of(shapes, cells[1]),
             cells.size() > 2 ? " share a face with a third" : " do",
             ". One is tangled, or is listed twice, as Gmsh's format 2.2 has a cell of two "
             "physical groups");
    }
  }
}

/// A bit for each type of cell that it has.
std::int64_t survey_cells(DM dm) {
  PetscInt dim = 0;
  PetscInt embedding = 0;
  PetscInt depth = 0;
  Vec periodic = nullptr;
  Vec coordinates = nullptr;
  check(
      DMGetCoordinatesLocal(dm, &coordinates));  // Its first call needs the ranks with no cell too.
  check(DMGetDimension(dm, &dim));
  check(DMGetCoordinateDim(dm, &embedding));
  check(DMPlexGetDepth(dm, &depth));
  check(DMGetCellCoordinatesLocal(dm, &periodic));
  const PetscInt cells = stratum(dm, 0).size();
  if (cells > 0 &&
      (coordinates == nullptr || embedding != dim || depth != dim || periodic != nullptr)) {
    refuse(meshing,
           "expected a DMPlex that has its faces and edges, has coordinates of its own dimension, "
           "and is not periodic");
  }
  std::int64_t types = 0;
  for (PetscInt cell = 0; cell < cells; ++cell) {
    DMPolytopeType type{};
    check(DMPlexGetCellType(dm, cell, &type));
    types |= std::int64_t{1} << type;
  }
  return types;
}

}  // namespace

LagrangeElement element_of(MPI_Comm comm, DM dm) {
  std::int64_t types = 0;
  PetscInt order = 1;
  together(comm, [&] {
    if (dm != nullptr) {
      types = survey_cells(dm);
      curved_element(dm, order);
    }
  });
  types = over_ranks(comm, types, MPI_BOR);
  order = static_cast<PetscInt>(over_ranks(comm, order, MPI_MAX));
  if (order > 3) {
    refuse_on_all(meshing, "expected cells of order 1 to 3, got order ", order);
  }
  const std::pair<DMPolytopeType, ReferenceCell> served[] = {
      {DM_POLYTOPE_QUADRILATERAL, {2, false}},
      {DM_POLYTOPE_HEXAHEDRON, {3, false}},
      {DM_POLYTOPE_TRIANGLE, {2, true}},
      {DM_POLYTOPE_TETRAHEDRON, {3, true}}};
  for (const auto& [type, cell] : served) {
    if (types == std::int64_t{1} << type) {
      return {cell, static_cast<int>(order)};
    }
  }
  std::string joined;
  for (int type = 0; type < DM_NUM_POLYTOPES; ++type) {
    joined +=
        (types >> type & 1) == 0 ? "" : text(joined.empty() ? "" : " and ", DMPolytopeTypes[type]);
  }
  refuse_on_all(
      meshing,
      "expected only quadrilaterals, only hexahedra, only triangles or only tetrahedra, got ",
      types == 0                   ? "no cells"
      : (types & (types - 1)) != 0 ? "the mixed cell types "
                                   : "the cell type ",
      joined);
}

CellShapes read_shapes(DM dm, const LagrangeElement& element) {
  if (dm == nullptr || stratum(dm, 0).size() == 0) {
    return {element};
  }
  // Whether the tetrahedra are turned shows in whether neighbours then agree on their vertices.
  const bool may_be_turned =
      element.cell().is_simplex && element.cell().dim == 3 && element.degree() > 1;
  CellShapes shapes = sample_shapes(dm, element, may_be_turned);
  if (may_be_turned && find_gap(dm, shapes) >= 0) {
    shapes = sample_shapes(dm, element, false);
  }
  if (const PetscInt cell = find_gap(dm, shapes); cell >= 0) {
    refuse(meshing, "expected neighbours to agree on where their vertices are, but ",
           place_of(shapes, cell), " does not");
  }
  check_faces(dm, shapes);
  return shapes;
}

}  // namespace sumfact::detail
