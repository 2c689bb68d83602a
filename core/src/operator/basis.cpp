#include <sumfact/detail/operator/basis.hpp>

#include <limits>
#include <utility>

#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/simd/operator.hpp>

namespace sumfact::detail {
namespace {

/// The scalars that the team kernel keeps for an element: its nodes, the work array, and each part
/// of each component at the points.
Index team_scratch_size(const Shape& shape, const Signature& signature) {
  const Index parts = signature.gradients() ? 1 + shape.dim : 1;
  return shape.num_nodes() + shape.work_offset(shape.dim) +
         parts * signature.components() * shape.num_points();
}

}  // namespace

template <class Scalar>
OperatorBasis<Scalar>::OperatorBasis(const TensorTables<Scalar>& tables, Dispatcher dispatcher,
                                     TeamStyle style)
    : dispatcher_(std::move(dispatcher)),
      style_(style),
      shape_(tables.shape()),
      tables_(tables.on_device()) {
  if (style_.host_threads == 0) {
    column_tables_ = narrow<Scalar>("TensorBasis", detail::column_tables(tables.axes()));
    column_tables_on_device_ = column_tables_.empty() ? nullptr : tables.upload(column_tables_);
  } else if (dispatcher_.mapping() != Mapping::team) {
    sweeps_ = std::make_shared<const simd::OperatorSweeps<Scalar>>(tables);
  }
}

template <class Scalar>
void OperatorBasis<Scalar>::check(const char* call, int device, const Signature& signature,
                                  Index elements) const {
  if (signature.dim != shape_.dim) {
    refuse(call, "expected a basis of dimension ", signature.dim, ", like In and Out, got ",
           shape_.dim);
  }
  if (elements < 0 || elements > std::numeric_limits<int>::max()) {
    refuse(call, "expected from 0 to 2^31 - 1 elements, got ", elements);
  }
  dispatcher_.check_device(call, "exec", device);
  const std::size_t bytes = team_scratch_size(shape_, signature) * sizeof(Scalar);
  if (bytes > simd::most_worker_bytes) {
    refuse(call, "expected an element's values at all nodes and points to take at most ",
           simd::most_worker_bytes, " bytes, got ", bytes);
  }
}

template <class Scalar>
const simd::OperatorSweeps<Scalar>* OperatorBasis<Scalar>::sweeps_for(
    const Signature& signature) const {
  const bool fits = sweeps_ && sweeps_->scratch_bytes(signature) <= simd::most_worker_bytes;
  return fits ? sweeps_.get() : nullptr;
}

template <class Scalar>
OperatorTeams OperatorBasis<Scalar>::teams_for(const Signature& signature) const {
  // Kokkos allocates level-1 scratch for every team that can be resident, so few are launched.
  constexpr int most_teams_in_level_1 = 256;
  const auto size = static_cast<int>(team_scratch_size(shape_, signature));
  const bool fits_level_0 = size * static_cast<int>(sizeof(Scalar)) <= style_.scratch_bytes;
  const int threads = round_up(divide_up(shape_.largest_size(), 2), style_.wave);
  return {style_.team_size(smaller(threads, OperatorTeams::most_threads)),
          fits_level_0 ? static_cast<int>(max_grid_blocks) : most_teams_in_level_1,
          fits_level_0 ? 0 : 1, size};
}

template <class Scalar>
Description OperatorBasis<Scalar>::describe(const Signature& signature, Path path,
                                            OperatorKernel kernel, int items) const {
  const auto described = [&](const char* name, const std::string& details, const char* reason) {
    return Description{path, text(name, " ", name_of(shape_), ", ", details), reason};
  };
  if (kernel == OperatorKernel::columns) {
    return described("columns", text(items, " elements to a team"), "its sizes are listed");
  }
  if (kernel == OperatorKernel::simd) {
    return described("simd", sweeps_->describe(signature), "it runs on a host");
  }
  const OperatorTeams teams = teams_for(signature);
  const char* const reason =
      style_.host_threads > 0  ? "Mapping::team was named, or a pack outgrows scratch memory"
      : column_tables_.empty() ? "columns need one symmetric basis on all axes, with Q >= P"
                               : "its sizes are not listed, or are too large for columns";
  return described("team", text(teams.threads, " threads, level-", teams.scratch_level, " scratch"),
                   reason);
}

template class OperatorBasis<float>;
template class OperatorBasis<double>;

}  // namespace sumfact::detail
