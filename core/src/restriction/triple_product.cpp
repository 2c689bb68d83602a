// It has a file of its own because Eigen is slow to compile.
#include <Eigen/SparseCore>

#include <sumfact/detail/restriction/sparse_rows.hpp>

namespace sumfact::detail {

std::vector<SparseEntry> triple_product(std::span<const SparseEntry> left,
                                        std::span<const SparseEntry> middle,
                                        std::span<const SparseEntry> right) {
  using Sparse = Eigen::SparseMatrix<double, Eigen::ColMajor, Index>;
  Index size = 0;
  for (const auto entries : {left, middle, right}) {
    for (const SparseEntry& entry : entries) {
      size = larger(size, larger(entry.row, entry.column) + 1);
    }
  }
  const auto matrix_of = [=](std::span<const SparseEntry> entries) {
    std::vector<Eigen::Triplet<double, Index>> triplets;
    triplets.reserve(entries.size());
    for (const auto& [row, column, weight] : entries) {
      triplets.emplace_back(row, column, weight);
    }
    Sparse matrix(size, size);
    matrix.setFromTriplets(triplets.begin(), triplets.end());
    return matrix;
  };
  const Sparse product =
      Sparse(matrix_of(left).transpose()) * Sparse(matrix_of(middle) * matrix_of(right));
  std::vector<SparseEntry> entries;
  entries.reserve(product.nonZeros());
  for (Index column = 0; column < size; ++column) {
    for (Sparse::InnerIterator entry(product, column); entry; ++entry) {
      entries.push_back({entry.row(), column, entry.value()});
    }
  }
  return entries;
}

}  // namespace sumfact::detail
