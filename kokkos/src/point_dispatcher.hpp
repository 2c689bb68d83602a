// What stands behind the verbs at points. It follows the path of the basis's other verbs.
#pragma once

#include <memory>

#include <sumfact/detail/point_verbs.hpp>
#include <sumfact/detail/tensor_tables.hpp>

#include "dispatcher.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
class PointDispatcher {
 public:
  /// `tables` and `basis` must outlive this.
  PointDispatcher(const Exec& exec, const TensorTables<Scalar>& tables,
                  const Dispatcher<Scalar, Exec>& basis, Mapping mapping);

  void apply(const Exec& exec, Op op, const PointSet<Scalar, Exec>& at,
             const PointArrays<Scalar>& arrays, Update update) const;

  Description describe(Op op) const;

  /// Throws std::invalid_argument.
  PointWork<Scalar> check(const Exec& exec, Op op, const PointSet<Scalar, Exec>& at,
                          const PointArrays<Scalar>& arrays, Update update) const;

  /// Why the basis cannot be evaluated at points, if so.
  const std::string& obstacle() const { return tables_.obstacle; }

 private:
  /// `reason`, if given, learns why automatic has fallen back.
  const PointEngine<Scalar, Exec>& engine_for(Op op, std::string* reason) const;

  const Dispatcher<Scalar, Exec>& basis_;
  PointTables<Scalar> tables_;
  std::unique_ptr<const PointEngine<Scalar, Exec>> portable_;
  std::unique_ptr<const PointEngine<Scalar, Exec>> hip_;
};

}  // namespace sumfact::detail
