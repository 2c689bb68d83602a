// The SIMD mapping. A level is a tile of packs, and one thread does all of its lines.
#include <sumfact/detail/packed_tables.hpp>

#include "simd/chunks.hpp"
#include "simd/contraction.hpp"

namespace sumfact::detail::simd {
namespace {

/// The tables of one axis, for one flow.
template <class Scalar>
struct AxisPlan {
  bool listed;
  std::vector<Scalar> entries;
  TableSlot slots[2];              ///< By Factor.
  Multiply<Scalar> multiplies[2];  ///< Likewise.
  int outer;                       ///< Of one pack.
  int inner;
};

template <class Scalar>
AxisPlan<Scalar> plan_axis(const TensorTables<Scalar>& tables, int axis, Flow flow) {
  const std::vector<Basis1D> line{tables.axes()[axis]};
  Shape assumed = shape_of(line);
  const Listing* const listing = find_listing(listings(), assumed, [](const std::any& any) {
    return any.type() == typeid(Multiplies<Scalar>);
  });
  AxisPlan<Scalar> plan{};
  plan.listed = listing != nullptr;
  assumed.symmetric &= plan.listed;

  // The table of one flow, column-major, is that of the other.
  const Flow other = flow == Flow::forward ? Flow::transposed : Flow::forward;
  plan.entries =
      narrow<Scalar>("TensorBasis", pack_tables(line, assumed, plan.listed ? flow : other));
  for (const Factor factor : {Factor::interp, Factor::grad}) {
    const TableSlot slot = table_slot(assumed, flow, 0, factor);
    plan.slots[index_of(factor)] = slot;
    plan.multiplies[index_of(factor)] = plan.listed
                                            ? std::any_cast<Multiplies<Scalar>>(listing->kernels)
                                                  .functions[index_of(flow)][index_of(slot.form)]
                                            : multiply_any_size<Scalar>;
  }
  plan.inner = tables.shape().size(axis, axis);
  plan.outer = tables.shape().lines(axis) / plan.inner;
  return plan;
}

template <class Scalar>
struct TensorPlan {
  Shape shape;
  Op op;
  int tile_size;  ///< In packs, for a whole chunk.
  std::vector<AxisPlan<Scalar>> axes;
};

/// Interpolation leaves a level for good, so two tiles can take turns. The gradient comes back.
constexpr int count_tiles(int dim, Op op) { return differentiates(op) ? dim + 1 : 2; }

template <class Scalar, int Dim>
class PackSweep {
 public:
  static constexpr int dim = Dim;

  PackSweep(const TensorPlan<Scalar>& plan, const Chunk<Scalar>& chunk, Pack<Scalar>* tiles,
            Cursor& cursor)
      : plan_(plan), chunk_(chunk), cursor_(cursor) {
    for (int level = 0; level <= dim; ++level) {
      levels_[level] = tiles_[level] = tiles + level % count_tiles(dim, plan.op) * plan.tile_size;
    }
  }

  template <Op op>
  void run() {
    if constexpr (flow_of(op) == Flow::forward) {
      load(0, 0);
    }
    sweep<op>(*this);
    if constexpr (flow_of(op) == Flow::transposed) {
      store(0, 0);
    }
  }

  template <class Step>
  void contract(Step /*step*/) {
    constexpr bool forward = Step::flow == Flow::forward;
    if constexpr (!forward && Step::axis + 1 == dim) {
      load(dim, Step::direction);
    }
    multiply(plan_.axes[Step::axis], Step::factor, Step::axis + (forward ? 0 : 1),
             Step::axis + (forward ? 1 : 0), Step::update);
    if constexpr (forward && Step::axis + 1 == dim) {
      store(dim, Step::direction);
    }
  }

