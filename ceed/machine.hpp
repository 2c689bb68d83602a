// Where the verbs of a basis run: on the SIMD kernels of a host, or on the HIP path of a GPU.
#pragma once

#include <ceed.h>

#include <functional>
#include <memory>
#include <span>

#include <sumfact/detail/basis/dense_tables.hpp>
#include <sumfact/detail/kernels/points/cloud.hpp>
#include <sumfact/detail/points/tables.hpp>

namespace sumfact::detail::ceed {

/// Each basis has one of its own, which must outlive what it makes. So must the tables.
class Machine {
 public:
  using Verb = std::function<void(Op, const Batch<CeedScalar>&)>;
  using PointVerb = std::function<void(const PointWork<CeedScalar>&)>;

  Machine() = default;
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  virtual ~Machine() = default;

  /// Where the arrays of its verbs lie.
  virtual CeedMemType memory() const = 0;

  /// Copies entries there. They stay as long as the result lives.
  virtual std::shared_ptr<const CeedScalar> upload(const std::vector<CeedScalar>& entries) = 0;

  // These throw Unavailable if a kernel cannot be compiled.
  virtual Verb verbs_of(const TensorTables<CeedScalar>& tables) = 0;
  virtual Verb verbs_of(const DenseTables<CeedScalar>& tables) = 0;
  virtual PointVerb verb_of(const PointTables<CeedScalar>& tables, Op op) = 0;
};

std::unique_ptr<Machine> make_host();

/// Whether this build has a HIP path.
bool has_gpu();

/// It is the current device, and launches on its default stream, as libCEED's backends do. `ceed`
/// is one of those, which allocates for it.
std::unique_ptr<Machine> make_gpu(Ceed ceed);

}  // namespace sumfact::detail::ceed
