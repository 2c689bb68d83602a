#include <sumfact/restriction.hpp>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include <sumfact/detail/fused/access.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/detail/spaces.hpp>

#include "fused/connectivity.hpp"
#include "host_copy.hpp"

namespace sumfact {
namespace detail {
namespace {

/// By place. Throws std::invalid_argument.
template <class Exec, class Integer>
std::vector<int> checked_copy(const Exec& exec, const Array<const Integer>& given, bool on_host,
                              Index unknowns) {
  const Index elements = given.layout.extents[0];
  const Index nodes = given.layout.extents[1];
  const Argument argument("Restriction", "indices", given);
  const auto strides = argument.match({{"elem", elements}, {"node", nodes}});
  const std::vector<Integer> fetched =
      to_host(exec, given.data, on_host ? 0 : span_of(given.layout));
  const Integer* const data = on_host ? given.data : fetched.data();

  std::vector<int> indices;
  indices.reserve(elements * nodes);
  for (Index e = 0; e < elements; ++e) {
    for (Index node = 0; node < nodes; ++node) {
      const Index index = data[e * strides[0] + node * strides[1]];
      if (index < 0 || index >= unknowns) {
        refuse("Restriction", "expected indices from 0 to ", unknowns - 1, ", got ", index,
               " at element ", e, ", node ", node);
      }
      indices.push_back(static_cast<int>(index));
    }
  }
  return indices;
}

/// Sorts the places by their unknowns. `counts` says how many each has.
template <class Exec>
void invert(const Exec& exec, const std::vector<int>& indices, std::vector<Index> counts,
            Connectivity<Exec>& connectivity) {
  std::vector<Index> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  std::vector<Index> places(indices.size());
  for (std::size_t place = 0; place < indices.size(); ++place) {
    const int unknown = indices[place];
    places[starts[unknown + 1] - counts[unknown]--] = static_cast<Index>(place);
  }
  connectivity.starts = to_device(exec, "sumfact::starts", starts);
  connectivity.places = to_device(exec, "sumfact::places", places);
}

template <class Exec>
void find_fresh(const Exec& exec, const std::vector<int>& indices, Connectivity<Exec>& mesh) {
  constexpr Index recent = 4096;  // The lines of this many places are still in a cache.
  std::vector<Index> last_use(divide_up<Index>(mesh.unknowns, Fresh::group), -recent);
  std::vector<Index> starts{0};
  std::vector<int> groups;
  for (Index e = 0; e < mesh.elements; ++e) {
    for (Index place = e * mesh.nodes; place < (e + 1) * mesh.nodes; ++place) {
      const int group = indices[place] / Fresh::group;
      if (place - std::exchange(last_use[group], place) >= recent) {
        groups.push_back(group);
      }
    }
    starts.push_back(std::ssize(groups));
  }
  mesh.fresh_starts = to_device(exec, "sumfact::fresh", starts);
  mesh.fresh_groups = to_device(exec, "sumfact::fresh", groups);
}

}  // namespace
}  // namespace detail

template <class Exec>
void Restriction<Exec>::connect(const Exec& exec, const detail::Integers& indices, bool on_host,
                                std::int64_t num_unknowns, Scatter scatter) {
  using detail::Index;
  const bool narrow = indices.narrow.layout.rank > 0;
  const auto extents = (narrow ? indices.narrow.layout : indices.wide.layout).extents;
  if (num_unknowns < 0 ||
      std::max<Index>({extents[0], extents[1], num_unknowns}) > std::numeric_limits<int>::max()) {
    detail::refuse("Restriction", "expected from 0 to 2^31 - 1 elements, nodes and unknowns, got ",
                   extents[0], ", ", extents[1], " and ", num_unknowns);
  }
  if (scatter != Scatter::atomic && scatter != Scatter::repeatable) {
    detail::refuse("Restriction", "expected scatter to be atomic or repeatable, got ",
                   detail::index_of(scatter));
  }
  std::vector<int> copy = narrow ? detail::checked_copy(exec, indices.narrow, on_host, num_unknowns)
                                 : detail::checked_copy(exec, indices.wide, on_host, num_unknowns);
  std::vector<Index> counts(num_unknowns);
  for (const int unknown : copy) {
    ++counts[unknown];
  }
  const bool shared = std::any_of(counts.begin(), counts.end(), [](Index n) { return n > 1; });

  detail::Connectivity<Exec> made;
  made.device = detail::device_of(exec);
  made.elements = static_cast<int>(extents[0]);
  made.nodes = static_cast<int>(extents[1]);
  made.unknowns = static_cast<int>(num_unknowns);
  made.one_to_one = !shared && copy.size() == counts.size();
  if (shared && scatter == Scatter::repeatable) {
    detail::invert(exec, copy, counts, made);
  }
  if constexpr (detail::is_host<Exec>) {
    detail::find_fresh(exec, copy, made);
  }
  for (int& unknown : copy) {
    unknown |= counts[unknown] == 1 ? detail::lone : 0;
  }
  made.indices = detail::to_device(exec, "sumfact::indices", copy);
  connectivity_ = std::make_shared<const detail::Connectivity<Exec>>(made);
}

template <class Exec>
int Restriction<Exec>::num_elements() const {
  return connectivity_->elements;
}

template <class Exec>
int Restriction<Exec>::num_nodes() const {
  return connectivity_->nodes;
}

template <class Exec>
int Restriction<Exec>::num_unknowns() const {
  return connectivity_->unknowns;
}

#define SUMFACT_INSTANTIATE(Exec) template class Restriction<Exec>;
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE)

}  // namespace sumfact
