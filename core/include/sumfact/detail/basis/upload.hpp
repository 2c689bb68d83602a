// From users' numbers to tables on a device.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <vector>

#include <sumfact/detail/message.hpp>

namespace sumfact::detail {

/// Copies values to the device, where they stay as long as their basis lives.
template <class Scalar>
using Upload = std::function<const Scalar*(const std::vector<Scalar>&)>;

inline void check_finite(const char* call, const char* name, const std::vector<double>& values) {
  const auto bad = std::find_if(values.begin(), values.end(),
                                [](double value) { return !std::isfinite(value); });
  if (bad != values.end()) {
    refuse(call, "expected finite numbers in ", name, ", got ", *bad, " at index ",
           bad - values.begin());
  }
}

template <class Scalar>
bool fits(double value) {
  return std::abs(value) <= std::numeric_limits<Scalar>::max();
}

/// Throws std::invalid_argument for a value that `Scalar` cannot hold.
template <class Scalar>
std::vector<Scalar> narrow(const char* call, const std::vector<double>& values) {
  const auto bad = std::find_if_not(values.begin(), values.end(), fits<Scalar>);
  if (bad != values.end()) {
    refuse(call, "expected tables and weights that fit the scalar type, got ", *bad);
  }
  return {values.begin(), values.end()};
}

}  // namespace sumfact::detail
