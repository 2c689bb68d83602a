// Makes restrictions with constraints and signs. Both become one factor for each element node, and
// the new restriction shares all else with the old one.
#include <limits>
#include <vector>

#include <sumfact/detail/team_style.hpp>
#include <sumfact/restriction.hpp>

#include "counting.hpp"
#include "host_copy.hpp"
#include "labels.hpp"
#include "restriction/dependents.hpp"

namespace sumfact {
namespace detail {

/// Sets each entry to 1, or to 0 where the mask constrains it.
struct ReadMask {
  const bool* mask;
  Index unknown_stride;
  Index component_stride;
  signed char* is_free;  ///< By (unknown, comp).
  int components;

  KOKKOS_FUNCTION void operator()(Index unknown) const {
    for (int c = 0; c < components; ++c) {
      is_free[unknown * components + c] =
          mask[unknown * unknown_stride + c * component_stride] ? 0 : 1;
    }
  }
};

/// Keeps the constraints of an earlier mask, each of which now stands for `widened` entries.
struct KeepConstrained {
  const Index* earlier;
  signed char* is_free;
  int widened;

  KOKKOS_FUNCTION void operator()(Index k) const {
    for (int c = 0; c < widened; ++c) {
      is_free[earlier[k] * widened + c] = 0;
    }
  }
};

struct IsConstrained {
  const signed char* is_free;

  KOKKOS_FUNCTION bool operator()(Index entry) const { return is_free[entry] == 0; }
};

/// Gives each element node its earlier sign, or 0 where its unknown is constrained.
struct MaskSigns {
  FieldAccess<const double> earlier;  ///< It has no vector.
  const signed char* is_free;         ///< By (unknown, comp).
  signed char* signs;
  Index element_nodes;
  int components;

  KOKKOS_FUNCTION void operator()(Index node) const {
    const Index unknown = earlier.unknown_of(earlier.locate(0, node));
    for (int c = 0; c < components; ++c) {
      const signed char factor = is_free[unknown * components + c];
      signs[c * element_nodes + node] = as_gathered(earlier, {0, node}, c, factor);
    }
  }
};

/// Also counts the signs of -1, which a mark cannot stand for.
struct MarkConstraints {
  FieldAccess<const double> field;  ///< It has no vector.
  int* marked;

