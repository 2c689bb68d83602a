#include <sumfact/restriction.hpp>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include <sumfact/detail/message.hpp>
#include <sumfact/detail/operator/access.hpp>
#include <sumfact/detail/spaces.hpp>

#include "host_copy.hpp"
#include "restriction/census.hpp"
#include "restriction/impl.hpp"

namespace sumfact {
namespace detail {
namespace {

/// Names the first index that is no unknown.
template <class Exec, class Integer>
void refuse_indices(const HostArray<Integer>& given, const RestrictionImpl<Exec>& made) {
  for (int e = 0; e < made.elements; ++e) {
    for (int node = 0; node < made.nodes; ++node) {
      if (const Index index = given(e, node); index < 0 || index >= made.unknowns) {
        refuse("Restriction",
               made.unknowns == 0 ? "expected no indices, since there are no unknowns"
                                  : text("expected indices from 0 to ", made.unknowns - 1),
               ", got ", index, " at element ", e, ", node ", node);
      }
    }
  }
}

/// The indices by element node. Throws std::invalid_argument.
template <class Exec, class Integer>
Kokkos::View<int*, typename Exec::memory_space> checked_indices(const Exec& exec,
                                                                const Array<const Integer>& given,
                                                                bool on_host,
                                                                const RestrictionImpl<Exec>& made) {
  const Index elements = made.elements;
  const Index nodes = made.nodes;
  const auto strides =
      Argument("Restriction", "indices", given).match({{"elem", elements}, {"node", nodes}});
  const DeviceArray<Integer, Exec> source(exec, given, on_host);
  const auto indices = allocate<int>(exec, "sumfact::indices", elements * nodes);
  if (count_over(exec, elements,
                 CopyIndices<Integer>{source.data(), strides[0], strides[1], indices.data(),
                                      made.nodes, made.unknowns}) > 0) {
    refuse_indices(HostArray<Integer>(exec, given, on_host, strides), made);
  }
  return indices;
}

/// Sorts the element nodes by their rows.
template <class Exec>
void transpose_indices(const Exec& exec, const Census<Exec>& census, RestrictionImpl<Exec>& impl) {
  const std::vector<int> rows = to_host(exec, census.rows);
  std::vector<Index> counts = to_host(exec, census.counts);
  std::vector<Index> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  std::vector<Index> nodes(rows.size());
  for (Index node = 0; node < std::ssize(rows); ++node) {
    nodes[starts[rows[node] + Index{1}] - counts[rows[node]]--] = node;
  }
  impl.row_starts = to_device(exec, "sumfact::row_starts", starts);
  impl.row_nodes = to_device(exec, "sumfact::row_nodes", nodes);
  impl.row_unknowns = to_device(exec, "sumfact::row_unknowns", census.unknowns);
}

template <class Exec>
void list_prefetches(const Exec& exec, const Census<Exec>& census, RestrictionImpl<Exec>& impl) {
  // The cache lines that this many element nodes have used are taken to be in cache still.
  constexpr Index recent = 4096;
  const int rows_in_line = census.unknowns.empty() ? RestrictionImpl<Exec>::prefetch_group : 1;
  std::vector<Index> last_use(divide_up<Index>(census.counts.size(), rows_in_line), -recent);
  std::vector<Index> starts{0};
  std::vector<int> groups;
  for (Index e = 0; e < impl.elements; ++e) {
    for (Index node = e * impl.nodes; node < (e + 1) * impl.nodes; ++node) {
      if (node - std::exchange(last_use[census.rows(node) / rows_in_line], node) >= recent) {
        groups.push_back(census.indices(node) / RestrictionImpl<Exec>::prefetch_group);
      }
    }
    starts.push_back(std::ssize(groups));
  }
  impl.prefetch_starts = to_device(exec, "sumfact::prefetches", starts);
  impl.prefetch_groups = to_device(exec, "sumfact::prefetches", groups);
}

/// Fills in all of `made` that follows from its indices. Its nodes may be only some of those that
/// write to a vector at once. Then `made` comes with its indices as kernels get them, and otherwise
/// with none.
template <class Exec>
void connect_nodes(const Exec& exec, const Kokkos::View<int*, typename Exec::memory_space>& indices,
                   RestrictionImpl<Exec>& made) {
  const Census<Exec> census(exec, indices, made.elements, made.nodes, made.unknowns);
  bool shared = true;
  if (made.indices.size() == 0) {
    made.indices = allocate<int>(exec, "sumfact::indices", indices.size());
    shared = census.mark_unshared(exec, made.indices);
  }
  made.one_to_one = !shared && static_cast<Index>(indices.size()) == made.unknowns;
  made.repeats = shared && census.has_repeats(exec);
  if (shared && made.repeatable) {
    transpose_indices(exec, census, made);
  }
  if constexpr (is_host<Exec>) {
    list_prefetches(exec, census, made);
  }
}

}  // namespace

template <class Exec>
std::shared_ptr<const RestrictionImpl<Exec>> select_nodes(const Exec& exec,
                                                          const RestrictionImpl<Exec>& whole,
                                                          const NodeSelection& selection) {
  const std::vector<int> all_indices = to_host(exec, whole.indices);
  const std::vector<signed char> all_signs = to_host(exec, whole.signs);
  const std::size_t size = selection.element_nodes.size();
  std::vector<int> indices;
  std::vector<int> marked;
  for (const Index node : selection.element_nodes) {
    indices.push_back(all_indices[node] & ~unshared_bit);
    marked.push_back(selection.takes_each_once ? all_indices[node] : indices.back());
  }
  const bool flips =
      std::find(selection.signs.begin(), selection.signs.end(), -1) != selection.signs.end();
  std::vector<signed char> signs(
      all_signs.empty() && !flips ? 0 : size * larger(1, whole.mask_components));
  for (std::size_t k = 0; k < signs.size(); ++k) {
    const std::size_t from = k / size * all_indices.size() + selection.element_nodes[k % size];
    signs[k] = static_cast<signed char>((all_signs.empty() ? 1 : all_signs[from]) *
                                        (flips ? selection.signs[k % size / selection.nodes] : 1));
  }
  RestrictionImpl<Exec> made;
  made.device = whole.device;
  made.elements = static_cast<int>(size / selection.nodes);
  made.nodes = selection.nodes;
  made.unknowns = whole.unknowns;
  made.repeatable = whole.repeatable;
  made.mask_components = whole.mask_components;
  made.signs = to_device(exec, "sumfact::signs", signs);
  made.indices = to_device(exec, "sumfact::indices", marked);
  connect_nodes(exec, to_device(exec, "sumfact::indices", indices), made);
  return std::make_shared<const RestrictionImpl<Exec>>(made);
}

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
  detail::RestrictionImpl<Exec> made;
  made.device = detail::device_of(exec);
  made.elements = static_cast<int>(extents[0]);
  made.nodes = static_cast<int>(extents[1]);
  made.unknowns = static_cast<int>(num_unknowns);
  made.repeatable = scatter == Scatter::repeatable;
  detail::connect_nodes(exec,
                        narrow ? detail::checked_indices(exec, indices.narrow, on_host, made)
                               : detail::checked_indices(exec, indices.wide, on_host, made),
                        made);
  impl_ = std::make_shared<const detail::RestrictionImpl<Exec>>(made);
}

template <class Exec>
int Restriction<Exec>::num_elements() const {
  return impl_->elements;
}

template <class Exec>
int Restriction<Exec>::num_nodes() const {
  return impl_->nodes;
}

template <class Exec>
int Restriction<Exec>::num_unknowns() const {
  return impl_->unknowns;
}

#define SUMFACT_INSTANTIATE(Class, Exec)                                                       \
  template void Class<Exec>::connect(const Exec&, const detail::Integers&, bool, std::int64_t, \
                                     Scatter);                                                 \
  template std::shared_ptr<const detail::RestrictionImpl<Exec>> detail::select_nodes(          \
      const Exec&, const detail::RestrictionImpl<Exec>&, const detail::NodeSelection&);        \
  template int Class<Exec>::num_elements() const;                                              \
  template int Class<Exec>::num_nodes() const;                                                 \
  template int Class<Exec>::num_unknowns() const;
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE, Restriction)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact
