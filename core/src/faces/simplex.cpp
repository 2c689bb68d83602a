#include <sumfact/detail/faces/simplex.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/message.hpp>

namespace sumfact::detail {
namespace {

constexpr const char* simplex_call = "DenseBasis::on_simplex";

void check_simplex_rule(const char* name, const Quadrature& rule, int dim) {
  if (rule.weights.empty() || rule.points.size() != dim * rule.weights.size()) {
    refuse(simplex_call, "expected the ", name, " to have a point or more, with ", dim,
           " coordinates for each weight, got ", rule.points.size(), " coordinates and ",
           rule.weights.size(), " weights");
  }
  check_finite(simplex_call, text("the points of the ", name).c_str(), rule.points);
  check_finite(simplex_call, text("the weights of the ", name).c_str(), rule.weights);
  const int factorial = dim == 3 ? 6 : dim;
  const double sum = std::accumulate(rule.weights.begin(), rule.weights.end(), 0.0);
  if (std::abs(sum * factorial - 1) > 1e-6) {
    refuse(simplex_call, "expected the weights of the ", name, " to sum to 1 / ", factorial,
           ", the measure of a simplex with its vertices at 0 and the unit vectors, got ", sum);
  }
}

/// `nodes` is 0 if it is not known yet.
DenseData checked_tables(int dim, const char* where, const Quadrature& rule, std::size_t nodes,
                         const Tabulate& tabulate) {
  auto [interp, grad] = tabulate(rule.points);
  const std::size_t points = rule.weights.size();
  const std::size_t size =
      points * (nodes > 0 ? nodes : larger<std::size_t>(1, interp.size() / points));
  if (interp.size() != size || grad.size() != dim * size) {
    refuse(simplex_call, "expected tabulate to give ", size,
           " entries of interp, (point, node), and ", dim * size,
           " of grad, (dir, point, node), for the ", points, " points of ", where, ", got ",
           interp.size(), " and ", grad.size());
  }
  check_finite(simplex_call, text("interp on ", where).c_str(), interp);
  check_finite(simplex_call, text("grad on ", where).c_str(), grad);
  return {dim, std::move(interp), std::move(grad), rule.weights};
}

double vertex_coordinate(int vertex, int i) { return vertex == i + 1 ? 1 : 0; }

DenseData tables_on_face(int dim, FaceSide side, const Quadrature& rule, std::size_t nodes,
                         const Tabulate& tabulate) {
  // Reoriented axis a runs from the face's first corner to its next ones, and last to the opposite.
  const int origin = side.corner(dim, 0);
  const auto edge = [&](int a, int i) {
    const int end = a + 1 < dim ? side.corner(dim, a + 1) : side.number();
    return vertex_coordinate(end, i) - vertex_coordinate(origin, i);
  };
  Quadrature mapped{{}, rule.weights};
  for (std::size_t q = 0; q < rule.weights.size(); ++q) {
    for (int i = 0; i < dim; ++i) {
      double x = vertex_coordinate(origin, i);
      for (int a = 0; a + 1 < dim; ++a) {
        x += rule.points[q * (dim - 1) + a] * edge(a, i);
      }
      mapped.points.push_back(x);
    }
  }
  DenseData tables = checked_tables(dim, "a face", mapped, nodes, tabulate);
  const std::size_t size = tables.interp.size();
  std::vector<double> along(dim * size);
  for (int k = 0; k < dim * dim; ++k) {
    const double factor = edge(k / dim, k % dim);
    for (std::size_t entry = 0; entry < size; ++entry) {
      along[k / dim * size + entry] += factor * tables.grad[k % dim * size + entry];
    }
  }
  tables.grad = std::move(along);
  return tables;
}

/// Compares the column of a node in a row-major table with another, or with zero.
class ColumnGauge {
 public:
  ColumnGauge(const std::vector<double>& table, std::size_t nodes)
      : table_(table),
        nodes_(nodes),
        tolerance_(256 * std::numeric_limits<double>::epsilon() * largest_magnitude(table)) {}

  bool equals(std::size_t node, const std::vector<double>* other, std::size_t other_node) const {
    for (std::size_t row = 0; row < table_.size(); row += nodes_) {
      const double theirs = other == nullptr ? 0 : (*other)[row + other_node];
      if (std::abs(table_[row + node] - theirs) > tolerance_) {
        return false;
      }
    }
    return true;
  }

