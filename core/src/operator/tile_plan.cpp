#include <sumfact/detail/operator/tile_plan.hpp>

#include <algorithm>
#include <limits>
#include <vector>

#include <sumfact/detail/kernels/operator/banks.hpp>
#include <sumfact/detail/operator/form.hpp>

namespace sumfact::detail {
namespace {

/// One index of a TileWalk.
struct WalkLevel {
  int extent;
  int stride;
};

TileWalk walk_of(const std::array<WalkLevel, TileWalk::levels>& levels) {
  TileWalk walk{};
  for (int k = 0; k < TileWalk::levels; ++k) {
    walk.strides[k] = static_cast<unsigned short>(levels[k].stride);
    if (k + 1 < TileWalk::levels) {
      walk.extents[k] = Divisor(levels[k].extent);
    }
  }
  return walk;
}

/// Counts the cycles that shared memory takes to serve one entry at each of the first `count`
/// positions of a walk, from a sample of them.
double cycles_of(const TileWalk& walk, int count, int banks) {
  const int sample = bank_cycles(count, banks, [&](int k) { return walk.at(k).offset; });
  return 1.0 * sample * count / smaller(count, sampled_threads);
}

template <class Scalar>
int banks_of(const OperatorForm<Scalar>& form) {
  return form.model().style.bank_bytes / sizeof(Scalar);
}

/// The scalars that are added to a row of a tile, and to a plane across its last axis.
struct TilePadding {
  int row;
  int plane;
};

/// The indices of a tile are, from slowest to fastest: the last axis, the element, and the other
/// axes down to axis 0. The last axis is contracted first, so a plane's tile needs room only for
/// its points. A subfield with more nodes than that, as on a face, is gathered to a tile of its
/// own.
template <class Scalar>
class TilePlanner {
  using Basis = OperatorBasis<Scalar>;

 public:
  TilePlanner(const OperatorForm<Scalar>& form, int items, TilePadding padding)
      : form_(form), last_(form.signature.dim - 1), items_(items) {
    int stride = 1;
    for (int axis = 0; axis < last_; ++axis) {
      int longest = 1;
      for (const Basis* const basis : form.bases()) {
        longest = std::max({longest, basis->shape.nodes[axis], basis->shape.points[axis]});
      }
      strides_[axis] = stride;
      stride *= longest + (axis == 0 ? padding.row : 0);
    }
    item_stride_ = stride;
    strides_[last_] = stride * items + padding.plane;
    pitch_ = strides_[last_] * points()[last_];
  }

  /// In scalars.
  Index scratch_size() const {
    Index most = 0;
    for (const Flow flow : {Flow::forward, Flow::transposed}) {
      most = larger(most, nodal_start(flow, fields(flow).count));
    }
    return most;
  }

  TilePlan<Scalar> plan() && {
    plan_.layout = {items_,
                    form_.model().sizes.points,
                    static_cast<int>(pitch_),
                    static_cast<int>(scratch_size()),
                    0,
                    0,
                    walk_over(points())};
    add_flow(Flow::forward);
    plan_.layout.forward_steps = plan_.layout.steps;
    add_flow(Flow::transposed);
    return plan_.layout.steps <= most_tile_steps
               ? plan_
               : TilePlan<Scalar>{"its fields take more than 36 contractions"};
  }

 private:
  /// The tiles of consecutive components.
  struct Tiles {
    Index first;
    Index component;

    bool operator==(const Tiles&) const = default;
  };

  /// Consecutive subfields with one basis, which share their steps.
  struct Run {
    int first;
    int components;
  };

  /// A step of a run's schedule, with its tiles. Steps of one `phase` do not depend on each other.
  struct PlannedStep : Contraction {
    int phase;
    Run run;
    Tiles input;
    Tiles output;
  };

  const int* points() const { return form_.model().shape.points; }

  const FieldSet& fields(Flow flow) const { return form_.signature.side(flow); }

  const Basis& basis(Flow flow, int field) const {
    return flow == Flow::forward ? form_.in(field) : form_.out(field);
  }

  /// The size of a subfield's own tile for a component's nodes, or 0 if they fit a plane's.
  Index nodal_size(Flow flow, int field) const {
    const int nodes = basis(flow, field).shape.nodes[last_];
    return nodes > points()[last_] ? Index{nodes} * strides_[last_] : 0;
  }

  Index nodal_start(Flow flow, int field) const {
    Index start = form_.signature.planes() * pitch_;
    for (int k = 0; k < field; ++k) {
      start += fields(flow).fields[k].components * nodal_size(flow, k);
    }
    return start;
  }

