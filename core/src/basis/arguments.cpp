// Checks the arrays of a verb, and merges their elements and components into items.
#include <sumfact/detail/basis/arguments.hpp>

#include <utility>

#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/detail/message.hpp>

namespace sumfact::detail {
namespace {

/// Makes an ItemArray from the strides (elem, comp, dir, entry), with the elements as groups and
/// the components as items. A single entry gets stride 1, so that it qualifies for Order::entries.
template <class T>
ItemArray<T> item_array_of(T* data, const std::array<Index, max_rank>& strides, int entries) {
  return {data, strides[0], strides[1], strides[2], entries == 1 ? 1 : strides[3]};
}

/// The same work with the roles of groups and items exchanged.
template <class Scalar>
Batch<Scalar> swapped(Batch<Scalar> batch) {
  std::swap(batch.groups, batch.items);
  std::swap(batch.in.group, batch.in.item);
  std::swap(batch.out.group, batch.out.item);
  return batch;
}

/// A chunk never spans two groups, so short groups would leave threads idle. This makes one group
/// of all items if a single stride steps through them in both arrays. Otherwise it makes the longer
/// of the two indices count the items.
template <class Scalar>
Batch<Scalar> merge_groups(const Batch<Scalar>& given) {
  for (Batch<Scalar> batch : {given, swapped(given)}) {
    if (batch.in.group == batch.items * batch.in.item &&
        batch.out.group == batch.items * batch.out.item) {
      batch.items *= std::exchange(batch.groups, 1);
      return batch;
    }
  }
  return given.items < given.groups ? swapped(given) : given;
}

}  // namespace

Op ElementSizes::public_verb(Op op) const {
  if (space == FunctionSpace::scalar || (op != Op::grad && op != Op::grad_transpose)) {
    return op;
  }
  const bool is_curl = space == FunctionSpace::curl;
  return op == Op::grad ? (is_curl ? Op::curl : Op::div)
                        : (is_curl ? Op::curl_transpose : Op::div_transpose);
}

void check_update(const char* call, Update update) {
  if (update != Update::overwrite && update != Update::add) {
    refuse(call, "expected update to be overwrite or add, got ", static_cast<int>(update));
  }
}

template <class Scalar>
Batch<Scalar> make_batch(const char* call, Op op, ElementSizes sizes, const Array<const Scalar>& in,
                         const Array<Scalar>& out, Update update) {
  const bool forward = flow_of(op) == Flow::forward;
  const char* const at_points = differentiates(op) ? "du" : "uq";
  const Argument input(call, forward ? "u" : at_points, in);
  const Argument output(call, forward ? at_points : "u", out);

  const bool has_components = (forward ? in.layout : out.layout).rank > 2;
  const Index elements = in.layout.extents[0];
  const Index components = has_components ? in.layout.extents[1] : 1;
  const auto match = [&](const Argument& argument, auto* data, bool nodal) {
    const int entries = nodal ? sizes.nodes : sizes.points;
    return item_array_of(
        data,
        argument.match({{"elem", elements},
                        {has_components ? "comp" : nullptr, components},
                        {sizes.has_directions(differentiates(op)) && !nodal ? "dir" : nullptr,
                         sizes.directions(differentiates(op))},
                        {nodal ? "node" : "point", entries}}),
        entries);
  };
  const Batch<Scalar> batch{match(input, in.data, forward), match(output, out.data, !forward),
                            elements, components, update};
  output.check_distinct();
  output.check_apart_from(input);
  check_update(call, update);
  return merge_groups(batch);
}

template <class Scalar>
Batch<Scalar> make_weights_batch(const char* call, int points, const Scalar* weights,
                                 const Array<Scalar>& out) {
  const Argument output(call, "w", out);
  const Index elements = out.layout.extents[0];
  const auto strides = output.match({{"elem", elements}, {"point", points}});
  output.check_distinct();
  // The input has stride 0 between items, so that every element reads the same weights.
  return {{weights, 0, 0, 0, 1},
          item_array_of(out.data, {0, strides[0], 0, strides[1]}, points),
          1,
          elements,
          Update::overwrite};
}

template Batch<float> make_batch(const char*, Op, ElementSizes, const Array<const float>&,
                                 const Array<float>&, Update);
template Batch<double> make_batch(const char*, Op, ElementSizes, const Array<const double>&,
                                  const Array<double>&, Update);
template Batch<float> make_weights_batch(const char*, int, const float*, const Array<float>&);
template Batch<double> make_weights_batch(const char*, int, const double*, const Array<double>&);

}  // namespace sumfact::detail
