#include "matrix/element_matrices.hpp"

#include <algorithm>
#include <limits>

#include "matrix/strips.hpp"
#include "operator/physics.hpp"

namespace sumfact::detail {

/// What the check of linearity can find. It keeps the first element that has each.
enum class Fault { not_finite, not_linear };

inline constexpr int end_of_field = -1;
inline constexpr int no_element = std::numeric_limits<int>::max();

/// How much of unit input `probe` the last probe holds. All are negative, where the units are
/// positive, so that an absolute value shows. They differ, and do not sum to 1, so that a product
/// and a constant term show too.
template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Scalar share_of(int probe) {
  constexpr int different_shares = 13;
  return -static_cast<Scalar>(9 + 5 * probe % different_shares) / 8;
}

/// Compares the response to the last probe with the same combination of those to the others. It
/// takes either the outputs' values or their derivatives, which in an element of size h differ by 1
/// / h^2.
template <class Scalar>
struct CheckLinear {
  // A miss is judged by the largest term of its own output field, since other fields may have other
  // units. This leaves room for a physics that cancels digits, or that rounds some to float.
  static constexpr Scalar tolerance = sizeof(Scalar) == sizeof(double) ? 1e-6 : 1e-3;

  // A field that is nothing but rounding errors is judged by the largest term of all fields.
  static constexpr Scalar noise = 64 * std::numeric_limits<Scalar>::epsilon();
  static constexpr Scalar largest = std::numeric_limits<Scalar>::max();

  Planes<Scalar> planes;
  Probes<Scalar> probes;
  const int* outputs;  ///< The planes of each field, and after them `end_of_field`.
  int count;
  int* first_faults;

