// Applies a whole operator on faces to a few of them on one team of a GPU, for listed sizes.
//
// A thread gathers a line of nodes across the face, and at once contracts it to the value and the
// derivative across. From there on only tiles of the size of a face are left, one for each plane of
// signature.hpp, and they take the steps of a cell with one dimension less.
#pragma once

#include <sumfact/detail/kernels/operator/column_plan.hpp>
#include <sumfact/detail/kernels/operator/node_access.hpp>
#include <sumfact/detail/kernels/operator/physics.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

/// The indices of a tile are, from slowest to fastest: the face, and its one or two axes.
struct FacePlan {
  int dim;  ///< Of the cells.
  int planes;
  int q;
  int scalar_bytes;
  int wave;       ///< A team is a whole number of these.
  int items = 1;  ///< The faces of a team.

  /// A team has this many threads for each point of its faces. They share out the components of a
  /// gather and a scatter.
  int groups = 1;

  SUMFACT_INLINE constexpr int points() const { return power(q, dim - 1); }

  /// Rows have an odd length, so that they start in different banks.
  SUMFACT_INLINE constexpr int row() const { return q | 1; }
  SUMFACT_INLINE constexpr int face_size() const { return dim == 3 ? q * row() : row(); }

  /// This plan with as many faces as suit a team of the usual size.
  constexpr FacePlan with_usual_items() const {
    constexpr int usual_bytes = 24 * 1024;
    FacePlan made = *this;
    made.items = larger(1, smaller(ColumnPlan::usual_threads / points(),
                                   usual_bytes / (planes * face_size() * scalar_bytes)));
    return made;
  }

  SUMFACT_INLINE constexpr int threads() const { return round_up(items * points() * groups, wave); }
  SUMFACT_INLINE constexpr int tile_size() const { return items * face_size(); }
  SUMFACT_INLINE constexpr int scratch_size() const { return planes * tile_size(); }
};

/// The one row of B and of G that a subfield has across the face. A field of values may have only
/// its nodes on the face, and so fewer than `P`.
template <class Scalar, int P>
struct AcrossFace {
  int nodes;
  Scalar values[P];
  Scalar slopes[P];
};

/// One thread's part of the kernel, and the mapping that sweep.hpp drives along the face. `Kernel`
/// is the FusedKernel of a FaceEvaluator.
template <class Kernel, TeamLike Team>
class FaceSweep {
  using Physics = typename Kernel::Physics;
  using Scalar = typename Physics::Scalar;

  static constexpr int q = Kernel::plan.q;
  static constexpr int items = Kernel::plan.items;
  static constexpr int groups = Kernel::plan.groups;
  static constexpr int row = Kernel::plan.row();
  static constexpr int face_size = Kernel::plan.face_size();
  static constexpr int tile_size = Kernel::plan.tile_size();

 public:
  static constexpr int dim = Physics::dim - 1;  ///< Of a face.

  /// The team has `count` faces, which start at `face`.
  SUMFACT_INLINE FaceSweep(const Kernel& kernel, const Team& team, Scalar* scratch, int face,
                           int count)
      : kernel_(kernel),
        team_(team),
        scratch_(scratch),
        rank_(opaque_rank<Kernel::threads>(team.team_rank())),
        face_(face),
        count_(count) {}

  template <class Call>
  SUMFACT_INLINE void run(const Call& physics) const {
    const Spot point = spot<q>(rank_);
    const auto element = kernel_.domain.element(face_ + smaller(point.item, count_ - 1));
    each_field<Flow::forward>([&](auto field) { gather(field); });
    kernel_.prefetch_maps(rank_, face_, count_);
    sweep_by_collocation<Flow::forward>(*this);
    team_.team_barrier();
    if (point.item < count_) {
      const auto at = [&](PointEntry entry) -> Scalar& { return tile(entry.plane)[point.offset]; };
      physics(element.at(point.entry), at, at);
    }
    sweep_by_collocation<Flow::transposed>(*this);
    team_.team_barrier();
    each_field<Flow::transposed>([&](auto field) { scatter(field); });
  }

  template <Flow flow>
  SUMFACT_INLINE void interpolate() const {
    sweep<interpolation<flow>>(*this);
  }

