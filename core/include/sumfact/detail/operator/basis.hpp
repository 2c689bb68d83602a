// What a basis keeps for the fused kernels of the operators that users compile on it.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <tuple>
#include <vector>

#include <sumfact/detail/basis/arguments.hpp>
#include <sumfact/detail/dispatcher.hpp>
#include <sumfact/detail/kernels/any_line.hpp>
#include <sumfact/detail/team_style.hpp>
#include <sumfact/device_tables.hpp>

namespace sumfact::detail {

template <class Scalar>
class TensorTables;
template <class Scalar>
class DenseTables;
template <class Scalar>
struct PointTables;
template <class Scalar>
struct TilePlan;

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

  /// Likewise the kernel of faces, for a basis that has been reoriented.
  bool suits_faces() const { return !along_faces[0].on_host.empty(); }

  /// Whether the tile kernel serves this basis.
  bool suits_tiles() const {
    return line_table(Flow::forward, 0, LineTable::derivatives).entries != nullptr;
  }

  /// It has no entries if B is the identity, or if there is no D.
  const AnyTable<Scalar>& line_table(Flow flow, int axis, LineTable which) const {
    return line_tables[index_of(flow)][axis][index_of(which)];
  }

  bool has_collocated_derivative(int axis) const {
    return line_table(Flow::forward, axis, LineTable::collocated).entries != nullptr;
  }

  Dispatcher dispatcher;
  TeamStyle style;
  ElementSizes sizes;

  /// Null on a GPU, and where Mapping::team was named.
  std::shared_ptr<const simd::FieldSweeps<Scalar>> sweeps{};

  // These are for a tensor basis.
  Shape shape{};
  MirroredTable<Scalar> columns[2]{};      ///< The ColumnTables of each Flow, padded to capacity.
  MirroredTable<Scalar> along_faces[2]{};  ///< The same, of the axes of a face.
  std::vector<Scalar> across_faces[2]{};   ///< B and G of the last axis of a face.
  AnyTable<Scalar> line_tables[2][max_dim][3]{};
  const PointTables<Scalar>* at_points = nullptr;

  const Scalar* matrices[num_contractions] = {};  ///< Of a dense basis, as in DenseTables.

  /// The plans of operators with one input and one output on this basis, by the components and the
  /// derivatives of each.
  mutable std::map<std::tuple<int, unsigned, int, unsigned>,
                   std::shared_ptr<const TilePlan<Scalar>>>
      tile_plans{};
  mutable std::mutex tile_plans_mutex{};
};

}  // namespace sumfact::detail
