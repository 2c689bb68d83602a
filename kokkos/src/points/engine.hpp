// What runs a verb of a tensor basis at arbitrary points.
#pragma once

#include <memory>
#include <string>

#include <sumfact/detail/kernels/points/cloud.hpp>
#include <sumfact/detail/points/tables.hpp>

#include "labels.hpp"

namespace sumfact::detail {

/// The kernel of one verb on one path. Arguments have been checked by the time they come here.
template <class Scalar, class Exec>
class PointEngine {
 public:
  PointEngine(Path path, Op op) : label_(text(tools_prefix(path), "::", op, "_at_points")) {}
  PointEngine(const PointEngine&) = delete;
  PointEngine& operator=(const PointEngine&) = delete;
  virtual ~PointEngine() = default;

  virtual void apply(const Exec& exec, const PointWork<Scalar>& work) const = 0;

  /// Names what `apply` runs.
  virtual std::string describe() const = 0;

 protected:
  /// What Kokkos Tools call its launches.
  const std::string& label() const { return label_; }

 private:
  std::string label_;
};

template <class Scalar, class Exec>
using PointEnginePointer = std::unique_ptr<const PointEngine<Scalar, Exec>>;

/// The portable team kernel, which serves every basis. The tables must outlive it.
template <class Scalar, class Exec>
PointEnginePointer<Scalar, Exec> make_team_engine(const PointTables<Scalar>& tables, Op op);

}  // namespace sumfact::detail
