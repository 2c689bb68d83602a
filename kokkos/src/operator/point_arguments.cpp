#include "operator/point_arguments.hpp"

#include <algorithm>

#include "geometry/subdomain.hpp"

namespace sumfact::detail {
namespace {

template <class Scalar, class Exec>
PointExtents extents_on(const Definition<Scalar, Exec>& definition,
                        const TermFields<Scalar, Exec>& fields) {
  if (const auto& points = definition.points) {
    const auto& extents = points->x.layout.extents;
    return points->cloud.padded() ? PointExtents{extents[0], extents[2]}
                                  : PointExtents{1, extents[0]};
  }
  const auto& subdomain = definition.subdomain;
  if (subdomain && subdomain->part != MeshPart::cells) {
    PointExtents all{0, 0};  // Where the axes have different rules, so do the sides.
    for (const auto& batch : subdomain->batches) {
      all = {all.rows + batch->size(), larger<Index>(all.points, batch->maps().points)};
    }
    return all;
  }
  const auto& mesh = subdomain ? subdomain->mesh : definition.geometry;
  const auto& basis =
      mesh ? mesh->shape() : *(fields.out.empty() ? fields.in : fields.out)[0].basis;
  return {fields.elements, basis.sizes().points};
}

template <class Scalar>
bool are_one_view(const Array<const Scalar>& a, const Array<const Scalar>& b) {
  return a.data == b.data && a.layout.extents == b.layout.extents &&
         a.layout.strides == b.layout.strides;
}

/// Whether two terms are on lists of one mesh's cells, and have none in common.
template <class Scalar, class Exec>
bool have_different_cells(const Term<Scalar, Exec>& a, const Term<Scalar, Exec>& b) {
  if (a.geometry.maps == nullptr || a.geometry.maps != b.geometry.maps || a.on_faces()) {
    return false;
  }
  std::vector<bool> is_taken(a.geometry.maps->size());
  for (const int cell : a.rows_on_host(a.instance())) {
    is_taken[cell] = true;
  }
  return std::ranges::none_of(b.rows_on_host(b.instance()),
                              [&](int cell) { return is_taken[cell]; });
}

}  // namespace

template <class Scalar, class Exec>
void check_point_arguments(const Definition<Scalar, Exec>& definition,
                           const TermFields<Scalar, Exec>& fields) {
  for (const AnyPointArgument<Scalar>& argument : definition.point_arguments) {
    const std::string call = text("make_operator: ", argument.name());
    if (argument.kind == ArgumentKind::maximum && definition.is_linearized) {
      refuse(call,
             "expected no maximum beside a linearized input, since its slope is not a maximum of "
             "slopes");
    }
    if (argument.kind != ArgumentKind::point_data) {
      continue;
    }
    const auto [rows, points] = extents_on(definition, fields);
    const Index entries = argument.entries;
    const int rank = argument.view.layout.rank;
    const Argument data(call.c_str(), "the point data", argument.view);
    if (definition.points && !definition.points->cloud.padded()) {
      data.match({{"point", points}, {entries == 1 && rank == 1 ? nullptr : "entry", entries}});
    } else {
      const bool on_faces = definition.subdomain && definition.subdomain->part != MeshPart::cells;
      data.match({{on_faces ? "face" : "elem", rows},
                  {entries == 1 && rank == 2 ? nullptr : "entry", entries},
                  {"point", points}});
    }
  }
}

template <class Scalar, class Exec>
void check_apart_from_bound(const char* call, const Argument& output,
                            const Term<Scalar, Exec>& term,
                            const AnyPointArgument<Scalar>* except) {
  for (const TermField<Scalar, Exec>& field : term.inputs) {
    output.check_apart_from(Argument(call, "the state of a frozen input", field.state));
  }
  for (const AnyPointArgument<Scalar>& data : term.point_arguments) {
    if (&data != except) {
      output.check_apart_from(Argument(
          call, data.is_input ? "the point data of an input" : "the point data of an output",
          data.view));
    }
  }
  for (const NamedView& view : term.named_views) {
    output.check_apart_from(Argument(call, "a View that is named after the physics", view.array));
  }
  if (term.points) {
    output.check_apart_from(Argument(call, "the points", term.points->x));
  }
}

template <class Scalar, class Exec>
void check_written_data(const char* call, const Term<Scalar, Exec>& writer,
                        const Term<Scalar, Exec>& other) {
  for (const AnyPointArgument<Scalar>& written : writer.direct) {
    const std::string name = "the point data of " + written.name();
    const Argument output(call, name.c_str(), written.view);
    output.check_distinct();
    const auto twin = std::ranges::find_if(other.point_arguments, [&](const auto& data) {
      return written.kind == ArgumentKind::point_data && data.is_direct &&
             are_one_view(data.view, written.view) &&
             (writer.physics == other.physics ? data.position == written.position
                                              : have_different_cells(writer, other));
    });
    check_apart_from_bound(call, output, other,
                           twin == other.point_arguments.end() ? nullptr : &*twin);
  }
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                                       \
  template void check_point_arguments(const Definition<Scalar, Exec>&,                          \
                                      const TermFields<Scalar, Exec>&);                         \
  template void check_apart_from_bound(const char*, const Argument&, const Term<Scalar, Exec>&, \
                                       const AnyPointArgument<Scalar>*);                        \
  template void check_written_data(const char*, const Term<Scalar, Exec>&,                      \
                                   const Term<Scalar, Exec>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