 private:
  const std::vector<double>& table_;
  std::size_t nodes_;
  double tolerance_;
};

}  // namespace

SimplexTables::SimplexTables(int dim, const Quadrature& cell_rule, Quadrature rule_of_faces,
                             const Tabulate& tabulate)
    : face_rule(std::move(rule_of_faces)) {
  if (dim != 2 && dim != 3) {
    refuse(simplex_call, "expected a dim of 2 or 3, got ", dim);
  }
  if (!tabulate) {
    refuse(simplex_call, "expected a function to tabulate with, got an empty one");
  }
  check_simplex_rule("cell rule", cell_rule, dim);
  check_simplex_rule("face rule", face_rule, dim - 1);
  cell = checked_tables(dim, "the cell", cell_rule, 0, tabulate);
  const std::size_t nodes = cell.interp.size() / cell.weights.size();
  Quadrature corners{{}, std::vector<double>(dim + 1)};
  for (int k = 0; k < (dim + 1) * dim; ++k) {
    corners.points.push_back(vertex_coordinate(k / dim, k % dim));
  }
  vertices = checked_tables(dim, "the vertices", corners, nodes, tabulate);
  for (int number = 0; number <= dim; ++number) {
    FaceSide side{0, (FaceSide::first_of_simplex + number) * FaceSide::ways};
    for (int way = 0; way < side.num_ways(dim); ++way, ++side.orientation) {
      faces[side.orientation] = tables_on_face(dim, side, face_rule, nodes, tabulate);
    }
  }
}

std::vector<double> SimplexTables::offsets_on_faces() const {
  const std::size_t points = face_rule.weights.size();
  std::vector<double> offsets(cell.dim * points);
  for (int a = 0; a + 1 < cell.dim; ++a) {
    const auto own = std::span(offsets).subspan(a * points, points);
    for (std::size_t q = 0; q < points; ++q) {
      own[q] = face_rule.points[q * (cell.dim - 1) + a];
    }
    const double mean = std::accumulate(own.begin(), own.end(), 0.0) / static_cast<double>(points);
    std::ranges::for_each(own, [=](double& offset) { offset -= mean; });
  }
  return offsets;
}

ReorientedBasis SimplexTables::reorient(FaceSide side, bool gradients) const {
  const DenseData& all = faces.at(side.orientation);
  const std::size_t nodes = all.interp.size() / all.weights.size();
  const ColumnGauge values(all.interp, nodes);
  const ColumnGauge slopes(all.grad, nodes);
  ReorientedBasis reoriented{{}, {}, {all.dim, {}, {}, all.weights}};
  for (std::size_t node = 0; node < nodes; ++node) {
    const bool vanishes =
        values.equals(node, nullptr, 0) && (!gradients || slopes.equals(node, nullptr, 0));
    if (!vanishes || (node + 1 == nodes && reoriented.nodes.empty())) {  // A basis needs a node.
      reoriented.nodes.push_back(static_cast<int>(node));
    }
  }
  const auto kept_of = [&](const std::vector<double>& table, bool is_wanted) {
    std::vector<double> kept;
    for (std::size_t row = 0; row < table.size(); row += nodes) {
      for (const int node : reoriented.nodes) {
        kept.push_back(is_wanted ? table[row + node] : 0);
      }
    }
    return kept;
  };
  reoriented.dense.interp = kept_of(all.interp, true);
  reoriented.dense.grad = kept_of(all.grad, gradients);
  return reoriented;
}

bool align_nodes(ReorientedBasis& own, const ReorientedBasis& other) {
  const std::size_t nodes = own.nodes.size();
  if (nodes != other.nodes.size()) {
    return false;
  }
  const ColumnGauge values(own.dense.interp, nodes);
  const ColumnGauge slopes(own.dense.grad, nodes);
  std::vector<std::size_t> order(nodes);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t k = 0; k < nodes; ++k) {
    const auto match = std::find_if(order.begin() + k, order.end(), [&](std::size_t node) {
      return values.equals(node, &other.dense.interp, k) &&
             slopes.equals(node, &other.dense.grad, k);
    });
    if (match == order.end()) {
      return false;
    }
    std::swap(order[k], *match);
  }
  const std::vector<int> unaligned = own.nodes;
  std::ranges::transform(order, own.nodes.begin(), [&](std::size_t k) { return unaligned[k]; });
  own.dense = other.dense;
  return true;
}

}  // namespace sumfact::detail