  Tiles plane(Flow flow, int field, int part) const {
    const Quantities& has = fields(flow).fields[field];
    return {(fields(flow).first_plane(field) + has.plane(0, part)) * pitch_, has.parts() * pitch_};
  }

  Schedule schedule(Flow flow, int field) const {
    unsigned collocated_axes = 0;
    for (int axis = 0; axis <= last_; ++axis) {
      collocated_axes |= basis(flow, field).has_collocated_derivative(axis) ? 1U << axis : 0U;
    }
    return {last_ + 1, fields(flow).fields[field].derivatives, collocated_axes,
            AxisOrder::descending};
  }

  Tiles nodal(Flow flow, int field) const {
    const Index size = nodal_size(flow, field);
    return size > 0 ? Tiles{nodal_start(flow, field), size}
                    : plane(flow, field, schedule(flow, field).home_of_value());
  }

  TileWalk walk_over(const int* extents) const {
    return walk_of({{{extents[0], strides_[0]},
                     {extents[1], strides_[1]},
                     {extents[2], strides_[2]},
                     {items_, item_stride_}}});
  }

  /// The phases go axis by axis, so that all parts and runs share their barriers.
  void place_steps(Flow flow, Run run, std::vector<PlannedStep>& all) const {
    const Schedule own = schedule(flow, run.first);
    const auto tiles = [&](int part) {
      return plane(flow, run.first, part == 0 ? own.home_of_value() : part);
    };
    for (const Contraction& step : std::span(own.steps, own.count)) {
      const bool applies_d = step.table == LineTable::collocated;
      const int phase = applies_d ? 2 * max_dim + step.axis
                                  : 2 * (last_ - step.axis) + (step.from == step.to ? 1 : 0);
      // A B that is the identity has no table, and leaves its tile as it is.
      if (basis(flow, run.first).line_table(flow, step.axis, step.table).entries != nullptr) {
        const bool reads_nodes = step.axis == last_ && !applies_d;
        all.push_back({step, phase, run, reads_nodes ? nodal(flow, run.first) : tiles(step.from),
                       tiles(step.to)});
      }
    }
  }

  void add_flow(Flow flow) {
    const FieldSet& set = fields(flow);
    const int first_field = flow == Flow::forward ? 0 : form_.signature.in.count;
    std::vector<PlannedStep> all;
    for (int k = 0; k < set.count;) {
      Run run{k, 0};
      for (; k < set.count && &basis(flow, k) == &basis(flow, run.first) &&
             set.fields[k].derivatives.bits == set.fields[run.first].derivatives.bits;
           ++k) {
        const Tiles tiles = nodal(flow, k);
        plan_.nodal[first_field + k] = {walk_over(basis(flow, k).shape.nodes),
                                        narrow(basis(flow, k).sizes.nodes), narrow(tiles.first),
                                        narrow(tiles.component), narrow(set.fields[k].components)};
        run.components += set.fields[k].components;
      }
      place_steps(flow, run, all);
    }
    std::ranges::sort(all, [&](const PlannedStep& a, const PlannedStep& b) {
      const auto key = [](const PlannedStep& c) { return std::pair{c.phase, c.output.first}; };
      return flow == Flow::forward ? key(a) < key(b) : key(b) < key(a);
    });
    add_steps(flow, all);
  }

  void add_steps(Flow flow, std::span<const PlannedStep> found) {
    const bool forward = flow == Flow::forward;
    const auto read = [&](const PlannedStep& c) { return forward ? c.input : c.output; };
    const auto written = [&](const PlannedStep& c) { return forward ? c.output : c.input; };
    for (auto c = found.begin(), since = c; c != found.end(); ++c) {
      // Two steps along one axis give each line to the same thread, so they need no barrier.
      const bool waits = c == found.begin() || std::any_of(since, c, [&](const PlannedStep& other) {
                           return other.axis != c->axis &&
                                  (written(other) == read(*c) || read(other) == written(*c) ||
                                   written(other) == written(*c));
                         });
      since = waits ? c : since;
      if (plan_.layout.steps < most_tile_steps) {
        TileStep<Scalar>& step = plan_.steps[plan_.layout.steps];
        step = step_of(flow, *c, read(*c), written(*c));
        step.adds = !forward && c->keeps_input;
        step.waits = waits;
      }
      ++plan_.layout.steps;
    }
  }

