// What stands behind the verbs of a tensor basis at arbitrary points.
#pragma once

#include <array>
#include <future>

#include <sumfact/detail/points/arguments.hpp>
#include <sumfact/detail/points/point_set.hpp>

#include "basis/impl.hpp"
#include "points/engine.hpp"

namespace sumfact::detail {

/// Checks the arguments of a verb, and hands the work to that verb's engine. The engine is chosen
/// at the verb's first use, since the HIP path must compile it and most bases never need one.
template <class Scalar, class Exec>
class PointVerbs {
 public:
  /// `basis` must have chosen its engine, and must outlive this.
  PointVerbs(const BasisImpl<Scalar, Exec>& basis, const TensorTables<Scalar>& tables, int device);
  PointVerbs(const PointVerbs&) = delete;
  PointVerbs& operator=(const PointVerbs&) = delete;
  ~PointVerbs() = default;

  void apply(const Exec& exec, Op op, const PointSet<Scalar, Exec>& at,
             const PointArrays<Scalar>& arrays, Update update) const;

  /// The work of such a call. Throws std::invalid_argument for bad arguments.
  PointWork<Scalar> check(const Exec& exec, Op op, const PointSet<Scalar, Exec>& at,
                          const PointArrays<Scalar>& arrays, Update update) const;

  Description describe(Op op) const;

  const PointTables<Scalar>& tables() const { return tables_; }

  /// Why the basis cannot be evaluated at points, if so.
  const std::string& refusal() const { return tables_.refusal; }

 private:
  using Chosen = Choice<PointEnginePointer<Scalar, Exec>>;

  Chosen choose(Op op, int device) const;

  /// Throws std::invalid_argument if there is a refusal, and Unavailable if a forced path fails.
  const Chosen& chosen(Op op) const;

  const BasisImpl<Scalar, Exec>& basis_;
  PointTables<Scalar> tables_;

  // A deferred future runs once, whichever thread asks first. It keeps a failure too, so that a
  // kernel that does not compile is not tried again at every call.
  std::array<std::shared_future<Chosen>, num_verbs> choices_;
};

}  // namespace sumfact::detail
