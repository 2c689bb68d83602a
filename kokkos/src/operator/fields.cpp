// Checks that the fields and the domain of an operator belong together.
#include "operator/fields.hpp"

#include <algorithm>
#include <map>

#include <sumfact/detail/basis/interval.hpp>

#include "basis/same_points.hpp"
#include "geometry/subdomain.hpp"
#include "operator/point_arguments.hpp"
#include "points/verbs.hpp"
#include "restriction/gather_scatter.hpp"

namespace sumfact::detail {
namespace {

constexpr const char* making = "make_operator";

/// Gives each subfield the indices of the listed cells alone. No engine then needs to know of the
/// list, and an apply reads nothing of the other cells.
template <class Scalar, class Exec>
void keep_only(const Exec& exec, const SubdomainImpl<Scalar, Exec>& list,
               TermFields<Scalar, Exec>& fields) {
  using Pointer = std::shared_ptr<const RestrictionImpl<Exec>>;
  std::map<Pointer, Pointer> selected;  // An output usually has the restriction of an input.
  for (auto* const side : {&fields.in, &fields.out}) {
    for (Subfield<Scalar, Exec>& subfield : *side) {
      Pointer& made = selected[subfield.restriction];
      made = made ? made
                  : select_nodes(exec, *subfield.restriction,
                                 NodeSelection::of(list.cells.extent_int(0), list.cells.data(), 0,
                                                   subfield.basis->sizes().nodes));
      subfield.restriction = made;
    }
  }
  fields.elements = list.cells.extent_int(0);
}

/// Appends a subfield for each direction of a field on a vector basis.
template <class Scalar, class Exec>
void split_directions(const Exec& exec, const TermField<Scalar, Exec>& field, int number,
                      Derivatives derivatives, TermFields<Scalar, Exec>& fields,
                      std::vector<Subfield<Scalar, Exec>>& subfields) {
  // An output usually has the basis and restriction of an input, and then shares its subfields'
  // too.
  const auto twin = std::find_if(fields.in.begin(), fields.in.end(), [&](const auto& input) {
    const TermField<Scalar, Exec>& other = fields.inputs[input.field];
    return other.basis == field.basis && other.restriction == field.restriction;
  });
  const Index first_twin = twin == fields.in.end() ? -1 : twin - fields.in.begin();
  int direction = 0;
  for (const auto& [basis, nodes] : field.basis->directions()) {
    const auto selection =
        NodeSelection::of(field.restriction->elements, nullptr, nodes.first, nodes.count);
    subfields.push_back({number,
                         basis,
                         first_twin < 0 ? select_nodes(exec, *field.restriction, selection)
                                        : fields.in[first_twin + direction].restriction,
                         {1, derivatives},
                         field.basis->sizes().space,
                         direction});
    ++direction;
  }
}

template <class Scalar, class Exec>
void add_field(const Exec& exec, const Signature& signature, const AnyField<Scalar>& given,
               TermFields<Scalar, Exec>& fields) {
  const bool is_input = std::ssize(fields.inputs) < signature.in.count;
  const auto number = static_cast<int>((is_input ? fields.inputs : fields.outputs).size());
  const Quantities& quantities = (is_input ? signature.in : signature.out).fields[number];
  const std::string name = text(is_input ? "input " : "output ", given.position);
  if (*given.space != typeid(Exec)) {
    refuse(making, "expected ", name, " to be made for ", Exec::name(), ", like exec");
  }
  const auto basis = std::static_pointer_cast<const BasisImpl<Scalar, Exec>>(given.basis);
  const bool is_vector = !basis->directions().empty();
  // A state is read at constrained entries too, since that is where its Dirichlet data are.
  const auto whole = std::static_pointer_cast<const RestrictionImpl<Exec>>(given.restriction);
  const TermField<Scalar, Exec> field{
      given.position,
      name,
      basis,
      given.state_owner ? std::make_shared<const RestrictionImpl<Exec>>(whole->unconstrained())
                        : whole,
      is_vector ? 1 : quantities.components,
      given.state,
      given.state_owner};
  const std::string call = text(making, ": ", name);
  const ElementSizes sizes = field.basis->sizes();
  const RestrictionImpl<Exec>& restriction = *field.restriction;
  if (sizes.dim != signature.dim) {
    refuse(call, "expected a basis of dimension ", signature.dim, ", like its type, got ",
           sizes.dim);
  }
  restriction.check_nodes(call.c_str(), sizes.nodes);
  const Dispatcher& own = field.basis->dispatcher();
  own.check_device(call.c_str(), "exec", device_of(exec));
  restriction.check_device(call.c_str(), exec);
  restriction.check_components(call.c_str(), field.components);
  if (field.is_frozen()) {
    if (!is_input) {
      refuse(call, "expected a field that is not frozen, since only an input can be");
    }
    if (!(is_host<Exec> ? given.host_reaches_state : given.device_reaches_state)) {
      refuse(call, "expected a state in memory that ", Exec::name(), " can reach");
    }
    checked_vector(call.c_str(), "the state", field.state, restriction, field.components);
  }
  fields.dispatcher =
      fields.dispatcher == nullptr ? &own : Dispatcher::stricter(making, fields.dispatcher, &own);
  auto& subfields = is_input ? fields.in : fields.out;
  if (is_vector) {
    split_directions(exec, field, number, quantities.derivatives, fields, subfields);
  } else {
    subfields.push_back({number, field.basis, field.restriction, quantities});
  }
  (is_input ? fields.inputs : fields.outputs).push_back(field);
}

template <class Scalar, class Exec>
void check_domain(const Exec& exec, const Definition<Scalar, Exec>& definition,
                  const TermFields<Scalar, Exec>& fields) {
  const auto& geometry = definition.subdomain ? definition.subdomain->mesh : definition.geometry;
  const auto& points = definition.points;
  const bool has_two_sides = definition.subdomain && sides_of(definition.subdomain->part) == 2;
  const auto check_elements = [&](const std::string& what, Index elements) {
    if (elements != fields.elements) {
      refuse(making, "expected ", what, " to have the ", fields.elements, " elements of ",
             fields.model().name, ", got ", elements);
    }
  };
  std::vector<std::pair<const Subfield<Scalar, Exec>*, std::string>> named;
  for (const auto& [subfields, whole] :
       {std::pair{&fields.out, &fields.outputs}, {&fields.in, &fields.inputs}}) {
    if (const auto count = (has_two_sides ? 2 : 1) * std::ssize(*subfields); count > most_fields) {
      refuse(making, "expected at most ", most_fields,
             " inputs and as many outputs, counting each direction of a vector and each side of a "
             "face, got ",
             count);
    }
    for (const Subfield<Scalar, Exec>& subfield : *subfields) {
      named.emplace_back(&subfield, (*whole)[subfield.field].name);
    }
  }
  // A dense basis has weights but no coordinates, so a tensor basis is the measure if there is one.
  const auto tensor = std::find_if(named.begin(), named.end(), [](const auto& field) {
    return !field.first->basis->axes().empty();
  });
  const auto& model = tensor == named.end() ? named[0] : *tensor;
  const auto check_points = [&](const std::string& what, const BasisImpl<Scalar, Exec>& basis) {
    if (const auto difference = difference_in_points(exec, *model.first->basis, basis);
        !difference.empty()) {
      refuse(making, "expected ", what, " to have the quadrature points of ", model.second,
             ", got ", difference);
    }
  };
  for (const auto& [field, name] : named) {
    check_elements(name, field->restriction->elements);
    if (!points) {
      check_points(name, *field->basis);
    } else if (field->basis->at_points() == nullptr) {
      refuse(making, "expected ", name,
             " to have a TensorBasis, since a DenseBasis has no values at arbitrary points");
    } else if (const std::string& why = field->basis->at_points()->refusal(); !why.empty()) {
      refuse(making, "the basis of ", name, " cannot be evaluated at arbitrary points: ", why);
    }
    if (const std::string why = geometry ? mismatch_of_intervals(field->basis->axes()) : "";
        !why.empty()) {
      refuse(making, "expected the basis of ", name, " to have ", why);
    }
  }
  if (geometry) {
    geometry->shape().dispatcher().check_device(making, "exec", device_of(exec));
    check_elements("the geometry", geometry->elements);
    check_points("the geometry", geometry->shape());
  }
  if (points) {
    fields.dispatcher->check_device(making, "the points", points->device);
    check_elements("the points", points->cloud.elements);
    check_coordinates(making, definition.signature.dim, points->cloud, points->x);
  }
}

}  // namespace

template <class Scalar, class Exec>
TermFields<Scalar, Exec> check_fields(const Exec& exec,
                                      const Definition<Scalar, Exec>& definition) {
  TermFields<Scalar, Exec> fields;
  for (const AnyField<Scalar>& field : definition.fields) {
    add_field(exec, definition.signature, field, fields);
  }
  if (definition.fields.empty()) {
    const auto& mesh = definition.subdomain ? *definition.subdomain->mesh : *definition.geometry;
    fields.elements = mesh.elements;
    fields.dispatcher = &mesh.shape().dispatcher();
    fields.dispatcher->check_device(making, "exec", device_of(exec));
  } else {
    fields.elements = fields.model().restriction->elements;
    check_domain(exec, definition, fields);
  }
  check_point_arguments(definition, fields);
  if (definition.subdomain && definition.subdomain->part == MeshPart::cells) {
    keep_only(exec, *definition.subdomain, fields);
  }
  return fields;
}

#define SUMFACT_INSTANTIATE(Scalar, Exec) \
  template TermFields<Scalar, Exec> check_fields(const Exec&, const Definition<Scalar, Exec>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
