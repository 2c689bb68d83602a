// Checks that the fields and the domain of an operator belong together.
#include "operator/fields.hpp"

#include "basis/same_points.hpp"
#include "geometry/impl.hpp"
#include "points/verbs.hpp"
#include "restriction/transfer.hpp"

namespace sumfact::detail {
namespace {

constexpr const char* making = "make_operator";

template <class Scalar, class Exec>
void add_field(const Exec& exec, const Signature& signature, const AnyField<Scalar>& given,
               TermFields<Scalar, Exec>& fields) {
  const bool is_input = std::ssize(fields.inputs) < signature.in.count;
  const auto number = static_cast<int>((is_input ? fields.inputs : fields.outputs).size());
  const Quantities& quantities = (is_input ? signature.in : signature.out).fields[number];
  const std::string name = text(is_input ? "input " : "output ", number);
  if (*given.space != typeid(Exec)) {
    refuse(making, "expected ", name, " to be made for ", Exec::name(), ", like exec");
  }
  const TermField<Scalar, Exec> field{
      name,
      std::static_pointer_cast<const BasisImpl<Scalar, Exec>>(given.basis),
      std::static_pointer_cast<const RestrictionImpl<Exec>>(given.restriction),
      quantities.components,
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
  (is_input ? fields.inputs : fields.outputs).push_back(field);
  (is_input ? fields.in : fields.out)
      .push_back({number, field.basis, field.restriction, quantities});
}

template <class Scalar, class Exec>
void check_domain(const Exec& exec, const Definition<Scalar, Exec>& definition,
                  const TermFields<Scalar, Exec>& fields) {
  const auto& geometry = definition.geometry;
  const auto& points = definition.points;
  const int expected = fields.outputs[0].restriction->elements;
  const auto check_elements = [&](const std::string& what, Index elements) {
    if (elements != expected) {
      refuse(making, "expected ", what, " to have the ", expected, " elements of output 0, got ",
             elements);
    }
  };
  // A dense basis has weights but no coordinates, so a tensor basis is the measure if there is one.
  const TermField<Scalar, Exec>* model = &fields.outputs[0];
  for (const auto* const side : {&fields.outputs, &fields.inputs}) {
    for (const TermField<Scalar, Exec>& field : *side) {
      if (model->basis->axes().empty() && !field.basis->axes().empty()) {
        model = &field;
      }
    }
  }
  const auto check_points = [&](const std::string& what, const BasisImpl<Scalar, Exec>& basis) {
    if (const auto difference = difference_in_points(exec, *model->basis, basis);
        !difference.empty()) {
      refuse(making, "expected ", what, " to have the quadrature points of ", model->name, ", got ",
             difference);
    }
  };
  for (const auto* const side : {&fields.inputs, &fields.outputs}) {
    for (const TermField<Scalar, Exec>& field : *side) {
      check_elements(field.name, field.restriction->elements);
      if (!points) {
        check_points(field.name, *field.basis);
      } else if (field.basis->at_points() == nullptr) {
        refuse(making, "expected ", field.name,
               " to have a TensorBasis, since a DenseBasis has no values at arbitrary points");
      } else if (const std::string& why = field.basis->at_points()->refusal(); !why.empty()) {
        refuse(making, "the basis of ", field.name,
               " cannot be evaluated at arbitrary points: ", why);
      }
    }
  }
  if (geometry) {
    geometry->shape->dispatcher().check_device(making, "exec", device_of(exec));
    check_elements("the geometry", geometry->elements);
    check_points("the geometry", *geometry->shape);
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
  check_domain(exec, definition, fields);
  return fields;
}

#define SUMFACT_INSTANTIATE(Scalar, Exec) \
  template TermFields<Scalar, Exec> check_fields(const Exec&, const Definition<Scalar, Exec>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
