// Applies a whole operator on tensor bases to a few elements on one block. It takes the steps of
// column_sweep.hpp, but a thread has the column of only one component. So its registers and its
// share of LDS do not grow with the components.
//
// The components meet for the physics, in LDS. They do so a *band* at a time, which is a few planes
// of points across the columns. The plan makes a band as high as the GPU has LDS for.
#pragma once

#include <sumfact/detail/kernels/operator/column_fields.hpp>
#include <sumfact/detail/kernels/team.hpp>
#include <sumfact/hip/detail/operator/component_plan.hpp>

namespace sumfact::hip::detail {

/// One thread's part of the kernel. `Kernel` is the FusedKernel of a ComponentEvaluator.
///
/// The threads are ordered by slot, element and column. Those of a subfield are therefore
/// neighbours, and few waves hold two subfields and must run the code of both.
template <class Kernel, TeamLike Team>
class ComponentSweep {
  using Physics = typename Kernel::Physics;
  using Scalar = typename Physics::Scalar;
  using Fields = typename Kernel::Fields;
  using Line = ColumnTile::Line;

  static constexpr int dim = Physics::dim;
  static constexpr int last = dim - 1;
  static constexpr int q = Kernel::Sizes::points;
  static constexpr int columns = power(q, last);
  static constexpr int slots = Physics::slots;
  static constexpr int band = Kernel::layout.band;
  static constexpr int slot_threads = Kernel::threads / slots;
  static constexpr ColumnTile for_values = Kernel::layout.for_values;

  static constexpr Flow in = Flow::forward;
  static constexpr Flow out = Flow::transposed;

  template <Flow flow>
  static constexpr bool has_gradient = Physics::template Side<flow>::derivatives.has_gradient();

 public:
  /// The block has `count` elements, which start at `element`.
  SUMFACT_INLINE ComponentSweep(const Kernel& kernel, const Team& team, Scalar* scratch,
                                int element, int count)
      : kernel_(kernel),
        team_(team),
        scratch_(scratch),
        rank_(team.team_rank()),
        element_(element),
        count_(count) {}

  template <class Call>
  SUMFACT_INLINE void run(const Call& physics) {
    const int item = quotient(modulo(rank_, slot_threads), columns);
    const auto own = kernel_.domain.element(element_ + smaller(item, count_ - 1));
    each_line_of_nodes<in>([&](auto field, const NodeLine& line) { gather(field, line); });
    kernel_.prefetch_maps(rank_, element_, count_);
    interpolate<in>();
    differentiate_column<in>();
    run_bands<0>(physics, own, item < count_);
    // Offsets are found again from here on, which is cheaper than holding them in registers.
    rank_ = opaque_rank<Kernel::threads>(rank_);
    int indices[q] = {};
    each_line_of_nodes<out>([&](auto field, const NodeLine& line) {
      locate_nodes<decltype(field)::gathered>(
          kernel_.access.out[field.number], field.line_of_nodes(line.element, line.node), indices);
    });
    differentiate_column<out>();
    interpolate<out>();
    each_line_of_nodes<out>(
        [&](auto field, const NodeLine& line) { scatter(field, line, indices); });
  }

 private:
  /// The line of nodes that a thread gathers or scatters.
  struct NodeLine {
    int element;
    int component;
    int node;    ///< The first.
    int offset;  ///< In the tile for B.
  };

  /// Calls `visit(field, rank)` with the subfield of a side that this thread has, if it has any,
  /// and with the thread's rank among those of that subfield.
  template <Flow flow, class Visit>
  SUMFACT_INLINE void with_field(const Visit& visit) const {
    Fields::template each<flow>([&](auto field) {
      using F = decltype(field);
      const int rank = rank_ - F::first_slot * slot_threads;
      if (F::components == slots || (rank >= 0 && rank < F::components * slot_threads)) {
        visit(field, rank);
      }
    });
  }

  template <class F>
  SUMFACT_INLINE const auto& access_to() const {
    if constexpr (F::flow == in) {
      return kernel_.access.in[F::number];
    } else {
      return kernel_.access.out[F::number];
    }
  }

  /// Where a slot starts in a plane of the tile for B.
  SUMFACT_INLINE static int start_of(int slot) {
    constexpr int slot_size = slot_threads / q * for_values.row;
    return slot * slot_size;
  }

  /// Neighbouring threads take the components of one node if those are neighbours in the vector. A
  /// line that passes through no tile must be the thread's own column.
  template <Flow flow, class Visit>
  SUMFACT_INLINE void each_line_of_nodes(const Visit& visit) const {
    with_field<flow>([&](auto field, int rank) {
      using F = decltype(field);
      constexpr ColumnTile tile = for_values;
      const bool interleaves = F::tiled && F::components > 1 && access_to<F>().interleaves();
      const int c = interleaves ? modulo(rank, F::components) : quotient(rank, slot_threads);
      const int number = interleaves ? quotient(rank, F::components) : modulo(rank, slot_threads);
      if (const Line line = tile.line(number, F::first, 0, F::nodes()); line.item < count_) {
        visit(field, NodeLine{element_ + line.item, c, line.entry,
                              start_of(F::first_slot + c) + line.offset});
      }
    });
  }

