#include <sumfact/detail/operator/form.hpp>

#include <algorithm>
#include <limits>
#include <vector>

#include <sumfact/detail/kernels/operator/column_plan.hpp>
#include <sumfact/detail/simd/operator.hpp>

namespace sumfact::detail {
namespace {

/// The scalars that the team kernel keeps for an element: its nodes, the work array, and each part
/// of each component at the points.
Index team_scratch_size(const Shape& shape, const Signature& signature) {
  const Index parts = signature.gradients() ? 1 + shape.dim : 1;
  return shape.num_nodes() + shape.work_offset(shape.dim) +
         parts * signature.slots() * shape.num_points();
}

/// Joins what `name` says of each basis, leaving out repeats.
template <class Bases, class Name>
std::string list_distinct(const Bases& bases, const Name& name) {
  std::vector<std::string> seen;
  std::string joined;
  for (const auto* const basis : bases) {
    seen.push_back(name(*basis));
    if (std::count(seen.begin(), seen.end(), seen.back()) == 1) {
      joined += (joined.empty() ? "" : " and ") + seen.back();
    }
  }
  return joined;
}

/// What keeps the fastest fused kernel of GPUs from an operator.
template <class Scalar>
std::string obstacle_on_a_gpu(const OperatorForm<Scalar>& form) {
  using Basis = OperatorBasis<Scalar>;
  const auto bases = form.bases();
  const auto count = [&](const auto& holds) {
    return std::count_if(bases.begin(), bases.end(), [&](const Basis* b) { return holds(*b); });
  };
  if (const auto dense = count([](const Basis& b) { return b.is_dense(); }); dense > 0) {
    return dense < std::ssize(bases) ? "tensor and dense bases are not fused together"
           : form.has_vectors        ? "a GPU has no fused kernel for dense vector bases"
                                     : "its dense tables or its fields are too large to fuse";
  }
  if (form.on_faces) {
    return "on faces, the fastest kernel needs scalar fields in 2D or 3D that each list their "
           "Sizes, "
           "with one symmetric basis on all axes and P <= Q <= 16";
  }
  if (form.at_arbitrary_points && !form.suits_a_team_for_each_element()) {
    return "its elements have too few points to fill a team each, or some have too many";
  }
  if (!form.has_vectors && count([](const Basis& b) { return !b.shape.uniform; }) > 0) {
    return "the fastest kernel needs the same 1D basis on all axes";
  }
  if (!form.at_arbitrary_points && count([](const Basis& b) { return !b.suits_columns(); }) > 0) {
    return text("columns need symmetric bases with P <= Q <= ", ColumnPlan::longest_column);
  }
  const auto square = count([](const Basis& b) { return b.sizes.nodes == b.sizes.points; });
  const auto collocated = count([](const Basis& b) { return b.shape.collocated; });
  if (!form.at_arbitrary_points && collocated > 0 && collocated < square) {
    return "columns need all bases with P = Q to be collocated, or none";
  }
  const std::string sizes = list_distinct(bases, [](const Basis& b) {
    return text("Sizes<", std::ranges::max(b.shape.nodes), ", ", b.shape.points[0], ">");
  });
  return "its fields do not each list their sizes, which are " + sizes +
         ", or an element or the physics is too large for the fastest kernel";
}

}  // namespace

template <class Scalar>
bool OperatorForm<Scalar>::suits_packs() const {
  const auto all = bases();
  return !at_arbitrary_points &&
         std::all_of(all.begin(), all.end(), [](const Basis* b) { return b->sweeps != nullptr; }) &&
         simd::scratch_bytes(*this) <= simd::most_worker_bytes;
}

template <class Scalar>
bool OperatorForm<Scalar>::suits_a_team_for_each_element() const {
  // With fewer points than this, too many lanes of a team are idle in the forward sums.
  constexpr Index least_points = 24;
  // The fullest element must not keep one team busy long after all others have finished.
  constexpr Index few_tiles = 128;
  constexpr Index teams_that_fill_a_gpu = 4096;
  return cloud.size >= least_points * cloud.elements &&
         most_points <= larger(few_tiles, cloud.size / teams_that_fill_a_gpu);
}

template <class Scalar>
void OperatorForm<Scalar>::check_fits_team(const char* call) const {
  const std::size_t bytes = team_scratch_size(out(0).shape, signature) * sizeof(Scalar);
  if (bytes > simd::most_worker_bytes) {
    refuse(call, "expected an element's values at all nodes and points to take at most ",
           simd::most_worker_bytes, " bytes, got ", bytes);
  }
}

template <class Scalar>
OperatorTeams OperatorForm<Scalar>::teams() const {
  // Kokkos allocates level-1 scratch for every team that can be resident, so few are launched.
  constexpr int most_teams_in_level_1 = 256;
  const Shape& shape = out(0).shape;
  const TeamStyle& style = out(0).style;
  const auto size = static_cast<int>(team_scratch_size(shape, signature));
  const bool fits_level_0 = size * static_cast<int>(sizeof(Scalar)) <= style.scratch_bytes;
  const int threads = round_up(divide_up(shape.largest_size(), 2), style.wave);
  return {style.team_size(smaller(threads, OperatorTeams::most_threads)),
          fits_level_0 ? static_cast<int>(max_grid_blocks) : most_teams_in_level_1,
          fits_level_0 ? 0 : 1, size};
}

template <class Scalar>
Unavailable OperatorForm<Scalar>::too_large_for_hip() const {
  return Unavailable(text("none of its fused kernels serves this operator, since ",
                          obstacle_on_a_gpu(*this), ". An operator of fields would run unfused"));
}

template <class Scalar>
std::string OperatorForm<Scalar>::name_of(FusedInfo fused) const {
  const std::string shapes = list_distinct(bases(), [](const Basis& b) {
    return b.is_dense() ? text(b.sizes.points, " x ", b.sizes.nodes) : detail::name_of(b.shape);
  });
  switch (fused.kernel) {
    case OperatorKernel::none:
      return "unfused " + shapes;
    case OperatorKernel::simd:
      return text("simd ", shapes, ", ", simd::describe(*this));
    case OperatorKernel::team:
      return text("team ", shapes, ", ", teams().threads, " threads, level-", teams().scratch_level,
                  " scratch");
    case OperatorKernel::points:
      return text("points ", shapes, ", a team for each element");
    default:
      constexpr const char* names[] = {"columns", "faces", "tiles", "dense"};
      return text(names[index_of(fused.kernel) - index_of(OperatorKernel::columns)], " ", shapes,
                  ", ", fused.items, " elements to a team");
  }
}

template <class Scalar>
std::string OperatorForm<Scalar>::reason_for(OperatorKernel kernel) const {
  switch (kernel) {
    case OperatorKernel::simd:
      return "it runs on a host";
    case OperatorKernel::dense:
      return "its bases are dense and small";
    case OperatorKernel::columns:
    case OperatorKernel::faces:
    case OperatorKernel::points:
      return "its sizes are listed";
    case OperatorKernel::tiles:
      return obstacle_on_a_gpu(*this);
    default:
      if (out(0).style.host_threads == 0 || out(0).dispatcher.wants_hip()) {
        return obstacle_on_a_gpu(*this);
      }
      return at_arbitrary_points ? "a host has no fused kernel at arbitrary points"
                                 : "Mapping::team was named, or a pack outgrows scratch memory";
  }
}

template <class Scalar>
OperatorForm<Scalar> single_basis_form(const char* call, const OperatorBasis<Scalar>& basis,
                                       const Signature& signature, Index elements, int device) {
  if (signature.dim != basis.sizes.dim) {
    refuse(call, "expected a basis of dimension ", signature.dim, ", like In and Out, got ",
           basis.sizes.dim);
  }
  if (elements < 0 || elements > std::numeric_limits<int>::max()) {
    refuse(call, "expected from 0 to 2^31 - 1 elements, got ", elements);
  }
  basis.dispatcher.check_device(call, "exec", device);
  OperatorForm<Scalar> form{signature, {&basis, &basis}, static_cast<int>(elements)};
  form.check_fits_team(call);
  form.tiles = plan_tiles(form, TileSearch::none);
  return form;
}

template struct OperatorForm<float>;
template struct OperatorForm<double>;
template OperatorForm<float> single_basis_form(const char*, const OperatorBasis<float>&,
                                               const Signature&, Index, int);
template OperatorForm<double> single_basis_form(const char*, const OperatorBasis<double>&,
                                                const Signature&, Index, int);

}  // namespace sumfact::detail
