// Checks that the fields and the domain of an operator belong together, and chooses its engine.
#include "operator/term.hpp"

#include <algorithm>
#include <cmath>

#include "hip_bridge.hpp"
#include "points/verbs.hpp"
#include "restriction/transfer.hpp"

namespace sumfact::detail {
namespace {

constexpr const char* making = "make_operator";

/// Whether two lists of weights or coordinates agree but for the rounding of the tables that users
/// bring, which may be typed in to fewer digits than a double has.
template <class Scalar, class Numbers>
bool agree(const Numbers& a, const Numbers& b) {
  constexpr double roundings = sizeof(Scalar) == sizeof(double) ? 256 : 4;
  double scale = 0;
  double gap = 0;
  for (std::size_t k = 0; k < std::min(a.size(), b.size()); ++k) {
    scale = std::max<double>(scale, std::abs(a[k]));
    gap = std::max<double>(gap, std::abs(a[k] - b[k]));
  }
  return a.size() == b.size() && gap <= roundings * std::numeric_limits<Scalar>::epsilon() * scale;
}

/// Says how the quadrature points of two bases of one dimension differ, if they do.
template <class Scalar, class Exec>
std::string difference_in_points(const Exec& exec, const BasisImpl<Scalar, Exec>& a,
                                 const BasisImpl<Scalar, Exec>& b) {
  const int count = a.sizes().points;
  if (count != b.sizes().points) {
    return text(b.sizes().points, " points in place of ", count);
  }
  if (a.axes().empty() || b.axes().empty()) {
    const bool same = &a == &b || agree<Scalar>(to_host(exec, a.point_weights(), count),
                                                to_host(exec, b.point_weights(), count));
    return same ? "" : "other weights";
  }
  for (int d = 0; d < a.sizes().dim; ++d) {
    if (!agree<Scalar>(a.axes()[d].points(), b.axes()[d].points())) {
      return text("other points on axis ", d);
    }
    if (!agree<Scalar>(a.axes()[d].weights(), b.axes()[d].weights())) {
      return text("other weights on axis ", d);
    }
  }
  return "";
}

/// The engine that a dispatcher is offered, which is empty if it does not serve.
struct Offer {
  EngineKind kind = EngineKind::unfused;
  bool serves = false;

