// The reference interval of an axis, which a Basis1D does not state.
#pragma once

#include <optional>
#include <span>
#include <string>

#include <sumfact/basis_1d.hpp>

namespace sumfact::detail {

struct Interval {
  double lower;
  double upper;
};

/// The interval that the axis's rule integrates over: its length is the sum of the weights, and its
/// centre their mean point. An end that is a node, but for rounding, is exactly that node. The
/// result is empty unless that interval holds all points and nodes, and the rule is plainly one for
/// it.
std::optional<Interval> interval_of(const Basis1D& axis);

/// Says why the nodes of a basis were plainly made for another interval than its rule, if they
/// were: some lie outside the rule's, or all in one half of it. Its verbs are still right, but its
/// elements would not meet their neighbours.
std::string mismatch_of_intervals(std::span<const Basis1D> axes);

/// Whether two coordinates on an interval are equal but for the rounding of a rule's digits.
bool coincide(double a, double b, Interval interval);

}  // namespace sumfact::detail
