// A curved mesh of MFEM's whose elements are turned against each other, as sumfact takes it.
#pragma once

#include <array>
#include <random>

#include "spaces.hpp"

/// Lagrange functions on MFEM's reference interval, [0, 1].
inline sumfact::Basis1D line_of(int nodes, sumfact::Rule node_rule, int points) {
  const auto halved = [](sumfact::Quadrature rule) {
    for (std::size_t k = 0; k < rule.points.size(); ++k) {
      rule.points[k] = (rule.points[k] + 1) / 2;
      rule.weights[k] /= 2;
    }
    return rule;
  };
  const auto on =
      node_rule == sumfact::Rule::gauss ? sumfact::gauss(nodes) : sumfact::lobatto(nodes);
  return sumfact::lagrange_on(halved(on).points, halved(sumfact::gauss(points)));
}

/// Quadratic elements, each of which lists its vertices from a random corner.
inline mfem::Mesh curved_grid(int dim, int cells) {
  const mfem::Mesh grid =
      dim == 2 ? mfem::Mesh::MakeCartesian2D(cells, cells, mfem::Element::QUADRILATERAL)
               : mfem::Mesh::MakeCartesian3D(cells, cells, cells, mfem::Element::HEXAHEDRON);
  mfem::Mesh mesh(dim, grid.GetNV(), grid.GetNE());
  for (int v = 0; v < grid.GetNV(); ++v) {
    mesh.AddVertex(grid.GetVertex(v));
  }
  // Quarter turns about z and about x make every rotation of a cube.
  constexpr int turns[2][8] = {{1, 2, 3, 0, 5, 6, 7, 4}, {3, 2, 6, 7, 0, 1, 5, 4}};
  std::mt19937 engine(1);
  for (int e = 0; e < grid.GetNE(); ++e) {
    std::array<int, 8> vertices{};
    std::copy_n(grid.GetElement(e)->GetVertices(), 1 << dim, vertices.begin());
    for (unsigned count = engine() % 16; count > 0; --count) {
      const int* const turn = turns[engine() % (dim - 1)];
      std::transform(turn, turn + 8, vertices.begin(), [old = vertices](int k) { return old[k]; });
    }
    dim == 2 ? mesh.AddQuad(vertices.data()) : mesh.AddHex(vertices.data());
  }
  mesh.FinalizeTopology();
  mesh.Finalize();
  mesh.SetCurvature(2);
  mfem::VectorFunctionCoefficient bend(dim, [dim](const mfem::Vector& x, mfem::Vector& moved) {
    for (int d = 0; d < dim; ++d) {
      moved(d) = x(d) + 0.1 * std::sin(3 * x((d + 1) % dim) + x(d) + d);
    }
  });
  mesh.Transform(bend);
  return mesh;
}

template <int Dim>
sumfact::Geometry<double, Dim> geometry_of(const mfem::Mesh& mesh, int points) {
  const sumfact::TensorBasis<double> shape(Exec(), Dim, line_of(3, sumfact::Rule::lobatto, points));
  const mfem::GridFunction& nodes = *mesh.GetNodes();
  const Kokkos::View<const double**, Kokkos::LayoutRight, Kokkos::HostSpace> given(
      nodes.HostRead(), nodes.Size() / Dim, Dim);
  const Kokkos::View<double***> x("x", mesh.GetNE(), Dim, shape.num_nodes());
  restriction_of(*nodes.FESpace(), shape.num_nodes())
      .gather(Exec(), Kokkos::create_mirror_view_and_copy(Exec::memory_space(), given), x);
  return {Exec(), shape, x};
}

/// The rows of `Geometry::boundary` for faces with one side, or of `Geometry::interior` for two.
inline Kokkos::View<int**, Kokkos::LayoutRight, Kokkos::HostSpace> faces_of(const mfem::Mesh& mesh,
                                                                            int sides) {
  constexpr int side_of_face[2][6] = {{2, 1, 3, 0}, {4, 2, 1, 3, 0, 5}};
  constexpr int orientations =
      64;  // MFEM packs one of these with an element's number for the face.
  std::vector<int> entries;
  for (int face = 0; face < mesh.GetNumFaces(); ++face) {
    int elements[2];
    int packed[2];
    mesh.GetFaceElements(face, &elements[0], &elements[1]);
    mesh.GetFaceInfos(face, &packed[0], &packed[1]);
    for (int side = 0; side < sides && (elements[1] >= 0) == (sides == 2); ++side) {
      entries.insert(
          entries.end(),
          {elements[side], side_of_face[mesh.Dimension() - 2][packed[side] / orientations]});
    }
  }
  Kokkos::View<int**, Kokkos::LayoutRight, Kokkos::HostSpace> rows(
      "faces", entries.size() / 2 / sides, 2 * sides);
  std::copy(entries.begin(), entries.end(), rows.data());
  return rows;
}
