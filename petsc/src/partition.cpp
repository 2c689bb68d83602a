#include "partition.hpp"

#include <algorithm>

#include <petscdmplextransform.h>
#include <petscsf.h>

namespace sumfact::detail {
namespace {

void copy_cones(DM source, DM copy) {
  PointRange chart;
  if (source != nullptr) {
    check(DMPlexGetChart(source, &chart.first, &chart.end));
  }
  check(DMPlexSetChart(copy, chart.first, chart.end));
  for (PetscInt point = chart.first; point < chart.end; ++point) {
    PetscInt size = 0;
    check(DMPlexGetConeSize(source, point, &size));
    check(DMPlexSetConeSize(copy, point, size));
  }
  check(DMSetUp(copy));
  for (PetscInt point = chart.first; point < chart.end; ++point) {
    const PetscInt* entries = nullptr;
    check(DMPlexGetCone(source, point, &entries));
    check(DMPlexSetCone(copy, point, entries));
    check(DMPlexGetConeOrientation(source, point, &entries));
    check(DMPlexSetConeOrientation(copy, point, entries));
  }
  check(DMPlexSymmetrize(copy));
  check(DMPlexStratify(copy));
  check(DMPlexComputeCellTypes(copy));
}

void copy_label(DM source, DM copy, const std::string& name) {
  DMLabel given = nullptr;
  Handle<DMLabel> label;
  if (source != nullptr) {
    check(DMGetLabel(source, name.c_str(), &given));
  }
  check(given != nullptr ? DMLabelDuplicate(given, label.out())
                         : DMLabelCreate(PETSC_COMM_SELF, name.c_str(), label.out()));
  check(DMAddLabel(copy, label));
}

/// DMPlex refines only a mesh that has coordinates.
void add_zero_coordinates(DM dm, int dim) {
  const PointRange vertices = vertices_of(dm);
  PetscSection section = nullptr;
  check(DMSetCoordinateDim(dm, dim));
  check(DMGetCoordinateSection(dm, &section));
  check(PetscSectionSetNumFields(section, 1));
  check(PetscSectionSetFieldComponents(section, 0, dim));
  check(PetscSectionSetChart(section, vertices.first, vertices.end));
  for (PetscInt vertex = vertices.first; vertex < vertices.end; ++vertex) {
    check(PetscSectionSetDof(section, vertex, dim));
    check(PetscSectionSetFieldDof(section, vertex, 0, dim));
  }
  check(PetscSectionSetUp(section));
  Handle<Vec> zeros;
  check(VecCreateSeq(PETSC_COMM_SELF, vertices.size() * dim, zeros.out()));
  check(VecSetBlockSize(zeros, dim));
  check(DMSetCoordinatesLocal(dm, zeros));
}

/// The table of a cell's shape at the nodes of a child, whose corners are the centres of these
/// entities of the cell.
std::vector<double> child_table(const LagrangeElement& element, std::span<const Entity> corners) {
  std::vector<double> places;
  for (const Entity entity : corners) {
    element.cell().add_centre(entity, places);
  }
  std::vector<double> nodes(element.nodes().size());
  evaluate_table(LagrangeElement(element.cell(), 1).tabulate(element.nodes()).first, places,
                 element.cell().dim, nodes);
  return element.tabulate(nodes).first;
}

/// DMPlex cuts the octahedron inside a tetrahedron from the middle of the edge between its first
/// two vertices to that of the opposite edge. This turns a cell until that is the shortest of the
/// three such cuts, without which the children get worse shapes at each refinement. `known` is the
/// closure that its shape follows.
void turn_to_shortest_cut(DM dm, const CellShapes& shapes, PetscInt cell, const Closure& known) {
  const ReferenceCell& reference = shapes.element.cell();
  constexpr int turns = 3;  // Orientation 1 is a third of a full turn about a vertex.
  std::array<double, turns> lengths{};
  for (double& length : lengths) {
    const Closure turned(dm, reference, cell);
    Tensor<double, 3> cut;
    for (int k = 0; k < 4; ++k) {
      const Entity corner = known.entity(turned.vertex(reference.corner_of_vertex(k)));
      cut += (k < 2 ? 1.0 : -1.0) *
             shapes.position(cell, shapes.element.nodes_by_entity().at(corner)[0]);
    }
    length = norm(cut);
    check(DMPlexOrientPoint(dm, cell, 1));
  }
  for (auto k = std::ranges::min_element(lengths) - lengths.begin(); k > 0; --k) {
    check(DMPlexOrientPoint(dm, cell, 1));
  }
}

}  // namespace

Partition::Partition(MPI_Comm comm, DM source, bool is_spread, std::span<const std::string> labels,
                     CellShapes own)
    : shapes(std::move(own)) {
  const int dim = shapes.element.cell().dim;
  check(DMPlexCreate(comm, dm.out()));
  check(DMSetDimension(dm, dim));
  copy_cones(source, dm);
  for (const std::string& name : labels) {
    copy_label(source, dm, name);
  }
  PetscSF shared = nullptr;
  PetscInt roots = -1;
  if (is_spread) {
    check(DMGetPointSF(source, &shared));
    check(PetscSFGetGraph(shared, &roots, nullptr, nullptr, nullptr));
  }
  if (roots >= 0) {
    check(DMSetPointSF(dm, shared));
  } else {
    check(DMPlexGetChart(dm, nullptr, &roots));
    check(DMGetPointSF(dm, &shared));
    check(
        PetscSFSetGraph(shared, roots, 0, nullptr, PETSC_COPY_VALUES, nullptr, PETSC_COPY_VALUES));
  }
  add_zero_coordinates(dm, dim);
}

void Partition::balance() {
  const std::int64_t cells = shapes.num_cells();
  const std::int64_t share =
      divide_up<std::int64_t>(over_ranks(comm(), cells, MPI_SUM), size_of(comm()));
  if (over_ranks(comm(), cells, MPI_MAX) > share + share / 20) {
    PetscPartitioner partitioner = nullptr;
    Handle<PetscSF> moves;
    Handle<DM> next;
    check(DMPlexGetPartitioner(dm, &partitioner));
    check(PetscPartitionerSetFromOptions(partitioner));
    check(DMPlexSetPartitionBalance(dm, PETSC_TRUE));
    check(DMPlexDistribute(dm, 0, moves.out(), next.out()));
    follow(next, moves);
  }
}

void Partition::add_neighbours() {
  Handle<PetscSF> moves;
  Handle<DM> next;
  check(DMSetBasicAdjacency(dm, PETSC_TRUE, PETSC_FALSE));
  check(DMPlexDistributeOverlap(dm, 1, moves.out(), next.out()));
  follow(next, moves);
}

void Partition::follow(const Handle<DM>& next, PetscSF moves) {
  if (DM{next} == nullptr) {
    return;
  }
  const PetscInt cells = stratum(next, 0).size();
  PetscInt count = 0;
  const PetscInt* leaves = nullptr;
  const PetscSFNode* sources = nullptr;
  check(PetscSFGetGraph(moves, nullptr, &count, &leaves, &sources));
  // nvcc 13 fails on a std::vector of these, whose struct has no name of its own.
  const auto origins = std::make_unique<PetscSFNode[]>(cells);
  for (PetscInt k = 0; k < count; ++k) {
    if (const PetscInt point = leaves == nullptr ? k : leaves[k]; point < cells) {
      origins[point] = sources[k];
    }
  }
  Handle<PetscSF> of_cells;
  check(PetscSFCreate(comm(), of_cells.out()));
  check(PetscSFSetGraph(of_cells, shapes.num_cells(), cells, nullptr, PETSC_COPY_VALUES,
                        origins.get(), PETSC_COPY_VALUES));
  MPI_Datatype shape = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(shapes.cell_size(), MPI_DOUBLE, &shape);
  MPI_Type_commit(&shape);
  std::vector<double> moved(Index{cells} * shapes.cell_size());
  check(PetscSFBcastBegin(of_cells, shape, shapes.coordinates.data(), moved.data(), MPI_REPLACE));
  check(PetscSFBcastEnd(of_cells, shape, shapes.coordinates.data(), moved.data(), MPI_REPLACE));
  MPI_Type_free(&shape);
  shapes.coordinates = std::move(moved);
  dm = next;
}

void Partition::refine() {
  const ReferenceCell& reference = shapes.element.cell();
  std::vector<Closure> parents;
  for (PetscInt cell = 0; cell < shapes.num_cells(); ++cell) {
    parents.emplace_back(dm, reference, cell);
    if (reference.is_simplex && reference.dim == 3) {
      turn_to_shortest_cut(dm, shapes, cell, parents.back());
    }
  }
  Handle<DMPlexTransform> splitting;
  Handle<DM> next;
  check(DMPlexTransformCreate(comm(), splitting.out()));
  check(DMPlexTransformSetDM(splitting, dm));
  check(DMPlexTransformSetType(splitting, DMPLEXREFINEREGULAR));
  check(DMPlexTransformSetUp(splitting));
  check(DMPlexTransformApply(splitting, dm, next.out()));
  const auto source_of = [&](PetscInt point) {
    PetscInt source = 0;
    check(DMPlexTransformGetSourcePoint(splitting, point, nullptr, nullptr, &source, nullptr));
    return source;
  };
  const PetscInt cells = stratum(next, 0).size();
  const int size = shapes.cell_size();
  std::vector<double> children(Index{cells} * size);
  std::map<std::vector<Entity>, std::vector<double>> tables;
  for (PetscInt cell = 0; cell < cells; ++cell) {
    const PetscInt parent = source_of(cell);
    const Closure part(next, reference, cell);
    std::vector<Entity> corners(reference.num_corners());
    for (int k = 0; k < reference.num_corners(); ++k) {
      corners[k] = parents[parent].entity(source_of(part.vertex(k)));
    }
    std::vector<double>& table = tables[corners];
    if (table.empty()) {
      table = child_table(shapes.element, corners);
    }
    shapes.evaluate(parent, table, std::span(children).subspan(Index{cell} * size, size));
  }
  shapes.coordinates = std::move(children);
  dm = next;
}

}  // namespace sumfact::detail
