// What the cases for AMD's machine code share. Their arrays lie on the host.
#pragma once

#include <list>

#include <sumfact/detail/check/reference.hpp>
#include <sumfact/detail/hip_backend.hpp>

#include "support/checks.hpp"

namespace sumfact::tests {

inline const hip::detail::Backend<double>& hip_path() {
  return *hip::detail::backend_for<double>(hip::detail::Memory::device);
}

/// Keeps tables until the process ends.
inline const double* keep(const std::vector<double>& table) {
  static std::list<std::vector<double>> kept;
  return kept.emplace_back(table).data();
}

inline detail::DenseTables<double> dense_tables_of(const std::vector<Basis1D>& axes) {
  const detail::DenseData data = dense_data_of(axes);
  return {data.dim, data.interp, data.grad, data.weights, [](std::size_t size, const auto& fill) {
            std::vector<double> whole(size);
            fill(0, whole);
            return keep(whole);
          }};
}

/// A padded cloud in which every element has the quadrature points of a basis, so that the
/// reference for those serves it too.
class QuadratureCloud {
 public:
  QuadratureCloud(const std::vector<Basis1D>& axes, int elements)
      : dim_(std::ssize(axes)), counts_(elements, detail::shape_of(axes).num_points()) {
    int below = 1;
    for (const Basis1D& axis : axes) {
      for (int point = 0; point < counts_[0]; ++point) {
        x_.push_back(axis.points()[point / below % axis.num_points()]);
      }
      below *= axis.num_points();
    }
  }

  detail::Cloud<double> cloud() const {
    const detail::Index slots = std::ssize(x_) / dim_;
    return {{x_.data(), 0, 0, slots, 1},
            std::ssize(counts_),
            std::ssize(counts_) * slots,
            slots,
            counts_.data(),
            nullptr};
  }

 private:
  detail::Index dim_;
  std::vector<detail::Index> counts_;
  std::vector<double> x_;
};

}  // namespace sumfact::tests