  KOKKOS_FUNCTION void operator()(Index node, Index& negative) const {
    const int sign = as_gathered(field, {0, node}, 0, 1);
    marked[node] = field.unknown_of(field.locate(0, node)) | (sign == 0 ? unshared_bit : 0);
    negative += sign < 0 ? 1 : 0;
  }
};

template <class Exec>
void mark_constraints(const Exec& exec, RestrictionImpl<Exec>& restriction) {
  restriction.marked_indices = {};
  if (restriction.signs.size() > 0 && restriction.mask_components == 0 &&
      (!is_host<Exec> || style_of_hosts().gpu())) {
    const auto marked = allocate<int>(exec, "sumfact::indices", restriction.indices.size());
    if (count_over(exec, kernel_labels().constrained, std::ssize(marked),
                   MarkConstraints{restriction.access(), marked.data()}) == 0) {
      restriction.marked_indices = marked;
    }
  }
}

template <class Exec>
void add_mask(const Exec& exec, RestrictionImpl<Exec>& restriction, const bool* mask,
              const std::array<Index, 2>& strides, int components) {
  const RestrictionImpl<Exec> earlier = restriction;
  restriction.mask_components = larger(components, earlier.mask_components);
  const int stored = larger(1, restriction.mask_components);
  const std::string& label = kernel_labels().constrained;
  const Index entries = Index{earlier.unknowns} * stored;
  const auto is_free = allocate<signed char>(exec, "sumfact::mask", entries);
  launch_range(exec, label, earlier.unknowns,
               ReadMask{mask, strides[0], strides[1], is_free.data(), stored});
  launch_range(exec, label, std::ssize(earlier.constrained),
               KeepConstrained{earlier.constrained.data(), is_free.data(),
                               stored / larger(1, earlier.mask_components)});
  restriction.constrained = list_where<Index>(exec, label, entries, IsConstrained{is_free.data()});

  const auto size = static_cast<Index>(earlier.indices.size());
  restriction.signs = allocate<signed char>(exec, "sumfact::signs", size * stored);
  launch_range(exec, label, size,
               MaskSigns{earlier.access(), is_free.data(), restriction.signs.data(), size, stored});
  mark_constraints(exec, restriction);
  fence(exec, "sumfact::constrained");
}

namespace {

/// What a restriction keeps of its dependents follows from its masks and its signs.
template <class Exec>
std::shared_ptr<const RestrictionImpl<Exec>> completed(const Exec& exec, const char* call,
                                                       RestrictionImpl<Exec>& made) {
  if (const auto earlier = made.dependents) {
    set_dependents(exec, call, made, earlier->given);
  }
  return std::make_shared<const RestrictionImpl<Exec>>(made);
}

template <class Exec, class Integer>
void multiply_signs(const Exec& exec, const Array<const Integer>& given, bool on_host,
                    RestrictionImpl<Exec>& restriction) {
  const char* const call = "Restriction::with_signs";
  const int elements = restriction.elements;
  const int nodes = restriction.nodes;
  const HostArray<Integer> factors(
      exec, given, on_host,
      Argument(call, "signs", given).match({{"elem", elements}, {"node", nodes}}));
  const auto size = static_cast<Index>(restriction.indices.size());
  const auto multiplied = [&](const auto& earlier, int components) {
    std::vector<signed char> signs = to_host(exec, earlier);
    signs.resize(size * components, 1);
    for (Index k = 0; k < std::ssize(signs); ++k) {
      const Integer sign = factors(k % size / nodes, k % nodes);
      if (sign != 1 && sign != -1) {
        refuse(call, "expected signs of 1 or -1, got ", sign, " at element ", k / nodes, ", node ",
               k % nodes);
      }
      signs[k] = static_cast<signed char>(signs[k] * sign);
    }
    return to_device(exec, "sumfact::signs", signs);
  };
  const bool has_mask = restriction.signs.data() != restriction.orientations.data();
  restriction.orientations = multiplied(restriction.orientations, 1);
  restriction.signs = has_mask
                          ? multiplied(restriction.signs, larger(1, restriction.mask_components))
                          : restriction.orientations;
}

}  // namespace
}  // namespace detail

template <class Exec>
Restriction<Exec> Restriction<Exec>::with_mask(const Exec& exec,
                                               const detail::Array<const bool>& mask,
                                               bool on_host) const {
  using detail::Index;
  const char* const call = "Restriction::constrained";
  detail::RestrictionImpl<Exec> made = *impl_;
  made.check_device(call, exec);
  const bool has_components = mask.layout.rank == 2;
  const Index given = has_components ? mask.layout.extents[1] : 0;
  if (has_components) {
    if (given < 1 || given > std::numeric_limits<int>::max()) {
      detail::refuse(call, "expected a mask of 1 to 2^31 - 1 components, got ", given);
    }
    made.check_components(call, given);
  }
  const Index unknowns = made.unknowns;
  const auto strides =
      detail::Argument(call, "the mask", mask)
          .match({{"unknown", unknowns}, {has_components ? "comp" : nullptr, given}});
  const detail::DeviceArray<bool, Exec> source(exec, mask, on_host);
  detail::add_mask(exec, made, source.data(), {strides[0], strides[1]}, static_cast<int>(given));
  Restriction result = *this;
  result.impl_ = detail::completed(exec, call, made);
  return result;
}

template <class Exec>
Restriction<Exec> Restriction<Exec>::times_signs(const Exec& exec, const detail::Integers& signs,
                                                 bool on_host) const {
  const char* const call = "Restriction::with_signs";
  detail::RestrictionImpl<Exec> made = *impl_;
  made.check_device(call, exec);
  if (signs.narrow.layout.rank > 0) {
    detail::multiply_signs(exec, signs.narrow, on_host, made);
  } else {
    detail::multiply_signs(exec, signs.wide, on_host, made);
  }
  made.marked_indices = {};
  Restriction result = *this;
  result.impl_ = detail::completed(exec, call, made);
  return result;
}

#define SUMFACT_INSTANTIATE(Class, Exec)                                                           \
  template Class<Exec> Class<Exec>::with_mask(const Exec&, const detail::Array<const bool>&, bool) \
      const;                                                                                       \
  template void detail::add_mask(const Exec&, detail::RestrictionImpl<Exec>&, const bool*,         \
                                 const std::array<detail::Index, 2>&, int);                        \
  template void detail::mark_constraints(const Exec&, detail::RestrictionImpl<Exec>&);             \
  template Class<Exec> Class<Exec>::times_signs(const Exec&, const detail::Integers&, bool) const;
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE, Restriction)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact
