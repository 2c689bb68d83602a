#include <sumfact/detail/operator/tile_plan.hpp>

#include <algorithm>
#include <limits>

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
  static constexpr int banks = usual_bank_bytes / sizeof(Scalar);

  TilePlanner(const OperatorForm<Scalar>& form, int items, TilePadding padding, TileSearch search)
      : form_(form), last_(form.signature.dim - 1), items_(items), search_(search) {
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
                    form_.out(0).sizes.points,
                    static_cast<int>(pitch_),
                    static_cast<int>(scratch_size()),
                    0,
                    0,
                    entries_of(points())};
    add_flow(Flow::forward);
    plan_.layout.forward_steps = plan_.layout.steps;
    add_flow(Flow::transposed);
    return plan_.layout.steps <= most_tile_steps ? plan_ : TilePlan<Scalar>{};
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
    Quantities has;
  };

  /// A step as it runs forward. Steps of one `phase` do not depend on each other.
  struct Contraction {
    int phase;
    Run run;
    int axis;
    LineTable table;
    Tiles from;
    Tiles to;
  };

  const int* points() const { return form_.out(0).shape.points; }

  const FieldSet& fields(Flow flow) const {
    return flow == Flow::forward ? form_.signature.in : form_.signature.out;
  }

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
    const int dim = last_ + 1;
    return {(fields(flow).first_plane(dim, field) + has.plane(dim, 0, part)) * pitch_,
            has.parts(dim) * pitch_};
  }

  /// The part in whose plane the values are found. With no plane of their own, they take that of
  /// the derivative that is found last, which then replaces them.
  int part_of_values(Flow flow, int field) const {
    const Basis& own = basis(flow, field);
    int axis = last_;
    while (axis > 0 && !own.has_collocated_derivative(axis)) {
      --axis;
    }
    return fields(flow).fields[field].values ? 0 : 1 + axis;
  }

  Tiles nodal(Flow flow, int field) const {
    const Index size = nodal_size(flow, field);
    return size > 0 ? Tiles{nodal_start(flow, field), size}
                    : plane(flow, field, part_of_values(flow, field));
  }

  TileWalk entries_of(const int* extents) const {
    return walk_of({{{extents[0], strides_[0]},
                     {extents[1], strides_[1]},
                     {extents[2], strides_[2]},
                     {items_, item_stride_}}});
  }

  /// Interpolates down the axes, and then applies D along each. An axis that has no D gets its
  /// derivative from G, on the way, and that is then interpolated along the remaining axes.
  template <class Add>
  void list_contractions(Flow flow, Run run, const Add& add) const {
    const Basis& own = basis(flow, run.first);
    const int in_place = part_of_values(flow, run.first) - 1;
    const Tiles values = plane(flow, run.first, 1 + in_place);
    const auto slopes = [&](int axis) { return plane(flow, run.first, 1 + axis); };
    const auto is_direct = [&](int axis) {
      return run.has.gradients && !own.has_collocated_derivative(axis);
    };
    Tiles from = nodal(flow, run.first);
    for (int axis = last_; axis >= 0; --axis, from = values) {
      const int phase = 2 * (last_ - axis);
      const bool copies = own.line_table(flow, axis, LineTable::values).entries == nullptr;
      if (is_direct(axis)) {
        add({phase, run, axis, LineTable::derivatives, from, slopes(axis)});
      }
      for (int above = axis + 1; above <= last_ && !copies; ++above) {
        if (is_direct(above)) {
          add({phase + 1, run, axis, LineTable::values, slopes(above), slopes(above)});
        }
      }
      if (!copies && !(is_direct(axis) && axis == in_place)) {
        add({phase + 1, run, axis, LineTable::values, from, values});
      }
    }
    for (int axis = 0; axis <= last_ && run.has.gradients; ++axis) {
      if (!is_direct(axis)) {
        add({2 * max_dim + (axis == in_place ? max_dim : axis), run, axis, LineTable::collocated,
             values, slopes(axis)});
      }
    }
  }

  void add_flow(Flow flow) {
    const FieldSet& set = fields(flow);
    const int first_field = flow == Flow::forward ? 0 : form_.signature.in.count;
    std::array<Contraction, most_fields * most_steps_of_a_subfield(max_dim)> all;
    int count = 0;
    for (int k = 0; k < set.count;) {
      Run run{k, {0, set.fields[k].values, set.fields[k].gradients}};
      for (; k < set.count && &basis(flow, k) == &basis(flow, run.first) &&
             set.fields[k].values == run.has.values && set.fields[k].gradients == run.has.gradients;
           ++k) {
        const Tiles tiles = nodal(flow, k);
        plan_.nodal[first_field + k] = {entries_of(basis(flow, k).shape.nodes),
                                        narrow(basis(flow, k).sizes.nodes), narrow(tiles.first),
                                        narrow(tiles.component), narrow(set.fields[k].components)};
        run.has.components += set.fields[k].components;
      }
      list_contractions(flow, run, [&](const Contraction& made) { all[count++] = made; });
    }
    const std::span found(all.data(), count);
    std::sort(found.begin(), found.end(), [&](const Contraction& a, const Contraction& b) {
      const auto key = [](const Contraction& c) { return std::pair{c.phase, c.to.first}; };
      return flow == Flow::forward ? key(a) < key(b) : key(b) < key(a);
    });
    add_steps(flow, found);
  }

  /// The transposed steps are the adjoints of the forward ones, in reverse.
  void add_steps(Flow flow, std::span<const Contraction> found) {
    const bool forward = flow == Flow::forward;
    const auto read = [&](const Contraction& c) { return forward ? c.from : c.to; };
    const auto written = [&](const Contraction& c) { return forward ? c.to : c.from; };
    for (auto c = found.begin(), since = c; c != found.end(); ++c) {
      const bool waits = c == found.begin() || std::any_of(since, c, [&](const Contraction& other) {
                           // Where two steps have the same lines, each thread meets only its own
                           // entries again.
                           return other.axis != c->axis &&
                                  (written(other) == read(*c) || read(other) == written(*c) ||
                                   written(other) == written(*c));
                         });
      since = waits ? c : since;
      const bool holds_a_sum = c->from.first < form_.signature.planes() * pitch_ ||
                               std::any_of(found.begin(), c, [&](const Contraction& other) {
                                 return other.from == c->from;
                               });
      if (plan_.layout.steps < most_tile_steps) {
        TileStep<Scalar>& step = plan_.steps[plan_.layout.steps];
        step = step_of(flow, *c, read(*c), written(*c));
        step.adds = !forward && c->from != c->to && holds_a_sum;
        step.waits = waits;
      }
      ++plan_.layout.steps;
    }
  }

  TileStep<Scalar> step_of(Flow flow, const Contraction& c, Tiles from, Tiles to) const {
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
    levels[3] = {c.run.has.components, static_cast<int>(from.component)};
    const int lines = levels[0].extent * levels[1].extent * levels[2].extent * levels[3].extent;
    // Any order of the first three levels visits the same lines. The choice must not depend on more
    // than those, since steps with the same lines rely on having them on the same threads.
    TileWalk best = walk_of(levels);
    double least = std::numeric_limits<double>::max();
    for (std::array order{0, 1, 2}; search_ == TileSearch::for_banks;) {
      const TileWalk walk =
          walk_of({levels[order[0]], levels[order[1]], levels[order[2]], levels[3]});
      if (const double cycles = cycles_of(walk, lines / levels[3].extent, banks); cycles < least) {
        least = cycles;
        best = walk;
      }
      if (!std::next_permutation(order.begin(), order.end())) {
        break;
      }
    }
    return {own.line_table(flow, c.axis, c.table),
            best,
            narrow(lines),
            narrow(strides_[c.axis]),
            narrow(from.first),
            narrow(to.first),
            static_cast<short>(c.run.has.components == 1 ? 0 : to.component - from.component),
            false,
            false};
  }

  /// All that this is given lies within the scratch memory, or is not used.
  static unsigned short narrow(Index value) { return static_cast<unsigned short>(value); }

  const OperatorForm<Scalar>& form_;
  int last_;
  int items_;
  TileSearch search_;
  int strides_[max_dim] = {};
  int item_stride_;
  Index pitch_;
  TilePlan<Scalar> plan_;
};

/// Estimates the cycles that shared memory takes for the steps and the physics.
template <class Scalar>
double cycles_of(const TilePlan<Scalar>& plan, const Signature& signature) {
  constexpr int banks = TilePlanner<Scalar>::banks;
  const TileLayout& layout = plan.layout;
  double sum =
      2 * signature.planes() * cycles_of(layout.at_points, layout.items * layout.points, banks);
  for (const TileStep<Scalar>& step : std::span(plan.steps).first(layout.steps)) {
    sum += (step.table.columns + (step.adds ? 2 : 1) * step.table.rows) *
           cycles_of(step.lines, step.count, banks);
  }
  return sum;
}

}  // namespace

template <class Scalar>
TilePlan<Scalar> plan_tiles(const OperatorForm<Scalar>& form, TileSearch search) {
  using Planner = TilePlanner<Scalar>;
  const auto bases = form.bases();
  if (form.at_arbitrary_points ||
      !std::all_of(bases.begin(), bases.end(), [](const auto* b) { return b->suits_tiles(); })) {
    return {};
  }
  const auto bytes_of = [](const Planner& planner) {
    return planner.scratch_size() * Index{sizeof(Scalar)};
  };
  const Index bytes = bytes_of(Planner(form, 1, {}, search));
  if (bytes > TilePlan<Scalar>::most_bytes) {
    return {};
  }
  // With this much for each team, an SM holds about a thousand threads and a compute unit half
  // that.
  constexpr Index usual_bytes = 27 * 1024;
  const int threads = TilePlan<Scalar>::waves * form.out(0).style.wave;
  const int lines = form.out(0).sizes.points / form.out(0).shape.points[0];
  // A step is fastest if each thread has a whole number of lines, and gains little past a few.
  constexpr int most_rounds = 2;
  const Index fitting = larger<Index>(1, usual_bytes / bytes);
  const int rounds = std::clamp(static_cast<int>(fitting * lines / threads), 1, most_rounds);
  const auto items = static_cast<int>(std::clamp<Index>(rounds * threads / lines, 1, fitting));

  TilePlan<Scalar> best = Planner(form, items, {}, search).plan();
  // Padding may add this share to the scratch memory, and no more than a team can have.
  const Index most_bytes = smaller<Index>(items * bytes * 5 / 4, TilePlan<Scalar>::most_bytes);
  constexpr int paddings = 16;
  for (int k = 1; k < 2 * paddings && search == TileSearch::for_banks && best.layout.items > 0;
       ++k) {
    if (Planner padded(form, items, {k % 2, k / 2}, search); bytes_of(padded) <= most_bytes) {
      const TilePlan<Scalar> other = std::move(padded).plan();
      best = cycles_of(other, form.signature) < cycles_of(best, form.signature) ? other : best;
    }
  }
  return best;
}

template TilePlan<float> plan_tiles(const OperatorForm<float>&, TileSearch);
template TilePlan<double> plan_tiles(const OperatorForm<double>&, TileSearch);

}  // namespace sumfact::detail
