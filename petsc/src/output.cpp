// A VTU file has a header of XML, and then its arrays as raw bytes. Each rank writes its part of
// every array, so none needs more than its own share of the mesh.
#include <sumfact/petsc/output.hpp>

#include <bit>
#include <filesystem>
#include <fstream>

#include "host_copy.hpp"
#include "space.hpp"
#include "vtk_order.hpp"

namespace sumfact {
namespace detail {
namespace {

constexpr const char* writing = "petsc::write_vtu";

struct VtuArray {
  std::string section;
  std::string attributes;
  Index cell_bytes;
  std::function<void(Index place, PetscInt cell, void* bytes)>
      fill;  ///< `place` counts the cells of all ranks.
};

std::string escaped(const std::string& name) {
  std::string safe;
  for (const char letter : name) {
    safe += std::string_view("&<>\"'\n\t").find(letter) == std::string_view::npos
                ? std::string(1, letter)
                : text("&#", int{letter}, ';');
  }
  return safe;
}

/// `nodal(cell)` gives (node, comp) for `element`. The array has it at the points, with zeros for
/// any components past those.
VtuArray array_at_points(const std::string& section, const std::string& name,
                         const LagrangeElement& element, const std::vector<double>& points,
                         int components,
                         const std::function<std::vector<double>(PetscInt)>& nodal) {
  const int dim = element.cell().dim;
  const int written = components == dim ? 3 : components;
  const Index count = std::ssize(points) / dim;
  const auto fill = [=, table = element.tabulate(points).first](Index /*place*/, PetscInt cell,
                                                                void* bytes) {
    std::vector<double> values(count * components);
    evaluate_table(table, nodal(cell), components, values);
    for (Index k = 0; k < count * written; ++k) {
      static_cast<double*>(bytes)[k] =
          k % written < components ? values[k / written * components + k % written] : 0;
    }
  };
  return {
      section,
      text(R"(type="Float64" Name=")", escaped(name), R"(" NumberOfComponents=")", written, '"'),
      8 * count * written, fill};
}

VtuArray array_of_vector(const petsc::NamedVector& vector, const std::vector<double>& points) {
  const PlexSpace& space = PlexSpace::of(vector.space);
  const int components = space.options.components;
  together(space.comm(), [&] { space.entries<VecUse::read>(writing, vector.values); });
  const Rows<double> local = space.local(components);
  space.to_local(writing, vector.values, local);
  const auto values = std::make_shared<const std::vector<double>>(
      to_host(space.exec(), local.data(), std::ssize(local)));
  return array_at_points(
      "PointData", vector.name, space.element, points, components, [=, &space](PetscInt cell) {
        std::vector<double> nodal;
        for (const int unknown :
             std::span(space.numbering.indices)
                 .subspan(Index{cell} * space.element.size(), space.element.size())) {
          std::copy_n(&(*values)[Index{unknown} * components], components,
                      std::back_inserter(nodal));
        }
        return nodal;
      });
}

/// Each cell has points of its own, so that a discontinuous field keeps its jumps.
std::vector<VtuArray> arrays_of_mesh(const PlexMesh& mesh, const std::vector<double>& points) {
  const Index count = std::ssize(points) / mesh.cell().dim;
  const CellShapes& shapes = mesh.shapes();
  return {array_at_points("Points", "Points", shapes.element, points, mesh.cell().dim,
                          [&](PetscInt cell) {
                            return std::vector(shapes.of(cell).begin(), shapes.of(cell).end());
                          }),
          {"Cells", R"(type="Int64" Name="connectivity")", 8 * count,
           [=](Index place, PetscInt, void* bytes) {
             std::iota(static_cast<std::int64_t*>(bytes), static_cast<std::int64_t*>(bytes) + count,
                       place * count);
           }},
          {"Cells", R"(type="Int64" Name="offsets")", 8,
           [=](Index place, PetscInt, void* bytes) {
             *static_cast<std::int64_t*>(bytes) = (place + 1) * count;
           }},
          {"Cells", R"(type="UInt8" Name="types")", 1, [&](Index, PetscInt, void* bytes) {
             *static_cast<unsigned char*>(bytes) = vtk_type(mesh.cell());
           }}};
}

std::string header_of(std::span<const VtuArray> arrays, Index cells, Index points) {
  std::string header =
      text(R"(<VTKFile type="UnstructuredGrid" version="1.0" header_type="UInt64" byte_order=")",
           std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian",
           "\">\n<UnstructuredGrid>\n", R"(<Piece NumberOfPoints=")", cells * points,
           R"(" NumberOfCells=")", cells, "\">\n");
  Index offset = 0;
  for (std::size_t k = 0; k < arrays.size(); ++k) {
    const std::string& section = arrays[k].section;
    header += k > 0 && arrays[k - 1].section == section ? "" : text('<', section, ">\n");
    header += text("<DataArray ", arrays[k].attributes, R"( format="appended" offset=")", offset,
                   "\"/>\n");
    header +=
        k + 1 < arrays.size() && arrays[k + 1].section == section ? "" : text("</", section, ">\n");
    offset += 8 + cells * arrays[k].cell_bytes;
  }
  return header + "</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_";
}

