// The check that SUMFACT_VERIFY switches on: every apply of a basis is compared, on the user's own
// data, with the reference and with the other path.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include <sumfact/detail/check/oracle.hpp>
#include <sumfact/detail/points/arguments.hpp>
#include <sumfact/points.hpp>

namespace sumfact::detail {

template <class Scalar, class Exec>
class BasisImpl;

/// Runs the verbs of one basis and checks their results. The basis owns it, and several threads may
/// use it at once.
template <class Scalar, class Exec>
class Verifier {
 public:
  /// Returns a verifier if SUMFACT_VERIFY is on, and otherwise null. Throws std::invalid_argument
  /// in the name of `call` if the variable has a bad value.
  static std::unique_ptr<const Verifier> if_wanted(const char* call,
                                                   const BasisImpl<Scalar, Exec>& basis);

  explicit Verifier(const BasisImpl<Scalar, Exec>& basis) : basis_(basis) {}

  /// Does what BasisImpl::apply does, and then checks the result. It allocates and fences `exec`,
  /// and throws Mismatch if the result is wrong.
  void apply(const Exec& exec, Op op, const Array<const Scalar>& in, const Array<Scalar>& out,
             Update update) const;

  /// Does the same for a verb at arbitrary points, in place of PointVerbs::apply.
  void apply(const Exec& exec, Op op, const PointSet<Scalar, Exec>& at,
             const PointArrays<Scalar>& arrays, Update update) const;

 private:
  /// What results are compared with.
  struct References {
    Oracle oracle;
    std::shared_ptr<const BasisImpl<Scalar, Exec>> other_path;  ///< Null if only one path can run.
  };

  /// Makes the references at the first call. Making the basis on the other path may compile
  /// kernels, which would be wasted on a basis whose verbs are never applied.
  const References& references(const Exec& exec) const;

  /// Returns all elements if the other path can check them. The reference alone is too slow for
  /// that, so it gets a sample.
  std::vector<Index> elements_to_check(const Exec& exec, Index elements) const;

  /// Records the inputs of `call` from `arrays`, calls `run` to apply the verb, and compares the
  /// outputs. `order` serves only to name the kernel in a Finding.
  void verify(const Exec& exec, Call call, Order order, const ByRole<Array<const Scalar>>& arrays,
              const std::function<void()>& run) const;

  const BasisImpl<Scalar, Exec>& basis_;
  mutable std::mutex mutex_;  // Guards the making of `references_`.
  mutable std::optional<References> references_;
  mutable std::atomic<Index> seed_ = 0;  // It advances, so that each apply has another sample.
};

}  // namespace sumfact::detail
