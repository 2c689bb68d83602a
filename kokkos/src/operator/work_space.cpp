#include "operator/work_space.hpp"

#include <algorithm>
#include <bit>

#include <sumfact/detail/simd/kernels.hpp>

#include "labels.hpp"
#include "operator/physics.hpp"
#include "points/verbs.hpp"

namespace sumfact::detail {
namespace {

/// The verb that gives all these derivatives. Only arbitrary points have one for both kinds.
Op verb_of(Derivatives wanted, Flow flow) {
  const bool forward = flow == Flow::forward;
  return !wanted.has_gradient() ? (forward ? Op::interp : Op::interp_transpose)
         : !wanted.has_value()  ? (forward ? Op::grad : Op::grad_transpose)
                                : (forward ? Op::interp_grad : Op::interp_grad_transpose);
}

}  // namespace

template <class Scalar, class Exec>
WorkSpace<Scalar, Exec>::WorkSpace(const Exec& exec, const Term<Scalar, Exec>& term, Index planes,
                                   int nodal_arrays, WorkBytes most,
                                   std::vector<ElementRange> ranges, KeptMemory<Scalar, Exec>* kept)
    : term_(term), planes_(planes), nodal_arrays_(nodal_arrays) {
  for (const auto& [side, flow] :
       {std::pair{&term.in, Flow::forward}, std::pair{&term.out, Flow::transposed}}) {
    for (const Subfield<Scalar, Exec>& field : *side) {
      element_nodes_ =
          larger(element_nodes_, Index{field.quantities.components} * field.basis->sizes().nodes);
      // The first use of these may compile kernels, which an apply must not have to do.
      const BasisImpl<Scalar, Exec>& basis = field.verbs(exec);
      if (term.points) {
        basis.at_points()->describe(verb_of(field.quantities.derivatives, flow));
      }
    }
  }
  Index size = 0;
  if (ranges.empty()) {
    ranges.push_back({0, term.form.elements});
  }
  for (const ElementRange range : ranges) {
    const int end = range.first + range.count;
    for (int first = range.first, count = 0; first < end; first += count) {
      count = elements_that_fit(first, end - first, most.on(exec) / sizeof(Scalar));
      parts_.push_back(term.part(exec, first, count));
      parts_.back().planes.pitch = pitch_of(first, count);
      size = larger(size, scalars_for(first, count));
    }
  }
  if (kept == nullptr || kept->empty() || std::ssize(kept->back()) < size) {
    // Kept memory at least doubles, which bounds the sum of all earlier ones.
    const auto wanted = static_cast<std::size_t>(size);
    memory_ = allocate<Scalar>(exec, "sumfact::work_space",
                               kept == nullptr ? wanted : std::bit_ceil(wanted));
    fence(exec, "sumfact::work_space");
    if (kept != nullptr) {
      kept->push_back(memory_);
    }
  } else {
    memory_ = kept->back();
  }
  for (Part& part : parts_) {
    part.planes.data = memory_.data();
  }
}

template <class Scalar, class Exec>
Index WorkSpace<Scalar, Exec>::pitch_of(int first, int count) const {
  constexpr Index alignment = 128 / sizeof(Scalar);  // A GPU's cache line.
  return round_up(term_.first_point(first + count) - term_.first_point(first), alignment);
}

template <class Scalar, class Exec>
Index WorkSpace<Scalar, Exec>::scalars_for(int first, int count) const {
  return planes_ * pitch_of(first, count) + count * element_nodes_ * nodal_arrays_;
}

template <class Scalar, class Exec>
int WorkSpace<Scalar, Exec>::elements_that_fit(int first, int rest, Index scalars) const {
  int low = 1;
  for (int high = rest; low < high;) {
    const int middle = high - (high - low) / 2;
    // An operator with no field takes no memory, but its kernel too counts its points in int.
    if (scalars_for(first, middle) <= scalars && pitch_of(first, middle) <= 1 << 30) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  // A host's verbs take elements in packs, of which the widest fills a cache line.
  constexpr int pack = simd::cache_line_bytes / sizeof(Scalar);
  return is_host<Exec> && low > pack && low < rest ? low / pack * pack : low;
}

template <class Scalar, class Exec>
void WorkSpace<Scalar, Exec>::apply(const Exec& exec, const Accesses<Scalar>& vectors) const {
  for (const Part& part : parts_) {
    for (std::size_t k = 0; k < term_.in.size(); ++k) {
      to_points(exec, part, term_.in[k], vectors.in[k]);
    }
    apply_physics(exec, term_, part.planes, term_.form.maps(), {}, vectors.direct);
    for (std::size_t k = 0; k < term_.out.size(); ++k) {
      to_unknowns(exec, part, term_.out[k], vectors.out[k]);
    }
  }
}

template <class Scalar, class Exec>
void WorkSpace<Scalar, Exec>::to_points(const Exec& exec, const Part& part,
                                        const Subfield<Scalar, Exec>& input,
                                        const FieldAccess<const Scalar>& x) const {
  const NodalArray<Scalar> nodes = nodal(part, input.basis->sizes().nodes);
  if (term_.functors != nullptr) {
    call_functors(exec, part, input, Flow::forward);
  } else {
    GatherScatter<Scalar, Exec>(exec, kernel_labels().unfused_gather, *input.restriction,
                                input.quantities.components)
        .gather(x, {part.planes.first_element, part.planes.elements}, nodes);
  }
  apply_verbs(exec, part, input.verbs(exec), input.quantities, Flow::forward, nodes,
              plane(part, input.first_plane));
}

template <class Scalar, class Exec>
void WorkSpace<Scalar, Exec>::to_unknowns(const Exec& exec, const Part& part,
                                          const Subfield<Scalar, Exec>& output,
                                          const FieldAccess<Scalar>& y) const {
  const NodalArray<Scalar> nodes = nodal(part, output.basis->sizes().nodes);
  apply_verbs(exec, part, output.verbs(exec), output.quantities, Flow::transposed, nodes,
              plane(part, output.first_plane));
  if (term_.functors != nullptr) {
    call_functors(exec, part, output, Flow::transposed);
  } else {
    GatherScatter<Scalar, Exec>(exec, kernel_labels().unfused_scatter, *output.restriction,
                                output.quantities.components)
        .scatter(nodes.as_input(), {part.planes.first_element, part.planes.elements}, y);
  }
}

template <class Scalar, class Exec>
void WorkSpace<Scalar, Exec>::call_functors(const Exec& exec, const Part& part,
                                            const Subfield<Scalar, Exec>& field, Flow flow) const {
  const NodalArray<Scalar> nodes = nodal(part, field.basis->sizes().nodes);
  const KernelLabels& labels = kernel_labels();
  for (int c = 0; c < field.quantities.components; ++c) {
    term_.functors->launch(
        exec, flow == Flow::forward ? labels.unfused_gather : labels.unfused_scatter, flow,
        {part.planes.first_element, part.planes.elements, c, nodes.nodes, 1,
         nodes.data + c * nodes.component});
  }
}

template <class Scalar, class Exec>
Array<Scalar> WorkSpace<Scalar, Exec>::in_planes(const Planes<Scalar>& planes,
                                                 const Quantities& has, Scalar* first,
                                                 bool gradients) const {
  const int dim = term_.form.signature.dim;
  Array<Scalar> array{first + has.plane(0, gradients ? 1 : 0) * planes.pitch, {}};
  const auto add_index = [&](Index extent, Index stride) {
    array.layout.extents[array.layout.rank] = extent;
    array.layout.strides[array.layout.rank++] = stride;
  };
  const bool ragged = term_.points && !planes.cloud.padded();
  const Index slots = term_.points ? planes.cloud.slots : planes.points;
  ragged ? add_index(planes.size, 1) : add_index(planes.elements, slots);
  add_index(has.components, has.parts() * planes.pitch);
  if (gradients) {
    add_index(dim, planes.pitch);
  }
  if (!ragged) {
    add_index(slots, 1);
  }
  return array;
}

template <class Scalar, class Exec>
void WorkSpace<Scalar, Exec>::apply_verbs(const Exec& exec, const Part& part,
                                          const BasisImpl<Scalar, Exec>& basis,
                                          const Quantities& has, Flow flow,
                                          const NodalArray<Scalar>& nodes, Scalar* planes,
                                          Update update) const {
  const Array<Scalar> u{nodes.data,
                        {3,
                         {part.planes.elements, has.components, nodes.nodes},
                         {nodes.element, nodes.component, 1}}};
  const auto as_input = [](const Array<Scalar>& array) {
    return Array<const Scalar>{array.data, array.layout};
  };
  const Array<Scalar> values =
      has.derivatives.has_value() ? in_planes(part.planes, has, planes, false) : Array<Scalar>{};
  const Array<Scalar> gradients =
      has.derivatives.has_gradient() ? in_planes(part.planes, has, planes, true) : Array<Scalar>{};
  if (term_.points) {
    return basis.at_points()->apply(exec, verb_of(has.derivatives, flow), *part.points,
                                    {as_input(u), as_input(values), as_input(gradients)}, update);
  }
  for (const Array<Scalar>* const at_points : {&values, &gradients}) {
    const bool is_gradient = at_points == &gradients;
    const Op op = verb_of(
        is_gradient ? Derivatives::gradient(basis.sizes().dim) : Derivatives::value(), flow);
    if (at_points->layout.rank > 0 && flow == Flow::forward) {
      basis.apply(exec, op, as_input(u), *at_points, Update::overwrite);
    } else if (at_points->layout.rank > 0) {
      basis.apply(exec, op, as_input(*at_points), u,
                  is_gradient && has.derivatives.has_value() ? Update::add : update);
    }
  }
}

SUMFACT_INSTANTIATE_CLASS(WorkSpace)

}  // namespace sumfact::detail