 private:
  void multiply(const AxisPlan<Scalar>& axis, Factor factor, int from, int to, Update update) {
    const TableSlot& slot = axis.slots[index_of(factor)];
    if (slot.form != Form::identity) {
      const int packs = divide_up(chunk_.items, lanes<Scalar>);
      axis.multiplies[index_of(factor)](
          {axis.entries.data() + slot.offset, slot.rows, slot.columns, packs * axis.outer,
           axis.inner, levels_[from], levels_[to] = tiles_[to], update},
          cursor_);
    } else if (differentiates(plan_.op) && from < to) {
      levels_[to] = levels_[from];  // The gradient reads it again.
    } else {
      take_over(from, to);
    }
  }

  /// The identity moves no data: the tile of a level that is done with becomes that of the next.
  void take_over(int from, int to) {
    Pack<Scalar>* const a = tiles_[from];
    Pack<Scalar>* const b = tiles_[to];
    for (int level = 0; level <= dim; ++level) {
      levels_[level] = tiles_[level] = tiles_[level] == a   ? b
                                       : tiles_[level] == b ? a
                                                            : tiles_[level];
    }
  }

  Slice<Scalar> slice(int level) const {
    return {levels_[level], plan_.shape.size(level), plan_.shape.size(level)};
  }

  void load(int level, int direction) {
    gather(chunk_.in.along(direction), chunk_.items, slice(level), cursor_);
  }

  void store(int level, int direction) {
    scatter(slice(level), chunk_.out.along(direction), chunk_.items, chunk_.update, cursor_);
  }

  const TensorPlan<Scalar>& plan_;
  const Chunk<Scalar>& chunk_;
  Cursor& cursor_;
  Pack<Scalar>* tiles_[Dim + 1];   // Where each level is written.
  Pack<Scalar>* levels_[Dim + 1];  // Where it is read.
};

template <class Scalar, int Dim>
void sweep_chunk(const TensorPlan<Scalar>& plan, const Chunk<Scalar>& chunk, Pack<Scalar>* tiles,
                 Cursor& cursor) {
  PackSweep<Scalar, Dim> mapping(plan, chunk, tiles, cursor);
  switch (plan.op) {
    case Op::interp:
      return mapping.template run<Op::interp>();
    case Op::grad:
      return mapping.template run<Op::grad>();
    case Op::interp_transpose:
      return mapping.template run<Op::interp_transpose>();
    default:
      return mapping.template run<Op::grad_transpose>();
  }
}

}  // namespace

template <class Scalar>
Kernel<Batch<Scalar>> make_kernel(const TensorTables<Scalar>& tables, Op op) {
  const Shape& shape = tables.shape();
  const Chunks<Scalar> chunks(sides_of({shape.dim, shape.num_nodes(), shape.num_points()}, op),
                              count_tiles(shape.dim, op) * shape.largest_size());
  TensorPlan<Scalar> plan{shape, op, chunks.packs() * shape.largest_size(), {}};
  bool listed = true;
  for (int axis = 0; axis < shape.dim; ++axis) {
    plan.axes.push_back(plan_axis(tables, axis, flow_of(op)));
    listed &= plan.axes.back().listed;
  }
  const auto sweep_one = shape.dim == 1   ? sweep_chunk<Scalar, 1>
                         : shape.dim == 2 ? sweep_chunk<Scalar, 2>
                                          : sweep_chunk<Scalar, 3>;
  return {text("simd ", name_of(shape), listed ? "" : " with run-time sizes", ", ", chunks.name()),
          chunks.scratch_bytes(), [=](const Batch<Scalar>& batch, const Worker& worker) {
            chunks.for_each(batch, worker,
                            [&](const Chunk<Scalar>& chunk, Pack<Scalar>* tiles, Cursor& cursor) {
                              sweep_one(plan, chunk, tiles, cursor);
                            });
          }};
}

template Kernel<Batch<float>> make_kernel(const TensorTables<float>&, Op);
template Kernel<Batch<double>> make_kernel(const TensorTables<double>&, Op);

}  // namespace sumfact::detail::simd