  TileStep<Scalar> step_of(Flow flow, const PlannedStep& c, Tiles from, Tiles to) const {
    const Basis& own = basis(flow, c.run.first);
    std::array<WalkLevel, TileWalk::levels> levels{};
    int count = 0;
    for (int axis = 0; axis < max_dim; ++axis) {
      const bool has_nodes = axis < c.axis && c.table != LineTable::collocated;
      if (axis != c.axis) {
        levels[count++] = {(has_nodes ? own.shape.nodes : own.shape.points)[axis], strides_[axis]};
      }
    }
    levels[2] = {items_, item_stride_};
    levels[3] = {c.run.components, static_cast<int>(from.component)};
    const int lines = levels[0].extent * levels[1].extent * levels[2].extent * levels[3].extent;
    // Any order of the first three levels visits the same lines. The choice must not depend on more
    // than those, since steps with the same lines rely on having them on the same threads.
    TileWalk best = walk_of(levels);
    double least = std::numeric_limits<double>::max();
    std::array order{0, 1, 2};
    do {
      const TileWalk walk =
          walk_of({levels[order[0]], levels[order[1]], levels[order[2]], levels[3]});
      if (const double cycles = cycles_of(walk, lines / levels[3].extent, banks_of(form_));
          cycles < least) {
        least = cycles;
        best = walk;
      }
    } while (std::next_permutation(order.begin(), order.end()));
    return {own.line_table(flow, c.axis, c.table),
            best,
            narrow(lines),
            narrow(strides_[c.axis]),
            narrow(from.first),
            narrow(to.first),
            static_cast<short>(c.run.components == 1 ? 0 : to.component - from.component),
            false,
            false};
  }

  /// All that this is given lies within the scratch memory, or is not used.
  static unsigned short narrow(Index value) { return static_cast<unsigned short>(value); }

  const OperatorForm<Scalar>& form_;
  int last_;
  int items_;
  int strides_[max_dim] = {};
  int item_stride_;
  Index pitch_;
  TilePlan<Scalar> plan_;
};

/// Estimates the cycles that shared memory takes for the steps and the physics.
template <class Scalar>
double cycles_of(const TilePlan<Scalar>& plan, const OperatorForm<Scalar>& form) {
  const int banks = banks_of(form);
  const TileLayout& layout = plan.layout;
  double sum = 2 * form.signature.planes() *
               cycles_of(layout.at_points, layout.items * layout.points, banks);
  for (const TileStep<Scalar>& step : std::span(plan.steps).first(layout.steps)) {
    sum += (step.table.columns + (step.adds ? 2 : 1) * step.table.rows) *
           cycles_of(step.lines, step.count, banks);
  }
  return sum;
}

}  // namespace

template <class Scalar>
TilePlan<Scalar> plan_tiles(const OperatorForm<Scalar>& form) {
  using Planner = TilePlanner<Scalar>;
  if (!std::ranges::all_of(form.bases(), [](const auto* b) { return b->suits_tiles(); })) {
    return {"it needs tensor bases with up to 16 nodes and points on an axis"};
  }
  const auto bytes_of = [](const Planner& planner) {
    return planner.scratch_size() * Index{sizeof(Scalar)};
  };
  const Index bytes = bytes_of(Planner(form, 1, {}));
  if (bytes > TilePlan<Scalar>::most_bytes) {
    return {"the tiles of an element take more than 46 KB"};
  }
  // With this much for each team, an SM holds about a thousand threads and a compute unit half
  // that.
  constexpr Index usual_bytes = 27 * 1024;
  const int threads = TilePlan<Scalar>::waves * form.model().style.wave;
  const int lines = form.model().sizes.points / form.model().shape.points[0];
  // A step is fastest if each thread has a whole number of lines, and gains little past a few.
  constexpr int most_rounds = 2;
  const Index fitting = larger<Index>(1, usual_bytes / bytes);
  const int rounds = std::clamp(static_cast<int>(fitting * lines / threads), 1, most_rounds);
  const auto items = static_cast<int>(std::clamp<Index>(rounds * threads / lines, 1, fitting));

  TilePlan<Scalar> best = Planner(form, items, {}).plan();
  // Padding may add this share to the scratch memory, and no more than a team can have.
  const Index most_bytes = smaller<Index>(items * bytes * 5 / 4, TilePlan<Scalar>::most_bytes);
  constexpr int paddings = 16;
  for (int k = 1; k < 2 * paddings && best.obstacle == nullptr; ++k) {
    if (Planner padded(form, items, {k % 2, k / 2}); bytes_of(padded) <= most_bytes) {
      const TilePlan<Scalar> other = std::move(padded).plan();
      best = cycles_of(other, form) < cycles_of(best, form) ? other : best;
    }
  }
  return best;
}

template TilePlan<float> plan_tiles(const OperatorForm<float>&);
template TilePlan<double> plan_tiles(const OperatorForm<double>&);

}  // namespace sumfact::detail
