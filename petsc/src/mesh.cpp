#include "mesh.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <limits>

#include "device.hpp"
#include "geometry/subdomain.hpp"

namespace sumfact {
namespace detail {
namespace {

constexpr const char* numbered_labels[] = {"Cell Sets", "Face Sets"};  // By height.

/// With no columns it is a list.
Integers rows_of(const std::vector<int>& entries, Index columns) {
  const Index rows = std::ssize(entries) / larger<Index>(1, columns);
  const Layout list{1, {rows}, {1}};
  const Layout table{2, {rows, columns}, {columns, 1}};
  const Array<const int> array{entries.data(), columns == 0 ? list : table};
  return {array, {}};
}

AnyDomain list_of(const petsc::Exec& exec,
                  const std::shared_ptr<const GeometryImpl<double, petsc::Exec>>& geometry,
                  const std::vector<PetscInt>& cells) {
  return list_cells(exec, geometry, rows_of(std::vector<int>(cells.begin(), cells.end()), 0), true);
}

void check_refinements(const Partition& given, int refinements) {
  PetscBool is_asked = PETSC_FALSE;
  check(PetscOptionsHasName(nullptr, nullptr, "-dm_refine", &is_asked));
  if (is_asked && given.shapes.element.degree() > 1) {
    refuse_on_all("petsc::Mesh",
                  "expected no -dm_refine, which ruins curved cells. Pass the refinements here");
  }
  // Each cell of DMPlex brings up to 8 points, with their cones and supports, and a shape.
  constexpr double bytes_of_topology = 1000;
  const double cells =
      std::ldexp(static_cast<double>(over_ranks(given.comm(), given.shapes.num_cells(), MPI_SUM)),
                 given.shapes.element.cell().dim * std::clamp(refinements, 0, 100));
  const double most = std::min(std::numeric_limits<int>::max() / 64.0,
                               memory_of(Kokkos::DefaultHostExecutionSpace()) /
                                   (bytes_of_topology + 8 * given.shapes.cell_size()));
  together(given.comm(), [&] {
    if (refinements < 0 || cells / size_of(given.comm()) > most) {
      refuse("petsc::Mesh", "expected from 0 refinements to as many as leave a rank ", std::fixed,
             std::setprecision(0), most, " cells, got ", refinements);
    }
  });
}

petsc::Exec checked_instance(MPI_Comm comm) {
  std::optional<petsc::Exec> exec;
  together(comm, [&] { exec = instance_of_petsc(); });
  return exec.value_or(petsc::Exec());
}

Partition partition_of(MPI_Comm comm, DM source, bool is_spread,
                       std::span<const std::string> labels) {
  CellShapes shapes{element_of(comm, source)};
  together(comm, [&] { shapes = read_shapes(source, shapes.element); });
  return {comm, source, is_spread, labels, std::move(shapes)};
}

}  // namespace

PlexMesh::PlexMesh(Partition&& given, GroupNames names, int refinements)
    : partition_(std::move(given)), names_(std::move(names)), exec_(checked_instance(comm())) {
  check_refinements(partition_, refinements);
  partition_.balance();
  for (int k = 0; k < refinements; ++k) {
    partition_.refine();
    partition_.balance();
  }
  partition_.add_neighbours();
  number_points();
}

void PlexMesh::number_points() {
  PetscInt points = 0;
  check(DMPlexGetChart(dm(), nullptr, &points));
  std::vector<PetscInt> owners(points, rank_in(comm()));
  copy_from_owners(dm(), owners);
  const PointRange vertices = vertices_of(dm());
  global_numbers_.assign(points, 0);
  PetscInt own_vertices = 0;
  for (PetscInt point = 0; point < points; ++point) {
    is_own_.push_back(owners[point] == rank_in(comm()));
    if (is_own(point) && point < shapes().num_cells()) {
      own_cells_.push_back(point);
    } else if (is_own(point) && vertices.holds(point)) {
      global_numbers_[point] = own_vertices++;
    }
  }
  const auto first = static_cast<PetscInt>(sum_before(comm(), own_vertices));
  std::ranges::for_each(global_numbers_, [=](PetscInt& number) { number += first; });
  copy_from_owners(dm(), global_numbers_);
  all_cells_ = over_ranks(comm(), std::ssize(own_cells_), MPI_SUM);
}

/// A rank has both cells of each face that it owns, so one with a single cell is on the boundary.
std::vector<PetscInt> PlexMesh::own_faces(std::size_t cells) const {
  const PointRange all = stratum(dm(), 1);
  std::vector<PetscInt> faces;
  for (PetscInt face = all.first; face < all.end; ++face) {
    if (is_own(face) && support_of(dm(), face).size() == cells) {
      faces.push_back(face);
    }
  }
  return faces;
}

std::string PlexMesh::known_labels(int height) const {
  std::string joined;
  for (const auto& [key, number] : names_) {
    if (key.first == cell().dim - height) {
      joined += text(joined.empty() ? ". It has \"" : ", \"", key.second, "\" (", number, ")");
    }
  }
  return joined;
}

std::vector<PetscInt> PlexMesh::find(const char* call, const petsc::Label& label,
                                     int height) const {
  if (std::holds_alternative<petsc::Everywhere>(label)) {
    return height == 0 ? own_cells_ : own_faces(1);
  }
  const std::string* const name = std::get_if<std::string>(&label);
  std::vector<PetscInt> points;
  const auto add = [&](const std::string& in, std::optional<int> value) {
    std::ranges::copy_if(labelled_points(dm(), in, value, height), std::back_inserter(points),
                         [&](PetscInt point) { return is_own(point); });
  };
  name == nullptr ? add(numbered_labels[height], std::get<int>(label)) : add(*name, std::nullopt);
  if (name != nullptr) {
    const auto [first, end] = names_.equal_range({cell().dim - height, *name});
    std::for_each(first, end,
                  [&](const auto& group) { add(numbered_labels[height], group.second); });
  }
  if (over_ranks(comm(), std::ssize(points), MPI_SUM) == 0) {
    if (name != nullptr && names_.contains({cell().dim - height, *name})) {
      refuse_on_all(call, "the group \"", *name,
                    "\" is empty. In format 2.2, Gmsh's -save_all empties all groups");
    }
    refuse_on_all(call, "expected a label that some ", height == 0 ? "cell" : "face",
                  " of the mesh has, got ",
                  name == nullptr ? text(std::get<int>(label)) : text('"', *name, '"'),
                  known_labels(height));
  }
  std::ranges::sort(points);
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

AnyDomain PlexMesh::cells_with(int points) const {
  AnyDomain cells;
  together(comm(), [&] {
    auto geometry = geometries_[points].lock();
    if (geometry == nullptr) {
      const Index dim = cell().dim;
      const Index size = shapes().cell_size();
      const Array<const double> coordinates{
          shapes().coordinates.data(),
          {3, {shapes().num_cells(), dim, size / dim}, {size, 1, dim}}};
      // The portable kernels serve any sizes at once, where the HIP path would first compile some.
      const auto shape = shapes().element.basis(exec_, points, {.path = Path::portable});
      geometries_[points] = geometry = std::make_shared<const GeometryImpl<double, petsc::Exec>>(
          exec_, cell().dim, SharedState::of(*shape), coordinates, true);
    }
    cells = list_of(exec_, geometry, own_cells_);
  });
  return cells;
}

bool PlexMesh::has_made(const GeometryImpl<double, petsc::Exec>& geometry) const {
  return std::ranges::any_of(
      geometries_, [&](const auto& known) { return known.second.lock().get() == &geometry; });
}

AnyDomain PlexMesh::domain(const AnyDomain& cells, MeshPart part, const petsc::Label& label) const {
  const bool is_all = std::holds_alternative<petsc::Everywhere>(label);
  if (part == MeshPart::cells) {
    return is_all ? cells : list_of(exec_, cells->mesh, find("petsc::Space::cells", label, 0));
  }
  const auto sides = static_cast<std::size_t>(sides_of(part));
  const char* const call = sides == 1 ? "petsc::Space::boundary" : "petsc::Space::interior";
  const std::vector<PetscInt> faces = is_all ? own_faces(sides) : find(call, label, 1);
  AnyDomain made;
  together(comm(), [&] {
    std::vector<int> rows;
    for (const PetscInt face : faces) {
      if (support_of(dm(), face).size() != sides) {
        refuse(call, "expected a label whose faces all lie ",
               sides == 1 ? "on the boundary" : "inside the mesh");
      }
      for (const PetscInt number : support_of(dm(), face)) {
        const Entity entity = Closure(dm(), cell(), number).entity(face);
        int side = 0;
        while (cell().side(side) != entity) {
          ++side;
        }
        rows.insert(rows.end(), {static_cast<int>(number), side});
      }
    }
    made = list_faces(exec_, cells->mesh, part, rows_of(rows, Index{2} * sides_of(part)), true,
                      identity<double, 3>());
  });
  return made;
}

}  // namespace detail

namespace petsc {

Mesh::Mesh(MPI_Comm comm, const std::string& file, int refinements) {
  detail::GmshFile read;
  detail::together(comm,
                   [&] { read = detail::rank_in(comm) == 0 ? detail::read_gmsh(file) : read; });
  detail::broadcast(comm, 0, read.names);
  const std::vector<std::string> labels{detail::numbered_labels[0], detail::numbered_labels[1]};
  detail::Partition whole = detail::partition_of(comm, read.dm, false, labels);
  read.dm = {};
  impl_ = std::make_shared<const detail::PlexMesh>(std::move(whole),
                                                   detail::parse_names(read.names), refinements);
}

Mesh::Mesh(DM dm, int refinements) {
  auto* const object = reinterpret_cast<PetscObject>(dm);
  PetscBool is_plex = PETSC_FALSE;
  PetscInt overlap = 0;
  PetscInt count = 0;
  check(PetscObjectTypeCompare(object, DMPLEX, &is_plex));
  if (is_plex) {
    check(DMPlexGetOverlap(dm, &overlap));
  }
  if (!is_plex || overlap > 0) {
    detail::refuse_on_all("petsc::Mesh", "expected a DMPlex with no overlap");
  }
  // Only rank 0 may have the labels of a mesh that has not been spread yet.
  MPI_Comm comm = PetscObjectComm(object);
  std::string joined;
  check(DMGetNumLabels(dm, &count));
  for (PetscInt k = 0; k < count; ++k) {
    const char* name = nullptr;
    check(DMGetLabelName(dm, k, &name));
    joined += std::string_view(name) == "depth" || std::string_view(name) == "celltype"
                  ? ""
                  : detail::text(name, '\n');
  }
  detail::broadcast(comm, 0, joined);
  std::vector<std::string> labels;
  std::istringstream lines(joined);
  for (std::string name; std::getline(lines, name);) {
    labels.push_back(name);
  }
  impl_ = std::make_shared<const detail::PlexMesh>(detail::partition_of(comm, dm, true, labels),
                                                   detail::GroupNames(), refinements);
}

MPI_Comm Mesh::comm() const { return impl_->comm(); }
int Mesh::dim() const { return impl_->cell().dim; }
int Mesh::order() const { return impl_->shapes().element.degree(); }
bool Mesh::has_simplices() const { return impl_->cell().is_simplex; }
std::int64_t Mesh::num_cells() const { return impl_->all_cells(); }

}  // namespace petsc
}  // namespace sumfact
