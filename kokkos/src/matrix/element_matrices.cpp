#include "matrix/element_matrices.hpp"

#include <limits>

#include "labels.hpp"
#include "operator/physics.hpp"
#include "strips.hpp"

namespace sumfact::detail {

/// Sets the nodes of each element to a unit vector, the next one for each component.
template <class Scalar>
struct SetUnits {
  NodalArray<Scalar> units;
  int first_node;
  int count;

  template <class AnyStrip>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const AnyStrip& strip) const {
    for (int k = 0; k < count; ++k) {
      for (int i = 0; i < strip.count; ++i) {
        units.data[k * units.component + strip.first + i] =
            strip.start + i == first_node + k ? 1 : 0;
      }
    }
  }
};

/// Multiplies basis functions by the matrix of the physics. All rows have the same functions.
template <class Scalar>
struct MultiplyFunctions {
  const Scalar* matrix;     ///< Its planes are (part, output).
  const Scalar* functions;  ///< (function, part)
  Scalar* products;         ///< (function, output)
  Index pitch;
  int count;
  int parts;
  int outputs;

  template <class AnyStrip>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const AnyStrip& strip) const {
    for (int output = 0; output < outputs; ++output) {
      for (int k = 0; k < count; ++k) {
        Scalar* __restrict__ const sums = products + (k * outputs + output) * pitch + strip.first;
        repeat<1 + max_dim>([&](int part) {
          if (part >= parts) {
            return;
          }
          const Scalar* const entries = matrix + (part * outputs + output) * pitch + strip.first;
          const Scalar* const values = functions + (k * parts + part) * pitch + strip.start;
          for (int i = 0; i < strip.count; ++i) {
            sums[i] = (part == 0 ? 0 : sums[i]) + entries[i] * values[i];
          }
        });
      }
    }
  }
};

namespace {

/// Probing holds many more planes than an apply, so a host gets more room for a pack of elements.
/// A GPU gets less, because each call allocates it.
constexpr WorkBytes matrix_bytes{.on_a_gpu = 1 << 28, .for_each_thread = 1 << 21};

constexpr int no_element = std::numeric_limits<int>::max();

/// How much of a unit input the combination holds. All shares are negative, where the units are
/// positive, so that an absolute value shows. They differ, and do not sum to 1, so that a product
/// and a constant term show too.
template <class Scalar>
Scalar share_of(int unit) {
  constexpr int different_shares = 13;
  return -static_cast<Scalar>(9 + 5 * unit % different_shares) / 8;
}

/// The tables of Probes, on the host.
template <class Scalar>
struct ProbeTables {
  using Input = typename Probes<Scalar>::Input;

  std::vector<int> starts{0};
  std::vector<typename Probes<Scalar>::Probe> list;
  std::vector<Input> inputs;
  std::vector<typename Probes<Scalar>::Destination> destinations;
  std::vector<OutputPlane> outputs;
  std::vector<Input> zero;

  template <class Exec>
  ProbeTables(const Term<Scalar, Exec>& term, const EntryPlanes<Scalar, Exec>& entries,
              Linearity linearity) {
    for (const Subfield<Scalar, Exec>& output : term.out) {
      const int parts = output.quantities.parts();
      const bool is_last = &output == &term.out.back() || (&output + 1)->field != output.field;
      for (int k = 0; k < output.quantities.planes(); ++k) {
        outputs.push_back({output.quantities.derivatives.first() + k % parts != 0,
                           is_last && k + 1 == output.quantities.planes()});
      }
    }
    for (const Subfield<Scalar, Exec>& input : term.in) {
      zero.insert(zero.end(), input.quantities.planes(),
                  {0, !term.inputs[input.field].is_frozen()});
    }
    if (linearity == Linearity::known) {
      add_units(entries, 0);  // With no weight, they leave nothing to miss.
      starts.insert(starts.end(), num_probe_stages, static_cast<int>(list.size()));
      return;
    }
    add_multiple(ProbeKind::combination, 1);
    add_units(entries, 1);
    add_multiple(ProbeKind::scaled, -2);
    starts.push_back(static_cast<int>(list.size()));
    for (const double factor : {0.53, 0.61, 0.71, 0.83, 1.13, 1.37, 1.63, 1.91}) {
      add_multiple(ProbeKind::rounded, factor);
    }
    starts.push_back(static_cast<int>(list.size()));
    // The first is for a high power, which overflows at the next two. All stay within the range of
    // float, in which a physics in double may do some of its work.
    constexpr bool is_double = sizeof(Scalar) == sizeof(double);
    constexpr double large = is_double ? 0x1p100 : 0x1p40;
    for (const double factor : {-0x1p12, -large, large, is_double ? 0x1p-50 : 0x1p-20}) {
      add_multiple(ProbeKind::scaled, factor);
    }
    starts.push_back(static_cast<int>(list.size()));
  }

  /// Appends a probe whose inputs are zero and whose response is not kept, and returns its inputs.
  std::span<Input> add(ProbeKind kind, double weight) {
    list.push_back({kind, static_cast<Scalar>(weight)});
    destinations.insert(destinations.end(), outputs.size(),
                        {Probes<Scalar>::Destination::nowhere, false});
    return {inputs.insert(inputs.end(), zero.begin(), zero.end()), zero.size()};
  }

  void add_multiple(ProbeKind kind, double factor) {
    int unit = 0;
    for (Input& input : add(kind, 1 / factor)) {
      input.value = static_cast<Scalar>(factor * share_of<Scalar>(unit++));
    }
  }

  template <class Exec>
  void add_units(const EntryPlanes<Scalar, Exec>& entries, double weight) {
    std::vector<bool> is_written(entries.count());
    for (int unit = 0; unit < std::ssize(zero); ++unit) {
      if (!zero[unit].is_set) {
        continue;
      }
      add(ProbeKind::unit, weight * share_of<Scalar>(unit))[unit].value = 1;
      for (int output = 0; output < std::ssize(outputs); ++output) {
        if (const int plane = entries.of(unit, output); plane != entries.nowhere) {
          (destinations.end() - std::ssize(outputs))[output] = {plane, is_written[plane]};
          is_written[plane] = true;
        }
      }
    }
  }
};

}  // namespace

template <class Scalar, class Exec>
ElementMatrices<Scalar, Exec>::ElementMatrices(const Exec& exec, const Term<Scalar, Exec>& term,
                                               const EntryPlanes<Scalar, Exec>& entries,
                                               Linearity linearity,
                                               const std::vector<ElementRange>& ranges)
    : term_(term),
      entries_(entries),
      work_(exec, term, planes_needed(), nodal_arrays(), matrix_bytes, ranges),
      first_faults_(to_device(exec, "sumfact::probes", std::vector{no_element, no_element})) {
  const ProbeTables<Scalar> tables(term, entries, linearity);
  probes_ = {tables_.add(exec, tables.starts),  tables_.add(exec, tables.list),
             tables_.add(exec, tables.inputs),  tables_.add(exec, tables.destinations),
             tables_.add(exec, tables.outputs), first_faults_.data()};
}

template <class Scalar, class Exec>
Index ElementMatrices<Scalar, Exec>::first_product() const {
  return entries_.count() + columns_kept() * (1 + term_.form.signature.dim);
}

template <class Scalar, class Exec>
Index ElementMatrices<Scalar, Exec>::planes_needed() const {
  int most = 0;
  for (const Field& output : term_.out) {
    most = larger(most, output.quantities.planes());
  }
  return first_product() + Index{columns_kept()} * most;
}

template <class Scalar, class Exec>
void ElementMatrices<Scalar, Exec>::probe(const Exec& exec, const Part& part) const {
  if (term_.points && term_.form.cloud.padded()) {  // No probe writes to a slot with no point.
    set_to_zero(exec, part.planes.data, planes_needed() * part.planes.pitch);
  }
  for (const Field& input : term_.in) {
    if (const TermField<Scalar, Exec>& field = term_.inputs[input.field]; field.is_frozen()) {
      work_.to_points(exec, part, input, input.restriction->access(field.state_vector()));
    }
  }
  apply_physics(exec, term_, part.planes, term_.form.maps(), probes_);
}

template <class Scalar, class Exec>
void ElementMatrices<Scalar, Exec>::require_linear(const Exec& exec, const char* call) const {
  const std::vector<int> first = to_host(exec, first_faults_);
  for (const Fault fault : {Fault::not_linear, Fault::not_finite}) {
    if (first[index_of(fault)] != no_element) {
      refuse(call,
             "expected a physics that is linear in its inputs that are not frozen, but it is ",
             fault == Fault::not_linear ? "nonlinear or affine" : "not finite for unit inputs",
             " in ", term_.name_of_element(exec, first[index_of(fault)]));
    }
  }
}

template <class Scalar, class Exec>
void ElementMatrices<Scalar, Exec>::evaluate_functions(const Exec& exec, const Part& part,
                                                       const Field& input, Nodes nodes) const {
  Part first = part;  // At quadrature points, one element stands for all.
  first.planes.elements = term_.points ? part.planes.elements : 1;
  const NodalArray<Scalar> units = work_.nodal(first, input.basis->sizes().nodes);
  launch_strips(exec, kernel_labels().matrix, first.planes.elements, units.nodes,
                SetUnits<Scalar>{units, nodes.first, nodes.count});
  work_.apply_verbs(exec, first, input.verbs(exec), {nodes.count, input.quantities.derivatives},
                    Flow::forward, units, work_.plane(part, entries_.count()));
}

template <class Scalar, class Exec>
NodalArray<Scalar> ElementMatrices<Scalar, Exec>::columns(const Exec& exec, const Part& part,
                                                          const Field& input, Nodes nodes,
                                                          int component,
                                                          const Field& output) const {
  const Planes<Scalar>& planes = part.planes;
  const int parts = input.quantities.parts();
  const int first_entry = entries_.of(input.first_plane + component * parts, output.first_plane);
  Scalar* const products = work_.plane(part, first_product());
  launch_strips(exec, kernel_labels().matrix, term_.points ? 1 : planes.elements,
                term_.points ? planes.size : planes.points,
                MultiplyFunctions<Scalar>{
                    work_.plane(part, first_entry), work_.plane(part, entries_.count()), products,
                    planes.pitch, nodes.count, parts, output.quantities.planes()});
  Quantities all = output.quantities;
  all.components *= nodes.count;
  const NodalArray<Scalar> rows = work_.nodal(part, output.basis->sizes().nodes);
  work_.apply_verbs(exec, part, output.verbs(exec), all, Flow::transposed, rows, products);
  return rows;
}

SUMFACT_INSTANTIATE_CLASS(ElementMatrices)

}  // namespace sumfact::detail
