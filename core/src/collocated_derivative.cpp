#include <sumfact/detail/tensor_tables.hpp>

#include <Eigen/QR>

namespace sumfact::detail {

std::vector<double> collocated_derivative(const Basis1D& axis) {
  using Matrix = Eigen::Matrix<long double, Eigen::Dynamic, Eigen::Dynamic>;
  const int p = axis.num_nodes();
  const int q = axis.num_points();
  if (q < p) {
    return {};
  }

  // Solving B' D' = G' leaves D row-major in Eigen's column-major storage.
  Matrix interp(p, q);
  Matrix grad(p, q);
  for (int point = 0; point < q; ++point) {
    for (int node = 0; node < p; ++node) {
      interp(node, point) = axis.interp(point, node);
      grad(node, point) = axis.grad(point, node);
    }
  }
  const Eigen::MatrixXd d = interp.completeOrthogonalDecomposition().solve(grad).cast<double>();

  // Checking the rounded D also rejects one so large that applying it would cancel digits.
  constexpr long double tolerance = 16 * std::numeric_limits<double>::epsilon();
  const Matrix residual = interp.lazyProduct(d.cast<long double>()) - grad;
  if (!d.allFinite() || residual.cwiseAbs().maxCoeff() > tolerance * grad.cwiseAbs().maxCoeff()) {
    return {};
  }
  return {d.data(), d.data() + d.size()};
}

}  // namespace sumfact::detail
