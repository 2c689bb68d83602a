// Applies a whole operator on dense bases to a few cells or faces on one team of a GPU.
//
// Elements go in *groups* of a few. Forward, a thread takes one point of a group, and transposed
// one node, so each entry of a table that it loads serves the whole group. Neighbouring threads
// call the physics at neighbouring points, and its loads coalesce. The sizes of the bases are only
// the lengths of loops, so one kernel serves them all.
#pragma once

#include <sumfact/detail/kernels/operator/node_access.hpp>
#include <sumfact/detail/kernels/operator/physics.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

/// A FieldList in which each side of a field is a field of its own, as engines have it.
template <class List, class Done = FieldList<>>
struct SplitSides {
  using Type = Done;
};

template <class Field, class... Rest, class Done>
struct SplitSides<FieldList<Field, Rest...>, Done> {
  template <class Point>
  static typename Done::template With<Point> appended(const Point*);
  template <class Point>
  static typename Done::template With<Point>::template With<Point> appended(const Sides<Point>*);

  using Type =
      typename SplitSides<FieldList<Rest...>,
                          decltype(appended(std::declval<const typename Field::Point*>()))>::Type;
};

/// One input or output. Its tables are column-major, as its flow applies them.
template <class Scalar>
struct DenseField {
  const Scalar* interp;
  const Scalar* grad;
  int nodes;
  int first_row;  ///< Of an input, in the tile.
};

/// The tile has a row for each node of each input slot, and then for each point of each output
/// plane. A row holds that entry of all the team's elements.
struct DenseSweepPlan {
  static constexpr int waves = 4;  ///< In a team.

  /// Two such teams fit the LDS of an AMD compute unit.
  static constexpr int tile_bytes = 32000;

  /// The widest load from shared memory.
  static constexpr int load_bytes = 16;

  /// Tables with more entries for each direction outgrow the first level of cache, and the matrix
  /// products of the unfused engine are then faster.
  static constexpr int most_table_entries = 2048;

  int points;
  int point_rows;  ///< The first of them.
  int groups;      ///< It is 0 if not even one fits.
  int pitch;       ///< From row to row, in scalars.

  /// The elements in a group: as many as leave a thread up to 16 sums. For a scalar field, waves of
  /// 32 are faster with twice that. Waves of 64 have no room for it in the tile.
  static constexpr int group_size(int planes, int wave) {
    return planes <= 4 ? (wave == 32 ? 8 : 4) : planes <= 8 ? 2 : 1;
  }

  /// Takes a thread for each point of each group, as far as the tile holds them. The pitch is an
  /// odd number of loads, so that rows start in different banks.
  static constexpr DenseSweepPlan of(int threads, int points, int node_rows, int planes, int group,
                                     int scalar_bytes) {
    const int load = smaller(group, load_bytes / scalar_bytes);
    const Index rows = node_rows + Index{planes} * points;
    const auto widest = static_cast<int>(tile_bytes / scalar_bytes / rows);
    const int groups = smaller(larger(1, threads / points), larger(0, widest - load) / group);
    return {points, node_rows, groups, (groups * group / load | 1) * load};
  }
};

/// One thread's part of the kernel. `Kernel` is the FusedKernel of a DenseEvaluator.
template <class Kernel, TeamLike Team>
class DenseSweep {
  using Physics = typename Kernel::Physics;
  using Scalar = typename Physics::Scalar;
  using In = typename Kernel::In;
  using Out = typename Kernel::Out;

  static constexpr int size = Kernel::group_size;

  /// One entry of each element of a group.
  struct alignas(smaller<int>(size * sizeof(Scalar), DenseSweepPlan::load_bytes)) Group {
    Scalar of[size];
  };

 public:
  /// `scratch` has room for the tile and for aligning it.
  SUMFACT_INLINE DenseSweep(const Kernel& kernel, const Team& team, Scalar* scratch, int element,
                            int count)
      : kernel_(kernel),
        plan_(kernel.plan),
        team_(team),
        tile_(scratch +
              -reinterpret_cast<unsigned long long>(scratch) % alignof(Group) / sizeof(Scalar)),
        element_(element),
        count_(count) {}

  template <class Call>
  SUMFACT_INLINE void run(const Call& physics) const {
    In::each([&](auto field) {
      spread(kernel_.fields[decltype(field)::number].nodes,
             [&](int group, int node) { gather(field, group, node); });
    });
    team_.team_barrier();
    spread(plan_.points, [&](int group, int point) { apply_physics(physics, group, point); });
    team_.team_barrier();
    Out::each([&](auto field) {
      spread(kernel_.fields[In::count + decltype(field)::number].nodes,
             [&](int group, int node) { scatter(field, group, node); });
    });
  }

