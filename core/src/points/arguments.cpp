// Checks the arrays of a verb at arbitrary points against its set of points, ragged or padded.
#include <sumfact/detail/points/arguments.hpp>

#include <sumfact/detail/kernels/shape.hpp>

namespace sumfact::detail {
namespace {

/// Checks the extents of one call's arrays, and converts them to the forms that kernels take. It
/// casts away const because PointWork has the same types for inputs and outputs.
template <class Scalar>
struct Matcher {
  const Cloud<Scalar>& cloud;
  Index capacity;  ///< The first extent of the coordinates, which counts points if they are ragged.
  int dim;
  bool has_components;
  Index components;

  Dimension component() const { return {has_components ? "comp" : nullptr, components}; }

  ItemArray<Scalar> nodes(const Argument& argument, const Array<const Scalar>& array,
                          int count) const {
    const auto strides = argument.match({{"elem", cloud.elements}, component(), {"node", count}});
    return {const_cast<Scalar*>(array.data), strides[0], strides[1], 0,
            count == 1 ? 1 : strides[2]};
  }

  /// Converts an array of values or gradients. An absent array gives a null field.
  PointField<Scalar> points(const Argument& argument, const Array<const Scalar>& array,
                            bool has_directions) const {
    if (array.layout.rank == 0) {
      return {};
    }
    auto* const data = const_cast<Scalar*>(array.data);
    const Dimension direction{has_directions ? "dir" : nullptr, dim};
    if (cloud.padded()) {
      const auto strides =
          argument.match({{"elem", cloud.elements}, component(), direction, {"slot", cloud.slots}});
      return {data, strides[0], strides[1], strides[2], strides[3]};
    }
    // Like the coordinates, an array may have space for points beyond the last offset.
    const Index rows = array.layout.extents[0] == capacity ? capacity : cloud.size;
    const auto strides = argument.match({{"point", rows}, component(), direction});
    return {data, 0, strides[1], strides[2], strides[0]};
  }
};

}  // namespace

template <class Scalar>
PointWork<Scalar> make_point_work(const char* call, Op op, ElementSizes sizes,
                                  const Cloud<Scalar>& cloud, const Array<const Scalar>& x,
                                  const PointArrays<Scalar>& arrays, Update update) {
  const Argument coordinates(call, "the points", x);
  const Argument nodes(call, "u", arrays.nodes);
  const Argument values(call, op == Op::weights ? "w" : "up", arrays.values);
  const Argument gradients(call, "dup", arrays.gradients);

  const Index first = x.layout.extents[0];
  check_coordinates(call, sizes.dim, cloud, x);
  const bool has_components = arrays.nodes.layout.rank == 3;
  const Matcher<Scalar> matcher{cloud, first, sizes.dim, has_components,
                                has_components ? arrays.nodes.layout.extents[1] : 1};
  const PointWork<Scalar> work{
      cloud,
      op == Op::weights ? ItemArray<Scalar>{} : matcher.nodes(nodes, arrays.nodes, sizes.nodes),
      matcher.points(values, arrays.values, false),
      matcher.points(gradients, arrays.gradients, true),
      matcher.components,
      update};

  const std::initializer_list<const Argument*> all{&coordinates, &nodes, &values, &gradients};
  const auto check_output = [&](const Argument& output) {
    output.check_distinct();
    for (const Argument* other : all) {
      if (other != &output) {
        output.check_apart_from(*other);
      }
    }
  };
  if (flow_of(op) == Flow::forward) {
    check_output(values);
    check_output(gradients);
  } else {
    check_output(nodes);
  }
  check_update(call, update);
  return work;
}

template PointWork<float> make_point_work(const char*, Op, ElementSizes, const Cloud<float>&,
                                          const Array<const float>&, const PointArrays<float>&,
                                          Update);
template PointWork<double> make_point_work(const char*, Op, ElementSizes, const Cloud<double>&,
                                           const Array<const double>&, const PointArrays<double>&,
                                           Update);

}  // namespace sumfact::detail
