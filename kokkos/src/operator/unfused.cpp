// The unfused engine, which serves every operator. For one chunk of elements after another it runs
// a gather and the basis's own verbs for each input, one kernel for the physics, and the
// transposes.
//
// Its work space holds the planes of signature.hpp, each with all points of a chunk, and then the
// nodes of one field.
#include <algorithm>

#include "labels.hpp"
#include "operator/engine.hpp"
#include "points/verbs.hpp"
#include "restriction/transfer.hpp"
#include "workers.hpp"

namespace sumfact::detail {
namespace {

/// The verb at arbitrary points that gives all that a field has.
Op verb_of(const Quantities& field, Flow flow) {
  const bool forward = flow == Flow::forward;
  return !field.gradients ? (forward ? Op::interp : Op::interp_transpose)
         : !field.values  ? (forward ? Op::grad : Op::grad_transpose)
                          : (forward ? Op::interp_grad : Op::interp_grad_transpose);
}

/// A host calls the physics on rows of a fixed length, so that the user's file compiles one loop
/// for all engines. This takes the points of element `k` of the planes through such rows.
template <class Scalar>
void apply_through_rows(const RowPhysics<Scalar>& physics, const OperatorForm<Scalar>& form,
                        const Planes<Scalar>& planes, Index k, Scalar* scratch) {
  constexpr int length = PointRows<Scalar>::row_length;
  const Cloud<Scalar>& cloud = planes.cloud;
  const auto run =
      form.at_arbitrary_points ? cloud.run(k) : typename Cloud<Scalar>::Run{0, planes.points};
  const Index slots = form.at_arbitrary_points ? larger<Index>(0, cloud.slots) : planes.points;
  for (Index done = 0; done < run.count; done += length) {
    const auto points = static_cast<int>(smaller<Index>(length, run.count - done));
    Scalar* const first = planes.data + k * slots + run.first + done;
    for (int plane = form.signature.in.planes(form.signature.dim); plane-- > 0;) {
      std::copy_n(first + plane * planes.pitch, points, scratch + plane * length);
    }
    physics.apply_to_rows({planes.first_element + static_cast<int>(k), 1,
                           planes.first_point + run.first + done, points, scratch},
                          planes.maps);
    for (int plane = form.signature.out.planes(form.signature.dim); plane-- > 0;) {
      std::copy_n(scratch + plane * length, points, first + plane * planes.pitch);
    }
  }
}

template <class Scalar, class Exec>
class UnfusedEngine final : public TermEngine<Scalar, Exec> {
  using Field = TermField<Scalar, Exec>;
  using Part = TermPart<Scalar, Exec>;

  /// Planes start a whole number of a GPU's cache lines apart.
  static constexpr Index plane_alignment = 128 / sizeof(Scalar);

 public:
  UnfusedEngine(const Exec& exec, const Term<Scalar, Exec>& term) : term_(term) {
    for (const auto& [side, flow] :
         {std::pair{&term.in, Flow::forward}, std::pair{&term.out, Flow::transposed}}) {
      for (const Field& field : *side) {
        element_nodes_ =
            larger(element_nodes_, Index{field.quantities.components} * field.basis->sizes().nodes);
        if (term.points) {  // The first use of a verb at points may compile it.
          field.basis->at_points()->describe(verb_of(field.quantities, flow));
        }
      }
    }
    const Index most =
        is_host<Exec> ? unfused_bytes_for_each_thread * exec.concurrency() : unfused_bytes_on_a_gpu;
    Index size = 0;
    for (int first = 0, count = 0; first < term.form.elements; first += count) {
      count = elements_that_fit(first, most / sizeof(Scalar));
      parts_.push_back(term.part(exec, first, count));
      parts_.back().planes.pitch = pitch_of(first, count);
      size = larger(size, scalars_for(first, count));
    }
    work_ = allocate<Scalar>(exec, "sumfact::work_space", size);
    fence(exec, "sumfact::make_operator");
    for (Part& part : parts_) {
      part.planes.data = work_.data();
    }
  }

  void run(const Exec& exec, const Accesses<Scalar>& vectors) const override {
    for (const Part& part : parts_) {
      const ElementRange range{part.planes.first_element, part.planes.elements};
      for (std::size_t k = 0; k < term_.in.size(); ++k) {
        const Field& field = term_.in[k];
        transfer(exec, kernel_labels().unfused_gather, field)
            .gather(vectors.in[k], range, nodes_of<Scalar>(field, part));
        apply_verbs(exec, field, Flow::forward, part);
      }
      apply_physics(exec, term_, part.planes);
      for (std::size_t k = 0; k < term_.out.size(); ++k) {
        const Field& field = term_.out[k];
        apply_verbs(exec, field, Flow::transposed, part);
        transfer(exec, kernel_labels().unfused_scatter, field)
            .scatter(nodes_of<const Scalar>(field, part), range, vectors.out[k]);
      }
    }
  }

 private:
  Index pitch_of(int first, int count) const {
    return round_up(term_.first_point(first + count) - term_.first_point(first), plane_alignment);
  }

  Index scalars_for(int first, int count) const {
    return term_.form.signature.planes() * pitch_of(first, count) + count * element_nodes_;
  }

  /// The most elements from `first` on whose work space fits, and at least one.
  int elements_that_fit(int first, Index scalars) const {
    int low = 1;
    for (int high = term_.form.elements - first; low < high;) {
      const int middle = high - (high - low) / 2;
      if (scalars_for(first, middle) <= scalars) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  static NodeTransfer<Scalar, Exec> transfer(const Exec& exec, const std::string& label,
                                             const Field& field) {
    return {exec, label, *field.restriction, field.quantities.components};
  }

  template <class T>
  NodalArray<T> nodes_of(const Field& field, const Part& part) const {
    return NodalArray<T>::packed(work_.data() + term_.form.signature.planes() * part.planes.pitch,
                                 part.planes.elements, field.basis->sizes().nodes);
  }

  /// A field's values or gradients in the planes, as the array that a verb takes.
  Array<Scalar> in_planes(const Field& field, const Planes<Scalar>& planes, bool gradients) const {
    const int dim = term_.form.signature.dim;
    const Quantities& has = field.quantities;
    Array<Scalar> array{
        planes.data + (field.first_plane + has.plane(dim, 0, gradients ? 1 : 0)) * planes.pitch,
        {}};
    const auto add_index = [&](Index extent, Index stride) {
      array.layout.extents[array.layout.rank] = extent;
      array.layout.strides[array.layout.rank++] = stride;
    };
    const bool ragged = term_.points && !planes.cloud.padded();
    const Index slots = term_.points ? planes.cloud.slots : planes.points;
    ragged ? add_index(planes.size, 1) : add_index(planes.elements, slots);
    add_index(has.components, has.parts(dim) * planes.pitch);
    if (gradients) {
      add_index(dim, planes.pitch);
    }
    if (!ragged) {
      add_index(slots, 1);
    }
    return array;
  }

  void apply_verbs(const Exec& exec, const Field& field, Flow flow, const Part& part) const {
    const Quantities& has = field.quantities;
    const NodalArray<Scalar> nodes = nodes_of<Scalar>(field, part);
    const Array<Scalar> u{nodes.data,
                          {3,
                           {part.planes.elements, has.components, nodes.nodes},
                           {nodes.element, nodes.component, 1}}};
    const auto as_input = [](const Array<Scalar>& array) {
      return Array<const Scalar>{array.data, array.layout};
    };
    const Array<Scalar> values =
        has.values ? in_planes(field, part.planes, false) : Array<Scalar>{};
    const Array<Scalar> gradients =
        has.gradients ? in_planes(field, part.planes, true) : Array<Scalar>{};
    if (term_.points) {
      return field.basis->at_points()->apply(exec, verb_of(has, flow), *part.points,
                                             {as_input(u), as_input(values), as_input(gradients)},
                                             Update::overwrite);
    }
    for (const Array<Scalar>* const at_points : {&values, &gradients}) {
      const bool is_gradient = at_points == &gradients;
      const Op op = verb_of({1, !is_gradient, is_gradient}, flow);
      if (at_points->layout.rank > 0 && flow == Flow::forward) {
        field.basis->apply(exec, op, as_input(u), *at_points, Update::overwrite);
      } else if (at_points->layout.rank > 0) {
        field.basis->apply(exec, op, as_input(*at_points), u,
                           is_gradient && has.values ? Update::add : Update::overwrite);
      }
    }
  }

  const Term<Scalar, Exec>& term_;
  Index element_nodes_ = 0;  // The most nodal values that one field has in an element.
  std::vector<Part> parts_;
  Kokkos::View<Scalar*, typename Exec::memory_space> work_;
};

}  // namespace

template <class Scalar, class Exec>
void apply_physics(const Exec& exec, const Term<Scalar, Exec>& term, const Planes<Scalar>& planes) {
  if constexpr (is_host<Exec>) {
    const std::size_t bytes =
        sizeof(Scalar) * PointRows<Scalar>::row_length * term.form.signature.planes();
    run_workers(exec, kernel_labels().unfused_physics, planes.elements, bytes,
                [&](const simd::Worker& worker) {
                  for (Index k = worker.first(planes.elements); k < worker.end(planes.elements);
                       ++k) {
                    apply_through_rows<Scalar>(*term.physics, term.form, planes, k,
                                               static_cast<Scalar*>(worker.scratch));
                  }
                });
  } else {
    term.physics->apply_to_planes(exec, kernel_labels().unfused_physics, planes);
  }
}

template <class Scalar, class Exec>
TermEnginePointer<Scalar, Exec> make_unfused_engine(const Exec& exec,
                                                    const Term<Scalar, Exec>& term) {
  return std::make_unique<UnfusedEngine<Scalar, Exec>>(exec, term);
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                                     \
  template void apply_physics(const Exec&, const Term<Scalar, Exec>&, const Planes<Scalar>&); \
  template TermEnginePointer<Scalar, Exec> make_unfused_engine(const Exec&,                   \
                                                               const Term<Scalar, Exec>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
