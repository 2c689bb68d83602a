#include "gmsh.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace sumfact::detail {
namespace {

template <class... Parts>
[[noreturn]] void refuse_file(const std::string& file, const Parts&... parts) {
  refuse("petsc::Mesh", "cannot read ", file, ": ", parts...);
}

struct GmshOutline {
  bool is_binary = false;
  bool has_entities = false;  ///< Format 4.1 has those, and 2.2 does not.
  std::string names{};
};

/// Reads the first lines, and says what is wrong with them.
GmshOutline read_format(const std::string& file, std::istream& in) {
  std::string word;
  in.width(64);
  in >> word;
  if (word.starts_with("\xEF\xBB\xBF") || word.starts_with("\xFF\xFE") ||
      word.starts_with("\xFE\xFF")) {
    refuse_file(file, "it starts with a byte order mark. Save it as plain ASCII, as Gmsh does");
  }
  if (word != "$MeshFormat") {
    refuse_file(file, word.empty()
                          ? "it is empty"
                          : "it is no Gmsh mesh, since it does not start with $MeshFormat");
  }
  int type = -1;
  std::string rest;
  std::getline(in >> word >> type, rest);
  if (in && word != "2.2" && word != "4.1") {
    refuse_file(file, "it has Gmsh's format ", word, ", and only 2.2 and 4.1 are served");
  }
  if (rest.find("\r$") != std::string::npos) {
    refuse_file(file, "its lines end in a carriage return alone. Save it with LF or CRLF");
  }
  if (type == 1 && rest.ends_with('\r')) {
    refuse_file(file, "it is binary, but its line endings have been converted, which spoils it");
  }
  return {type == 1, word == "4.1"};
}

/// PETSc's reader takes a file to be whole, and may crash or never return if it is not.
GmshOutline outline_of(const std::string& file) {
  std::ifstream in(file, std::ios::binary);
  if (!std::filesystem::is_regular_file(file) || !in) {
    refuse_file(file, std::filesystem::exists(file) ? "it is no file that may be read"
                                                    : "there is no such file");
  }
  GmshOutline outline = read_format(file, in);
  std::string section = "$MeshFormat";
  bool has_elements = false;
  for (std::string line; !has_elements && std::getline(in, line);) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    line.erase(0, line.find_first_not_of(" \t"));
    if (section.empty() && line.starts_with('$')) {
      section = line;
    } else if (!section.empty() && line == "$End" + section.substr(1)) {
      has_elements = section == "$Elements";
      section.clear();
    } else if (section == "$PhysicalNames") {
      outline.names += line + '\n';
    }
    if (section == "$PartitionedEntities") {
      refuse_file(file, "Gmsh has partitioned it. Save it whole, since PETSc partitions it");
    }
  }
  if (!has_elements) {
    refuse_file(file, "it is cut off ",
                section.empty() ? "before its $Elements" : "within its " + section);
  }
  return outline;
}

/// The options are this call's own, so that none of the user's can change what a file means.
Handle<DM> create_plex(const std::string& file, bool is_binary, const std::string& settings) try {
  const QuietErrors quiet;
  PetscOptions options = nullptr;
  check(PetscOptionsCreate(&options));
  const std::shared_ptr<void> owner(
      nullptr, [&](void*) { static_cast<void>(PetscOptionsDestroy(&options)); });
  check(PetscOptionsInsertString(options, ("-dm_plex_gmsh_periodic 0 " + settings).c_str()));
  // PETSc expands ~ and $(...) in a name, and unpacks one that ends in .gz, so it gets a
  // descriptor.
  const std::unique_ptr<FILE, int (*)(FILE*)> opened(std::fopen(file.c_str(), "rb"), std::fclose);
  Handle<PetscViewer> viewer;
  check(PetscViewerCreate(PETSC_COMM_SELF, viewer.out()));
  check(PetscViewerSetType(viewer, is_binary ? PETSCVIEWERBINARY : PETSCVIEWERASCII));
  check(PetscViewerFileSetMode(viewer, FILE_MODE_READ));
  check(PetscViewerBinarySetSkipInfo(viewer, PETSC_TRUE));
  check(
      PetscViewerFileSetName(viewer, text("/dev/fd/", opened ? fileno(opened.get()) : -1).c_str()));
  check(PetscObjectSetOptions(reinterpret_cast<PetscObject>(PetscViewer{viewer}), options));
  DM dm = nullptr;  // After a failure this is half made, and cannot be destroyed.
  check(DMPlexCreateGmsh(PETSC_COMM_SELF, viewer, PETSC_TRUE, &dm));
  Handle<DM> made;
  *made.out() = dm;
  return made;
} catch (const std::runtime_error& fault) {
  const bool is_mixed = std::string_view(fault.what()).find("hybrid") != std::string_view::npos;
  refuse_file(file, is_mixed ? "it has mixed cell types, which are not served" : fault.what());
}

/// PETSc drops z from a mesh of surfaces, whatever it is.
void check_is_flat(const std::string& file, bool is_binary) {
  const Handle<DM> dm =
      create_plex(file, is_binary, "-dm_plex_gmsh_spacedim 3 -dm_plex_gmsh_highorder 0");
  PetscReal lower[3];
  PetscReal upper[3];
  check(DMGetLocalBoundingBox(dm, lower, upper));
  if (upper[2] - lower[2] > 1e-10 * std::max(upper[0] - lower[0], upper[1] - lower[1])) {
    refuse_file(file,
                "it has only surfaces, and they lie in no plane of constant z. For a solid, "
                "mesh it with -3, and give it a Physical Volume if it has any physical group");
  }
}

}  // namespace

GmshFile read_gmsh(const std::string& file) {
  const GmshOutline outline = outline_of(file);
  // In format 4.1 each tag of an entity is a group. In 2.2 only an element's first tag is, and
  // Gmsh repeats the element for any further group.
  const char* const tags = outline.has_entities ? "-dm_plex_gmsh_multiple_tags" : "";
  GmshFile read{create_plex(file, outline.is_binary, tags), outline.names};
  PetscInt dim = 0;
  check(DMGetDimension(read.dm, &dim));
  if (dim < 2) {
    refuse_file(file,
                "it has no cells in 2D or 3D. If it has any physical group, its cells need one");
  }
  if (dim == 2) {
    check_is_flat(file, outline.is_binary);
  }
  return read;
}

GroupNames parse_names(const std::string& names) {
  GroupNames groups;
  std::istringstream lines(names);
  for (std::string line; std::getline(lines, line);) {
    int dim = 0;
    int number = 0;
    const std::size_t first = line.find('"') + 1;
    if (std::istringstream(line) >> dim >> number && first > 0) {
      groups.insert({{dim, line.substr(first, line.rfind('"') - first)}, number});
    }
  }
  return groups;
}

}  // namespace sumfact::detail
