// What a path must do for a basis.
#pragma once

#include <string>

#include <sumfact/detail/batch.hpp>
#include <sumfact/detail/points/cloud.hpp>
#include <sumfact/detail/points/plan.hpp>

#include "labels.hpp"

namespace sumfact::detail {

class Labelled {
 public:
  Labelled(Path path, const char* suffix) : path_(path), labels_(path, suffix) {}
  Labelled(const Labelled&) = delete;
  Labelled& operator=(const Labelled&) = delete;
  virtual ~Labelled() = default;

  Path path() const { return path_; }
  const std::string& label(Op op) const { return labels_[op]; }

 private:
  Path path_;
  Labels labels_;
};

/// At the points of the quadrature.
template <class Scalar, class Exec>
class Engine : public Labelled {
 public:
  explicit Engine(Path path) : Labelled(path, "") {}

  virtual void contract(const Exec& exec, Op op, const Batch<Scalar>& batch) const = 0;

  /// Runs a verb that only moves `item_size` values for each item.
  virtual void copy(const Exec& exec, Op op, const Batch<Scalar>& batch, int item_size) const = 0;

  /// Names what `contract` runs.
  virtual std::string kernel(Op op, Order order) const = 0;
};

/// At arbitrary points.
template <class Scalar, class Exec>
class PointEngine : public Labelled {
 public:
  explicit PointEngine(Path path) : Labelled(path, "_at_points") {}

  /// Throws Unavailable if the verb cannot run.
  virtual void prepare(Op op) const = 0;

  virtual void apply(const Exec& exec, Op op, const PointWork<Scalar>& work) const = 0;

  /// Names what `apply` runs.
  virtual std::string kernel(Op op) const = 0;
};

inline std::string name_of(const PointPlan& plan, Flow flow) {
  return flow == Flow::forward ? text("a thread for each point, in teams of ", plan.threads)
                               : text("a team of ", plan.threads, " for each element, ", plan.tile,
                                      " points at a time");
}

}  // namespace sumfact::detail
