// The tables that take a linear solve. They share a file because Eigen is slow to compile.
#include <algorithm>
#include <limits>

#include <Eigen/QR>

#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/points/chebyshev.hpp>

namespace sumfact::detail {
namespace {

using Matrix = Eigen::Matrix<long double, Eigen::Dynamic, Eigen::Dynamic>;

constexpr long double epsilon = std::numeric_limits<double>::epsilon();

/// Q x P.
Matrix matrix_of(const Basis1D& axis, double (Basis1D::*entry)(int, int) const) {
  Matrix table(axis.num_points(), axis.num_nodes());
  for (int point = 0; point < axis.num_points(); ++point) {
    for (int node = 0; node < axis.num_nodes(); ++node) {
      table(point, node) = (axis.*entry)(point, node);
    }
  }
  return table;
}

/// Least squares, of least norm.
Matrix solve(const Matrix& a, const Matrix& b) {
  return a.completeOrthogonalDecomposition().solve(b);
}

long double largest(const Matrix& matrix) { return matrix.cwiseAbs().maxCoeff(); }

/// Column-major. What follows a solve is checked in this form, as kernels will have it.
std::vector<double> rounded(Matrix& matrix) {
  std::vector<double> entries(matrix.data(), matrix.data() + matrix.size());
  std::copy(entries.begin(), entries.end(), matrix.data());
  return entries;
}

/// T_k(x_i) in row i, column k.
Matrix chebyshev_at(const std::vector<double>& x, int terms) {
  Matrix values(x.size(), terms);
  for (int i = 0; i < values.rows(); ++i) {
    for (int k = 0; k < terms; ++k) {
      values(i, k) = k == 0 ? 1 : k == 1 ? x[i] : 2 * x[i] * values(i, k - 1) - values(i, k - 2);
    }
  }
  return values;
}

/// Of the series in each column.
Matrix derivative_of(const Matrix& series) {
  Matrix slopes = Matrix::Zero(series.rows() + 1, series.cols());
  for (Eigen::Index k = series.rows() - 1; k > 0; --k) {
    slopes.row(k - 1) = slopes.row(k + 1) + static_cast<long double>(2 * k) * series.row(k);
  }
  slopes.row(0) /= 2;
  return slopes.topRows(series.rows());
}

/// The series of `terms` terms that take `values` at `x`, if they are the axis's functions.
std::optional<Basis1D> fit(const Basis1D& axis, const std::vector<double>& x, const Matrix& values,
                           int terms) {
  Matrix series = solve(chebyshev_at(x, terms), values);
  Matrix slopes = derivative_of(series);
  std::vector<double> interp = rounded(series);
  std::vector<double> grad = rounded(slopes);

  // Differentiating a series multiplies the rounding errors of its data by up to terms^2.
  const Matrix at_points = chebyshev_at(axis.points(), terms);
  const Matrix b = matrix_of(axis, &Basis1D::interp);
  const Matrix g = matrix_of(axis, &Basis1D::grad);
  const long double tolerance = 1000 * epsilon * terms * std::max(largest(b), largest(series));
  if (!series.allFinite() || !slopes.allFinite() ||
      !(largest(at_points.lazyProduct(series) - b) <= tolerance) ||
      !(largest(at_points.lazyProduct(slopes) - g) <= tolerance * terms * terms)) {
    return std::nullopt;
  }
  const std::vector<double> unused(axis.num_nodes());
  return Basis1D::from_tables(std::move(interp), std::move(grad), {unused, unused});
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

std::optional<Basis1D> chebyshev_form(const Basis1D& axis) {
  const int p = axis.num_nodes();
  if (!axis.nodes().empty()) {
    return fit(axis, axis.nodes(), Matrix::Identity(p, p), p);
  }
  // The points must determine the series. P terms hold a basis of the usual degree; Q, any other.
  std::vector<double> distinct = axis.points();
  std::sort(distinct.begin(), distinct.end());
  const int most =
      static_cast<int>(std::unique(distinct.begin(), distinct.end()) - distinct.begin());
  if (most < p) {
    return std::nullopt;
  }
  const Matrix b = matrix_of(axis, &Basis1D::interp);
  std::optional<Basis1D> form = fit(axis, axis.points(), b, p);
  return form ? form : fit(axis, axis.points(), b, most);
}

}  // namespace sumfact::detail