  template <int Axis>
  SUMFACT_INLINE Strided<Scalar*> in_tile(int offset) const {
    constexpr int stride = for_values.stride(Axis);
    return {scratch_ + offset, stride};
  }

  /// Where a line of nodes lies once B is applied to it.
  template <class F>
  SUMFACT_INLINE Strided<Scalar*> interpolated(const NodeLine& line) {
    return F::tiled ? in_tile<F::first>(line.offset) : Strided<Scalar*>{values_, 1};
  }

  template <class F>
  SUMFACT_INLINE void gather(F /*field*/, const NodeLine& line) {
    const auto nodes = F::line_of_nodes(line.element, line.node);
    int indices[F::gathered];
    Scalar u[F::gathered];
    locate_nodes<F::gathered>(access_to<F>(), nodes, indices);
    gather_nodes<F::gathered>(access_to<F>(), nodes, indices, line.component, u);
    F::template multiply<Factor::interp, F::first>(kernel_.tables, u, interpolated<F>(line));
  }

  template <class F>
  SUMFACT_INLINE void scatter(F /*field*/, const NodeLine& line, const int* indices) {
    Scalar u[F::gathered];
    F::template multiply<Factor::interp, F::first>(kernel_.tables, interpolated<F>(line), &u[0]);
    scatter_nodes<F::gathered>(access_to<F>(), F::line_of_nodes(line.element, line.node), indices,
                               line.component, u);
  }

  /// Applies B, or its transpose, along every axis but that of the lines of nodes. The tile for it
  /// shares its memory with the bands, so a barrier stands between the two.
  template <Flow flow>
  SUMFACT_INLINE void interpolate() {
    if constexpr (Fields::template any_is_tiled<flow>()) {
      team_.team_barrier();
      if constexpr (flow == out) {
        interpolate_column<flow>();
        team_.team_barrier();
      }
      if constexpr (dim == 3) {
        with_field<flow>([&](auto field, int rank) { interpolate_middle_axis(field, rank); });
        team_.team_barrier();
      }
      if constexpr (flow == in) {
        interpolate_column<flow>();
        team_.team_barrier();
      }
    }
  }

  template <class F>
  SUMFACT_INLINE void interpolate_middle_axis(F /*field*/, int rank) const {
    constexpr ColumnTile tile = for_values;
    const Line line = tile.line(rank, 0, 1U << 1, F::nodes());
    if (F::tiled && line.item < F::components * Kernel::items()) {
      const auto entries = in_tile<0>(start_of(F::first_slot) + line.offset);
      F::template multiply<Factor::interp, 0>(kernel_.tables, entries, entries);
    }
  }

  template <Flow flow>
  SUMFACT_INLINE void interpolate_column() {
    constexpr ColumnTile tile = for_values;
    const auto column = in_tile<last>(tile.line(rank_, last, ~0U, {}).offset);
    with_field<flow>([&](auto field, int /*rank*/) {
      using F = decltype(field);
      if constexpr (F::tiled && flow == in) {
        F::template multiply<Factor::interp, last>(kernel_.tables, column, &values_[0]);
        finish_here<q>(values_);
      } else if constexpr (F::tiled) {
        F::template multiply<Factor::interp, last>(kernel_.tables, values_, column);
      }
    });
  }

  /// The derivative along the column needs no other thread.
  template <Flow flow>
  SUMFACT_INLINE void differentiate_column() {
    with_field<flow>([&](auto field, int /*rank*/) {
      using F = decltype(field);
      if constexpr (F::differentiates(last) && flow == in) {
        F::template multiply<Factor::grad, last>(kernel_.tables, values_, &slopes_[0]);
        finish_here<q>(slopes_);
      } else if constexpr (F::differentiates(last)) {
        F::template multiply<Factor::grad, last>(kernel_.tables, slopes_, &values_[0], Update::add);
        finish_here<q>(values_);
      }
    });
  }

  /// A part in plane `k` of the band, at the column of the thread with this rank.
  SUMFACT_INLINE Scalar& in_band(int part, int k, int rank) const {
    constexpr ComponentLayout layout = Kernel::layout;
    return scratch_[layout.parts[part].start + k * layout.parts[part].plane + rank];
  }