  explicit operator bool() const { return serves; }
};

}  // namespace

template <class Scalar, class Exec>
Term<Scalar, Exec>::Term(const Exec& exec, const Definition<Scalar, Exec>& definition)
    : form{definition.signature, {}, 0},
      fusion(definition.fusion),
      physics(definition.physics),
      geometry(definition.geometry),
      points(definition.points) {
  for (const AnyField<Scalar>& field : definition.fields) {
    add_field(exec, field);
  }
  form.elements = out[0].restriction->elements;
  check_domain(exec);
  form.data = physics->element_data(form.elements);
  form.maps = geometry ? geometry->maps() : Maps<Scalar>{};
  if (points) {
    read_points(exec);
  }
  if (fusion == Fusion::always) {
    form.check_fits_team(making);
  }
  for (const EngineKind kind : {EngineKind::hip, EngineKind::portable, EngineKind::team}) {
    if (kind != EngineKind::hip || find_hip_backend<Scalar, Exec>() != nullptr) {
      fused_[index_of(kind)] = definition.physics->prepare(kind, form);
    }
  }
  if (form.suits_packs()) {
    fused_[index_of(EngineKind::portable)] = {OperatorKernel::simd};
  }
  if (device_of(exec) != device_of(Exec())) {
    other_device_ = exec;
  }
}

template <class Scalar, class Exec>
void Term<Scalar, Exec>::add_field(const Exec& exec, const AnyField<Scalar>& given) {
  const bool is_input = std::ssize(in) < form.signature.in.count;
  const FieldSet& side = is_input ? form.signature.in : form.signature.out;
  const auto number = static_cast<int>((is_input ? in : out).size());
  const std::string name = text(is_input ? "input " : "output ", number);
  if (*given.space != typeid(Exec)) {
    refuse(making, "expected ", name, " to be made for ", Exec::name(), ", like exec");
  }
  const TermField<Scalar, Exec> field{
      name,
      std::static_pointer_cast<const BasisImpl<Scalar, Exec>>(given.basis),
      std::static_pointer_cast<const RestrictionImpl<Exec>>(given.restriction),
      side.fields[number],
      side.first_plane(form.signature.dim, number),
      given.state,
      given.state_owner};
  const std::string call = text(making, ": ", name);
  const ElementSizes sizes = field.basis->sizes();
  const RestrictionImpl<Exec>& restriction = *field.restriction;
  if (sizes.dim != form.signature.dim) {
    refuse(call, "expected a basis of dimension ", form.signature.dim, ", like its type, got ",
           sizes.dim);
  }
  if (restriction.elements > 0 && restriction.nodes != sizes.nodes) {
    refuse(call, "expected the restriction to have the ", sizes.nodes,
           " nodes of the basis in each element, got ", restriction.nodes);
  }
  const Dispatcher& own = field.basis->dispatcher();
  own.check_device(call.c_str(), "exec", device_of(exec));
  restriction.check_device(call.c_str(), exec);
  restriction.check_components(call.c_str(), field.quantities.components);
  if (field.is_frozen()) {
    if (!is_input) {
      refuse(call, "expected a field that is not frozen, since only an input can be");
    }
    if (!(is_host<Exec> ? given.host_reaches_state : given.device_reaches_state)) {
      refuse(call, "expected a state in memory that ", Exec::name(), " can reach");
    }
    checked_vector(call.c_str(), "the state", field.state, restriction,
                   field.quantities.components);
  }
  dispatcher_ = dispatcher_ == nullptr ? &own : Dispatcher::stricter(making, dispatcher_, &own);
  form.all_bases[in.size() + out.size()] = &field.basis->for_operators();
  (is_input ? in : out).push_back(field);
}

template <class Scalar, class Exec>
void Term<Scalar, Exec>::check_domain(const Exec& exec) const {
  const auto check_elements = [&](const std::string& what, Index elements) {
    if (elements != form.elements) {
      refuse(making, "expected ", what, " to have the ", form.elements,
             " elements of output 0, got ", elements);
    }
  };
  // A dense basis has weights but no coordinates, so a tensor basis is the measure if there is one.
  const TermField<Scalar, Exec>* model = &out[0];
  for (const auto* const side : {&out, &in}) {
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
  for (const auto* const side : {&in, &out}) {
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
    dispatcher_->check_device(making, "the points", points->device);
    check_elements("the points", points->cloud.elements);
    check_coordinates(making, form.signature.dim, points->cloud, points->x);
  }
}

template <class Scalar, class Exec>
void Term<Scalar, Exec>::read_points(const Exec& exec) {
  form.at_arbitrary_points = true;
  form.cloud = points->cloud;
  bounds = to_host(exec, form.cloud.bounds, form.elements + (form.cloud.padded() ? 0 : 1));
  Cloud<Scalar> on_host = form.cloud;
  on_host.bounds = bounds.data();
  for (Index e = 0; e < form.elements; ++e) {
    form.most_points = larger(form.most_points, on_host.run(e).count);
  }
}

template <class Scalar, class Exec>
EngineKind Term<Scalar, Exec>::choose() const {
  const auto offer = [this](EngineKind kind) {
    return Offer{kind, static_cast<bool>(fused(kind))};
  };
  // The unfused engine runs the verbs of the bases, so it belongs to whichever path they are on.
  const Offer unfused{EngineKind::unfused, fusion == Fusion::where_faster};
  const auto hip = [&] { return fused(EngineKind::hip) ? offer(EngineKind::hip) : unfused; };
  return dispatcher_
      ->template choose<Offer>(
          hip, [&] { return offer(EngineKind::portable); }, [&] { return unfused; },
          [&] { return offer(EngineKind::team); })
      .engine.kind;
}

template <class Scalar, class Exec>
Description Term<Scalar, Exec>::describe(EngineKind kind) const {
  const bool on_hip =
      kind == EngineKind::hip || (kind == EngineKind::unfused && dispatcher_->wants_hip());
  const bool was_asked_for = kind == EngineKind::unfused && kind != choose();
  std::string reason = was_asked_for ? "it was asked for" : form.reason_for(fused(kind).kernel);
  if (!on_hip && !is_host<Exec> && !dispatcher_->wants_hip()) {
    reason += "; its path is that of its bases, " + dispatcher_->reason();
  }
  if (std::any_of(out.begin(), out.end(),
                  [](const auto& field) { return field.restriction->sums_in_order(); })) {
    reason += "; Scatter::repeatable costs a second pass";
  }
  if (form.data.ignored > 0) {
    reason +=
        "; a View after the physics is not prefetched, as a small one in LayoutRight would be";
  }
  return {on_hip ? Path::hip : Path::portable, form.name_of(fused(kind)), reason};
}

template <class Scalar, class Exec>
Index Term<Scalar, Exec>::first_point(Index element) const {
  return !points               ? element * out[0].basis->sizes().points
         : form.cloud.padded() ? element * form.cloud.slots
                               : bounds[element];
}

template <class Scalar, class Exec>
TermPart<Scalar, Exec> Term<Scalar, Exec>::part(const Exec& exec, int first, int count) const {
  const Index size = first_point(first + count) - first_point(first);
  TermPart<Scalar, Exec> made{
      {nullptr, size, size, first, count, out[0].basis->sizes().points, {}, 0, form.maps}, points};
  if (points && count < form.elements) {
    const bool ragged = !form.cloud.padded();
    made.planes.first_point = ragged ? bounds[first] : 0;
    std::vector<std::int64_t> own(bounds.begin() + first,
                                  bounds.begin() + first + count + (ragged ? 1 : 0));
    std::for_each(own.begin(), own.end(), [&](auto& bound) { bound -= made.planes.first_point; });
    Array<const Scalar> x = points->x;
    x.data += size == 0 ? 0 : (ragged ? bounds[first] : first) * x.layout.strides[0];
    x.layout.extents[0] = ragged ? size : count;
    made.points = std::make_shared<const PointSet<Scalar, Exec>>(
        exec, x, points, integers_of<Exec>(to_device(exec, "sumfact::bounds", own)));
  }
  made.planes.cloud = points ? made.points->cloud : Cloud<Scalar>{};
  return made;
}

SUMFACT_INSTANTIATE_CLASS(Term)

}  // namespace sumfact::detail
