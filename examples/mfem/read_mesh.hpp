#pragma once

#include <string>

#include <mfem.hpp>

/// Throws std::runtime_error unless the file holds quadrilaterals or hexahedra, and has a boundary.
/// MFEM itself ends the program, with its own message, if it cannot parse the file.
mfem::Mesh read_mesh(const std::string& path);
