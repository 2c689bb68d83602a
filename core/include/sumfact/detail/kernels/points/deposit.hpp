// The transposed verbs at arbitrary points, which sum the contributions of an element's points into
// its nodes.
//
// A team takes one element at a time. It tabulates the functions at some of the points in a tile of
// shared memory. Then each thread sums over those points for a strip, which is a few consecutive
// nodes along axis 0. Every sum belongs to one thread and has a fixed order, so no atomics are
// needed, and a result has the same bits every time.
#pragma once

#include <sumfact/detail/kernels/points/cloud.hpp>
#include <sumfact/detail/kernels/points/functions.hpp>
#include <sumfact/detail/kernels/points/plan.hpp>

namespace sumfact::detail {

/// One thread's part of the kernel.
///
/// The tile has a row for each point. A row starts with the point's inputs: the value, and then any
/// derivatives. For each axis in order there follow the values of its functions at the point and,
/// with gradients, their derivatives.
template <bool Gradients, TeamLike Team, class Functions>
class Deposit {
  using Scalar = typename Functions::Scalar;

  static constexpr int dim = Functions::dim;
  static constexpr int strip = Functions::strip;
  static constexpr int inputs = Gradients ? 1 + dim : 1;

 public:
  SUMFACT_INLINE Deposit(const Team& team, const PointPlan& plan, const Functions& functions,
                         const PointWork<Scalar>& work, Scalar* scratch)
      : team_(team),
        plan_(plan),
        functions_(functions),
        work_(work),
        rows_(scratch),
        partial_sums_(scratch + plan.tile * plan.pitch) {}

  SUMFACT_INLINE void run(League league) const {
    for (Index e = league.rank; e < work_.cloud.elements; e += league.size) {
      const auto run = work_.cloud.run(e);
      // An element with no points still takes one pass, which writes its zeros.
      for (Index done = 0; done == 0 || done < run.count; done += plan_.tile) {
        const int points = static_cast<int>(smaller<Index>(plan_.tile, run.count - done));
        add_points(e, run.first + done, points, done == 0 ? work_.update : Update::add);
      }
    }
  }

  /// Sums as many consecutive points of an element as the tile holds, or fewer, into its nodes.
  SUMFACT_INLINE void add_points(Index e, Index first, int points, Update update) const {
    SUMFACT_UNROLL_BY(1)
    for (Index c = 0; c < work_.components; ++c) {
      team_for(team_, points, [&](int p) { fill_row(p, e, c, first + p); });
      team_.team_barrier();
      sum_tile(points, work_.nodes.from(e, c), update);
    }
  }

 private:
  /// The number of nodes along an axis.
  template <int Axis>
  SUMFACT_INLINE int count() const {
    return functions_.template count<Axis>();
  }

  /// The number of nodes that the axes below `Axis` span, which by default is all of them.
  template <int Axis = dim>
  SUMFACT_INLINE int nodes() const {
    if constexpr (Axis == 0) {
      return 1;
    } else {
      return nodes<Axis - 1>() * count<Axis - 1>();
    }
  }

  /// Where the functions of an axis start in a row.
  template <int Axis>
  SUMFACT_INLINE int offset() const {
    if constexpr (Axis == 0) {
      return inputs;
    } else {
      return offset<Axis - 1>() + (Gradients ? 2 : 1) * count<Axis - 1>();
    }
  }

  /// Fills row `p` for component `c` of a point. The functions are the same for every component, so
  /// they are tabulated only for the first.
  SUMFACT_INLINE void fill_row(int p, Index e, Index c, Index point) const {
    Scalar input[inputs] = {work_.values.data == nullptr ? 0 : work_.values(e, c, 0, point)};
    SUMFACT_UNROLL
    for (int k = 1; k < inputs; ++k) {
      input[k] = work_.gradients(e, c, k - 1, point);
    }
    Scalar* const row = rows_ + p * plan_.pitch;
    if (c == 0) {
      Scalar x[dim];
      SUMFACT_UNROLL
      for (int d = 0; d < dim; ++d) {
        x[d] = work_.cloud.x(e, 0, d, point);
      }
      tabulate<0>(x, row);
    }
    copy_line<inputs>(input, row);
  }

