#include "operator/split.hpp"

#include <algorithm>
#include <map>

#include "counting.hpp"
#include "strips.hpp"

namespace sumfact::detail {

/// A row is an element, and its entries are the nodes.
struct MarkTouching {
  FieldAccess<const double> field;  ///< It has no vector.
  const signed char* flags;
  int* touches;

  template <class AnyStrip>
  KOKKOS_FUNCTION void operator()(const AnyStrip& strip) const {
    for (int k = 0; k < strip.count; ++k) {
      if (flags[field.unknown_of(field.locate(0, strip.first + k))] != 0) {
        Kokkos::atomic_fetch_max(&touches[strip.row], 1);
      }
    }
  }
};

struct Touches {
  const int* touches;
  int wanted;

  KOKKOS_FUNCTION bool operator()(Index e) const { return touches[e] == wanted; }
};

struct LookUpElements {
  const int* subset;
  const int* elements;
  int* found;

  KOKKOS_FUNCTION void operator()(Index k) const { found[k] = subset[elements[k]]; }
};

template <class Scalar, class Exec>
auto TermPiece<Scalar, Exec>::split(const Exec& exec, const Flags& flags) const
    -> std::array<TermPiece, 2> {
  const std::string& label = kernel_labels().census;
  const auto touches = allocate<int>(exec, label, fields.elements);
  set_to_zero(exec, touches.data(), fields.elements);
  for (const Flow flow : {Flow::forward, Flow::transposed}) {
    for (const Subfield<Scalar, Exec>& subfield : fields.subfields(flow)) {
      const auto own = to_device(exec, label, flags(flow, fields.wholes(flow)[subfield.field]));
      if (own.size() > 0) {
        launch_strips(exec, label, fields.elements, subfield.restriction->nodes,
                      MarkTouching{subfield.restriction->access(), own.data(), touches.data()});
        fence(exec, label);
      }
    }
  }
  const auto those = [&](int wanted) {
    return keep(exec,
                list_where<int>(exec, label, fields.elements, Touches{touches.data(), wanted}));
  };
  return {those(0), those(1)};
}

template <class Scalar, class Exec>
auto TermPiece<Scalar, Exec>::emptied(const Exec& exec) const -> TermPiece {
  return keep(exec, {});
}

template <class Scalar, class Exec>
auto TermPiece<Scalar, Exec>::keep(
    const Exec& exec, const Kokkos::View<int*, typename Exec::memory_space>& elements) const
    -> TermPiece {
  TermPiece kept = *this;
  kept.fields.elements = elements.extent_int(0);
  if (kept.fields.elements == fields.elements) {
    return kept;
  }
  kept.change_restrictions([&](Flow, const Field&, const Restriction& whole, bool is_alone) {
    auto selection = NodeSelection::of(kept.fields.elements, elements.data(), 0, whole.nodes);
    selection.finds_unshared = is_alone;
    return select_nodes(exec, whole, selection);
  });
  kept.geometry.subset = elements;
  if (geometry.subset.size() > 0) {
    kept.geometry.subset = allocate<int>(exec, "sumfact::elements", elements.size());
    launch_range(
        exec, kernel_labels().census, kept.fields.elements,
        LookUpElements{geometry.subset.data(), elements.data(), kept.geometry.subset.data()});
    fence(exec, kernel_labels().census);
  }
  return kept;
}

template <class Scalar, class Exec>
void TermPiece<Scalar, Exec>::change_restrictions(const Change& change) {
  std::map<Pointer, Pointer> changed;
  for (const Flow flow : {Flow::transposed, Flow::forward}) {
    auto& subfields = flow == Flow::forward ? fields.in : fields.out;
    for (Subfield<Scalar, Exec>& subfield : subfields) {
      const bool writes_alone =
          flow == Flow::transposed &&
          std::ranges::count(subfields, subfield.field, &Subfield<Scalar, Exec>::field) == 1;
      Pointer& made = changed[subfield.restriction];
      made = made ? made
                  : change(flow, fields.wholes(flow)[subfield.field], *subfield.restriction,
                           writes_alone);
      subfield.restriction = made ? made : subfield.restriction;
    }
  }
}

template <class Scalar, class Exec>
auto TermPiece<Scalar, Exec>::restrictions_of(const Choice& is_wanted) const
    -> std::vector<const Restriction*> {
  std::vector<const Restriction*> found;
  for (const Flow flow : {Flow::forward, Flow::transposed}) {
    for (const Subfield<Scalar, Exec>& subfield : fields.subfields(flow)) {
      if (is_wanted(flow, fields.wholes(flow)[subfield.field]) &&
          std::ranges::count(found, subfield.restriction.get()) == 0) {
        found.push_back(subfield.restriction.get());
      }
    }
  }
  return found;
}

template <class Scalar, class Exec>
void TermPiece<Scalar, Exec>::adopt_sizes() {
  for (const Flow flow : {Flow::forward, Flow::transposed}) {
    for (const Subfield<Scalar, Exec>& subfield : fields.subfields(flow)) {
      Field& whole = (flow == Flow::forward ? fields.inputs : fields.outputs)[subfield.field];
      whole.restriction = subfield.restriction;
    }
  }
}

#define SUMFACT_INSTANTIATE(Scalar, Exec) template struct TermPiece<Scalar, Exec>;
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
