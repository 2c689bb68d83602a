#include "faces/terms.hpp"

#include <sumfact/detail/basis/same_points.hpp>

#include "faces/reoriented.hpp"

namespace sumfact::detail {
namespace {

/// Their cells have the same points, which says nothing of the faces of a simplex.
template <class Scalar, class Exec>
std::string difference_in_faces(const BasisImpl<Scalar, Exec>& shape,
                                const BasisImpl<Scalar, Exec>& field) {
  const SimplexTables* const a = shape.simplex();
  const SimplexTables* const b = field.simplex();
  if (a == nullptr || b == nullptr) {
    return a == b ? "" : "only one of it and the shape lies on a simplex";
  }
  return agree<Scalar>(a->face_rule.points, b->face_rule.points) &&
                 agree<Scalar>(a->face_rule.weights, b->face_rule.weights)
             ? ""
             : "its face rule is not that of the shape";
}

/// Reorients the fields of an operator's cells for one group of faces after another.
template <class Scalar, class Exec>
class FaceFields {
  using Field = Subfield<Scalar, Exec>;
  using Reoriented = typename ReorientedBases<Scalar, Exec>::Reoriented;

 public:
  FaceFields(const Exec& exec, const SubdomainImpl<Scalar, Exec>& faces,
             const TermFields<Scalar, Exec>& cells)
      : exec_(exec),
        sides_(sides_of(faces.part)),
        dim_(faces.mesh->shape().sizes().dim),
        cells_(cells),
        bases_(exec, *cells.dispatcher) {}

  /// The numbers of all reoriented bases of a face.
  std::vector<int> bases_of(const Face& face) {
    std::vector<int> numbers;
    for (int side = 0; side < sides_; ++side) {
      for (const auto* const fields : {&cells_.in, &cells_.out}) {
        for (const Field& field : *fields) {
          numbers.push_back(reoriented(field, face.sides[side]).number);
        }
      }
    }
    return numbers;
  }

  TermFields<Scalar, Exec> on(const Face* faces, const FaceGroup<Exec>& group) {
    TermFields<Scalar, Exec> fields = cells_;
    fields.elements = group.size;
    selected_.clear();
    fields.in = subfields_on(faces, group, cells_.in, cells_.inputs);
    fields.out = subfields_on(faces, group, cells_.out, cells_.outputs);
    return fields;
  }

 private:
  /// The directions of a vector follow the axes, so another of its subfields may become this
  /// one.
  int source_direction(const Field& field, FaceSide side) const {
    return field.space == FunctionSpace::scalar ? 0 : side.axis(dim_, field.direction);
  }

  const Reoriented& reoriented(const Field& field, FaceSide side) {
    const Field& source = (&field)[source_direction(field, side) - field.direction];
    return bases_.reorient(*source.basis, side, field.quantities.derivatives.has_gradient());
  }

  /// A reversed direction changes its sign. In H(div), a mirror does too, since it changes that of
  /// det J.
  int sign_of_direction(const Field& field, FaceSide side) const {
    const bool is_reversed =
        field.space != FunctionSpace::scalar && side.is_reversed(dim_, field.direction);
    return (is_reversed ? -1 : 1) *
           (field.space == FunctionSpace::div ? side.determinant(dim_) : 1);
  }

  /// All directions of a field on the first side come before those on the second.
  std::vector<Field> subfields_on(const Face* faces, const FaceGroup<Exec>& group,
                                  const std::vector<Field>& cells,
                                  const std::vector<TermField<Scalar, Exec>>& wholes) {
    std::vector<Field> made;
    for (int side = 0; side < sides_; ++side) {
      for (const Field& field : cells) {
        Field& own = made.emplace_back(field);
        own.basis = bases_.basis(
            reoriented(field, Face::with_orientations(group.orientations[0]).sides[side]));
        own.restriction = restriction_on(faces, group, side, field, wholes[field.field]);
        own.side = side;
        if (cells_.dispatcher->wants_hip()) {
          own.deferred =
              deferred_
                  .try_emplace(own.basis.get(), std::make_shared<DeferredBasis<Scalar, Exec>>(
                                                    cells_.dispatcher->derived_options()))
                  .first->second;
        }
      }
    }
    std::stable_sort(made.begin(), made.end(),
                     [](const Field& a, const Field& b) { return a.field < b.field; });
    return made;
  }

  std::shared_ptr<const RestrictionImpl<Exec>> restriction_on(
      const Face* faces, const FaceGroup<Exec>& group, int side, const Field& field,
      const TermField<Scalar, Exec>& whole) {
    // An output usually has the nodes of an input, and then shares its restriction.
    auto& made = selected_[{field.basis.get(), whole.restriction.get(),
                            field.quantities.derivatives.has_gradient(), side}];
    if (made != nullptr) {
      return made;
    }
    const auto directions = whole.basis->directions();
    NodeSelection selection{group.size, faces, group.subset(), side};
    selection.signs.assign(FaceSide::orientations, 1);
    selection.nodes = table_by_orientation(group.orientations, side, [&](FaceSide own) {
      selection.signs[own.orientation] = static_cast<signed char>(sign_of_direction(field, own));
      std::vector<int> nodes = reoriented(field, own).nodes;
      for (int& node : nodes) {
        node += directions.empty() ? 0 : directions[source_direction(field, own)].nodes.first;
      }
      return nodes;
    });
    return made = select_nodes(exec_, *whole.restriction, selection);
  }

  const Exec& exec_;
  int sides_;
  int dim_;
  const TermFields<Scalar, Exec>& cells_;
  ReorientedBases<Scalar, Exec> bases_;
  std::map<const void*, std::shared_ptr<const DeferredBasis<Scalar, Exec>>> deferred_;

  // The restrictions of the current group, by the cells' basis and restriction, gradients and side.
  std::map<std::tuple<const void*, const void*, bool, int>,
           std::shared_ptr<const RestrictionImpl<Exec>>>
      selected_;
};

}  // namespace

template <class Scalar, class Exec>
std::vector<FaceTerm<Scalar, Exec>> terms_on_faces(
    const Exec& exec, const std::shared_ptr<const SubdomainImpl<Scalar, Exec>>& faces,
    const TermFields<Scalar, Exec>& cells) {
  for (const auto& [subfields, wholes] :
       {std::pair{&cells.out, &cells.outputs}, {&cells.in, &cells.inputs}}) {
    for (const Subfield<Scalar, Exec>& field : *subfields) {
      std::string why = obstacle_to_faces(*field.basis, sides_of(faces->part) == 2);
      why = why.empty() ? difference_in_faces(faces->mesh->shape(), *field.basis) : why;
      if (!why.empty()) {
        refuse("make_operator", "the basis of ", (*wholes)[field.field].name,
               " cannot be evaluated on faces: ", why);
      }
    }
  }
  FaceFields<Scalar, Exec> fields(exec, *faces, cells);
  std::vector<FaceTerm<Scalar, Exec>> terms;
  for (const auto& maps : faces->batches) {
    const FaceBatch<Exec>& batch = maps->batch();
    for (const FaceGroup<Exec>& group :
         split_faces(exec, batch.faces, batch.orientations,
                     [&](const Face& face) { return fields.bases_of(face); })) {
      terms.push_back({fields.on(batch.faces.data(), group), {{faces, maps.get()}, group.members}});
    }
  }
  return terms;
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                     \
  template std::vector<FaceTerm<Scalar, Exec>> terms_on_faces(                \
      const Exec&, const std::shared_ptr<const SubdomainImpl<Scalar, Exec>>&, \
      const TermFields<Scalar, Exec>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
