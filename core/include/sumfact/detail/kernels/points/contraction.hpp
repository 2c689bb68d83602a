// Sum factorization at one arbitrary point, or at a SIMD pack of them. The table of each axis is
// then a single row: the values of that axis's functions at the point's coordinate.
#pragma once

#include <sumfact/detail/kernels/line.hpp>
#include <sumfact/detail/kernels/sweep.hpp>

namespace sumfact::detail {

/// Holds the functions of axes 0 to `Axis` at one point, and contracts nodal values with them. It
/// handles `Axis` itself, and leaves the lower axes to a member of the same template. `Functions`
/// is one of the types in functions.hpp.
template <class Functions, bool Gradients, int Axis = Functions::dim - 1>
class PointContraction {
  using Scalar = typename Functions::Scalar;
  using Value = typename Functions::Value;

 public:
  /// The number of results: the value, and then any derivatives along axes 0 to `Axis`.
  static constexpr int results = Gradients ? Axis + 2 : 1;

  SUMFACT_INLINE PointContraction(const Functions& functions, const Value* x)
      : lower_(functions, x),
        count_(functions.template count<Axis>()),
        terms_(functions.template terms_at<Axis>(x[Axis])),
        values_(functions.template sum<Axis, Factor::interp>(terms_)),
        slopes_(functions.template sum<Axis, slope_factor>(terms_)) {}

  /// The number of nodes that these axes span.
  SUMFACT_INLINE int size() const { return count() * lower_.size(); }

  /// Sets `sums` to the results for the nodal values at `u`, which lie `step` apart. Axis 0 is
  /// contracted first.
  SUMFACT_INLINE void evaluate(const Scalar* u, Index step, Value* sums) const {
    [[maybe_unused]] constexpr int unroll = Functions::template unroll<Axis>;
    clear<results>(sums);
    SUMFACT_UNROLL_BY(unroll)
    for (int i = 0; i < count(); ++i) {
      Value below[Lower::results];
      lower_.evaluate(u + i * lower_.size() * step, step, below);
      const Value value = values_[i];
      SUMFACT_UNROLL
      for (int k = 0; k < Lower::results; ++k) {
        sums[k] += value * below[k];
      }
      if constexpr (Gradients) {
        sums[Axis + 1] += slopes_[i] * below[0];
      }
      if constexpr (Axis == 1) {
        SUMFACT_LIMIT_LOOKAHEAD();
      }
    }
  }

  /// The adjoint of `evaluate`. It takes one input for each result, and adds the point's
  /// contribution to `sums`, which has one entry for each node.
  SUMFACT_INLINE void deposit(const Value* inputs, Value* sums) const {
    for (int i = 0; i < count(); ++i) {
      Value below[Lower::results];
      const Value value = values_[i];
      SUMFACT_UNROLL
      for (int k = 0; k < Lower::results; ++k) {
        below[k] = value * inputs[k];
      }
      if constexpr (Gradients) {
        below[0] += slopes_[i] * inputs[Axis + 1];
      }
      lower_.deposit(below, sums + i * lower_.size());
    }
  }

 private:
  using Lower = PointContraction<Functions, Gradients, Axis - 1>;
  using Terms = typename Functions::template Terms<Axis>;
  using Line = typename Functions::template Line<Axis>;

  static constexpr Factor slope_factor = Gradients ? Factor::grad : Factor::interp;

  /// A constant must not be read from the member. LLVM 19 keeps that in memory until the loops over
  /// it are unrolled, and does not unroll them until it is out of memory.
  SUMFACT_INLINE int count() const {
    constexpr int fixed = Functions::template fixed_count<Axis>;
    return fixed > 0 ? fixed : count_;
  }

  Lower lower_;
  int count_;
  Terms terms_;
  Line values_;
  Line slopes_;  // The derivatives. Without gradients they are unused, and optimized away.
};

/// The end of the recursion. With no axis left, there is a single node.
template <class Functions, bool Gradients>
class PointContraction<Functions, Gradients, -1> {
  using Scalar = typename Functions::Scalar;
  using Value = typename Functions::Value;

 public:
  static constexpr int results = 1;

  SUMFACT_INLINE PointContraction(const Functions& /*functions*/, const Value* /*x*/) {}
  SUMFACT_INLINE int size() const { return 1; }
  SUMFACT_INLINE void deposit(const Value* inputs, Value* sums) const { *sums += *inputs; }

  SUMFACT_INLINE void evaluate(const Scalar* u, Index /*step*/, Value* sums) const {
    // Subtracting zero broadcasts the scalar to a pack, and is optimized away.
    *sums = *u - Value{};
  }
};

}  // namespace sumfact::detail