/// The file must exist. Rank 0 also writes all that is no part of an array.
void write_own_part(const std::string& file, const PlexMesh& mesh, Index first,
                    std::span<const VtuArray> arrays, const std::string& header) {
  const bool is_root = rank_in(mesh.comm()) == 0;
  std::ofstream out(file, std::ios::binary | std::ios::in);
  out << (is_root ? header : "");
  Index start = std::ssize(header);
  for (const VtuArray& array : arrays) {
    const std::int64_t size = mesh.all_cells() * array.cell_bytes;
    out.seekp(start).write(reinterpret_cast<const char*>(&size), is_root ? 8 : 0);
    out.seekp(start + 8 + first * array.cell_bytes);
    std::vector<double> bytes(divide_up<Index>(array.cell_bytes, 8));
    for (Index k = 0; k < std::ssize(mesh.own_cells()); ++k) {
      array.fill(first + k, mesh.own_cells()[k], bytes.data());
      out.write(reinterpret_cast<const char*>(bytes.data()), array.cell_bytes);
    }
    start += 8 + size;
  }
  out.seekp(start) << (is_root ? "\n</AppendedData>\n</VTKFile>\n" : "");
  out.close();
  if (!out) {
    throw std::system_error(errno, std::generic_category());
  }
}

}  // namespace
}  // namespace detail

void petsc::write_vtu(const std::string& file, const std::vector<NamedVector>& vectors) {
  using detail::PlexSpace;
  const auto is_elsewhere = [&](const NamedVector& vector) {
    return &PlexSpace::of(vector.space).plex() != &PlexSpace::of(vectors[0].space).plex();
  };
  if (vectors.empty() || std::ranges::any_of(vectors, is_elsewhere)) {
    detail::refuse_on_all(detail::writing, "expected one vector or more, all on one mesh");
  }
  const detail::PlexMesh& mesh = PlexSpace::of(vectors[0].space).plex();
  int degree = mesh.shapes().element.degree();
  for (const NamedVector& vector : vectors) {
    degree = std::max(degree, vector.space.options().degree);
  }
  const std::vector<detail::LatticePoint> lattice = detail::vtk_lattice(mesh.cell(), degree);
  std::vector<double> points;
  for (const detail::LatticePoint& steps : lattice) {
    std::transform(steps.begin(), steps.begin() + mesh.cell().dim, std::back_inserter(points),
                   [=](double step) { return step / degree; });
  }
  std::vector<detail::VtuArray> arrays = detail::arrays_of_mesh(mesh, points);
  for (const NamedVector& vector : vectors) {
    arrays.push_back(detail::array_of_vector(vector, points));
  }
  // The file gets its name only once it is whole.
  const std::string partial = file + ".partial";
  const bool is_root = detail::rank_in(mesh.comm()) == 0;
  const detail::Index first = detail::sum_before(mesh.comm(), std::ssize(mesh.own_cells()));
  try {
    detail::together(mesh.comm(), [&] {
      if (is_root && std::filesystem::exists(file) && !std::filesystem::is_regular_file(file)) {
        throw std::invalid_argument("something other than a file has that name");
      }
      if (is_root && !std::ofstream(partial)) {
        throw std::system_error(errno, std::generic_category());
      }
    });
    detail::together(mesh.comm(), [&] {
      detail::write_own_part(partial, mesh, first, arrays,
                             detail::header_of(arrays, mesh.all_cells(), std::ssize(lattice)));
    });
    detail::together(mesh.comm(),
                     [&] { is_root ? std::filesystem::rename(partial, file) : void(); });
  } catch (const Error& fault) {
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
    detail::refuse_on_all(detail::writing, "cannot write ", file, ": ", fault.what());
  }
}

}  // namespace sumfact
