#include <sumfact/detail/fused/basis.hpp>

#include <limits>

#include <sumfact/detail/fused/tile_sweep.hpp>

#include "portable/simd_engine.hpp"
#include "portable/team_policy.hpp"
#include "simd/fused.hpp"

namespace sumfact::detail {
namespace {

/// As EvaluatorKernel lays them out.
Index tile_entries(const Shape& shape, const Signature& signature) {
  const Index parts = signature.gradients() ? 1 + shape.dim : 1;
  return shape.num_nodes() + level_offset(shape, shape.dim) +
         parts * signature.components() * shape.num_points();
}

}  // namespace

template <class Scalar, class Exec>
FusedBasis<Scalar, Exec>::FusedBasis(const Exec& exec, const TensorTables<Scalar>& tables,
                                     [[maybe_unused]] Mapping mapping)
    : shape_(tables.shape()), device_(device_of(exec)) {
  if constexpr (is_host<Exec>) {
    sweeps_ = mapping == Mapping::team ? nullptr
                                       : std::make_shared<const simd::FusedSweeps<Scalar>>(tables);
  } else {
    folded_ = narrow<Scalar>("TensorBasis", column_tables(tables.axes()));
    folded_on_device_ = folded_.empty() ? nullptr : tables.upload(folded_);
  }
}

template <class Scalar, class Exec>
void FusedBasis<Scalar, Exec>::check(const char* call, const Exec& exec, const Signature& signature,
                                     Index elements) const {
  if (signature.dim != shape_.dim) {
    refuse(call, "expected a basis of dimension ", signature.dim, ", like In and Out, got ",
           shape_.dim);
  }
  if (elements < 0 || elements > std::numeric_limits<int>::max()) {
    refuse(call, "expected from 0 to 2^31 - 1 elements, got ", elements);
  }
  if (device_of(exec) != device_) {
    refuse(call, "expected exec to be on device ", device_, " like the basis, got device ",
           device_of(exec));
  }
  const std::size_t bytes = tile_entries(shape_, signature) * sizeof(Scalar);
  if (bytes > most_worker_bytes) {
    refuse(call, "expected an element's values at all nodes and points to take at most ",
           most_worker_bytes, " bytes, got ", bytes);
  }
}

template <class Scalar, class Exec>
bool FusedBasis<Scalar, Exec>::runs_in_packs(const Signature& signature) const {
  return sweeps_ && sweeps_->scratch_bytes(signature) <= most_worker_bytes;
}

template <class Scalar, class Exec>
void FusedBasis<Scalar, Exec>::run_in_packs(
    [[maybe_unused]] const Exec& exec, [[maybe_unused]] const Signature& signature,
    [[maybe_unused]] int elements, [[maybe_unused]] const ElementData& data,
    [[maybe_unused]] const PackCallbacks<Scalar>& callbacks) const {
  if constexpr (is_host<Exec>) {
    run_workers(exec, label_, elements, sweeps_->scratch_bytes(signature),
                [&](const simd::Worker& worker) {
                  sweeps_->run(signature, elements, data, callbacks, worker);
                });
  }
}

template <class Scalar, class Exec>
TileLaunch FusedBasis<Scalar, Exec>::tile_launch(const Signature& signature) const {
  constexpr TeamStyle style = style_of<Exec>;
  const auto size = static_cast<int>(tile_entries(shape_, signature));
  const bool near = size * sizeof(Scalar) <= style.scratch_bytes;
  const int threads = round_up(divide_up(shape_.largest_size(), 2), style.wave);
  // Level 1 is allocated for every team that can be resident, so few are launched.
  return {team_size<Exec>(smaller(threads, TileLaunch::most_threads)),
          static_cast<int>(near ? max_grid_blocks : 256), near ? 0 : 1, size};
}

template <class Scalar, class Exec>
Description FusedBasis<Scalar, Exec>::describe(const Signature& signature, int column_items) const {
  const auto described = [&](const char* kernel, const std::string& details, const char* reason) {
    return Description{Path::portable, text(kernel, " ", name_of(shape_), ", ", details), reason};
  };
  if (column_items > 0) {
    return described("columns", text(column_items, " elements to a team"), "its sizes are listed");
  }
  if (runs_in_packs(signature)) {
    return described("simd", sweeps_->describe(signature), "it runs on a host");
  }
  const TileLaunch launch = tile_launch(signature);
  return described("team",
                   text(launch.threads, " threads, level-", launch.scratch_level, " scratch"),
                   is_host<Exec>     ? "Mapping::team was named, or a pack outgrows scratch memory"
                   : folded_.empty() ? "columns need one symmetric basis on all axes, with Q >= P"
                                     : "its sizes are not listed, or are too large for columns");
}

#define SUMFACT_INSTANTIATE(Exec)         \
  template class FusedBasis<float, Exec>; \
  template class FusedBasis<double, Exec>;
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE)

}  // namespace sumfact::detail
