#include "faces/groups.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "basis/derived.hpp"

namespace sumfact::detail {
namespace {

/// Turns the bases of cells, and makes one basis for all that get the same tables.
template <class Scalar, class Exec>
class TurnedBases {
 public:
  struct Turned {
    int number;              ///< Among those that have been made.
    std::vector<int> nodes;  ///< As in TurnedBasis.
  };

  TurnedBases(const Exec& exec, const Dispatcher& dispatcher)
      : exec_(exec), dispatcher_(dispatcher) {}

  const Turned& turn(const BasisImpl<Scalar, Exec>& basis, const Turn& how, bool gradients) {
    const auto [known, is_new] = turned_.try_emplace({&basis, how, gradients});
    if (is_new) {
      const TurnedBasis tables = turn_basis(basis.axes(), how, gradients);
      const auto like = std::find_if(tables_.begin(), tables_.end(), [&](const TurnedBasis& other) {
        return have_like_tables(tables, other);
      });
      known->second = {static_cast<int>(like - tables_.begin()), tables.nodes};
      if (like == tables_.end()) {
        tables_.push_back(tables);
        made_.push_back(derive_basis<Scalar>(exec_, dispatcher_, tables.axes));
      }
    }
    return known->second;
  }

  const BasisPointer<Scalar, Exec>& basis(const Turned& turned) const {
    return made_[turned.number];
  }

 private:
  const Exec& exec_;
  const Dispatcher& dispatcher_;
  std::map<std::tuple<const BasisImpl<Scalar, Exec>*, Turn, bool>, Turned> turned_;
  std::vector<TurnedBasis> tables_;
  std::vector<BasisPointer<Scalar, Exec>> made_;
};

template <class Scalar, class Exec>
class FaceGrouper {
  using Field = Subfield<Scalar, Exec>;
  using Turned = typename TurnedBases<Scalar, Exec>::Turned;

 public:
  FaceGrouper(const Exec& exec, const FaceList<Scalar, Exec>& faces,
              const TermFields<Scalar, Exec>& cells)
      : exec_(exec), faces_(faces), cells_(cells), bases_(exec, *cells.dispatcher) {}

  std::vector<FaceGroup<Scalar, Exec>> run() && {
    std::map<std::vector<int>, std::vector<int>> by_bases;
    std::map<std::pair<Turn, Turn>, std::vector<int>*> by_turns;
    for (int face = 0; face < faces_.size(); ++face) {
      const std::pair turns{faces_.at(face, 0).turn, faces_.at(face, faces_.sides() - 1).turn};
      std::vector<int>*& rows = by_turns[turns];
      rows = rows == nullptr ? &by_bases[bases_of(face)] : rows;
      rows->push_back(face);
    }
    if (by_bases.empty()) {
      by_bases.emplace();  // A term with no elements still checks and clears its vectors.
    }
    std::vector<FaceGroup<Scalar, Exec>> groups;
    for (const auto& [bases, rows] : by_bases) {
      TermFields<Scalar, Exec> fields = cells_;
      selected_.clear();
      fields.in = subfields_on(rows, cells_.in);
      fields.out = subfields_on(rows, cells_.out);
      groups.push_back({std::move(fields), geometry_of(rows)});
    }
    return groups;
  }

 private:
  /// A reversed direction changes its sign. In H(div), a mirror does too, since it changes that of
  /// det J.
  static int sign_of_direction(const Field& field, const Turn& turn) {
    const int along =
        field.space != FunctionSpace::scalar && turn.reversed[field.direction] ? -1 : 1;
    return along * (field.space == FunctionSpace::div ? turn.determinant() : 1);
  }

  /// The directions of a vector turn with the axes, so another of its subfields may become this
  /// one.
  const Turned& turned(const Field& field, const Turn& turn) {
    const int further =
        field.space == FunctionSpace::scalar ? 0 : turn.axes[field.direction] - field.direction;
    return bases_.turn(*(&field)[further].basis, turn, field.quantities.gradients);
  }

  const Turned& turned_shape(const Turn& turn) {
    return bases_.turn(faces_.mesh->shape(), turn, true);
  }

  /// One of the turns of a group, which all give the same bases.
  Turn any_turn(const std::vector<int>& rows, int side) const {
    return rows.empty() ? Turn{} : faces_.at(rows[0], side).turn;
  }

