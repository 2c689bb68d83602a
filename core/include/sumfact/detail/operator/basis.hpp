// What a basis keeps for the fused kernels of the operators that users compile on it.
#pragma once

#include <memory>
#include <vector>

#include <sumfact/detail/basis/arguments.hpp>
#include <sumfact/detail/dispatcher.hpp>
#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/detail/team_style.hpp>
#include <sumfact/device_tables.hpp>

namespace sumfact::detail {

template <class Scalar>
class TensorTables;
template <class Scalar>
class DenseTables;
template <class Scalar>
struct PointTables;

namespace simd {
template <class Scalar>
struct FieldSweeps;
}  // namespace simd

/// A table on the host, and its copy on the device.
template <class Scalar>
struct MirroredTable {
  std::vector<Scalar> on_host{};
  const Scalar* on_device = nullptr;
};

template <class Scalar>
struct OperatorBasis {
  /// `style` is that of the execution space. The tables must outlive this. It uploads further ones.
  OperatorBasis(const TensorTables<Scalar>& tables, const PointTables<Scalar>* point_tables,
                Dispatcher rule, TeamStyle team_style);
  OperatorBasis(const DenseTables<Scalar>& tables, Dispatcher rule, TeamStyle team_style);

  bool is_dense() const { return matrices[0] != nullptr; }

  /// Whether the column kernel serves this basis, once it is compiled for its sizes.
  bool suits_columns() const { return !columns[0].on_host.empty(); }

  Dispatcher dispatcher;
  TeamStyle style;
  ElementSizes sizes;

  /// Null on a GPU, and where Mapping::team was named.
  std::shared_ptr<const simd::FieldSweeps<Scalar>> sweeps{};

  // These are for a tensor basis.
  Shape shape{};
  DeviceTables<Scalar> plain{};
  MirroredTable<Scalar> columns[2]{};  ///< The ColumnTables of each Flow, padded to capacity.
  const PointTables<Scalar>* at_points = nullptr;

  const Scalar* matrices[num_contractions] = {};  ///< Of a dense basis, as in DenseTables.
};

}  // namespace sumfact::detail