  /// Writes the functions of this axis and the higher ones to a row.
  template <int Axis>
  SUMFACT_INLINE void tabulate(const Scalar* x, Scalar* row) const {
    const auto terms = functions_.template terms_at<Axis>(x[Axis]);
    Scalar* const entries = row + offset<Axis>();
    store<Axis>(functions_.template sum<Axis, Factor::interp>(terms), entries);
    if constexpr (Gradients) {
      store<Axis>(functions_.template sum<Axis, Factor::grad>(terms), entries + count<Axis>());
    }
    if constexpr (Axis + 1 < dim) {
      tabulate<Axis + 1>(x, row);
    }
  }

  template <int Axis, class Line>
  SUMFACT_INLINE void store(const Line& line, Scalar* entries) const {
    [[maybe_unused]] constexpr int unroll =
        Functions::template unroll<0> == 1 ? 1 : longest_fixed_line;
    SUMFACT_UNROLL_BY(unroll)
    for (int i = 0; i < count<Axis>(); ++i) {
      entries[i] = line[i];
    }
  }

  /// Sums the first `points` rows into the nodes `u`. Where several threads share a strip, each
  /// takes a slice of the points. If the plan has space for partial sums, the threads leave their
  /// sums there, and the team then adds up the slices and stores the nodes in order.
  SUMFACT_INLINE void sum_tile(int points, const ItemArray<Scalar>& u, Update update) const {
    const int strips_in_line = divide_up(count<0>(), strip);
    const int strips = strips_in_line * quotient(nodes(), count<0>());
    team_for(team_, strips * plan_.slices, [&](int index) {
      const int slice = quotient(index, strips);
      const int line = quotient(index - slice * strips, strips_in_line);
      const int first = modulo(index, strips_in_line) * strip;
      Scalar sums[strip] = {};
      for (int p = slice; p < points; p += plan_.slices) {
        add_point(rows_ + p * plan_.pitch, line, first, sums);
      }
      SUMFACT_UNROLL
      for (int i = 0; i < strip; ++i) {
        const int node = line * count<0>() + first + i;
        if (first + i < count<0>() && plan_.partial_sums > 0) {
          partial_sums_[slice * nodes() + node] = sums[i];
        } else if (first + i < count<0>()) {
          put(u.data[node * u.entry], sums[i], update);
        }
      }
    });
    team_.team_barrier();
    team_for(team_, plan_.partial_sums > 0 ? nodes() : 0, [&](int node) {
      Scalar sum = partial_sums_[node];
      for (int slice = 1; slice < plan_.slices; ++slice) {
        sum += partial_sums_[slice * nodes() + node];
      }
      put(u.data[node * u.entry], sum, update);
    });
  }

  /// Adds one point's contribution to the strip that starts at node `first` of a line along axis 0.
  SUMFACT_INLINE void add_point(const Scalar* row, int line, int first, Scalar* sums) const {
    Scalar weights[inputs];
    copy_line<inputs>(row, weights);
    descend<dim - 1>(row, line, weights);
    SUMFACT_UNROLL
    for (int i = 0; i < strip; ++i) {
      const Scalar* const function = row + inputs + smaller(first + i, count<0>() - 1);
      sums[i] += weights[0] * function[0];
      if constexpr (Gradients) {
        sums[i] += weights[1] * function[count<0>()];
      }
    }
  }

  /// Multiplies a point's inputs by the functions of axes `Axis` down to 1 that belong to one line
  /// of nodes. That leaves the weight of axis 0's values in `weights[0]`, and with gradients that
  /// of its derivatives in `weights[1]`. This is the adjoint of PointContraction::evaluate on those
  /// axes.
  template <int Axis>
  SUMFACT_INLINE void descend(const Scalar* row, int line, Scalar* weights) const {
    if constexpr (Axis > 0) {
      const int i = modulo(quotient(line, quotient(nodes<Axis>(), count<0>())), count<Axis>());
      const Scalar* const function = row + offset<Axis>() + i;
      SUMFACT_UNROLL
      for (int k = 0; k <= (Gradients ? Axis : 0); ++k) {
        weights[k] *= function[0];
      }
      if constexpr (Gradients) {
        weights[0] += weights[Axis + 1] * function[count<Axis>()];
      }
      descend<Axis - 1>(row, line, weights);
    }
  }

  const Team& team_;
  const PointPlan& plan_;
  const Functions& functions_;
  const PointWork<Scalar>& work_;
  Scalar* rows_;
  Scalar* partial_sums_;
};

}  // namespace sumfact::detail
