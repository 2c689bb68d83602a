// The tables of a dense basis, as one matrix for each verb.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include <sumfact/detail/basis/arguments.hpp>
#include <sumfact/detail/basis/upload.hpp>
#include <sumfact/detail/kernels/basis/dense.hpp>
#include <sumfact/detail/kernels/shape.hpp>

namespace sumfact::detail {

/// The input and the output of a verb.
struct DenseSides {
  DenseSide in;
  DenseSide out;
};

DenseSides sides_of(ElementSizes sizes, Op op);

/// Describes a dense kernel.
std::string name_of(const DensePlan& plan);

/// Writes the entries of a table from `first` on, as many as `part` holds.
template <class Scalar>
using FillPart = std::function<void(std::size_t first, std::span<Scalar> part)>;

/// Makes a table of `size` entries on the device, a part at a time. A dense table can take
/// gigabytes, so no whole copy is made on the way.
template <class Scalar>
using UploadInParts = std::function<const Scalar*(std::size_t size, const FillPart<Scalar>&)>;

template <class Scalar>
class DenseTables {
 public:
  /// Takes the arguments of DenseBasis. Throws std::invalid_argument.
  DenseTables(int dim, const std::vector<double>& interp, const std::vector<double>& grad,
              const std::vector<double>& weights, const UploadInParts<Scalar>& upload);

  ElementSizes sizes() const { return sizes_; }

  /// The matrix that a verb applies, column-major and on the device. That of a transpose is the
  /// table as the user gave it.
  const Scalar* matrix(Op op) const { return matrices_[index_of(op)]; }

  /// The same in MatrixBlocks. It is null in float, and for tables too large to stay in cache.
  const Scalar* matrix_in_blocks(Op op) const { return in_blocks_[index_of(op)]; }

  /// The quadrature weights, on the device.
  const Scalar* point_weights() const { return point_weights_; }

 private:
  ElementSizes sizes_;
  const Scalar* matrices_[num_contractions] = {};
  const Scalar* in_blocks_[num_contractions] = {};
  const Scalar* point_weights_ = nullptr;
};

}  // namespace sumfact::detail
