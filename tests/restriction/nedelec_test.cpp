// Nedelec tetrahedra of second order whose vertices are in no particular order. The two functions
// of a face then mix between its cells, which signs cannot express and dependents can.
//
// A dense basis has the vector functions in the place of its gradients, which map as H(curl) does.
#include "support/hanging.hpp"
#include "support/matrices.hpp"
#include "support/simplices.hpp"

namespace sumfact::tests::nedelec_test {
namespace {

/// With W(i, j) = l_i grad l_j - l_j grad l_i, an edge has W(i, j) and grad(l_i l_j), and a face
/// has l_k W(i, j) and l_i W(j, k). The third such product, l_j W(k, i), is minus the sum of those.
struct Function {
  std::vector<int> vertices;  ///< Of its edge or face, ascending.
  int number;
};

std::vector<Function> all_functions() {
  std::vector<Function> all;
  for (unsigned set = 0; set < 16; ++set) {
    std::vector<int> vertices;
    std::ranges::copy_if(std::array{0, 1, 2, 3}, std::back_inserter(vertices),
                         [=](int k) { return (set >> k & 1) != 0; });
    if (vertices.size() == 2 || vertices.size() == 3) {
      all.insert(all.end(), {{vertices, 0}, {vertices, 1}});
    }
  }
  return all;
}

DenseBasis<double> nedelec_basis(const Quadrature& rule) {
  const std::vector<Function> functions = all_functions();
  std::vector<double> vectors;
  for (int k = 0; k < 3 * std::ssize(rule.weights); ++k) {
    const double* const x = &rule.points[3 * (k % rule.weights.size())];
    const auto axis = static_cast<int>(k / rule.weights.size());
    const double l[] = {1 - x[0] - x[1] - x[2], x[0], x[1], x[2]};
    const auto slope = [=](int i) { return i == 0 ? -1 : i == axis + 1 ? 1 : 0; };
    const auto w = [&](int i, int j, int sign) { return l[i] * slope(j) + sign * l[j] * slope(i); };
    for (const auto& [v, number] : functions) {
      vectors.push_back(v.size() == 2 ? w(v[0], v[1], number == 0 ? -1 : 1)
                        : number == 0 ? l[v[2]] * w(v[0], v[1], -1)
                                      : l[v[0]] * w(v[1], v[2], -1));
    }
  }
  return {Exec(), 3, std::vector<double>(vectors.size() / 3), vectors, rule.weights};
}

/// The mesh's own unknowns come first, and are those of cells with ascending vertices. Each cell
/// then has twenty of its own, which depend on them.
Restriction<> conforming_space(const Simplices<3>& mesh) {
  const std::vector<Function> functions = all_functions();
  std::map<std::vector<int>, int> firsts;
  for (auto cell : mesh.cells) {
    std::ranges::sort(cell);
    for (Function function : functions) {
      std::ranges::for_each(function.vertices, [&](int& v) { v = cell[v]; });
      firsts.try_emplace(function.vertices, 2 * std::ssize(firsts));
    }
  }
  const auto first_of_cells = static_cast<int>(2 * firsts.size());
  Dependences entries;
  const HostMatrix<int> indices("indices", mesh.cells.size(), functions.size());
  for (int k = 0; k < std::ssize(indices); ++k) {
    const auto& [local, number] = functions[k % functions.size()];
    std::vector<int> own;
    std::ranges::transform(local, std::back_inserter(own),
                           [&](int v) { return mesh.cells[k / functions.size()][v]; });
    std::vector<int> sorted = own;
    std::ranges::sort(sorted);
    const int unknown = firsts.at(sorted);
    const int row = indices.data()[k] = first_of_cells + k;
    if (own.size() == 2) {
      entries.add(row, unknown + number, number == 1 || own[0] < own[1] ? 1 : -1);
      continue;
    }
    // A global function is l W of the other two vertices for one vertex. Those of the cell belong
    // to its last and its first, and that of its middle one is minus their sum.
    const int cyclic = (own[1] - own[0]) * (own[2] - own[1]) * (own[2] - own[0]) > 0 ? 1 : -1;
    for (int global = 0; global < 2; ++global) {
      const int vertex = sorted[global == 0 ? 2 : 0];
      entries.add(row, unknown + global,
                  cyclic * (vertex == own[1]                     ? -1
                            : vertex == own[number == 0 ? 2 : 0] ? 1
                                                                 : 0));
    }
  }
  return entries.on(Restriction<>(Exec(), indices, first_of_cells + std::ssize(indices)));
}

using Field = Gradients<double, 3>;

struct Mass {
  KOKKOS_FUNCTION void operator()(const Site<double, 3>& at, const Field& u, Field& v) const {
    assign(v.grad, (1 + at.x[0]) * as_tensor(u.grad));
  }
};

Operator<double> mass_on(const Simplices<3>& cells, const Restriction<>& space) {
  const Geometry<double, 3> mesh(Exec(), Quadratics<3>().basis(4),
                                 cells.coordinates(std::identity()));
  const auto e = field<Field>(nedelec_basis(collapsed_rule(3, 4)), space);
  return make_operator(Exec(), mesh, inputs(e), outputs(e), Mass{});
}

TEST(Nedelec, EXTENDED(UnsortedTetrahedraHaveTheMatrixOfSortedOnes)) {
  const Simplices<3> sorted{
      {{0, 0, 0}, {1, 0, 0}, {0, 1, 0.2}, {0, 0, 1}, {1, 1, 1}, {0.3, 0.3, -1}},
      {{0, 1, 2, 3}, {1, 2, 3, 4}, {0, 1, 2, 5}}};
  const FullMatrix<double, 1, 1> expected(mass_on(sorted, conforming_space(sorted)));
  Simplices<3> shuffled = sorted;
  std::mt19937 engine(1);
  for (int draw = 0; draw < 6; ++draw) {
    for (auto& cell : shuffled.cells) {
      std::ranges::shuffle(cell, engine);
    }
    const Operator<double> mass = mass_on(shuffled, conforming_space(shuffled));
    expected.expect_assembled(mass.assemble(Exec()));
    expect_matrices(mass);
  }
}

}  // namespace
}  // namespace sumfact::tests::nedelec_test
