// What a TensorBasis keeps for the operators that users compile on it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <sumfact/detail/dispatcher.hpp>
#include <sumfact/detail/kernels/operator/physics.hpp>
#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/detail/team_style.hpp>
#include <sumfact/device_tables.hpp>

namespace sumfact::detail {

template <class Scalar>
class TensorTables;

namespace simd {
template <class Scalar>
class OperatorSweeps;
}  // namespace simd

/// The kernels that can run an operator.
enum class OperatorKernel { simd, columns, team };

/// How the team kernel of an operator is launched.
struct OperatorTeams {
  static constexpr int most_threads = 256;

  int threads;
  int most_teams;
  int scratch_level;
  int scratch_size;  ///< In scalars.
};

template <class Scalar>
class OperatorBasis {
 public:
  /// `style` is that of the execution space. Uploads tables if that is a GPU.
  OperatorBasis(const TensorTables<Scalar>& tables, Dispatcher dispatcher, TeamStyle style);

  /// Throws std::invalid_argument in the name of `call`, unless such an operator can run.
  void check(const char* call, int device, const Signature& signature, Index elements) const;

  const Dispatcher& dispatcher() const { return dispatcher_; }
  const Shape& shape() const { return shape_; }
  const DeviceTables<Scalar>& tables() const { return tables_; }

  /// The tables of a ColumnPlan. Empty on hosts, and where that kernel does not serve the basis.
  const std::vector<Scalar>& column_tables() const { return column_tables_; }
  const Scalar* column_tables_on_device() const { return column_tables_on_device_; }

  /// The SIMD sweeps, or null if they cannot run an operator with this signature.
  const simd::OperatorSweeps<Scalar>* sweeps_for(const Signature& signature) const;

  OperatorTeams teams_for(const Signature& signature) const;

  /// `items` counts the elements of a team in the column kernel.
  Description describe(const Signature& signature, Path path, OperatorKernel kernel,
                       int items) const;

  /// What Kokkos Tools call an operator's kernel.
  const std::string& label() const { return label_; }

 private:
  Dispatcher dispatcher_;
  TeamStyle style_;
  Shape shape_;
  DeviceTables<Scalar> tables_;
  std::string label_ = "sumfact::operator";
  std::vector<Scalar> column_tables_;
  const Scalar* column_tables_on_device_ = nullptr;
  std::shared_ptr<const simd::OperatorSweeps<Scalar>> sweeps_;
};

}  // namespace sumfact::detail
