// Applies a whole operator on faces to a few of them on one team of a GPU, for listed sizes.
//
// A thread gathers a line of nodes across the face, and at once contracts it to the value and the
// derivative across. From there on only tiles of the size of a face are left, one for each plane of
// signature.hpp. Both are interpolated along the face, and D gives the other derivatives.
#pragma once

#include <sumfact/detail/kernels/operator/column_plan.hpp>
#include <sumfact/detail/kernels/operator/physics.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

/// The indices of a tile are, from slowest to fastest: the face, and its one or two axes.
struct FacePlan {
  int dim;  ///< Of the cells.
  int planes;
  int q;
  int scalar_bytes;
  int wave;

  SUMFACT_INLINE constexpr int points() const { return power(q, dim - 1); }

  /// Rows have an odd length, so that they start in different banks.
  SUMFACT_INLINE constexpr int row() const { return q | 1; }
  SUMFACT_INLINE constexpr int face_size() const { return dim == 3 ? q * row() : row(); }

  /// A team has a thread for each point of its faces.
  SUMFACT_INLINE constexpr int items() const {
    constexpr int usual_bytes = 24 * 1024;
    return larger(1, smaller(ColumnPlan::usual_threads / points(),
                             usual_bytes / (planes * face_size() * scalar_bytes)));
  }

  SUMFACT_INLINE constexpr int threads() const { return round_up(items() * points(), wave); }
  SUMFACT_INLINE constexpr int tile_size() const { return items() * face_size(); }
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

/// One thread's part of the kernel. `Kernel` is a FaceKernel, which has the plan, the tables, the
/// physics and the unknowns. The team must have exactly the plan's number of threads.
template <class Kernel, TeamLike Team>
class FaceSweep {
  using Physics = typename Kernel::Physics;
  using Scalar = typename Physics::Scalar;

  static constexpr int dim = Physics::dim;
  static constexpr int q = Kernel::plan.q;
  static constexpr int items = Kernel::plan.items();
  static constexpr int row = Kernel::plan.row();
  static constexpr int face_size = Kernel::plan.face_size();
  static constexpr int tile_size = Kernel::plan.tile_size();

 public:
  /// The team has `count` faces, which start at `face`.
  SUMFACT_INLINE FaceSweep(const Kernel& kernel, const Team& team, Scalar* scratch, int face,
                           int count)
      : kernel_(kernel),
        team_(team),
        scratch_(scratch),
        rank_(opaque_rank<Kernel::threads>(team.team_rank())),
        face_(face),
        count_(count) {}

  SUMFACT_INLINE void run() const {
    const Spot point = spot<q>();
    const auto element = kernel_.domain.element(face_ + smaller(point.item, count_ - 1));
    each_field<Flow::forward>([&](auto field) { gather(field); });
    interpolate<Flow::forward, 0>();
    interpolate<Flow::forward, 1>();
    differentiate<Flow::forward, 0>();
    differentiate<Flow::forward, 1>();
    team_.team_barrier();
    if (point.item < count_) {
      const auto at = [&](PointEntry entry) -> Scalar& { return tile(entry.plane)[point.offset]; };
      kernel_.physics(element.at(point.entry), at, at);
    }
    differentiate<Flow::transposed, 1>();
    differentiate<Flow::transposed, 0>();
    interpolate<Flow::transposed, 1>();
    interpolate<Flow::transposed, 0>();
    team_.team_barrier();
    each_field<Flow::transposed>([&](auto field) { scatter(field); });
  }

 private:
  /// An input or an output, with the components of all its sides.
  template <Flow F, class Traits>
  struct Field : Traits {
    static constexpr Flow flow = F;
    static constexpr int index = (F == Flow::forward ? 0 : Physics::In::count) + Traits::number;
    static constexpr int p = Kernel::Sizes::template nodes<index>;
    static constexpr int side_components = Traits::components / Traits::subfields;

    /// With no plane of their own, the values take that of the derivative that is found last.
    static constexpr int part_of_values = Traits::values ? 0 : dim - 1;

    SUMFACT_INLINE static constexpr int plane(int component, int part) {
      return Traits::first_plane + component * Traits::parts + part - (Traits::values ? 0 : 1);
    }
  };

  template <Flow flow, class Visit>
  SUMFACT_INLINE static void each_field(const Visit& visit) {
    using Side =
        std::conditional_t<flow == Flow::forward, typename Physics::In, typename Physics::Out>;
    Side::each([&](auto traits) { visit(Field<flow, decltype(traits)>{}); });
  }

  SUMFACT_INLINE Scalar* tile(int plane) const { return scratch_ + plane * tile_size; }

  /// This thread's node or point, where a face has `Extent` of them on an axis.
  struct Spot {
    int item;  ///< This is past the last face if the thread has none.
    int entry;
    int offset;
  };

  template <int Extent>
  SUMFACT_INLINE Spot spot() const {
    const int item = quotient(rank_, power(Extent, dim - 1));
    const int entry = rank_ - item * power(Extent, dim - 1);
    return {item, entry, item * face_size + entry + quotient(entry, Extent) * (row - Extent)};
  }