  std::vector<int> bases_of(int face) {
    std::vector<int> numbers;
    for (int side = 0; side < faces_.sides(); ++side) {
      const Turn& turn = faces_.at(face, side).turn;
      numbers.push_back(turned_shape(turn).number);
      for (const auto* const fields : {&cells_.in, &cells_.out}) {
        for (const Field& field : *fields) {
          numbers.push_back(turned(field, turn).number);
        }
      }
    }
    return numbers;
  }

  /// All directions of a field on the first side come before those on the second.
  std::vector<Field> subfields_on(const std::vector<int>& rows, const std::vector<Field>& cells) {
    std::vector<Field> made;
    for (int side = 0; side < faces_.sides(); ++side) {
      for (const Field& field : cells) {
        made.push_back(field);
        made.back().basis = bases_.basis(turned(field, any_turn(rows, side)));
        made.back().restriction = restriction_on(rows, side, field, whole_of(cells, field));
        made.back().side = side;
      }
    }
    std::stable_sort(made.begin(), made.end(),
                     [](const Field& a, const Field& b) { return a.field < b.field; });
    return made;
  }

  const TermField<Scalar, Exec>& whole_of(const std::vector<Field>& cells,
                                          const Field& field) const {
    return (&cells == &cells_.in ? cells_.inputs : cells_.outputs)[field.field];
  }

  std::shared_ptr<const RestrictionImpl<Exec>> restriction_on(
      const std::vector<int>& rows, int side, const Field& field,
      const TermField<Scalar, Exec>& whole) {
    // An output usually has the nodes of an input, and then shares its restriction.
    auto& made =
        selected_[{field.basis.get(), whole.restriction.get(), field.quantities.gradients, side}];
    if (made != nullptr) {
      return made;
    }
    const auto directions = whole.basis->directions();
    NodeSelection selection{
        static_cast<int>(turned(field, any_turn(rows, side)).nodes.size()), {}, {}, false};
    for (const int row : rows) {
      const auto& [element, turn] = faces_.at(row, side);
      const Index first =
          Index{element} * whole.restriction->nodes +
          (directions.empty() ? 0 : directions[turn.axes[field.direction]].nodes.first);
      for (const int node : turned(field, turn).nodes) {
        selection.element_nodes.push_back(first + node);
      }
      selection.signs.push_back(static_cast<signed char>(sign_of_direction(field, turn)));
    }
    return made = select_nodes(exec_, *whole.restriction, selection);
  }

  std::shared_ptr<const GeometryImpl<Scalar, Exec>> geometry_of(const std::vector<int>& rows) {
    const MeshSide<Scalar, Exec>& mesh = faces_.mesh->sides[0];
    const ElementSizes sizes = mesh.shape->sizes();
    std::vector<MeshSide<Scalar, Exec>> sides;
    for (int side = 0; side < faces_.sides(); ++side) {
      sides.push_back(
          {bases_.basis(turned_shape(any_turn(rows, side))), static_cast<int>(rows.size()), {}});
      for (const int row : rows) {
        const auto& [element, turn] = faces_.at(row, side);
        sides.back().names.push_back({row, element});
        for (int i = 0; i < sizes.dim; ++i) {
          for (const int node : turned_shape(turn).nodes) {
            sides.back().coordinates.push_back(
                mesh.coordinates[(Index{element} * sizes.dim + i) * sizes.nodes + node]);
          }
        }
      }
    }
    return std::make_shared<const GeometryImpl<Scalar, Exec>>(exec_, faces_.part, std::move(sides));
  }

  const Exec& exec_;
  const FaceList<Scalar, Exec>& faces_;
  const TermFields<Scalar, Exec>& cells_;
  TurnedBases<Scalar, Exec> bases_;

  // The restrictions of the current group, by the cells' basis and restriction, gradients and side.
  std::map<std::tuple<const void*, const void*, bool, int>,
           std::shared_ptr<const RestrictionImpl<Exec>>>
      selected_;
};

}  // namespace

template <class Scalar, class Exec>
std::vector<FaceGroup<Scalar, Exec>> group_faces(const Exec& exec,
                                                 const FaceList<Scalar, Exec>& faces,
                                                 const TermFields<Scalar, Exec>& cells) {
  return FaceGrouper<Scalar, Exec>(exec, faces, cells).run();
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                    \
  template std::vector<FaceGroup<Scalar, Exec>> group_faces( \
      const Exec&, const FaceList<Scalar, Exec>&, const TermFields<Scalar, Exec>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
