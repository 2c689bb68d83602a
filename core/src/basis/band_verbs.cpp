#include <sumfact/detail/basis/band_verbs.hpp>

#include <algorithm>

namespace sumfact::detail {
namespace {

BandPlan plan_bands(const Shape& shape, Op op, Order order, int wave, int scalar_bytes,
                    int most_bytes) {
  const bool forward = flow_of(op) == Flow::forward;
  const int* const in = forward ? shape.nodes : shape.points;
  const int* const out = forward ? shape.points : shape.nodes;
  const int mirrors = shape.symmetric ? 2 : 1;
  BandPlan plan{};
  plan.op = op;
  plan.order = order;
  plan.symmetric = shape.symmetric;
  for (int axis = 0, first = 0; axis < max_dim; ++axis) {
    plan.in[axis] = Divisor(in[axis]);
    plan.out[axis] = Divisor(out[axis]);
    const int size = divide_up(out[axis], mirrors) * round_up(in[axis], 2);
    plan.tables[axis][index_of(Factor::interp)] = first;
    plan.tables[axis][index_of(Factor::grad)] = first + size;
    first += shape.uniform ? 0 : 2 * size;
  }

  // Rows have an odd length, so that they start in different banks.
  const int row = larger(in[0], out[0]) | 1;
  const int area = row * larger(in[1], out[1]);
  const int plane_bytes = area * scalar_bytes;
  // Where neighbouring threads take neighbouring items, those should fill a cache line. They give
  // way until a band has this many planes, since each band reads the whole input.
  constexpr int cache_line_bytes = 128;
  constexpr int wanted_planes = 4;
  int items = order == Order::entries ? 1 : cache_line_bytes / scalar_bytes;
  while (items > 1 && items * smaller(out[2], wanted_planes) * plane_bytes > most_bytes) {
    items /= 2;
  }
  const int rows = divide_up(out[2], mirrors);
  const int fitting = most_bytes / (items * plane_bytes);
  const int bands = fitting >= out[2] ? 1 : divide_up(rows, larger(1, fitting / mirrors));
  plan.band_rows = divide_up(rows, bands);
  const int planes = smaller(out[2], mirrors * plan.band_rows);
  const int lines = larger(out[0] * out[1], in[0] * in[1]);
  if (order == Order::entries) {
    constexpr int usual_bytes = 24000;  // Small elements share a team until they take this much.
    items =
        larger(1, smaller(BandPlan::most_threads / lines, usual_bytes / (planes * plane_bytes)));
  }
  plan.items = Divisor(items);
  plan.planes = Divisor(planes);
  plan.bands = Divisor(bands);
  plan.threads =
      round_up(divide_up(items * lines, divide_up(items * lines, BandPlan::most_threads)), wave);
  plan.strides[0] = order == Order::entries ? 1 : items;
  plan.strides[1] = plan.strides[0] * row;
  plan.strides[2] = items * area;
  plan.item_stride = order == Order::entries ? area : 1;
  return plan;
}

}  // namespace

template <class Scalar>
BandVerbs<Scalar>::BandVerbs(const TensorTables<Scalar>& tables, int wave, int most_bytes)
    : shape_(tables.shape()) {
  for (const Order order : orders) {
    for (const Op op : contractions) {
      plans_[index_of(order)][index_of(op)] =
          plan_bands(shape_, op, order, wave, sizeof(Scalar), most_bytes);
    }
  }
  for (const Flow flow : {Flow::forward, Flow::transposed}) {
    std::vector<double> entries;
    for (int axis = 0; axis < (shape_.uniform ? 1 : max_dim); ++axis) {
      for (const Factor factor : {Factor::interp, Factor::grad}) {
        std::ranges::copy(any_table_entries(tables.axes()[axis], factor, flow, shape_.symmetric),
                          std::back_inserter(entries));
      }
    }
    tables_[index_of(flow)] = tables.upload(narrow<Scalar>("TensorBasis", entries));
  }
}

template <class Scalar>
KernelInfo BandVerbs<Scalar>::describe(Op op, Order order) const {
  const BandPlan& plan = plans_[index_of(order)][index_of(op)];
  return {
      text("bands ", name_of(shape_), " with run-time sizes, ", plan.planes.value(), " planes of ",
           plan.items.value(), " items on ", plan.threads, " threads, ", name_of(order)),
      plan.items.value()};
}

template class BandVerbs<float>;
template class BandVerbs<double>;

}  // namespace sumfact::detail
