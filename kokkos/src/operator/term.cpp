// Gives the fields and the domain of an operator the form that kernels take, and chooses its
// engine.
#include "operator/term.hpp"

#include <algorithm>
#include <numeric>

#include "hip_bridge.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
Term<Scalar, Exec>::Term(const Exec& exec, const Definition<Scalar, Exec>& definition,
                         TermFields<Scalar, Exec> fields, TermGeometry<Scalar, Exec> on)
    : TermFields<Scalar, Exec>(std::move(fields)),
      form{{definition.signature.dim, {}, {}, definition.signature.direct_planes},
           {},
           this->elements},
      functors(definition.functors),
      physics(definition.physics),
      point_arguments(definition.point_arguments),
      named_views(definition.named_views),
      geometry(std::move(on)),
      points(definition.points) {
  Signature& signature = form.signature;
  for (const auto& [subfields, side] : {std::pair{&in, &signature.in}, {&out, &signature.out}}) {
    for (Subfield<Scalar, Exec>& subfield : *subfields) {
      subfield.first_plane = side->planes();
      form.all_bases[signature.in.count + signature.out.count] = subfield.basis->for_operators();
      side->fields[side->count++] = subfield.quantities;
    }
  }
  std::ranges::copy_if(point_arguments, std::back_inserter(direct),
                       &AnyPointArgument<Scalar>::is_direct);
  list_prefetches(definition.call());
  form.mesh_maps = geometry.maps ? &geometry.maps->maps() : nullptr;
  form.subset = geometry.subset.size() == 0 ? nullptr : geometry.subset.data();
  if (points) {
    read_points(exec);
  }
  // A move may give the mesh any kind, so the kernel for each is found now.
  const bool has_kinds = geometry.maps && !on_faces();
  const bool has_fields = !form.bases().empty();
  if (has_fields && find_hip_backend<Scalar, Exec>() != nullptr) {
    for (const MeshKind mesh : std::span(mesh_kinds).first(has_kinds ? std::size(mesh_kinds) : 1)) {
      on_hip_path_[index_of(mesh)] = physics->prepare(Path::hip, form, mesh);
    }
  }
  portable_ = !has_fields     ? Offer{}
              : is_host<Exec> ? form.offer_packs()
                              : physics->prepare(Path::portable, form, MeshKind::any);
  if (device_of(exec) != device_of(Exec())) {
    other_device_ = exec;
  }
}

template <class Scalar, class Exec>
void Term<Scalar, Exec>::list_prefetches(const char* call) {
  if (on_faces()) {
    return;  // The first index of a View counts the rows of the user's list, and not these
             // elements.
  }
  const int cells = geometry.maps         ? geometry.maps->size()
                    : functors != nullptr ? form.elements
                                          : this->model().restriction->elements;
  for (const NamedView& view : named_views) {
    if (const Index rows = view.array.layout.rank == 0 ? 1 : view.array.layout.extents[0];
        rows < cells) {
      refuse(call, "expected each View after the physics to have all ", cells, " elements, got ",
             rows);
    }
    form.data.add(view.array);
  }
  for (const AnyPointArgument<Scalar>& data : point_arguments) {
    if (data.is_input && !points) {
      form.data.add(untyped(data.view));
    }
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
Description Term<Scalar, Exec>::describe(EngineKind kind) const {
  const bool on_hip =
      kind == EngineKind::hip || (kind == EngineKind::unfused && dispatcher->wants_hip());
  const bool was_asked_for = kind == EngineKind::unfused && kind != choose();
  std::string reason =
      was_asked_for ? "it was asked for"
                    : form.reason_for(fused(kind == EngineKind::unfused ? own_path() : kind));
  if (!on_hip && !is_host<Exec> && !dispatcher->wants_hip()) {
    reason += "; its path is that of its bases, " + dispatcher->reason();
  }
  if (std::any_of(out.begin(), out.end(),
                  [](const auto& field) { return field.restriction->sums_in_order(); })) {
    reason += "; Scatter::repeatable costs a second pass";
  }
  if (form.data.ignored > 0) {
    reason +=
        "; point data or a View after the physics is not prefetched, as the first three small ones "
        "in LayoutRight are, and "
        "in another layout its loads do not coalesce";
  }
  return {on_hip ? Path::hip : Path::portable, form.name_of(fused(kind)), reason};
}

template <class Scalar, class Exec>
std::vector<Face> Term<Scalar, Exec>::faces_on_host(const Exec& exec) const {
  const std::vector<Face> all = to_host(exec, geometry.maps->batch().faces);
  std::vector<Face> own;
  for (const int k : to_host(exec, geometry.subset)) {
    own.push_back(all[k]);
  }
  return form.elements == std::ssize(all) && form.subset == nullptr ? all : own;
}

template <class Scalar, class Exec>
std::vector<int> Term<Scalar, Exec>::rows_on_host(const Exec& exec) const {
  std::vector<int> rows(form.elements);
  std::iota(rows.begin(), rows.end(), 0);
  if (on_faces()) {
    std::ranges::transform(faces_on_host(exec), rows.begin(), &Face::row);
  }
  return form.subset == nullptr || on_faces() ? rows : to_host(exec, geometry.subset);
}

template <class Scalar, class Exec>
int Term<Scalar, Exec>::place_in_x(int input) const {
  const auto first = this->inputs.begin();
  const auto frozen =
      std::count_if(first, first + input, [](const auto& field) { return field.is_frozen(); });
  return first[input].is_frozen() ? -1 : input - static_cast<int>(frozen);
}

template <class Scalar, class Exec>
Index Term<Scalar, Exec>::first_point(Index element) const {
  return !points               ? element * form.points()
         : form.cloud.padded() ? element * form.cloud.slots
                               : bounds[element];
}

template <class Scalar, class Exec>
TermPart<Scalar, Exec> Term<Scalar, Exec>::part(const Exec& exec, int first, int count) const {
  const Index size = first_point(first + count) - first_point(first);
  TermPart<Scalar, Exec> made{{nullptr, size, size, first, count, form.points(), {}, 0}, points};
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
