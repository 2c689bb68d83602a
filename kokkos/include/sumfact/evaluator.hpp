#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <Kokkos_Core.hpp>

#include <sumfact/detail/basis/element_tiles.hpp>
#include <sumfact/detail/basis/internals.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/fusion.hpp>
#include <sumfact/tensor_basis.hpp>

namespace sumfact {

/// The verbs of a TensorBasis on one component of one element, inside a team kernel of your own.
/// Capture it by value. It keeps its tables alive, so like a View it must not outlive Kokkos.
///
/// A tile is a dense array in the team's scratch memory, or anywhere else that all its threads
/// reach: u[node], uq[point] or du[dir * num_points() + point]. `work` has `work_size()` entries.
/// `Value` is `Scalar`, or any trivially copyable type
/// for which `Value{}` is zero and which has `-a`, `a + b`, `a += b` and `Scalar * a`.
///
/// Every thread and vector lane of the team must make each call, with the same arguments. A verb
/// begins and ends with a team barrier, so you need none around it. `update` says whether it
/// overwrites its output or adds to it. No verb throws, but one aborts if its tiles overlap.
template <class Scalar, int Dim, class Size = AnySizes>
class Evaluator {
  static_assert(Dim >= 1 && Dim <= 3, "sumfact: the dimension must be 1, 2 or 3");

 public:
  /// Make it on the host. It launches and allocates nothing. Throws std::invalid_argument unless
  /// the basis has this dimension and these sizes.
  template <class Exec>
  explicit Evaluator(const TensorBasis<Scalar, Exec>& basis)
      : tables_(basis.device_tables()),
        owner_(detail::TensorInternals<Scalar, Exec>::table_owner(basis)) {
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

  /// The entries of the tile `u`.
  KOKKOS_INLINE_FUNCTION int num_nodes() const { return shape().num_nodes(); }

  /// The entries of the tile `uq`.
  KOKKOS_INLINE_FUNCTION int num_points() const { return shape().num_points(); }

  /// The entries of the tile `work`.
  KOKKOS_INLINE_FUNCTION int work_size() const { return shape().work_offset(Dim); }

  /// The quadrature weight of a point. It reads the device's memory, so call it in a kernel.
  KOKKOS_INLINE_FUNCTION Scalar weight(int point) const { return owner_.data()[point]; }

  /// One tile of each kind, as `tiles` returns them.
  template <class Value>
  struct Tiles {
    Value* u;     ///< By node.
    Value* uq;    ///< By point.
    Value* du;    ///< By direction, and then point.
    Value* work;  ///< For the partial results of any verb.
  };

  /// What one call of `tiles` takes. Give it to Kokkos::PerTeam.
  template <class Value = Scalar>
  KOKKOS_INLINE_FUNCTION int scratch_bytes() const {
    return tile_bytes<Value>() + alignment<Value>;
  }

  /// Takes tiles from a level of the team's scratch memory. Aborts if it has too little.
  template <class Value = Scalar, detail::TeamLike Team>
  KOKKOS_INLINE_FUNCTION Tiles<Value> tiles(const Team& team, int level = 0) const {
    auto* const u = static_cast<Value*>(
        team.team_scratch(level).get_shmem_aligned(tile_bytes<Value>(), alignment<Value>));
    if (u == nullptr) {
      stop("sumfact::Evaluator::tiles: give scratch_bytes() to set_scratch_size\n");
    }
    Value* const uq = u + num_nodes();
    return {u, uq, uq + num_points(), uq + (1 + Dim) * num_points()};
  }

  /// Evaluates a field at the quadrature points: u -> uq.
  template <detail::TeamLike Team, class Value>
  KOKKOS_INLINE_FUNCTION void interp(const Team& team, const Value* u, Value* uq, Value* work,
                                     Update update = Update::overwrite) const {
    run<Op::interp>(team, u, uq, work, update);
  }

  /// Evaluates its derivatives along the axes of the reference element: u -> du.
  template <detail::TeamLike Team, class Value>
  KOKKOS_INLINE_FUNCTION void grad(const Team& team, const Value* u, Value* du, Value* work,
                                   Update update = Update::overwrite) const {
    run<Op::grad>(team, u, du, work, update);
  }

  /// The adjoint of `interp`, which applies no quadrature weights: uq -> u.
  template <detail::TeamLike Team, class Value>
  KOKKOS_INLINE_FUNCTION void interp_transpose(const Team& team, const Value* uq, Value* u,
                                               Value* work,
                                               Update update = Update::overwrite) const {
    run<Op::interp_transpose>(team, uq, u, work, update);
  }

  /// The adjoint of `grad`, which sums over directions as well as points: du -> u.
  template <detail::TeamLike Team, class Value>
  KOKKOS_INLINE_FUNCTION void grad_transpose(const Team& team, const Value* du, Value* u,
                                             Value* work, Update update = Update::overwrite) const {
    run<Op::grad_transpose>(team, du, u, work, update);
  }

 private:
  template <Op op, class Team, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Team& team, const Value* in, Value* out, Value* work,
                                       Update update) const {
    constexpr bool is_forward = detail::flow_of(op) == detail::Flow::forward;
    const int at_points = (detail::differentiates(op) ? Dim : 1) * num_points();
    const int ins = is_forward ? num_nodes() : at_points;
    const int outs = is_forward ? at_points : num_nodes();
    if (overlap(in, ins, out, outs) || (Dim > 1 && (overlap(in, ins, work, work_size()) ||
                                                    overlap(out, outs, work, work_size())))) {
      stop("sumfact::Evaluator: the tiles of a call overlap\n");
    }
    detail::sweep_element<op, Dim, Size>(team, tables_, in, out, work, update);
  }

  /// In a release build for SYCL, Kokkos::abort only prints, and the kernel would go on.
  KOKKOS_FORCEINLINE_FUNCTION static void stop(const char* message) {
#if defined(__SYCL_DEVICE_ONLY__)
    __assert_fail(message, " ", 0, " ");
#else
    Kokkos::abort(message);
#endif
  }

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION static bool overlap(const Value* a, int a_size, const Value* b,
                                                  int b_size) {
    const auto address = [](const Value* entry) { return reinterpret_cast<std::uintptr_t>(entry); };
    return address(a) < address(b + b_size) && address(b) < address(a + a_size);
  }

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

  DeviceTables<Scalar> tables_;
  detail::TableOwner<Scalar> owner_;
};

}  // namespace sumfact
