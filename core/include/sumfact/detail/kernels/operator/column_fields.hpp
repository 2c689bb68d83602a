// The subfields of an operator as the kernels for listed sizes have them, with all their sizes as
// constants.
#pragma once

#include <utility>

#include <sumfact/detail/kernels/operator/column_plan.hpp>
#include <sumfact/detail/kernels/operator/node_access.hpp>
#include <sumfact/detail/kernels/operator/physics.hpp>

namespace sumfact::detail {

/// What a kernel assumes of the bases, beyond their sizes and the types of the fields.
enum class ColumnVariant {
  plain,       ///< Fields of Vectors lie in H(curl).
  collocated,  ///< B is also the identity for each scalar field with as many nodes as points.
  in_div,      ///< Fields of Vectors lie in H(div).
};

/// A scalar field, or one direction of a vector field. `Sizes` is a FieldSizes.
template <class Physics, class Sizes, ColumnVariant variant, Flow F, class Traits, int Direction>
struct ColumnField {
  static constexpr Flow flow = F;
  static constexpr Derivatives derivatives = Traits::derivatives;
  static constexpr int components = Traits::is_vector ? 1 : Traits::components;
  static constexpr int first_slot = Traits::first_slot + Direction;

  /// Among the subfields of its side.
  static constexpr int number = Traits::first_subfield + Direction;

  /// Of its field, among the inputs and then the outputs.
  static constexpr int index = (F == Flow::forward ? 0 : Physics::In::count) + Traits::number;

  static constexpr bool in_div() {
    if constexpr (Traits::is_vector && Traits::derivatives.has_gradient()) {
      return Traits::conformity == Conformity::div;
    } else {
      return variant == ColumnVariant::in_div;
    }
  }

  static constexpr int p = Sizes::template nodes<index>;
  static constexpr unsigned open_axes = !Traits::is_vector || p == 1 ? 0U
                                        : in_div()                   ? ~(1U << Direction)
                                                                     : 1U << Direction;
  static constexpr bool collocated =
      variant == ColumnVariant::collocated && !Traits::is_vector && p == Sizes::points;

  /// Whether B passes through a tile. It need not in 1D, or if it is the identity.
  static constexpr bool tiled = !collocated && Physics::dim > 1;

  /// The axis whose lines are gathered and scattered, and which is therefore contracted first.
  /// Unless it is axis 0, neighbouring threads access neighbouring nodes.
  static constexpr int first = Physics::dim - (tiled ? 2 : 1);

  SUMFACT_INLINE static constexpr ColumnNodes nodes() { return {p, open_axes}; }

  /// The nodes of a gathered line.
  static constexpr int gathered = ColumnNodes{p, open_axes}.on(first);

  /// The nodes of a gathered line that starts at `node`, as node access takes them.
  SUMFACT_INLINE static auto line_of_nodes(int element, int node) {
    return [=](int k) { return ElementNode{element, node + k * nodes().stride(first)}; };
  }

  /// Multiplies one line along `Axis` by its B or D, or for an output by the transpose. `tables`
  /// are those of all fields.
  template <Factor factor, int Axis, class Tables, class From, class To>
  SUMFACT_INLINE static void multiply(const Tables* tables, const From& from, const To& to,
                                      Update update = Update::overwrite) {
    constexpr TableSlot slot =
        ColumnTables{p, Sizes::points, collocated}.slot(F, factor, nodes().is_open(Axis));
    const auto entries = tables[index].get() + slot.offset;
    multiply_line<typename Physics::Scalar>(
        FixedTable<decltype(+entries), slot.rows, slot.columns, slot.form>{entries}, from, to,
        update);
  }

  /// A curl or a divergence has no derivative along an open axis.
  SUMFACT_INLINE static constexpr bool differentiates(int axis) {
    constexpr Derivatives wanted = derivatives;
    return wanted.has(1 + axis) && !nodes().is_open(axis);
  }
};

template <class Physics, class Sizes, ColumnVariant variant>
struct ColumnFields {
  /// Calls `visit` with a value of the type of each ColumnField of a side.
  template <Flow flow, class Visit>
  SUMFACT_INLINE static constexpr void each(const Visit& visit) {
    Physics::template Side<flow>::each([&](auto traits) {
      each_direction<flow, decltype(traits)>(
          visit, std::make_integer_sequence<int, decltype(traits)::subfields>{});
    });
  }

  template <Flow flow>
  SUMFACT_INLINE static constexpr bool any_is_tiled() {
    bool any = false;
    each<flow>([&](auto field) { any = any || decltype(field)::tiled; });
    return any;
  }

  SUMFACT_INLINE static constexpr bool any_has_value_and_last_derivative() {
    bool any = false;
    const auto ask = [&](auto field) {
      using F = decltype(field);
      any = any || (F::derivatives.has_value() && F::differentiates(Physics::dim - 1));
    };
    each<Flow::forward>(ask);
    each<Flow::transposed>(ask);
    return any;
  }

  /// Whether the input with the number of an output's subfield has the same lines of nodes.
  template <class Output>
  SUMFACT_INLINE static constexpr bool has_input_like() {
    bool found = false;
    each<Flow::forward>([&](auto field) {
      using F = decltype(field);
      found = found || (F::number == Output::number && F::p == Output::p &&
                        F::open_axes == Output::open_axes);
    });
    return found;
  }

  /// Whether any subfield of a side has this derivative of this slot, or for part 0 its value.
  template <Flow flow>
  SUMFACT_INLINE static constexpr bool has(PointEntry entry) {
    bool is_left_out = false;
    each<flow>([&](auto field) {
      using F = decltype(field);
      is_left_out = is_left_out || (F::first_slot == entry.slot && entry.part > 0 &&
                                    F::nodes().is_open(entry.part - 1));
    });
    return !is_left_out;
  }

  /// Calls the physics at a point. `at(entry)` is where the kernel has that scalar.
  template <class Call, class MappedPoint, class At>
  SUMFACT_INLINE static void call(const Call& physics, const MappedPoint& mapped, const At& at) {
    using Scalar = typename Physics::Scalar;
    Scalar unused = 0;  // This stands for the derivatives that no curl or divergence has.
    physics(
        mapped, [&](PointEntry entry) { return has<Flow::forward>(entry) ? at(entry) : Scalar{0}; },
        [&](PointEntry entry) -> Scalar& {
          return has<Flow::transposed>(entry) ? at(entry) : unused;
        });
  }

 private:
  SUMFACT_CALLS_EITHER_SIDE
  template <Flow flow, class Traits, class Visit, int... Direction>
  SUMFACT_INLINE static constexpr void each_direction(
      const Visit& visit, std::integer_sequence<int, Direction...> /*directions*/) {
    (visit(ColumnField<Physics, Sizes, variant, flow, Traits, Direction>{}), ...);
  }
};

}  // namespace sumfact::detail
