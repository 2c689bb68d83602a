// One of libCEED's bases on sumfact's SIMD kernels, for arrays in the order of libCEED's CPU
// backends.
#pragma once

#include <ceed.h>

#include <array>
#include <deque>
#include <map>
#include <optional>

#include <sumfact/detail/simd/kernels.hpp>

namespace sumfact::detail::ceed {

/// The arrays and the mode of one call.
struct Application {
  CeedTransposeMode transpose;
  CeedEvalMode mode;
  const CeedScalar* in;
  CeedScalar* out;
  Update update;
};

/// Like libCEED's own, it serves one thread at a time. Its members throw std::invalid_argument, and
/// the constructors do so for any basis past sumfact's limits.
class HostBasis {
 public:
  HostBasis(int dim, const Basis1D& line, int components);

  /// A dense basis. Each mode's table is (dir, point, node), with up to three directions.
  HostBasis(int nodes, int points, int components,
            const std::map<CeedEvalMode, std::vector<double>>& tables);

  HostBasis(const HostBasis&) = delete;
  HostBasis& operator=(const HostBasis&) = delete;
  ~HostBasis() = default;

  bool serves(CeedEvalMode mode) const { return modes_.contains(mode); }
  bool serves_points(CeedEvalMode mode) const {
    return serves(mode) && at_points_ && at_points_->refusal.empty();
  }

  void apply(const Application& call, int elements);

  /// For one element, whose `count` points have the coordinates `x`.
  void apply_at_points(const Application& call, int count, const CeedScalar* x);

 private:
  struct Mode {
    ElementSizes sizes;
    std::array<Op, 2> verbs;  // Like all below, by CeedTransposeMode.
    std::array<simd::Kernel<Batch<CeedScalar>>, 2> kernels{};
    std::array<simd::Kernel<PointWork<CeedScalar>>, 2> point_kernels{};  // Made at their first use.
  };

  template <class Tables>
  void add_mode(CeedEvalMode mode, const Tables& tables, ElementSizes sizes, bool has_directions);

  /// A worker that does all the work.
  simd::Worker worker(std::size_t scratch_bytes);

  struct alignas(simd::cache_line_bytes) CacheLine {
    std::byte bytes[simd::cache_line_bytes];
  };

  int components_;
  std::deque<std::vector<CeedScalar>> entries_;  // Of the tables, which point into them.
  std::optional<TensorTables<CeedScalar>> tensor_;
  std::optional<PointTables<CeedScalar>> at_points_;
  std::deque<DenseTables<CeedScalar>> dense_;
  std::map<CeedEvalMode, Mode> modes_;
  std::vector<CacheLine> scratch_;
};

}  // namespace sumfact::detail::ceed
