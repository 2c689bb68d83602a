// Checks a user's list of faces, and finds how their elements are turned.
#include "faces/list.hpp"

namespace sumfact::detail {
namespace {

template <class Scalar, class Exec, class Integer>
void read_faces(const Exec& exec, const char* call, const Array<const Integer>& given, bool on_host,
                FaceList<Scalar, Exec>& list) {
  const GeometryImpl<Scalar, Exec>& mesh = *list.mesh;
  const int dim = mesh.shape().sizes().dim;
  const Index count = given.layout.extents[0];
  const int columns = 2 * list.sides();
  if (count > std::numeric_limits<int>::max()) {
    refuse(call, "expected from 0 to 2^31 - 1 faces, got ", count);
  }
  const HostArray<Integer> rows(exec, given, on_host,
                                Argument(call, list.sides() == 1 ? "faces" : "pairs", given)
                                    .match({{"face", count}, {"column", columns}}));
  const CornerMatcher<Scalar> matcher(mesh.shape().axes(), mesh.sides[0].coordinates);
  constexpr double most_miss = sizeof(Scalar) == sizeof(double) ? 1e-8 : 1e-4;
  for (Index face = 0; face < count; ++face) {
    for (int column = 0; column < columns; column += 2) {
      const Index element = rows(face, column);
      const Index side = rows(face, column + 1);
      if (element < 0 || element >= mesh.elements || side < 0 || side >= Index{2} * dim) {
        refuse(call, "expected one of the ", mesh.elements, " elements and a side from 0 to ",
               2 * dim - 1, ", got element ", element, " and side ", side, " in face ", face);
      }
      Turn turn = turn_to_side(dim, static_cast<int>(side));
      if (column > 0) {
        const FaceSide& first = list.all.back();
        if (first.element == element && first.turn == turn) {
          refuse(call, "expected two different sides, got side ", side, " of element ", element,
                 " twice in face ", face);
        }
        const auto match =
            matcher.match(first.element, first.turn, element, static_cast<int>(side));
        if (!(match.miss <= most_miss)) {
          refuse(call, "expected both sides of face ", face,
                 " to have the same corners but for a translation, but side ", rows(face, 1),
                 " of element ", first.element, " and side ", side, " of element ", element,
                 " differ by ", match.miss, " of its size");
        }
        turn = match.turn;
      }
      list.all.push_back({static_cast<int>(element), turn});
    }
  }
}

}  // namespace

template <class Scalar, class Exec>
std::shared_ptr<const FaceList<Scalar, Exec>> list_faces(
    const Exec& exec, const std::shared_ptr<const GeometryImpl<Scalar, Exec>>& mesh, MeshPart part,
    const Integers& rows, bool on_host) {
  FaceList<Scalar, Exec> list{mesh, part, {}};
  const char* const call = list.sides() == 1 ? "Geometry::boundary" : "Geometry::interior";
  mesh->shape().dispatcher().check_device(call, "exec", device_of(exec));
  if (const std::string why = obstacle_to_faces(mesh->shape().axes(), list.sides() == 2);
      !why.empty()) {
    refuse(call, "the shape basis cannot be evaluated on faces: ", why);
  }
  if (rows.narrow.layout.rank > 0) {
    read_faces(exec, call, rows.narrow, on_host, list);
  } else {
    read_faces(exec, call, rows.wide, on_host, list);
  }
  return std::make_shared<const FaceList<Scalar, Exec>>(std::move(list));
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                              \
  template std::shared_ptr<const FaceList<Scalar, Exec>> list_faces(                   \
      const Exec&, const std::shared_ptr<const GeometryImpl<Scalar, Exec>>&, MeshPart, \
      const Integers&, bool);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
