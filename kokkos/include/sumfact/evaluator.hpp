#pragma once

#include <cstddef>
#include <type_traits>

#include <Kokkos_Core.hpp>

#include <sumfact/detail/fused/tile_sweep.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/fusion.hpp>
#include <sumfact/tensor_basis.hpp>

namespace sumfact {

/// The verbs of a TensorBasis on one component of one element, inside a team kernel of your own.
/// Capture it by value. It is valid while any copy of its basis lives.
///
/// A tile is a dense array in the team's scratch memory, or anywhere else that all its threads
/// reach: u[node], uq[point] or du[dir * num_points() + point]. `work` has `work_size()` entries,
/// and the tiles of a call must not overlap. `Value` is `Scalar`, or any trivially copyable type
/// for which `Value{}` is zero and which has `-a`, `a + b`, `a += b` and `Scalar * a`.
///
/// Every thread and vector lane of the team must make each call, with the same arguments. A verb
/// begins and ends with a team barrier, so you need none around it.
template <class Scalar, int Dim, class Size = AnySizes>
class Evaluator {
  static_assert(Dim >= 1 && Dim <= 3, "sumfact: the dimension must be 1, 2 or 3");

 public:
  /// Throws std::invalid_argument unless the basis has this dimension and these sizes.
  template <class Exec>
  explicit Evaluator(const TensorBasis<Scalar, Exec>& basis) : tables_(basis.device_tables()) {
    if (basis.dim() != Dim) {
      detail::refuse("Evaluator", "expected a basis of dimension ", Dim, ", got ", basis.dim());
    }
    for (int d = 0; d < Dim; ++d) {
      const auto& axis = tables_.axis[d];
      if (axis.num_nodes != shape().nodes[d] || axis.num_points != shape().points[d]) {
        detail::refuse("Evaluator", "expected ", shape().nodes[d], " nodes and ", shape().points[d],
                       " points on every axis, got ", axis.num_nodes, " and ", axis.num_points,
                       " on axis ", d);
      }
    }
  }

  KOKKOS_INLINE_FUNCTION int num_nodes() const { return shape().num_nodes(); }
  KOKKOS_INLINE_FUNCTION int num_points() const { return shape().num_points(); }
  KOKKOS_INLINE_FUNCTION int work_size() const { return detail::level_offset(shape(), Dim); }

  /// The quadrature weight of a point, on the device.
  KOKKOS_INLINE_FUNCTION Scalar weight(int point) const {
    Scalar product = 1;
    for (int d = 0; d < Dim; ++d) {
      product *= tables_.axis[d].weights[point % shape().points[d]];
      point /= shape().points[d];
    }
    return product;
  }

  /// A tile of each kind.
  template <class Value>
  struct Tiles {
    Value* u;
    Value* uq;
    Value* du;
    Value* work;
  };

  /// What one call of `tiles` takes. Give it to Kokkos::PerTeam.
  template <class Value = Scalar>
  KOKKOS_INLINE_FUNCTION int scratch_bytes() const {
    return tile_bytes<Value>() + alignment<Value>;
  }

  /// Takes tiles from a level of the team's scratch memory. Aborts if it has too little.
  template <class Value = Scalar, class Team>
  KOKKOS_INLINE_FUNCTION Tiles<Value> tiles(const Team& team, int level = 0) const {
    auto* const u = static_cast<Value*>(
        team.team_scratch(level).get_shmem_aligned(tile_bytes<Value>(), alignment<Value>));
    if (u == nullptr) {
      Kokkos::abort("sumfact::Evaluator::tiles: give scratch_bytes() to set_scratch_size\n");
    }
    Value* const uq = u + num_nodes();
    return {u, uq, uq + num_points(), uq + (1 + Dim) * num_points()};
  }

  template <class Team, class Value>
  KOKKOS_INLINE_FUNCTION void interp(const Team& team, const Value* u, Value* uq, Value* work,
                                     Update update = Update::overwrite) const {
    run<Op::interp>(team, u, uq, work, update);
  }

  template <class Team, class Value>
  KOKKOS_INLINE_FUNCTION void grad(const Team& team, const Value* u, Value* du, Value* work,
                                   Update update = Update::overwrite) const {
    run<Op::grad>(team, u, du, work, update);
  }

  template <class Team, class Value>
  KOKKOS_INLINE_FUNCTION void interp_transpose(const Team& team, const Value* uq, Value* u,
                                               Value* work,
                                               Update update = Update::overwrite) const {
    run<Op::interp_transpose>(team, uq, u, work, update);
  }

  template <class Team, class Value>
  KOKKOS_INLINE_FUNCTION void grad_transpose(const Team& team, const Value* du, Value* u,
                                             Value* work, Update update = Update::overwrite) const {
    run<Op::grad_transpose>(team, du, u, work, update);
  }

 private:
  template <class Value>
  static constexpr int alignment = detail::larger<int>(alignof(Value), 8);

  template <class Value>
  KOKKOS_INLINE_FUNCTION int tile_bytes() const {
    const int entries = num_nodes() + (1 + Dim) * num_points() + work_size();
    return detail::round_up<int>(entries * sizeof(Value), 8);
  }

  KOKKOS_FORCEINLINE_FUNCTION detail::Shape shape() const {
    return detail::shape_with<Dim, Size>(tables_);
  }

  template <Op op, class Team, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Team& team, const Value* in, Value* out, Value* work,
                                       Update update) const {
    detail::TileSweep<Scalar, Dim, Size, Team, Value> mapping{team, tables_, in, out, work, update};
    team.team_barrier();
    detail::sweep<op>(mapping);
  }

  DeviceTables<Scalar> tables_;
};

}  // namespace sumfact
