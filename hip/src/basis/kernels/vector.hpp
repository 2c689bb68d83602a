// The verbs of a tensor Nedelec or Raviart-Thomas basis, each as one kernel.
//
// Every direction of the field is a scalar basis, which a block runs in turn with the kernel of
// lines.hpp. All have the same points, and so leave the same lines of them with each thread. The
// terms of a curl or a divergence are therefore summed in registers.
#pragma once

#include <sumfact/detail/kernels/prefetch.hpp>

#include "basis/kernels/lines.hpp"
#include "basis/kernels/vector_spec.hpp"

namespace sumfact::hip::detail {

/// One thread's part in the kernel. `Kernel` gives the type `Scalar` and the constant VectorSpec
/// `spec`.
template <class Kernel>
class VectorLines {
  using Scalar = typename Kernel::Scalar;

  static constexpr int dim = Kernel::spec.points.shape.dim;
  static constexpr Flow flow = flow_of(Kernel::spec.points.op);

 public:
  using Tables =
      PackedTables<Scalar, Kernel::spec.first_entry(dim), Kernel::spec.points.inline_tables>;

  __device__ VectorLines(const Chunk<Scalar>& chunk, const Tables& tables, Scalar* tile)
      : chunk_(chunk), tables_(tables), tile_(tile), points_(chunk, {tables, 0}, tile) {}

  __device__ __forceinline__ void run() {
    constexpr int rows = Points::directions;
    if constexpr (flow == Flow::forward) {
      // The later directions' nodes arrive while the first is contracted.
      constexpr int nodes = dim * Part<0>::shape.num_nodes();
      if (can_fetch_ranges && threadIdx.x == 0 && chunk_.in.item == nodes && chunk_.in.entry == 1) {
        fetch_range(chunk_.in.data, chunk_.items * nodes * static_cast<int>(sizeof(Scalar)));
      }
      repeat<rows>([&](int row) { Points::clear_lines(points_.points_[row]); });
      run_directions<0>();
      points_.tile_used_ = true;
      points_.template store<dim>(0, rows);
    } else {
      points_.template load<dim>(0, rows);
      run_directions<0>();
    }
  }

 private:
  /// The tables of one direction.
  struct OwnTables {
    const Tables& all;
    int first;

    __device__ __forceinline__ auto get() const { return all.get() + first; }
  };

  /// The `Kernel` of a direction, or with `Direction` equal to `dim`, that of the points.
  template <int Direction>
  struct Part {
    using Scalar = typename Kernel::Scalar;
    static constexpr Spec spec =
        Direction == dim ? Kernel::spec.points : Kernel::spec.part(Direction);
    static constexpr Shape shape = spec.shape;
  };

  using Points = Lines<Part<dim>, OwnTables>;

  template <int Direction>
  __device__ __forceinline__ void run_directions() {
    if constexpr (Direction < dim) {
      constexpr int first_node = Direction * Part<Direction>::shape.num_nodes();
      constexpr int first_entry = Kernel::spec.first_entry(Direction);
      Chunk<Scalar> own = chunk_;
      own.in.data += flow == Flow::forward ? first_node * own.in.entry : 0;
      own.out.data += flow == Flow::forward ? 0 : first_node * own.out.entry;
      Lines<Part<Direction>, OwnTables> lines(own, {tables_, first_entry}, tile_);
      lines.tile_used_ = Direction > 0 || points_.tile_used_;
      // Two terms share the contractions below the first one's derivative.
      constexpr bool has_two = Kernel::spec.terms() == 2;
      constexpr int shared = has_two ? Kernel::spec.term(Direction, 0).axis : 0;
      if constexpr (flow == Flow::forward) {
        lines.template load<0>(0, 1);
        ascend_term<Direction, 0, 0>(lines);
        if constexpr (has_two) {
          ascend_term<Direction, 1, shared>(lines);
        }
      } else {
        if constexpr (has_two) {
          descend_term<Direction, 1, shared, -1>(lines);
        }
        descend_term<Direction, 0, 0, (has_two ? shared : -1)>(lines);
        lines.template store<0>(0, 1);
      }
      run_directions<Direction + 1>();
    }
  }

  template <int Direction, int Number, int Axis, Update update = Update::overwrite>
  using StepOf =
      Step<flow, Axis,
           Kernel::spec.term(Direction, Number).axis == Axis ? Factor::grad : Factor::interp, 0,
           update>;

  /// Takes partial result `Axis` of a direction to the points, and adds it to its row.
  template <int Direction, int Number, int Axis, class Own>
  __device__ __forceinline__ void ascend_term(Own& lines) {
    if constexpr (Axis < dim) {
      lines.contract(StepOf<Direction, Number, Axis>{});
      ascend_term<Direction, Number, Axis + 1>(lines);
    } else {
      pair_points<Direction, Number>(
          lines, [](Scalar& row, Scalar& own, bool is_negated) { row += is_negated ? -own : own; });
    }
  }

  /// The adjoint, which ends at partial result `Axis`. It adds to partial result `Adding`.
  template <int Direction, int Number, int Axis, int Adding, class Own>
  __device__ __forceinline__ void descend_term(Own& lines) {
    if constexpr (Axis < dim) {
      descend_term<Direction, Number, Axis + 1, Adding>(lines);
      lines.contract(StepOf < Direction, Number, Axis,
                     Axis == Adding ? Update::add : Update::overwrite > {});
    } else {
      pair_points<Direction, Number>(
          lines, [](Scalar& row, Scalar& own, bool is_negated) { own = is_negated ? -row : row; });
    }
  }

  /// Calls `visit` for each point that this thread holds, with its entry in a term's row and in the
  /// direction's own result.
  template <int Direction, int Number, class Own, class Visit>
  __device__ __forceinline__ void pair_points(Own& lines, const Visit& visit) {
    constexpr VectorSpec::Term term = Kernel::spec.term(Direction, Number);
    constexpr int q = Kernel::spec.points.shape.points[0];
    points_.template for_each_line<dim - 1>([&](int round, int /*line*/) {
      repeat<q>([&](int k) {
        visit(points_.points_[term.row][round][k], lines.points_[0][round][k], term.is_negated);
      });
    });
  }

  Chunk<Scalar> chunk_;
  const Tables& tables_;
  Scalar* tile_;
  Points points_;
};

template <class Kernel>
__device__ __forceinline__ void run_vector_block(
    const Batch<typename Kernel::Scalar>& batch,
    const typename VectorLines<Kernel>::Tables& tables) {
  constexpr int items = Kernel::spec.points.items;
  __shared__ Lds<typename Kernel::Scalar, Kernel::spec.lds_size()> tile;
  VectorLines<Kernel>(batch.chunk(blockIdx.y, blockIdx.x, items), tables, tile).run();
}

}  // namespace sumfact::hip::detail

/// Defines the kernel `name`, as SUMFACT_KERNEL does.
#define SUMFACT_VECTOR_KERNEL(name, Kernel)                              \
  __global__ __launch_bounds__(Kernel::spec.points.threads,              \
                               Kernel::spec.points.min_occupancy) void   \
  name(const Batch<Kernel::Scalar> batch,                                \
       const SUMFACT_GRID_CONSTANT VectorLines<Kernel>::Tables tables) { \
    run_vector_block<Kernel>(batch, tables);                             \
  }
