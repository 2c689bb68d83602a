#include <sumfact/restriction.hpp>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include <sumfact/detail/message.hpp>
#include <sumfact/detail/operator/access.hpp>
#include <sumfact/detail/spaces.hpp>

#include "indices.hpp"
#include "restriction/impl.hpp"
#include "restriction/multiplicities.hpp"
#include "strips.hpp"

namespace sumfact {
namespace detail {

/// Copies the indices and the signs of a NodeSelection. A row is a new element, and its entries are
/// its nodes.
struct SelectNodes {
  FieldAccess<const double> whole;  ///< It has no vector.

  const Face* faces;
  const int* subset;
  int side;
  const int* node_table;
  const signed char* orientation_signs;  ///< It is null if all are 1.
  const int* renumbering;

  int* indices;
  signed char* signs;
  int nodes;
  int sign_components;  ///< It is 0 if the result has no signs.
  Index size;

  template <class AnyStrip>
  KOKKOS_FUNCTION void operator()(const AnyStrip& strip) const {
    const Index listed = subset == nullptr ? strip.row : subset[strip.row];
    const int element =
        faces == nullptr ? static_cast<int>(listed) : faces[listed].sides[side].element;
    const int orientation = faces == nullptr ? 0 : faces[listed].sides[side].orientation;
    const signed char factor = orientation_signs == nullptr ? 1 : orientation_signs[orientation];
    // Several faces may take one node of an element, which then shares its unknown after all.
    const int kept_bits = faces == nullptr ? ~0 : ~unshared_bit;
    for (int k = 0; k < strip.count; ++k) {
      const ElementNode from{element, node_table[orientation * nodes + strip.start + k]};
      const int index = whole.locate(element, from.node) & kept_bits;
      indices[strip.first + k] =
          renumbering == nullptr ? index
                                 : renumbering[whole.unknown_of(index)] | (index & unshared_bit);
      for (int c = 0; c < sign_components; ++c) {
        signs[c * size + strip.first + k] = as_gathered(whole, from, c, factor);
      }
    }
  }
};

namespace {

/// Sorts the element nodes by their rows.
template <class Exec>
void transpose_indices(const Exec& exec, const Multiplicities<Exec>& uses,
                       RestrictionImpl<Exec>& impl) {
  std::vector<int> rows = to_host(exec, uses.rows);
  for (int& row : rows) {
    row &= ~unshared_bit;
  }
  std::vector<Index> counts = to_host(exec, uses.counts);
  std::vector<Index> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  std::vector<Index> nodes(rows.size());
  for (Index node = 0; node < std::ssize(rows); ++node) {
    nodes[starts[rows[node] + Index{1}] - counts[rows[node]]--] = node;
  }
  impl.row_starts = to_device(exec, "sumfact::row_starts", starts);
  impl.row_nodes = to_device(exec, "sumfact::row_nodes", nodes);
  impl.row_unknowns = to_device(exec, "sumfact::row_unknowns", uses.unknowns);
}

template <class Exec>
void list_prefetches(const Exec& exec, const Multiplicities<Exec>& uses,
                     RestrictionImpl<Exec>& impl) {
  // The cache lines that this many element nodes have used are taken to be in cache still.
  constexpr Index recent = 4096;
  const int rows_in_line = uses.unknowns.empty() ? RestrictionImpl<Exec>::prefetch_group : 1;
  std::vector<Index> last_use(divide_up<Index>(uses.counts.size(), rows_in_line), -recent);
  std::vector<Index> starts{0};
  std::vector<int> groups;
  for (Index e = 0; e < impl.elements; ++e) {
    for (Index node = e * impl.nodes; node < (e + 1) * impl.nodes; ++node) {
      if (node - std::exchange(last_use[(uses.rows(node) & ~unshared_bit) / rows_in_line], node) >=
          recent) {
        groups.push_back((uses.indices(node) & ~unshared_bit) /
                         RestrictionImpl<Exec>::prefetch_group);
      }
    }
    starts.push_back(std::ssize(groups));
  }
  impl.prefetch_starts = to_device(exec, "sumfact::prefetches", starts);
  impl.prefetch_groups = to_device(exec, "sumfact::prefetches", groups);
}

/// Adds the tables that a repeatable scatter needs, and those that a host does.
template <class Exec>
void add_tables(const Exec& exec, const Multiplicities<Exec>& uses, bool is_shared,
                RestrictionImpl<Exec>& made) {
  if (is_shared && made.repeatable) {
    transpose_indices(exec, uses, made);
  }
  if constexpr (is_host<Exec>) {
    list_prefetches(exec, uses, made);
  }
}

/// Lets a scatter store the last unknowns, unless so many of them are unused that it is faster to
/// clear them all.
template <class Exec>
void find_unshared(const Exec& exec, const Multiplicities<Exec>& uses,
                   RestrictionImpl<Exec>& made) {
  if (std::ssize(uses.counts) == made.unknowns) {
    const int first = uses.first_unshared_row(exec, 0);
    const auto unused = uses.unused_rows(exec, first);
    if (std::ssize(unused) <= (made.unknowns - first) / 4) {
      made.first_unshared = first;
      made.unused = unused;
    }
  }
}

template <class Exec>
Multiplicities<Exec> multiplicities_of(const Exec& exec, const RestrictionImpl<Exec>& restriction) {
  return {exec, restriction.indices, restriction.elements, restriction.nodes, restriction.unknowns};
}

}  // namespace

template <class Exec>
std::vector<int> elements_with_repeats(const Exec& exec, const RestrictionImpl<Exec>& restriction) {
  return restriction.one_to_one()
             ? std::vector<int>()
             : multiplicities_of(exec, restriction).elements_with_repeats(exec);
}

template <class Exec>
std::shared_ptr<const RestrictionImpl<Exec>> select_nodes(const Exec& exec,
                                                          const RestrictionImpl<Exec>& whole,
                                                          const NodeSelection& selection) {
  RestrictionImpl<Exec> made;
  made.device = whole.device;
  made.elements = selection.elements;
  made.nodes =
      static_cast<int>(selection.nodes.size() / larger<std::size_t>(1, selection.signs.size()));
  made.unknowns = selection.unknowns.value_or(whole.unknowns);
  made.repeatable = whole.repeatable;
  made.mask_components = whole.mask_components;
  const Index size = Index{made.elements} * made.nodes;
  const bool flips = std::ranges::count(selection.signs, -1) > 0;
  const int sign_components =
      flips || whole.signs.size() > 0 ? larger(1, whole.mask_components) : 0;
  made.indices = allocate<int>(exec, "sumfact::indices", size);
  made.signs = allocate<signed char>(exec, "sumfact::signs", size * sign_components);
  Uploads<Exec> tables;
  launch_strips(
      exec, kernel_labels().census, made.elements, made.nodes,
      SelectNodes{whole.access(), selection.faces, selection.subset, selection.side,
                  tables.add(exec, selection.nodes),
                  flips ? tables.add(exec, selection.signs) : nullptr, selection.renumbering,
                  made.indices.data(), made.signs.data(), made.nodes, sign_components, size});
  fence(exec, kernel_labels().census);
  mark_constraints(exec, made);
  // Cells are listed once each, so only faces can share an unknown that the whole does not.
  const bool has_faces = selection.faces != nullptr;
  const bool is_shared = has_faces || whole.sums_in_order();
  const bool is_whole = !has_faces && size == std::ssize(whole.indices) && !selection.unknowns;
  made.first_unshared = is_whole ? whole.first_unshared : made.unknowns;
  made.unused = is_whole ? whole.unused : made.unused;
  if (is_host<Exec> || (is_shared && made.repeatable) || selection.finds_unshared) {
    const Multiplicities<Exec> uses = multiplicities_of(exec, made);
    add_tables(exec, uses, is_shared, made);
    if (selection.finds_unshared) {
      find_unshared(exec, uses, made);
    }
  }
  return std::make_shared<const RestrictionImpl<Exec>>(made);
}

}  // namespace detail

template <class Exec>
void Restriction<Exec>::connect(const Exec& exec, const detail::Integers& indices, bool on_host,
                                std::int64_t num_unknowns, Scatter scatter) {
  using detail::Index;
  const auto extents = indices.layout().extents;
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
  const auto reject = [&](Index index, Index element, Index node) {
    detail::refuse("Restriction",
                   num_unknowns == 0
                       ? "expected no indices, since there are no unknowns"
                       : detail::text("expected indices from 0 to ", num_unknowns - 1),
                   ", got ", index, " at element ", element, ", node ", node);
  };
  const detail::Multiplicities<Exec> uses(
      exec, detail::copy_indices(exec, indices, on_host, made.unknowns, reject), made.elements,
      made.nodes, made.unknowns);
  made.indices = detail::allocate<int>(exec, "sumfact::indices", uses.indices.size());
  const bool is_shared = uses.mark_unshared(exec, made.indices);
  made.first_unshared =
      std::ssize(uses.counts) == made.unknowns ? uses.first_unshared_row(exec, 1) : made.unknowns;
  detail::add_tables(exec, uses, is_shared, made);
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

#define SUMFACT_INSTANTIATE(Class, Exec)                                                         \
  template void Class<Exec>::connect(const Exec&, const detail::Integers&, bool, std::int64_t,   \
                                     Scatter);                                                   \
  template std::shared_ptr<const detail::RestrictionImpl<Exec>> detail::select_nodes(            \
      const Exec&, const detail::RestrictionImpl<Exec>&, const detail::NodeSelection&);          \
  template std::vector<int> detail::elements_with_repeats(const Exec&,                           \
                                                          const detail::RestrictionImpl<Exec>&); \
  template int Class<Exec>::num_elements() const;                                                \
  template int Class<Exec>::num_nodes() const;                                                   \
  template int Class<Exec>::num_unknowns() const;
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE, Restriction)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact
