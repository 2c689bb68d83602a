// Finds the matrix of a linear physics at a point. The physics is called with each unit input in
// turn, and once more with a combination of them, whose response shows whether it is linear.
#pragma once

#include <limits>

#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

/// What the check of linearity can find.
enum class Fault { not_finite, not_linear };

/// How one output at one point has responded to the probes so far.
template <class Scalar>
struct Tally {
  Scalar miss = 0;   ///< The combination of the units' responses, less the response to it.
  Scalar scale = 0;  ///< The largest response.

  KOKKOS_FORCEINLINE_FUNCTION static Scalar magnitude(Scalar value) {
    return larger(value, -value);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(Scalar weight, Scalar response) {
    miss += weight * response;
    scale = larger(scale, magnitude(response));
  }
};

/// What a Verdict must know of a plane of the outputs.
struct OutputPlane {
  bool is_derivative;
  bool ends_field;
};

/// Judges the tallies of all outputs at one point, which it is given in the order of their planes.
/// Values and derivatives are judged apart, since in an element of size h they differ by 1 / h^2.
template <class Scalar>
class Verdict {
 public:
  KOKKOS_FORCEINLINE_FUNCTION void add(const Tally<Scalar>& tally, OutputPlane plane) {
    values_.add(plane.is_derivative ? Tally<Scalar>{} : tally, plane.ends_field);
    derivatives_.add(plane.is_derivative ? tally : Tally<Scalar>{}, plane.ends_field);
  }

  /// `first_faults` has the first element with each Fault.
  KOKKOS_FORCEINLINE_FUNCTION void report(int element, int* first_faults) const {
    if (!values_.is_linear() || !derivatives_.is_linear()) {
      const bool is_finite = values_.all.miss + derivatives_.all.miss <= largest;
      Kokkos::atomic_fetch_min(
          &first_faults[index_of(is_finite ? Fault::not_linear : Fault::not_finite)], element);
    }
  }

 private:
  // A miss is judged by the largest term of its own output field, since other fields may have other
  // units. This leaves room for a physics that cancels digits, or that rounds some to float.
  static constexpr Scalar tolerance = sizeof(Scalar) == sizeof(double) ? 1e-6 : 1e-3;

  // A field that is nothing but rounding errors is judged by the largest term of all fields.
  static constexpr Scalar noise = 64 * std::numeric_limits<Scalar>::epsilon();
  static constexpr Scalar largest = std::numeric_limits<Scalar>::max();

  struct Sums {
    Tally<Scalar> field;
    Tally<Scalar> all;  // Its miss is what exceeds the tolerance of each field.

    KOKKOS_FORCEINLINE_FUNCTION void add(const Tally<Scalar>& tally, bool ends_field) {
      field.miss += Tally<Scalar>::magnitude(tally.miss);  // A sum, unlike a maximum, keeps a NaN.
      field.scale = larger(field.scale, tally.scale);
      if (ends_field) {
        all.miss += larger<Scalar>(field.miss - tolerance * field.scale, 0);
        all.scale = larger(all.scale, field.scale);
        field = {};
      }
    }

    KOKKOS_FORCEINLINE_FUNCTION bool is_linear() const { return all.miss <= noise * all.scale; }
  };

  Sums values_;
  Sums derivatives_;
};

/// The probes of a physics, and where their responses go. The tables lie in the memory of its
/// execution space.
template <class Scalar>
struct Probes {
  struct Input {
    Scalar value;
    bool is_set;  ///< Otherwise the input is frozen, and is read from its plane.
  };

  struct Destination {
    static constexpr int nowhere = -1;

    int plane;
    bool adds;  ///< To the response of an earlier probe.
  };

  int count = 0;
  const Scalar* weights = nullptr;            ///< Of each probe, in a Tally.
  const Input* inputs = nullptr;              ///< (probe, input plane)
  const Destination* destinations = nullptr;  ///< (probe, output plane)
  const OutputPlane* outputs = nullptr;
  int* first_faults = nullptr;  ///< As a Verdict reports them.
};

}  // namespace sumfact::detail