  /// Takes the planes from `First` on through the physics, one band after another.
  template <int First, class Call, class Element>
  SUMFACT_INLINE void run_bands(const Call& physics, const Element& own, bool exists) {
    constexpr int planes = smaller(band, q - First);
    with_field<in>([&](auto field, int /*rank*/) { hand_over<First, planes>(field); });
    differentiate_band<in, planes>();
    if (exists) {
      apply_physics<First, planes>(physics, own);
    }
    differentiate_band<out, planes>();
    with_field<out>([&](auto field, int /*rank*/) { take_back<First, planes>(field); });
    if constexpr (First + planes < q) {
      run_bands<First + planes>(physics, own, exists);
    }
  }

  /// The tile of a derivative across the columns gets the values, and is differentiated in place.
  template <int First, int Planes, class F>
  SUMFACT_INLINE void hand_over(F /*field*/) const {
    repeat<Planes>([&](int k) {
      repeat<last>([&](int axis) {
        if (F::differentiates(axis)) {
          in_band(1 + axis, k, rank_) = values_[First + k];
        }
      });
      if constexpr (slots > 1 && F::derivatives.has_value()) {
        in_band(0, k, rank_) = values_[First + k];
      }
      if constexpr (slots > 1 && F::differentiates(last)) {
        in_band(dim, k, rank_) = slopes_[First + k];
      }
    });
  }

  /// The adjoint of the above.
  template <int First, int Planes, class F>
  SUMFACT_INLINE void take_back(F /*field*/) {
    repeat<Planes>([&](int k) {
      Scalar sum = -Scalar{};
      if constexpr (F::derivatives.has_value()) {
        sum = slots > 1 ? in_band(0, k, rank_) : values_[First + k];
      }
      repeat<last>([&](int axis) {
        if (F::differentiates(axis)) {
          sum += in_band(1 + axis, k, rank_);
        }
      });
      values_[First + k] = sum;
      if constexpr (slots > 1 && F::differentiates(last)) {
        slopes_[First + k] = in_band(dim, k, rank_);
      }
    });
    finish_here<Planes>(values_ + First);
  }

  /// Applies D, or its transpose, along every axis but the last. It has the barriers between the
  /// threads that own the columns and those that call the physics.
  template <Flow flow, int Planes>
  SUMFACT_INLINE void differentiate_band() const {
    if constexpr (slots > 1 || has_gradient<flow>) {
      team_.team_barrier();
    }
    if constexpr (has_gradient<flow>) {
      with_field<flow>([&](auto field, int rank) {
        using F = decltype(field);
        differentiate_lines<0, Planes>(field, rank);
        // A low band has few lines, so those of the second axis start from the other end.
        differentiate_lines<1, Planes>(field, F::components * slot_threads - 1 - rank);
      });
      team_.team_barrier();
    }
  }

  template <int Axis, int Planes, class F>
  SUMFACT_INLINE void differentiate_lines(F /*field*/, [[maybe_unused]] int line) const {
    if constexpr (Axis < last && F::differentiates(Axis)) {
      constexpr int inner = power(q, Axis);
      constexpr int plane = Kernel::layout.parts[1 + Axis].plane;
      if (Planes == q || line < Planes * F::components * slot_threads / q) {
        const int offset = line_in_band(line, inner, q, Planes, plane);
        const Strided<Scalar*> entries{&in_band(1 + Axis, 0, F::first_slot * slot_threads + offset),
                                       inner};
        F::template multiply<Factor::grad, Axis>(kernel_.tables, entries, entries);
      }
    }
  }

  /// The threads of a column, one from each slot, share out its points in the band.
  template <int First, int Planes, class Call, class Element>
  SUMFACT_INLINE void apply_physics(const Call& physics, const Element& own) {
    const int column = modulo(rank_, slot_threads);
    const int first_point = modulo(column, columns);
    kernel_.domain.template with_kind<Physics::vectors>(own, [&](const auto& element) {
      const auto call = [&](int k) {
        const auto at = [&](PointEntry entry) -> Scalar& {
          if (slots == 1 && (entry.part == 0 || entry.part == dim)) {
            return entry.part == 0 ? values_[First + k] : slopes_[First + k];
          }
          return in_band(entry.part, k, entry.slot * slot_threads + column);
        };
        Fields::call(physics, element.at(first_point + (First + k) * columns, first_point), at);
      };
      if constexpr (slots == 1) {
        repeat<Planes>(call);
      } else {
        // Unrolled, the points of a heavy physics would overlap, and spill its registers.
        SUMFACT_UNROLL_BY(1)
        for (int k = quotient(rank_, slot_threads); k < Planes; k += slots) {
          call(k);
        }
      }
    });
  }

  const Kernel& kernel_;
  const Team& team_;
  Scalar* scratch_;
  int rank_;
  int element_;
  int count_;
  Scalar values_[q] = {};  // The values at the points of the column.
  Scalar slopes_[q] = {};  // The derivatives along the column.
};

}  // namespace sumfact::hip::detail
