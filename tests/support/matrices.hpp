// Compares the diagonals and the matrix of a linear operator with the columns of its `apply`.
#pragma once

#include <array>
#include <cmath>
#include <numeric>

#include "support/paths.hpp"

namespace sumfact::tests {

/// Vectors of these sizes, which lie one after another in the order of a matrix's rows.
template <class Scalar, int Count>
struct Stacked {
  explicit Stacked(const std::vector<VectorSize>& sizes)
      : all("all", std::transform_reduce(sizes.begin(), sizes.end(), 0, std::plus<>(),
                                         [](VectorSize s) { return s.unknowns * s.components; })) {
    Scalar* next = all.data();
    for (int k = 0; k < Count; ++k) {
      views[k] = View<Scalar**>(next, sizes[k].unknowns, sizes[k].components);
      next += views[k].size();
    }
  }

  View<Scalar*> all;
  std::array<View<Scalar**>, Count> views;
};

/// An operator with so many vectors in x and in y, as a full matrix.
template <class Scalar, int Inputs, int Outputs>
class FullMatrix {
 public:
  explicit FullMatrix(const Operator<Scalar>& a)
      : a_(a), x_(a.input_sizes()), y_(a.output_sizes()) {
    for (std::size_t column = 0; column < x_.all.size(); ++column) {
      Kokkos::deep_copy(x_.all, 0);
      Kokkos::deep_copy(Kokkos::subview(x_.all, column), 1);
      a.apply(Exec(), x_.views, y_.views);
      columns_.push_back(words_of(y_.all));
      for (const Scalar entry : columns_.back()) {
        tolerance_ = std::max<double>(
            tolerance_, 200 * std::numeric_limits<Scalar>::epsilon() * std::abs(entry));
      }
    }
  }

  void expect_assembled(const Coo<Scalar>& matrix) const {
    ASSERT_EQ(matrix.num_rows, y_.all.size());
    ASSERT_EQ(matrix.num_columns, x_.all.size());
    const auto rows = words_of(matrix.rows);
    const auto columns = words_of(matrix.columns);
    const auto values = words_of(matrix.values);
    std::vector<std::vector<Scalar>> left = columns_;
    for (std::size_t k = 0; k < values.size(); ++k) {
      left.at(columns.at(k)).at(rows.at(k)) -= values[k];
    }
    for (std::size_t column = 0; column < left.size(); ++column) {
      const auto near_zero = [&](Scalar miss) { return std::abs(miss) <= tolerance_; };
      ASSERT_TRUE(std::all_of(left[column].begin(), left[column].end(), near_zero))
          << "column " << column;
    }
  }

  void expect_diagonal() const {
    Kokkos::deep_copy(y_.all, NAN);
    a_.diagonal(Exec(), y_.views);
    a_.diagonal(Exec(), y_.views, Update::add);
    const std::vector<Scalar> twice = words_of(y_.all);
    for (std::size_t k = 0; k < twice.size(); ++k) {
      ASSERT_NEAR(twice[k] / 2, columns_[k][k], tolerance_) << "at " << k;
    }
  }

  void expect_blocks() const {
    const auto [unknowns, components] = a_.output_sizes()[0];
    const auto blocks = filled<Scalar***, Kokkos::LayoutLeft>(1, unknowns, components, components);
    a_.block_diagonal(Exec(), blocks, Update::add);
    const std::vector<Scalar> found = words_of(blocks);
    for (int k = 0; k < std::ssize(found); ++k) {
      const int first = k % unknowns * components;
      ASSERT_NEAR(
          found[k],
          1 + columns_[first + k / unknowns / components][first + k / unknowns % components],
          tolerance_ + std::numeric_limits<Scalar>::epsilon())
          << "at " << k;
    }
  }

 private:
  Operator<Scalar> a_;
  Stacked<Scalar, Inputs> x_;
  Stacked<Scalar, Outputs> y_;
  std::vector<std::vector<Scalar>> columns_;
  double tolerance_ = 0;
};

/// Checks all that the operator's sizes allow.
template <int Inputs = 1, int Outputs = Inputs, class Scalar>
void expect_matrices(const Operator<Scalar>& a) {
  const FullMatrix<Scalar, Inputs, Outputs> full(a);
  const Coo<Scalar> matrix = a.assemble(Exec());
  Kokkos::deep_copy(matrix.values, NAN);
  a.assemble(Exec(), matrix);
  full.expect_assembled(matrix);
  if (a.input_sizes() == a.output_sizes()) {
    full.expect_diagonal();
    if (Outputs == 1) {
      full.expect_blocks();
    }
  }
}

}  // namespace sumfact::tests
