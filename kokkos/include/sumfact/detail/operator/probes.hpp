// Finds the matrix of a linear physics at a point, by calling it with each unit input in turn.
// Further calls show whether it is linear: it must be additive, and its response must scale with
// its input.
#pragma once

#include <limits>

#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

/// What the check of linearity can find.
enum class Fault { not_finite, not_linear };

/// What the input of a probe is.
enum class ProbeKind {
  combination,  ///< A sum of multiples of all unit inputs. It comes first.
  unit,

  /// The combination times a power of two. Scaling so commutes with rounding, so the response of a
  /// linear physics scales exactly, and each output can be judged by itself.
  scaled,

  /// The combination times another number near 1. Once a physics is known to scale, how far it
  /// misses doing so here is its rounding error, however many digits it or a thin element cancels.
  rounded,
};

/// The probes run in three stages, since most points need only two. The second runs only after a
/// miss. The third has the extreme scales, which a plainly nonlinear physics might not survive.
enum class ProbeStage { first, rounding, extremes };

inline constexpr int num_probe_stages = 3;

KOKKOS_FORCEINLINE_FUNCTION bool needs_stage(int stage, bool is_linear_so_far) {
  return stage == index_of(ProbeStage::first) ||
         is_linear_so_far == (stage == index_of(ProbeStage::extremes));
}

/// How one output at one point has responded to the probes so far.
template <class Scalar>
struct ResponseSums {
  /// A miss may be this part of the scale. It leaves room for a physics that rounds some to float.
  static constexpr Scalar tolerance = sizeof(Scalar) == sizeof(double) ? 1e-6 : 1e-3;
  static constexpr Scalar largest = std::numeric_limits<Scalar>::max();
  static constexpr Scalar infinity = std::numeric_limits<Scalar>::infinity();

  /// Below this, a response may have lost digits to underflow.
  static constexpr Scalar tiny =
      std::numeric_limits<Scalar>::min() / std::numeric_limits<Scalar>::epsilon();

  /// The combination of the units' responses, less the response to it. It is infinite if the output
  /// does not scale.
  Scalar miss = 0;
  Scalar scale = 0;     ///< The largest response, or more if rounding errors are large.
  Scalar combined = 0;  ///< The response to the combination.

  KOKKOS_FORCEINLINE_FUNCTION static Scalar magnitude(Scalar value) {
    return larger(value, -value);
  }

  /// `weight` is a unit's share of the combination, or the reciprocal of a factor of that.
  template <ProbeKind kind>
  KOKKOS_FORCEINLINE_FUNCTION void add(Scalar weight, Scalar response) {
    if constexpr (kind == ProbeKind::combination) {
      *this = {-response, magnitude(response), response};
    } else if constexpr (kind == ProbeKind::unit) {
      miss += weight * response;
      scale = larger(scale, magnitude(response));
    } else {
      // A linear physics may overflow at a large scale, which therefore proves nothing.
      const Scalar gap =
          magnitude(response) <= largest ? magnitude(weight * response - combined) : 0;
      if constexpr (kind == ProbeKind::scaled) {
        miss +=
            gap > tolerance * scale + tiny * larger<Scalar>(1, magnitude(weight)) ? infinity : 0;
      } else {
        constexpr Scalar margin = 64;  // A few samples must bound the errors of millions of points.
        scale = larger(scale, smaller(margin / tolerance * gap, +largest));
      }
    }
  }
};

/// Calls `use(kind)` with the kind as a std::integral_constant, so that loops hold no branch on it.
SUMFACT_CALLS_EITHER_SIDE
template <class Use>
KOKKOS_FORCEINLINE_FUNCTION void with_probe_kind(ProbeKind kind, const Use& use) {
  if (kind == ProbeKind::unit) {
    use(std::integral_constant<ProbeKind, ProbeKind::unit>{});
  } else if (kind == ProbeKind::scaled) {
    use(std::integral_constant<ProbeKind, ProbeKind::scaled>{});
  } else if (kind == ProbeKind::combination) {
    use(std::integral_constant<ProbeKind, ProbeKind::combination>{});
  } else {
    use(std::integral_constant<ProbeKind, ProbeKind::rounded>{});
  }
}

/// What a LinearityTest must know of a plane of the outputs.
struct OutputPlane {
  bool is_derivative;
  bool ends_field;
};

/// Judges the sums of all outputs at one point, which it is given in the order of their planes.
/// Values and derivatives are judged apart, since in an element of size h they differ by 1 / h^2.
template <class Scalar>
class LinearityTest {
 public:
  KOKKOS_FORCEINLINE_FUNCTION void add(const ResponseSums<Scalar>& sums, OutputPlane plane) {
    values_.add(sums, !plane.is_derivative, plane.ends_field);
    derivatives_.add(sums, plane.is_derivative, plane.ends_field);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_linear() const {
    return values_.is_linear() && derivatives_.is_linear();
  }

  /// `first_faults` has the first element with each Fault.
  KOKKOS_FORCEINLINE_FUNCTION void report(int element, int* first_faults) const {
    if (!is_linear()) {
      const bool is_finite = values_.all.miss + derivatives_.all.miss >= 0;  // It is NaN otherwise.
      Kokkos::atomic_fetch_min(
          &first_faults[index_of(is_finite ? Fault::not_linear : Fault::not_finite)], element);
    }
  }

 private:
  // A miss is judged by the largest term of its own output field, since other fields may have other
  // units. A field that is nothing but rounding errors is judged by the largest term of all fields.
  static constexpr Scalar noise = 64 * std::numeric_limits<Scalar>::epsilon();

  struct Sums {
    ResponseSums<Scalar> field;
    ResponseSums<Scalar> all;  // Its miss is what exceeds the tolerance of each field.

    KOKKOS_FORCEINLINE_FUNCTION void add(const ResponseSums<Scalar>& sums, bool counts,
                                         bool ends_field) {
      // A sum, unlike a maximum, keeps a NaN.
      field.miss += counts ? ResponseSums<Scalar>::magnitude(sums.miss) : 0;
      field.scale = larger<Scalar>(field.scale, counts ? sums.scale : 0);
      if (ends_field) {
        all.miss += larger<Scalar>(field.miss - ResponseSums<Scalar>::tolerance * field.scale, 0);
        all.scale = larger(all.scale, field.scale);
        field.miss = field.scale = 0;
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
  struct Probe {
    ProbeKind kind;
    Scalar weight;  ///< In a ResponseSums.
  };

  struct Input {
    Scalar value;
    bool is_set;  ///< Otherwise the input is frozen, and is read from its plane.
  };

  struct Destination {
    static constexpr int nowhere = -1;

    int plane;
    bool adds;  ///< To the response of an earlier probe.

    /// `point` is the point's entry in the first plane.
    KOKKOS_FORCEINLINE_FUNCTION void keep(Scalar* point, Index pitch, Scalar response) const {
      if (plane != nowhere) {
        point[plane * pitch] = adds ? point[plane * pitch] + response : response;
      }
    }
  };

  const int* starts = nullptr;  ///< The first probe of each stage, and their number. Null for none.
  const Probe* list = nullptr;
  const Input* inputs = nullptr;              ///< (probe, input plane)
  const Destination* destinations = nullptr;  ///< (probe, output plane)
  const OutputPlane* outputs = nullptr;
  int* first_faults = nullptr;  ///< As a LinearityTest reports them.

  bool empty() const { return starts == nullptr; }
};

}  // namespace sumfact::detail
