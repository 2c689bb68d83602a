// Checks the numbers in users' tables, and converts them to the scalar type of a basis on their way
// to the device.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <vector>

#include <sumfact/detail/message.hpp>

namespace sumfact::detail {

/// A function that copies values to the device and returns their address. They stay there as long
/// as their basis lives.
template <class Scalar>
using Upload = std::function<const Scalar*(const std::vector<Scalar>&)>;

/// Throws std::invalid_argument if the argument `name` of `call` holds an infinity or a NaN.
inline void check_finite(const char* call, const char* name, const std::vector<double>& values) {
  const auto bad = std::find_if(values.begin(), values.end(),
                                [](double value) { return !std::isfinite(value); });
  if (bad != values.end()) {
    refuse(call, "expected finite numbers in ", name, ", got ", *bad, " at index ",
           bad - values.begin());
  }
}

/// Whether a value lies within the finite range of `Scalar`.
template <class Scalar>
bool fits(double value) {
  return std::abs(value) <= std::numeric_limits<Scalar>::max();
}

/// Converts values to `Scalar`. Throws std::invalid_argument for one that is out of its range.
template <class Scalar>
void check_fits(const char* call, const std::vector<double>& values) {
  const auto bad = std::find_if_not(values.begin(), values.end(), fits<Scalar>);
  if (bad != values.end()) {
    refuse(call, "expected tables and weights that fit the scalar type, got ", *bad);
  }
}

/// The values in the scalar type. Throws as `check_fits` does.
template <class Scalar>
std::vector<Scalar> narrow(const char* call, const std::vector<double>& values) {
  check_fits<Scalar>(call, values);
  return {values.begin(), values.end()};
}

}  // namespace sumfact::detail