  /// Applies B along an axis of the face to the values, and to any derivatives across.
  template <class Step>
  SUMFACT_INLINE void contract(Step /*step*/) const {
    team_.team_barrier();
    each_field<Step::flow>([&](auto field) {
      using F = decltype(field);
      constexpr int each = F::derivatives.has(part_across) ? 2 : 1;
      constexpr int lines = power(Step::axis == 0 ? F::p : q, dim - 1);
      each_line<Step::axis, each * F::components, lines>([&](int number, int offset) {
        const int part = modulo(number, each) == 0 ? F::part_of_values : part_across;
        Scalar* const line = offset + tile(F::plane(quotient(number, each), part));
        multiply<Factor::interp, Step::axis, F>(line, line, Update::overwrite);
      });
    });
  }

  template <Flow flow, int Axis>
  SUMFACT_INLINE void differentiate(Derivative<flow, Axis> /*step*/) const {
    if constexpr (Physics::derivatives.has(1 + Axis)) {
      team_.team_barrier();
      each_field<flow>([&](auto field) {
        using F = decltype(field);
        constexpr int tiles = F::derivatives.has(1 + Axis) ? F::components : 0;
        each_line<Axis, tiles, power(q, dim - 1)>([&](int c, int offset) {
          Scalar* const values = tile(F::plane(c, F::part_of_values)) + offset;
          Scalar* const slopes = tile(F::plane(c, 1 + Axis)) + offset;
          if constexpr (flow == Flow::forward) {
            multiply<Factor::grad, Axis, F>(values, slopes, Update::overwrite);
          } else {
            multiply<Factor::grad, Axis, F>(
                slopes, values, F::part_of_values == 1 + Axis ? Update::overwrite : Update::add);
          }
        });
      });
    }
  }

 private:
  static constexpr int part_across = 1 + dim;  ///< The derivative across the face.

  /// An input or an output, with the components of all its sides.
  template <Flow F, class Traits>
  struct Field : Traits {
    static constexpr Flow flow = F;
    static constexpr int index = (F == Flow::forward ? 0 : Physics::In::count) + Traits::number;
    static constexpr int p = Kernel::Sizes::template nodes<index>;
    static constexpr int side_components = Traits::components / Traits::subfields;

    static constexpr int part_of_values =
        Schedule(dim, Derivatives{Traits::derivatives.bits & Derivatives::all(dim).bits}, ~0U)
            .home_of_value();
    static constexpr int first_part = Traits::derivatives.first();

    SUMFACT_INLINE static constexpr int plane(int component, int part) {
      return Traits::first_plane + component * Traits::parts + part - first_part;
    }
  };

  template <Flow flow, class Visit>
  SUMFACT_INLINE static void each_field(const Visit& visit) {
    Physics::template Side<flow>::each(
        [&](auto traits) { visit(Field<flow, decltype(traits)>{}); });
  }

  SUMFACT_INLINE Scalar* tile(int plane) const { return scratch_ + plane * tile_size; }

  /// A node or a point, where a face has `Extent` of them on an axis.
  struct Spot {
    int item;  ///< This is past the last face if the thread has none.
    int entry;
    int offset;
  };

  template <int Extent>
  SUMFACT_INLINE static Spot spot(int number) {
    const int item = quotient(number, power(Extent, dim));
    const int entry = number - item * power(Extent, dim);
    return {item, entry, item * face_size + entry + quotient(entry, Extent) * (row - Extent)};
  }

  template <class F>
  SUMFACT_INLINE const auto& across(int side) const {
    return kernel_
        .across[(F::flow == Flow::forward ? 0 : Physics::In::subfields) + F::first_subfield + side];
  }

  /// The nodes of this thread's line across the face, on one side.
  template <class F>
  SUMFACT_INLINE auto line_across(const Spot& at, int side) const {
    return [face = face_ + at.item, first = at.entry, count = across<F>(side).nodes](int k) {
      return ElementNode{face, first + smaller(k, count - 1) * power(F::p, dim), k < count};
    };
  }

  /// Calls `visit(side, round, component)` for this thread's share of the components of each side.
  template <class F, class Visit>
  SUMFACT_INLINE void each_component(const Visit& visit) const {
    repeat<F::subfields>([&](int side) {
      repeat<divide_up(F::side_components, groups)>([&](int round) {
        if (const int c = round * groups + modulo(rank_, groups); c < F::side_components) {
          visit(side, round, c);
        }
      });
    });
  }

