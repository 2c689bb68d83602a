// What runs the verbs of a basis at its quadrature points.
#pragma once

#include <memory>

#include <sumfact/detail/basis/dense_tables.hpp>
#include <sumfact/detail/basis/kernel_info.hpp>
#include <sumfact/detail/basis/tensor_tables.hpp>

#include "labels.hpp"

namespace sumfact::detail {

/// The kernels of one basis on one path. Arguments have been checked by the time they come here.
template <class Scalar, class Exec>
class BasisEngine {
 public:
  explicit BasisEngine(Path path) : labels_(tools_prefix(path)) {}
  BasisEngine(const BasisEngine&) = delete;
  BasisEngine& operator=(const BasisEngine&) = delete;
  virtual ~BasisEngine() = default;

  /// Launches one of `contractions`.
  virtual void contract(const Exec& exec, Op op, const Batch<Scalar>& batch) const = 0;

  /// Launches a verb that only moves `item_size` values for each item.
  virtual void copy(const Exec& exec, Op op, const Batch<Scalar>& batch, int item_size) const = 0;

  /// Names what `contract` runs.
  virtual KernelInfo describe(Op op, Order order) const = 0;

 protected:
  /// What Kokkos Tools call a verb's launches.
  const std::string& label(Op op) const { return labels_[op]; }

 private:
  Labels labels_;
};

template <class Scalar, class Exec>
using BasisEnginePointer = std::unique_ptr<const BasisEngine<Scalar, Exec>>;

// The portable team kernels serve every basis. The tables must outlive their engine.

template <class Scalar, class Exec>
BasisEnginePointer<Scalar, Exec> make_team_engine(const TensorTables<Scalar>& tables);

template <class Scalar, class Exec>
BasisEnginePointer<Scalar, Exec> make_team_engine(const DenseTables<Scalar>& tables);

}  // namespace sumfact::detail
