#include <sumfact/detail/operator/form.hpp>

#include <algorithm>
#include <vector>

#include <sumfact/detail/simd/operator.hpp>

namespace sumfact::detail {
namespace {

constexpr const char* kernel_names[] = {"unfused", "simd",  "columns", "faces",
                                        "points",  "tiles", "dense"};

constexpr const char* mesh_names[] = {"", ", for an affine mesh", ", for a trilinear mesh",
                                      ", for a mesh of order 2"};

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

}  // namespace

template <class Scalar>
const char* OperatorForm<Scalar>::obstacle_to_columns() const {
  const auto count = [&](const auto& holds) {
    return std::ranges::count_if(bases(), [&](const Basis* b) { return holds(*b); });
  };
  const auto collocated = count([](const Basis& b) { return b.shape.collocated; });
  return count([](const Basis& b) { return !b.suits_columns(); }) > 0
             ? "it needs tensor bases with one symmetric basis on all axes, and P <= Q <= 17"
         : collocated > 0 &&
                 collocated < count([](const Basis& b) { return b.sizes.nodes == b.sizes.points; })
             ? "it needs all bases with P = Q to be collocated, or none"
             : nullptr;
}

template <class Scalar>
const char* OperatorForm<Scalar>::obstacle_to_points() const {
  // With fewer points than this, too many lanes of a team are idle in the forward sums.
  constexpr Index least_points = 24;
  // The fullest element must not keep one team busy long after all others have finished.
  constexpr Index few_tiles = 128;
  constexpr Index teams_that_fill_a_gpu = 4096;
  return cloud.size < least_points * cloud.elements
             ? "its elements have too few points to fill a team each"
         : most_points > larger(few_tiles, cloud.size / teams_that_fill_a_gpu)
             ? "its points are clustered in a few elements"
             : nullptr;
}

template <class Scalar>
Offer OperatorForm<Scalar>::offer_packs() const {
  const char* const why =
      at_arbitrary_points ? "a host has no fused kernel at arbitrary points"
      : std::ranges::any_of(bases(), [](const Basis* b) { return b->sweeps == nullptr; })
          ? "Mapping::team was named"
      : simd::scratch_bytes(*this) > simd::most_worker_bytes
          ? "a pack of elements outgrows scratch memory"
          : nullptr;
  Offer offer{why == nullptr ? OperatorKernel::simd : OperatorKernel::none};
  offer.decline(OperatorKernel::simd, why);
  return offer;
}

template <class Scalar>
const TilePlan<Scalar>& OperatorForm<Scalar>::tiles() const {
  const auto plan = [&] { return std::make_shared<const TilePlan<Scalar>>(plan_tiles(*this)); };
  if (tile_plan == nullptr && bases().size() == 2 && all_bases[0] == all_bases[1] &&
      signature.in.count == 1) {
    // `apply_operator` makes such a form at each call, so the basis keeps its plan.
    const Quantities& from = signature.in.fields[0];
    const Quantities& to = signature.out.fields[0];
    const std::lock_guard lock(out(0).tile_plans_mutex);
    auto& kept = out(0).tile_plans[{from.components, from.derivatives.bits, to.components,
                                    to.derivatives.bits}];
    tile_plan = kept = kept == nullptr ? plan() : kept;
  } else if (tile_plan == nullptr) {
    tile_plan = plan();
  }
  return *tile_plan;
}

template <class Scalar>
std::string OperatorForm<Scalar>::name_of(const Offer& offer) const {
  const std::string shapes = list_distinct(bases(), [](const Basis& b) {
    return b.is_dense() ? text(b.sizes.points, " x ", b.sizes.nodes) : detail::name_of(b.shape);
  });
  return text(kernel_names[index_of(offer.kernel)], shapes.empty() ? "" : " ", shapes,
              !offer                                 ? ""
              : offer.kernel == OperatorKernel::simd ? ", " + simd::describe(*this)
              : offer.kernel == OperatorKernel::points
                  ? ", a team for each element"
                  : text(", ", offer.items, " elements to a team", offer.manner,
                         mesh_names[index_of(offer.mesh)]));
}

template <class Scalar>
std::string OperatorForm<Scalar>::reason_for(const Offer& offer) const {
  if (bases().empty()) {
    return "it has no field, so the kernel of its physics is all that runs";
  }
  if (offer && offer.kernel != OperatorKernel::tiles) {
    return offer.kernel == OperatorKernel::simd    ? "it runs on a host"
           : offer.kernel == OperatorKernel::dense ? "its bases are dense and small"
                                                   : "its sizes are listed";
  }
  const auto sizes = [](const Basis& b) {
    return text("Sizes<", std::ranges::max(b.shape.nodes), ", ", b.shape.points[0], ">");
  };
  std::string reasons;
  for (int k = 0; k < std::ssize(offer.obstacles); ++k) {
    if (const char* const why = offer.obstacles[k]) {
      // A shared library has its own copy of the text, so its address would not do.
      const bool names_sizes = std::string_view(why) == sizes_are_not_listed;
      reasons += text(reasons.empty() ? "" : "; ", "not ", kernel_names[k], ", since ", why,
                      names_sizes ? ", which are " + list_distinct(bases(), sizes) : "");
    }
  }
  return reasons;
}

template struct OperatorForm<float>;
template struct OperatorForm<double>;

}  // namespace sumfact::detail