  /// The nodes of this thread's line on one side. Those past the last repeat it.
  template <class F>
  struct Line {
    int nodes[F::p];
    int indices[F::p];

    template <class Access>
    SUMFACT_INLINE void locate(const Access& access, int face, int entry, int count) {
      repeat<F::p>([&](int k) {
        nodes[k] = entry + smaller(k, count - 1) * power(F::p, dim - 1);
        indices[k] = access.locate(face, nodes[k]);
      });
    }
  };

  template <class F>
  SUMFACT_INLINE const auto& across(int side) const {
    return kernel_
        .across[(F::flow == Flow::forward ? 0 : Physics::In::subfields) + F::first_subfield + side];
  }

  /// All loads of a field are issued before any is used.
  template <class F>
  SUMFACT_INLINE void gather(F /*field*/) const {
    const Spot at = spot<F::p>();
    if (at.item >= count_) {
      return;
    }
    const int face = face_ + at.item;
    const auto* const access = kernel_.access.in + F::first_subfield;
    Line<F> lines[F::subfields];
    repeat<F::subfields>(
        [&](int side) { lines[side].locate(access[side], face, at.entry, across<F>(side).nodes); });
    Scalar u[F::components][F::p];
    repeat<F::components>([&](int c) {
      const int side = c / F::side_components;
      repeat<F::p>([&](int k) {
        u[c][k] = k < across<F>(side).nodes
                      ? access[side].read(face, c % F::side_components, lines[side].nodes[k],
                                          lines[side].indices[k])
                      : 0;
      });
    });
    repeat<F::components>([&](int c) {
      const int side = c / F::side_components;
      if (access[side].has_signs()) {
        repeat<F::p>([&](int k) {
          u[c][k] = access[side].signed_value(face, c % F::side_components, lines[side].nodes[k],
                                              u[c][k]);
        });
      }
      tile(F::plane(c, F::part_of_values))[at.offset] =
          add_dot<F::p>(-Scalar{}, across<F>(side).values, u[c]);
      if constexpr (F::gradients) {
        tile(F::plane(c, dim))[at.offset] = add_dot<F::p>(-Scalar{}, across<F>(side).slopes, u[c]);
      }
    });
  }

  template <class F>
  SUMFACT_INLINE void scatter(F /*field*/) const {
    const Spot at = spot<F::p>();
    if (at.item >= count_) {
      return;
    }
    const int face = face_ + at.item;
    const auto* const access = kernel_.access.out + F::first_subfield;
    Line<F> lines[F::subfields];
    repeat<F::subfields>(
        [&](int side) { lines[side].locate(access[side], face, at.entry, across<F>(side).nodes); });
    repeat<F::components>([&](int c) {
      const int side = c / F::side_components;
      const int own = c % F::side_components;
      const Scalar value = tile(F::plane(c, F::part_of_values))[at.offset];
      Scalar u[F::p];
      repeat<F::p>([&](int k) { u[k] = across<F>(side).values[k] * value; });
      if constexpr (F::gradients) {
        const Scalar slope = tile(F::plane(c, dim))[at.offset];
        repeat<F::p>([&](int k) { u[k] += across<F>(side).slopes[k] * slope; });
      }
      if (access[side].has_signs()) {
        repeat<F::p>([&](int k) {
          u[k] = access[side].signed_value(face, own, lines[side].nodes[k], u[k]);
        });
      }
      access[side].with_writer([&](const auto& write) {
        repeat<F::p>([&](int k) {
          if (k < across<F>(side).nodes) {
            write(face, own, lines[side].nodes[k], lines[side].indices[k], u[k]);
          }
        });
      });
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

  /// Applies B along an axis of the face to the values, and to any derivatives across.
  template <Flow flow, int Axis>
  SUMFACT_INLINE void interpolate() const {
    if constexpr (Axis < dim - 1) {
      team_.team_barrier();
      each_field<flow>([&](auto field) {
        using F = decltype(field);
        constexpr int each = F::gradients ? 2 : 1;
        each_line<Axis, each * F::components,
                  (dim == 2    ? 1
                   : Axis == 0 ? F::p
                               : q)>([&](int number, int offset) {
          Scalar* const line =
              offset + tile(F::plane(quotient(number, each),
                                     modulo(number, each) == 0 ? F::part_of_values : dim));
          multiply<Factor::interp, Axis, F>(line, line, Update::overwrite);
        });
      });
    }
  }

  template <Flow flow, int Axis>
  SUMFACT_INLINE void differentiate() const {
    if constexpr (Axis < dim - 1 && Physics::gradients) {
      team_.team_barrier();
      each_field<flow>([&](auto field) {
        using F = decltype(field);
        each_line<Axis, (F::gradients ? F::components : 0), (dim == 2 ? 1 : q)>([&](int c,
                                                                                    int offset) {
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

  const Kernel& kernel_;
  const Team& team_;
  Scalar* scratch_;
  int rank_;
  int face_;
  int count_;
};

}  // namespace sumfact::detail