  /// All loads of a field are issued before any is used.
  template <class F>
  SUMFACT_INLINE void gather(F /*field*/) const {
    const Spot at = spot<F::p>(quotient(rank_, groups));
    if (at.item >= count_) {
      return;
    }
    const auto* const access = kernel_.access.in + F::first_subfield;
    int indices[F::subfields][F::p];
    repeat<F::subfields>([&](int side) {
      locate_nodes<F::p>(access[side], line_across<F>(at, side), indices[side]);
    });
    Scalar u[F::subfields][divide_up(F::side_components, groups)][F::p] = {};
    each_component<F>([&](int side, int round, int c) {
      start_gather<F::p>(access[side], line_across<F>(at, side), indices[side], c, u[side][round]);
    });
    each_component<F>([&](int side, int round, int c) {
      Scalar* const line = u[side][round];
      const int slot = side * F::side_components + c;
      finish_gather<F::p>(access[side], line_across<F>(at, side), indices[side], c, line);
      tile(F::plane(slot, F::part_of_values))[at.offset] =
          add_dot<F::p>(-Scalar{}, across<F>(side).values, line);
      if constexpr (F::derivatives.has(part_across)) {
        tile(F::plane(slot, part_across))[at.offset] =
            add_dot<F::p>(-Scalar{}, across<F>(side).slopes, line);
      }
    });
  }

  template <class F>
  SUMFACT_INLINE void scatter(F /*field*/) const {
    const Spot at = spot<F::p>(quotient(rank_, groups));
    if (at.item >= count_) {
      return;
    }
    const auto* const access = kernel_.access.out + F::first_subfield;
    int indices[F::subfields][F::p];
    repeat<F::subfields>([&](int side) {
      locate_nodes<F::p>(access[side], line_across<F>(at, side), indices[side]);
    });
    each_component<F>([&](int side, int /*round*/, int c) {
      const int slot = side * F::side_components + c;
      const Scalar value = tile(F::plane(slot, F::part_of_values))[at.offset];
      Scalar u[F::p];
      repeat<F::p>([&](int k) { u[k] = across<F>(side).values[k] * value; });
      if constexpr (F::derivatives.has(part_across)) {
        const Scalar slope = tile(F::plane(slot, part_across))[at.offset];
        repeat<F::p>([&](int k) { u[k] += across<F>(side).slopes[k] * slope; });
      }
      scatter_nodes<F::p>(access[side], line_across<F>(at, side), indices[side], c, u);
    });
  }

  /// Calls `visit(number, offset)` for each line along `Axis` of `Tiles` tiles, where a face has
  /// `Lines` of them. The offset is within tile `number`.
  template <int Axis, int Tiles, int Lines, class Visit>
  SUMFACT_INLINE void each_line(const Visit& visit) const {
    repeat<divide_up(Tiles * items * Lines, Kernel::threads)>([&](int round) {
      const int line = rank_ + round * Kernel::threads;
      const int face = quotient(line, Lines);
      if (face < Tiles * items) {
        visit(quotient(face, items),
              modulo(face, items) * face_size + modulo(line, Lines) * (Axis == 0 ? row : 1));
      }
    });
  }

  /// Multiplies a line by a field's B or D, or for an output by the transpose.
  template <Factor factor, int Axis, class F>
  SUMFACT_INLINE void multiply(Scalar* from, Scalar* to, Update update) const {
    constexpr TableSlot slot = ColumnTables{F::p, q, false}.slot(F::flow, factor, false);
    constexpr int step = Axis == 0 ? 1 : row;
    const auto entries = kernel_.tables[F::index].get() + slot.offset;
    multiply_line<Scalar>(
        FixedTable<decltype(+entries), slot.rows, slot.columns, slot.form>{entries},
        Strided<Scalar*>{from, step}, Strided<Scalar*>{to, step}, update);
  }

  const Kernel& kernel_;
  const Team& team_;
  Scalar* scratch_;
  int rank_;
  int face_;
  int count_;
};

}  // namespace sumfact::detail
