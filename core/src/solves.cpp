// All that takes a linear solve. It shares a file because Eigen is slow to compile.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <Eigen/QR>

#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/check/reference_geometry.hpp>
#include <sumfact/detail/geometry/monomials.hpp>
#include <sumfact/detail/matrix/inverse_tables.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/detail/points/polynomials.hpp>
#include <sumfact/detail/transfer/tables.hpp>

namespace sumfact::detail {
namespace {

using Matrix = Eigen::Matrix<long double, Eigen::Dynamic, Eigen::Dynamic>;

constexpr long double epsilon = std::numeric_limits<double>::epsilon();

/// B or G, as a matrix with a row for each point.
Matrix matrix_of(const Basis1D& axis, double (Basis1D::*entry)(int, int) const) {
  Matrix table(axis.num_points(), axis.num_nodes());
  for (int point = 0; point < axis.num_points(); ++point) {
    for (int node = 0; node < axis.num_nodes(); ++node) {
      table(point, node) = (axis.*entry)(point, node);
    }
  }
  return table;
}

Matrix row_major(const std::vector<double>& entries, Eigen::Index columns) {
  Matrix table(std::ssize(entries) / columns, columns);
  for (Eigen::Index k = 0; k < table.size(); ++k) {
    table(k / columns, k % columns) = entries[k];
  }
  return table;
}

/// The x of least norm that minimizes the residual of a x = b.
Matrix solve(const Matrix& a, const Matrix& b) {
  return a.completeOrthogonalDecomposition().solve(b);
}

long double largest(const Matrix& matrix) { return matrix.cwiseAbs().maxCoeff(); }

/// Rounds a matrix to double, and returns its entries in column-major order. A solution is checked
/// after this, in the form that kernels will have it.
std::vector<double> rounded(Matrix& matrix) {
  std::vector<double> entries(matrix.data(), matrix.data() + matrix.size());
  std::copy(entries.begin(), entries.end(), matrix.data());
  return entries;
}

/// The extrema of a Chebyshev polynomial on an interval, between which interpolation is stable.
std::vector<double> chebyshev_nodes(double lower, double upper, int count) {
  std::vector<double> nodes(count, lower);
  for (int k = 1; k < count; ++k) {
    nodes[k] = std::lerp(lower, upper, (1 - std::cos(std::numbers::pi * k / (count - 1))) / 2);
  }
  return nodes;
}

/// Users' tables hold their identities only to the rounding of float, or of a few typed digits.
constexpr long double table_tolerance = 1e-5;

/// A solve takes the cube of the nodes in time, and no mesh is drawn with more than these.
constexpr int most_shape_nodes = 256;

/// Whether a table takes these nodal values to `expected`.
bool reproduces(const Matrix& table, const Matrix& nodal, const Matrix& expected) {
  return largest(table.lazyProduct(nodal) - expected) <=
         table_tolerance * largest(table) * largest(nodal);
}

/// The nodal values of the constant 1, or zeros if the basis does not span it.
Matrix constant_in(const Matrix& values, const Matrix& slopes) {
  Matrix both(values.rows() + slopes.rows(), values.cols());
  both << values, slopes;
  Matrix one = Matrix::Zero(both.rows(), 1);
  one.topRows(values.rows()).setOnes();
  Matrix nodal = Matrix::Ones(values.cols(), 1);
  if (!reproduces(both, nodal, one) && values.cols() <= most_shape_nodes) {
    // A hierarchical basis has ones and zeros, which must be exact to take a translation away.
    nodal = solve(both, one).unaryExpr([](long double x) {
      return std::abs(x - std::round(x)) <= table_tolerance ? std::round(x) : x;
    });
  }
  return reproduces(both, nodal, one) ? nodal : Matrix::Zero(values.cols(), 1);
}

}  // namespace

std::vector<double> collocated_derivative(const Basis1D& axis) {
  if (axis.num_points() < axis.num_nodes()) {
    return {};
  }
  // Solving B' D' = G' leaves D row-major. The check also rejects a D so large that applying it
  // would cancel digits.
  const Matrix interp = matrix_of(axis, &Basis1D::interp).transpose();
  const Matrix grad = matrix_of(axis, &Basis1D::grad).transpose();
  Matrix d = solve(interp, grad);
  std::vector<double> entries = rounded(d);
  const bool holds =
      d.allFinite() && largest(interp.lazyProduct(d) - grad) <= 16 * epsilon * largest(grad);
  return holds ? entries : std::vector<double>{};
}

Monomials monomials_of(const DenseData& basis) {
  const auto points = std::ssize(basis.weights);
  const auto nodes = std::ssize(basis.interp) / points;
  const Matrix values = row_major(basis.interp, nodes);
  const Matrix slopes = row_major(basis.grad, nodes);
  Matrix nodal = Matrix::Zero(nodes, 1 << basis.dim);
  nodal.col(0) = constant_in(values, slopes);
  if (nodes > most_shape_nodes || largest(nodal) == 0) {
    return {{}, rounded(nodal)};
  }
  // A gradient determines its function, up to a constant, if only constants have none.
  Eigen::CompleteOrthogonalDecomposition<Matrix> gradient;
  gradient.setThreshold(table_tolerance).compute(slopes);
  bool shows_points = gradient.rank() == nodes - 1;
  Matrix at_points = Matrix::Ones(points, nodal.cols());
  Matrix offsets(points, basis.dim);
  for (int set = 1; shows_points && set < nodal.cols(); ++set) {
    const int first = std::countr_zero<unsigned>(set);
    const bool is_linear = set == 1 << first;
    Matrix derivatives = Matrix::Zero(slopes.rows(), 1);
    for (int a = 0; a < basis.dim; ++a) {
      derivatives.middleRows(a * points, points) = (set >> a & 1) * at_points.col(set & ~(1 << a));
    }
    Matrix found = gradient.solve(derivatives);
    const Matrix found_values = values.lazyProduct(found);
    if (is_linear) {
      at_points.col(set) = offsets.col(first) = found_values.array() - found_values.mean();
    } else {
      at_points.col(set) = offsets.col(first).cwiseProduct(at_points.col(set ^ 1 << first));
    }
    found += (at_points.col(set) - found_values).mean() * nodal.col(0);
    if (reproduces(slopes, found, derivatives) && reproduces(values, found, at_points.col(set))) {
      nodal.col(set) = found;
    } else {
      shows_points = !is_linear;
    }
  }
  return {shows_points ? rounded(offsets) : std::vector<double>(), rounded(nodal)};
}

MonomialFit fit_of(const Monomials& monomials, int dim) {
  const int sets = 1 << dim;
  const Matrix nodal = row_major(monomials.nodal, std::ssize(monomials.nodal) / sets);
  const Eigen::ColPivHouseholderQR<Matrix> pivoted(nodal);
  MonomialFit fit;
  Matrix multilinear(sets, sets);
  for (int k = 0; k < sets; ++k) {
    fit.samples.push_back(pivoted.colsPermutation().indices()[k % nodal.cols()]);
    multilinear.row(k) = nodal.col(fit.samples.back()).transpose();
  }
  Matrix affine = multilinear;
  for (int set = 0; set < sets; ++set) {
    affine.col(set) *= std::popcount<unsigned>(set) <= 1 ? 1 : 0;
  }
  Matrix transposes(sets, 2 * sets);
  transposes << solve(affine, Matrix::Identity(sets, sets)).transpose(),
      solve(multilinear, Matrix::Identity(sets, sets)).transpose();
  fit.matrices = rounded(transposes);
  return fit;
}

Fit least_squares(const std::vector<double>& a, const std::vector<double>& b, int rows) {
  const Matrix left = row_major(a, std::ssize(a) / rows);
  const Matrix right = row_major(b, std::ssize(b) / rows);
  const Eigen::CompleteOrthogonalDecomposition<Matrix> factors(left);
  const Matrix x = factors.solve(right);
  const Eigen::Index last = left.cols() - 1;
  const long double pivot =
      factors.rank() > last ? factors.matrixT()(last, last) / factors.maxPivot() : 0;
  Matrix transposed = x.transpose();
  return {rounded(transposed), static_cast<double>(std::abs(pivot)),
          static_cast<double>(largest(left.lazyProduct(x) - right) / largest(right))};
}

InverseTables inverse_tables(const char* call, const Basis1D& axis, int number) {
  const int p = axis.num_nodes();
  if (axis.num_points() < p) {
    refuse(call,
           "expected at least as many points as nodes, without which the mass matrix is singular, "
           "got ",
           axis.num_points(), " points and ", p, " nodes on axis ", number);
  }
  const Matrix b = matrix_of(axis, &Basis1D::interp);
  const Matrix weighted = row_major(axis.weights(), 1).col(0).asDiagonal() * b;
  const Eigen::SelfAdjointEigenSolver<Matrix> mass(Matrix(b.transpose().lazyProduct(weighted)));
  const auto& values = mass.eigenvalues();
  if (std::ranges::min(axis.weights()) <= 0 || !(values(0) > std::sqrt(epsilon) * values(p - 1))) {
    refuse(call, "expected positive weights, and functions that the points tell apart, on axis ",
           number);
  }
  const Matrix& vectors = mass.eigenvectors();
  const Matrix scaled = vectors * values.cwiseSqrt().cwiseInverse().asDiagonal();
  const Matrix root = scaled.lazyProduct(vectors.transpose());
  // A kernel finds from the tables whether it may halve its work or skip a contraction, so they are
  // made exactly as symmetric, or as collocated, as the axis is.
  const Shape shape = shape_of({axis});
  const auto basis_of = [&](const Matrix& table, Quadrature rule) {
    Matrix rows = (shape.symmetric ? Matrix((table + table.reverse()) / 2) : table).transpose();
    const std::vector<double> entries = rounded(rows);
    return Basis1D::from_tables(entries, std::vector<double>(entries.size()), std::move(rule));
  };
  const Matrix dual = Matrix(weighted.lazyProduct(root)).lazyProduct(root);
  return {
      basis_of(shape.collocated ? Matrix::Identity(p, p) : dual, {axis.points(), axis.weights()}),
      basis_of(root, {gauss(p).points, std::vector<double>(p, 1)}),
      static_cast<double>(values(p - 1) / values(0))};
}

double invert(Matrix3& matrix) {
  // Eigen sees the transpose, and the inverse of that is the transpose of the inverse.
  const Eigen::Matrix3d given(matrix.data());
  Eigen::Matrix3d::Map(matrix.data()) = given.inverse();
  return given.determinant();
}

std::optional<Polynomials> fit_polynomials(const Basis1D& axis, Polynomials fitted, int terms) {
  fitted.nodes = chebyshev_nodes(fitted.lower, fitted.upper, terms);
  const LagrangePolynomials lagrange(fitted.nodes);
  Matrix at_points(axis.num_points(), terms);
  for (int point = 0; point < axis.num_points(); ++point) {
    const std::vector<long double> row = lagrange.at(axis.points()[point]);
    std::copy(row.begin(), row.end(), at_points.row(point).begin());
  }
  Matrix derivative(terms, terms);
  for (int k = 0; k < terms * terms; ++k) {
    derivative(k / terms, k % terms) = lagrange.slope(k % terms, k / terms);
  }

  // G is fitted by itself, since differentiating the fit of B would magnify its rounding.
  const Matrix inverse = solve(at_points, Matrix::Identity(axis.num_points(), axis.num_points()));
  const Matrix b = matrix_of(axis, &Basis1D::interp);
  const Matrix g = matrix_of(axis, &Basis1D::grad);
  Matrix values = inverse.lazyProduct(b);
  Matrix slopes = inverse.lazyProduct(g);
  fitted.values = rounded(values);
  fitted.slopes = rounded(slopes);
  fitted.fit_gain = static_cast<double>(inverse.cwiseAbs().rowwise().sum().maxCoeff());

  // Users' tables may be off by many roundings. Differentiating multiplies that by up to terms^2.
  constexpr int table_roundings = 1000;
  const long double tolerance =
      table_roundings * epsilon * terms * std::max(largest(b), largest(values));
  const long double half_width = terms == 1 ? 1 : (fitted.upper - fitted.lower) / 2;
  const Matrix differentiated = derivative.lazyProduct(values);
  const bool holds =
      values.allFinite() && slopes.allFinite() &&
      largest(at_points.lazyProduct(values) - b) <= tolerance &&
      largest(at_points.lazyProduct(differentiated) - g) <= tolerance * terms * terms / half_width;
  return holds ? std::optional(fitted) : std::nullopt;
}

}  // namespace sumfact::detail
