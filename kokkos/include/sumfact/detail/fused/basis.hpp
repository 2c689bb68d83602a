// What the library keeps in a TensorBasis for the fused kernels that users compile.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <sumfact/detail/fused/element_data.hpp>
#include <sumfact/detail/fused/packs.hpp>
#include <sumfact/detail/fused/physics.hpp>
#include <sumfact/detail/shape.hpp>
#include <sumfact/tensor_basis.hpp>

namespace sumfact::detail {

template <class Scalar>
class TensorTables;

namespace simd {
template <class Scalar>
class FusedSweeps;
}  // namespace simd

/// The launch of the kernel in team_kernel.hpp.
struct TileLaunch {
  static constexpr int most_threads = 256;

  int threads;
  int most_teams;
  int scratch_level;
  int scratch_size;
};

template <class Scalar, class Exec>
class FusedBasis {
 public:
  FusedBasis(const Exec& exec, const TensorTables<Scalar>& tables, Mapping mapping);

  /// Throws std::invalid_argument in the name of `call`, unless an operator can run.
  void check(const char* call, const Exec& exec, const Signature& signature, Index elements) const;

  const Shape& shape() const { return shape_; }

  /// As a ColumnPlan has them. Empty on hosts, and where that kernel does not serve the basis.
  const std::vector<Scalar>& folded() const { return folded_; }
  const Scalar* folded_on_device() const { return folded_on_device_; }

  bool runs_in_packs(const Signature& signature) const;
  void run_in_packs(const Exec& exec, const Signature& signature, int elements,
                    const ElementData& data, const PackCallbacks<Scalar>& callbacks) const;

  TileLaunch tile_launch(const Signature& signature) const;

  /// `column_items` is 0 unless the column kernel runs.
  Description describe(const Signature& signature, int column_items) const;

  /// Of the kernel, for Kokkos Tools.
  const std::string& label() const { return label_; }

 private:
  Shape shape_;
  int device_;
  std::string label_ = "sumfact::operator";
  std::vector<Scalar> folded_;
  const Scalar* folded_on_device_ = nullptr;
  std::shared_ptr<const simd::FusedSweeps<Scalar>> sweeps_;
};

template <class Scalar, class Exec>
const FusedBasis<Scalar, Exec>& fused_of(const TensorBasis<Scalar, Exec>& basis);

}  // namespace sumfact::detail
