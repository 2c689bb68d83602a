// The tables of a dense basis, as one matrix for each verb.
#pragma once

#include <string>
#include <vector>

#include <sumfact/detail/basis/arguments.hpp>
#include <sumfact/detail/basis/upload.hpp>
#include <sumfact/detail/kernels/basis/dense.hpp>

namespace sumfact::detail {

struct DenseSides {
  DenseSide in;
  DenseSide out;
};

DenseSides sides_of(ElementSizes sizes, Op op);

/// For descriptions.
std::string name_of(const DensePlan& plan);

template <class Scalar>
class DenseTables {
 public:
  /// Takes the arguments of DenseBasis. Throws std::invalid_argument.
  DenseTables(int dim, const std::vector<double>& interp, const std::vector<double>& grad,
              const std::vector<double>& weights, Upload<Scalar> upload);

  ElementSizes sizes() const { return sizes_; }

  /// Column-major, on the device.
  const Scalar* matrix(Op op) const { return matrices_[index_of(op)]; }

  const Scalar* point_weights() const { return point_weights_; }

 private:
  ElementSizes sizes_;
  Upload<Scalar> upload_;
  const Scalar* matrices_[4] = {};
  const Scalar* point_weights_ = nullptr;
};

}  // namespace sumfact::detail
