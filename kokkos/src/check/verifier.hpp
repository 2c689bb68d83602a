// SUMFACT_VERIFY: each apply is checked on its own data.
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

template <class Scalar, class Exec>
class Verifier {
 public:
  /// Null unless the variable is on. Throws std::invalid_argument in the name of `call`.
  static std::unique_ptr<const Verifier> if_wanted(const char* call,
                                                   const BasisImpl<Scalar, Exec>& basis);

  explicit Verifier(const BasisImpl<Scalar, Exec>& basis) : basis_(basis) {}

  // As the dispatchers have them. They fence `exec`, and throw Mismatch.
  void apply(const Exec& exec, Op op, const Array<const Scalar>& in, const Array<Scalar>& out,
             Update update) const;
  void apply(const Exec& exec, Op op, const PointSet<Scalar, Exec>& at,
             const PointArrays<Scalar>& arrays, Update update) const;

 private:
  /// They are made at the first apply, since most bases have few verbs in use or none.
  struct References {
    Oracle oracle;
    std::shared_ptr<const BasisImpl<Scalar, Exec>> other_path;  ///< Null if there is one path.
  };

  const References& references(const Exec& exec) const;

  /// All, or a sample if only the reference can check them.
  std::vector<Index> elements_to_check(const Exec& exec, Index elements) const;

  void verify(const Exec& exec, Call call, Order order, const ByRole<Array<const Scalar>>& arrays,
              const std::function<void()>& run) const;

  const BasisImpl<Scalar, Exec>& basis_;
  mutable std::mutex mutex_;
  mutable std::optional<References> references_;
  mutable std::atomic<Index> seed_ = 0;  // So that each apply samples other elements.
};

}  // namespace sumfact::detail