 private:
  /// Spreads the entries of all groups that have an element over the team.
  template <class Visit>
  SUMFACT_INLINE void spread(int entries, const Visit& visit) const {
    team_for(team_, divide_up(count_, size) * entries, [&](int index) {
      const int group = quotient(index, entries);
      visit(group, index - group * entries);
    });
  }

  SUMFACT_INLINE Group& in_tile(int row, int group) const {
    return *reinterpret_cast<Group*>(tile_ + row * plan_.pitch + group * size);
  }

  SUMFACT_INLINE bool exists(int group, int k) const { return group * size + k < count_; }

  /// A member past the last element stands for the last, so that loads need no branch.
  SUMFACT_INLINE int element_of(int group, int k) const {
    return element_ + smaller(group * size + k, count_ - 1);
  }

  template <class F>
  SUMFACT_INLINE void gather(F /*field*/, int group, int node) const {
    const auto& access = kernel_.access.in[F::number];
    const DenseField<Scalar>& field = kernel_.fields[F::number];
    const auto nodes = [&](int k) { return ElementNode{element_of(group, k), node}; };
    int indices[size];
    locate_nodes<size>(access, nodes, indices);
    repeat<F::components>([&](int c) {
      Group u;
      gather_nodes<size>(access, nodes, indices, c, u.of);
      in_tile(field.first_row + c * field.nodes + node, group) = u;
    });
  }

  SUMFACT_INLINE static void add_multiple(Scalar factor, const Group& term, Group& sum) {
    repeat<size>([&](int k) { sum.of[k] += factor * term.of[k]; });
  }

  /// Evaluates the inputs at one point, calls the physics, and leaves its outputs in the tile.
  template <class Call>
  SUMFACT_INLINE void apply_physics(const Call& physics, int group, int point) const {
    Group planes[Physics::planes] = {};
    In::each([&](auto traits) {
      using F = decltype(traits);
      const DenseField<Scalar>& field = kernel_.fields[F::number];
      SUMFACT_UNROLL_BY(4)
      for (int node = 0; node < field.nodes; ++node) {
        F::each_entry([&](PointEntry entry, int c) {
          const Scalar factor =
              entry.part == 0
                  ? field.interp[node * plan_.points + point]
                  : field.grad[(node * Physics::dim + entry.part - 1) * plan_.points + point];
          add_multiple(factor, Group(in_tile(field.first_row + c * field.nodes + node, group)),
                       planes[entry.plane]);
        });
      }
    });
    repeat<size>([&](int k) {
      if (exists(group, k)) {
        const auto at = [&](PointEntry entry) -> Scalar& { return planes[entry.plane].of[k]; };
        physics(kernel_.domain.element(element_of(group, k)).at(point), at, at);
      }
    });
    repeat<Out::planes>([&](int plane) {
      in_tile(plan_.point_rows + plane * plan_.points + point, group) = planes[plane];
    });
  }

  /// Sums the outputs at all points against the function of one node.
  template <class F>
  SUMFACT_INLINE void scatter(F /*field*/, int group, int node) const {
    const auto& access = kernel_.access.out[F::number];
    const DenseField<Scalar>& field = kernel_.fields[In::count + F::number];
    const auto nodes = [&](int k) {
      return ElementNode{element_of(group, k), node, exists(group, k)};
    };
    int indices[size];
    locate_nodes<size>(access, nodes, indices);
    Group sums[F::components] = {};
    SUMFACT_UNROLL_BY(4)
    for (int point = 0; point < plan_.points; ++point) {
      F::each_entry([&](PointEntry entry, int c) {
        const Scalar factor =
            entry.part == 0
                ? field.interp[point * field.nodes + node]
                : field.grad[((entry.part - 1) * plan_.points + point) * field.nodes + node];
        const int row = plan_.point_rows + entry.plane * plan_.points + point;
        add_multiple(factor, Group(in_tile(row, group)), sums[c]);
      });
    }
    repeat<F::components>(
        [&](int c) { scatter_nodes<size>(access, nodes, indices, c, sums[c].of); });
  }

  const Kernel& kernel_;
  const DenseSweepPlan& plan_;
  const Team& team_;
  Scalar* tile_;
  int element_;
  int count_;
};

}  // namespace sumfact::detail
