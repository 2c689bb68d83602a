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
#include "restriction/impl.hpp"

namespace sumfact {
namespace detail {
namespace {

/// The indices by element node. Throws std::invalid_argument.
template <class Exec, class Integer>
std::vector<int> checked_indices(const Exec& exec, const Array<const Integer>& given, bool on_host,
                                 Index unknowns) {
  const Index elements = given.layout.extents[0];
  const Index nodes = given.layout.extents[1];
  const HostArray<Integer> unknown_at(
      exec, given, on_host,
      Argument("Restriction", "indices", given).match({{"elem", elements}, {"node", nodes}}));

  std::vector<int> indices;
  indices.reserve(elements * nodes);
  for (Index e = 0; e < elements; ++e) {
    for (Index node = 0; node < nodes; ++node) {
      const Index index = unknown_at(e, node);
      if (index < 0 || index >= unknowns) {
        refuse("Restriction",
               unknowns == 0 ? "expected no indices, since there are no unknowns"
                             : text("expected indices from 0 to ", unknowns - 1),
               ", got ", index, " at element ", e, ", node ", node);
      }
      indices.push_back(static_cast<int>(index));
    }
  }
  return indices;
}

/// Gives each unknown that is in use a row, so that tables can have an entry for each row. Usually
/// an unknown is its own row. Where few of the unknowns are in use, that would take memory out of
/// all proportion to the indices, and only those get one.
class Rows {
 public:
  Rows(const std::vector<int>& indices, Index unknowns) : count_(unknowns) {
    if (unknowns > 2 * std::ssize(indices)) {
      unknowns_ = indices;
      std::sort(unknowns_.begin(), unknowns_.end());
      unknowns_.erase(std::unique(unknowns_.begin(), unknowns_.end()), unknowns_.end());
      count_ = std::ssize(unknowns_);
    }
  }

  Index count() const { return count_; }

  /// Empty if each unknown is its own row.
  const std::vector<int>& unknowns() const { return unknowns_; }

  Index of(int unknown) const {
    return unknowns_.empty()
               ? unknown
               : std::lower_bound(unknowns_.begin(), unknowns_.end(), unknown) - unknowns_.begin();
  }

 private:
  Index count_;
  std::vector<int> unknowns_;
};

/// Sorts the element nodes by their rows. `counts` says how many each row has.
template <class Exec>
void transpose_indices(const Exec& exec, const std::vector<int>& indices, const Rows& rows,
                       std::vector<Index> counts, RestrictionImpl<Exec>& impl) {
  std::vector<Index> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  std::vector<Index> nodes(indices.size());
  for (Index node = 0; node < std::ssize(indices); ++node) {
    const Index row = rows.of(indices[node]);
    nodes[starts[row + 1] - counts[row]--] = node;
  }
  impl.row_starts = to_device(exec, "sumfact::row_starts", starts);
  impl.row_nodes = to_device(exec, "sumfact::row_nodes", nodes);
  impl.row_unknowns = to_device(exec, "sumfact::row_unknowns", rows.unknowns());
}

template <class Exec>
void list_prefetches(const Exec& exec, const std::vector<int>& indices, const Rows& rows,
                     RestrictionImpl<Exec>& impl) {
  // The cache lines that this many element nodes have used are taken to be in cache still.
  constexpr Index recent = 4096;
  const int rows_in_line = rows.unknowns().empty() ? RestrictionImpl<Exec>::prefetch_group : 1;
  std::vector<Index> last_use(divide_up<Index>(rows.count(), rows_in_line), -recent);
  std::vector<Index> starts{0};
  std::vector<int> groups;
  for (Index e = 0; e < impl.elements; ++e) {
    for (Index node = e * impl.nodes; node < (e + 1) * impl.nodes; ++node) {
      if (node - std::exchange(last_use[rows.of(indices[node]) / rows_in_line], node) >= recent) {
        groups.push_back(indices[node] / RestrictionImpl<Exec>::prefetch_group);
      }
    }
    starts.push_back(std::ssize(groups));
  }
  impl.prefetch_starts = to_device(exec, "sumfact::prefetches", starts);
  impl.prefetch_groups = to_device(exec, "sumfact::prefetches", groups);
}

/// Fills in all of `made` that follows from its indices. Its nodes may be only some of those that
/// write to a vector at once. Then `marked` has its indices as kernels get them, and otherwise it
/// is empty.
template <class Exec>
void connect_nodes(const Exec& exec, std::vector<int> indices, const std::vector<int>& marked,
                   RestrictionImpl<Exec>& made) {
  const Rows rows(indices, made.unknowns);
  std::vector<Index> counts(rows.count());
  std::vector<int> last_elements(rows.count(), -1);
  for (int e = 0; e < made.elements; ++e) {
    for (Index node = Index{e} * made.nodes; node < (e + Index{1}) * made.nodes; ++node) {
      const Index row = rows.of(indices[node]);
      ++counts[row];
      made.repeats |= std::exchange(last_elements[row], e) == e;
    }
  }
  const bool shared =
      !marked.empty() || std::any_of(counts.begin(), counts.end(), [](Index n) { return n > 1; });
  made.one_to_one = !shared && std::ssize(indices) == made.unknowns;
  if (shared && made.repeatable) {
    transpose_indices(exec, indices, rows, counts, made);
  }
  if constexpr (is_host<Exec>) {
    list_prefetches(exec, indices, rows, made);
  }
  for (int& unknown : indices) {
    unknown |= counts[rows.of(unknown)] == 1 ? unshared_bit : 0;
  }
  made.indices = to_device(exec, "sumfact::indices", marked.empty() ? indices : marked);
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
  connect_nodes(exec, std::move(indices), marked, made);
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
  std::vector<int> copy = narrow
                              ? detail::checked_indices(exec, indices.narrow, on_host, num_unknowns)
                              : detail::checked_indices(exec, indices.wide, on_host, num_unknowns);
  detail::RestrictionImpl<Exec> made;
  made.device = detail::device_of(exec);
  made.elements = static_cast<int>(extents[0]);
  made.nodes = static_cast<int>(extents[1]);
  made.unknowns = static_cast<int>(num_unknowns);
  made.repeatable = scatter == Scatter::repeatable;
  detail::connect_nodes(exec, std::move(copy), {}, made);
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