  template <class AnyStrip>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const AnyStrip& strip) const {
    Scalar excess[AnyStrip::width] = {};
    Scalar scale[AnyStrip::width] = {};
    for (int k = 0; k < count; ++k) {
      Scalar own_miss[AnyStrip::width] = {};
      Scalar own_scale[AnyStrip::width] = {};
      for (; outputs[k] != end_of_field; ++k) {
        Scalar miss[AnyStrip::width] = {};
        SUMFACT_UNROLL_BY(4)  // A GPU then has several loads in flight.
        for (int probe = 0; probe < probes.count; ++probe) {
          const Scalar share = probe + 1 < probes.count ? share_of<Scalar>(probe) : -1;
          const Scalar* const response =
              planes.data + probes.response(probe, outputs[k]) * planes.pitch + strip.first;
          for (int i = 0; i < strip.count; ++i) {
            miss[i] += share * response[i];
            own_scale[i] = larger(own_scale[i], magnitude(response[i]));
          }
        }
        for (int i = 0; i < strip.count; ++i) {
          own_miss[i] += magnitude(miss[i]);  // A sum, unlike a maximum, keeps a NaN.
        }
      }
      for (int i = 0; i < strip.count; ++i) {
        excess[i] += larger<Scalar>(own_miss[i] - tolerance * own_scale[i], 0);
        scale[i] = larger(scale[i], own_scale[i]);
      }
    }
    for (int i = 0; i < strip.count; ++i) {
      if (!(excess[i] <= noise * scale[i])) {
        report(excess[i] <= largest ? Fault::not_linear : Fault::not_finite, strip.first + i);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static Scalar magnitude(Scalar value) {
    return larger(value, -value);
  }

  KOKKOS_FORCEINLINE_FUNCTION void report(Fault fault, Index point) const {
    const Index k =
        planes.cloud.bounds != nullptr ? planes.cloud.owner(point) : point / planes.points;
    Kokkos::atomic_fetch_min(&first_faults[index_of(fault)],
                             planes.first_element + static_cast<int>(k));
  }
};

/// Sets the nodes of each element to a unit vector.
template <class Scalar>
struct SetUnit {
  Scalar* nodes;
  int node;

  template <class AnyStrip>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const AnyStrip& strip) const {
    for (int i = 0; i < strip.count; ++i) {
      nodes[strip.first + i] = strip.start + i == node ? 1 : 0;
    }
  }
};

/// Multiplies a basis function by the matrix of the physics. All rows have the same function.
template <class Scalar>
struct MultiplyFunction {
  const Scalar* matrix;  ///< Its entry for the first part of the function, and the first output.
  const Scalar* function;
  Scalar* result;
  Index pitch;
  Index probe_pitch;
  int parts;
  int outputs;

  template <class AnyStrip>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const AnyStrip& strip) const {
    for (int output = 0; output < outputs; ++output) {
      Scalar* __restrict__ const sums = result + output * pitch + strip.first;
      for (int part = 0; part < parts; ++part) {
        const Scalar* const entries = matrix + part * probe_pitch + output * pitch + strip.first;
        const Scalar* const values = function + part * pitch + strip.start;
        for (int i = 0; i < strip.count; ++i) {
          sums[i] = (part == 0 ? 0 : sums[i]) + entries[i] * values[i];
        }
      }
    }
  }
};

namespace {

/// Probing holds many more planes than an apply, so a host gets more room for a pack of elements.
/// A GPU gets less, because each call allocates it.
constexpr WorkBytes matrix_bytes{.on_a_gpu = 1 << 28, .for_each_thread = 1 << 21};

template <class Scalar, class Exec>
std::vector<int> number_probes(const Term<Scalar, Exec>& term) {
  std::vector<int> probes;
  int count = 0;
  for (const Subfield<Scalar, Exec>& input : term.in) {
    const Quantities& has = input.quantities;
    for (int k = 0; k < has.components * has.parts(term.form.signature.dim); ++k) {
      probes.push_back(term.inputs[input.field].is_frozen() ? -1 : count++);
    }
  }
  return probes;
}

/// The planes of the outputs' values, or of their derivatives, as CheckLinear takes them.
template <class Scalar, class Exec>
std::vector<int> list_outputs(const Term<Scalar, Exec>& term, bool derivatives) {
  const int dim = term.form.signature.dim;
  std::vector<std::vector<int>> by_field(term.outputs.size());
  for (const Subfield<Scalar, Exec>& output : term.out) {
    const Quantities& has = output.quantities;
    for (int k = 0; k < has.components * has.parts(dim); ++k) {
      if (derivatives != (has.values && k % has.parts(dim) == 0)) {
        by_field[output.field].push_back(output.first_plane + k);
      }
    }
  }
  std::vector<int> all;
  for (const std::vector<int>& planes : by_field) {
    all.insert(all.end(), planes.begin(), planes.end());
    all.insert(all.end(), planes.empty() ? 0 : 1, end_of_field);
  }
  return all;
}

}  // namespace

template <class Scalar, class Exec>
ElementMatrices<Scalar, Exec>::ElementMatrices(const Exec& exec, const Term<Scalar, Exec>& term)
    : term_(term),
      parts_(1 + term.form.signature.dim),
      probe_of_(number_probes(term)),
      probes_{nullptr,
              1 + static_cast<int>(std::ssize(probe_of_) -
                                   std::count(probe_of_.begin(), probe_of_.end(), -1)),
              static_cast<int>(probe_of_.size()),
              term.form.signature.out.planes(term.form.signature.dim)},
      work_(exec, term, planes_needed(), 2, matrix_bytes),
      first_faults_(to_device(exec, "sumfact::probes", std::vector{no_element, no_element})) {
  std::vector<typename Probes<Scalar>::Input> inputs;
  for (int probe = 0; probe < probes_.count; ++probe) {
    for (const int own : probe_of_) {
      const Scalar unit = own == probe ? 1 : 0;
      inputs.push_back({probe + 1 < probes_.count ? unit : share_of<Scalar>(own), own >= 0});
    }
  }
  inputs_ = to_device(exec, "sumfact::probes", inputs);
  probes_.inputs = inputs_.data();
  for (const bool derivatives : {false, true}) {
    if (const std::vector<int> planes = list_outputs(term, derivatives); !planes.empty()) {
      checked_together_.push_back(to_device(exec, "sumfact::probes", planes));
    }
  }
}

template <class Scalar, class Exec>
Index ElementMatrices<Scalar, Exec>::planes_needed() const {
  int components = 0;
  for (const Field& output : term_.out) {
    components = larger(components, output.quantities.components);
  }
  return probes_.response(probes_.count, 0) + Index{parts_} * (1 + components);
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
  apply_physics(exec, term_, part.planes, probes_);
  for (const View<int>& outputs : checked_together_) {
    launch_strips(exec, 1, part.planes.size,
                  CheckLinear<Scalar>{part.planes, probes_, outputs.data(), outputs.extent_int(0),
                                      first_faults_.data()});
  }
}

template <class Scalar, class Exec>
void ElementMatrices<Scalar, Exec>::require_linear(const Exec& exec, const char* call) const {
  const std::vector<int> first = to_host(exec, first_faults_);
  for (const Fault fault : {Fault::not_linear, Fault::not_finite}) {
    if (first[index_of(fault)] != no_element) {
      refuse(call,
             "expected a physics that is linear in its inputs that are not frozen, but it is ",
             fault == Fault::not_linear ? "nonlinear or affine" : "not finite for unit inputs",
             " in ", term_.name_of_element(first[index_of(fault)]));
    }
  }
}

template <class Scalar, class Exec>
void ElementMatrices<Scalar, Exec>::choose_node(const Exec& exec, const Part& part,
                                                const Field& input, int node) const {
  Part first = part;  // At quadrature points, one element stands for all.
  first.planes.elements = term_.points ? part.planes.elements : 1;
  const NodalArray<Scalar> unit = work_.nodal(first, input.basis->sizes().nodes);
  launch_strips(exec, first.planes.elements, unit.nodes, SetUnit<Scalar>{unit.data, node});
  work_.apply_verbs(exec, first, *input.basis,
                    {1, input.quantities.values, input.quantities.gradients}, Flow::forward, unit,
                    function_planes(part));
}

template <class Scalar, class Exec>
NodalArray<Scalar> ElementMatrices<Scalar, Exec>::column(const Exec& exec, const Part& part,
                                                         const Field& input, int component,
                                                         const Field& output) const {
  const int dim = parts_ - 1;
  const Planes<Scalar>& planes = part.planes;
  const int parts = input.quantities.parts(dim);
  launch_strips(exec, term_.points ? 1 : planes.elements,
                term_.points ? planes.size : planes.points,
                MultiplyFunction<Scalar>{
                    entry(part, input.first_plane + component * parts, output.first_plane),
                    function_planes(part), spare_planes(part), planes.pitch,
                    probes_.output_planes * planes.pitch, parts,
                    output.quantities.components * output.quantities.parts(dim)});
  const NodalArray<Scalar> rows = work_.nodal(part, output.basis->sizes().nodes);
  work_.apply_verbs(exec, part, *output.basis, output.quantities, Flow::transposed, rows,
                    spare_planes(part));
  return rows;
}

SUMFACT_INSTANTIATE_CLASS(ElementMatrices)

}  // namespace sumfact::detail
