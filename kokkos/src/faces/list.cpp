// Checks a user's list of faces, finds how their elements are reoriented, and makes their maps.
#include "geometry/subdomain.hpp"

#include "faces/reoriented.hpp"

namespace sumfact::detail {

/// A user's rows of either type of integer.
struct FaceRows {
  const int* narrow;
  const std::int64_t* wide;
  Index row_stride;
  Index column_stride;

  KOKKOS_FUNCTION Index operator()(Index row, int column) const {
    const Index offset = row * row_stride + column * column_stride;
    return narrow != nullptr ? narrow[offset] : wide[offset];
  }
};

/// The sides of each element of a mesh, among those of FaceSide.
struct SideRange {
  int first;
  int count;
};

/// A thread for each row.
template <class Scalar, int Dim>
struct ReadFaces {
  static constexpr int corners = 1 << (Dim - 1);
  static constexpr int unlisted = std::numeric_limits<int>::max();

  FaceRows rows;
  MeshShape<Scalar> mesh;
  int elements;
  SideRange sides;
  Tensor<double, Dim, Dim> rotation;
  int* first_rows;  ///< For interior faces, the first that has each (element, side). Else null.
  Face* faces;
  int* occurs;  ///< A flag for each `Face::orientations()`.
  Index* least_report;

  KOKKOS_FUNCTION void operator()(Index row) const {
    Face face{static_cast<int>(row), {}};
    if (!read(row, 0, face.sides[0])) {
      return;
    }
    face.sides[1] = face.sides[0];
    if (first_rows != nullptr) {
      if (!read(row, 1, face.sides[1])) {
        return;
      }
      face.sides[1].orientation += best_way(face);
    }
    faces[row] = face;
    Kokkos::atomic_fetch_max(&occurs[face.orientations()], 1);
  }

  KOKKOS_FUNCTION bool read(Index row, int k, FaceSide& found) const {
    const auto report = [&](int face, Defect defect) {
      Kokkos::atomic_fetch_min(least_report, DefectReport{face, defect, k, 0}.number());
    };
    const Index element = rows(row, 2 * k);
    const Index side = rows(row, 2 * k + 1);
    const auto own = static_cast<int>(row);
    if (element < 0 || element >= elements || side < 0 || side >= sides.count) {
      report(own, Defect::no_such_side);
      return false;
    }
    if (first_rows != nullptr) {
      const int other = Kokkos::atomic_fetch_min(&first_rows[element * 2 * Dim + side], own);
      if (other != unlisted) {
        report(larger(own, other), Defect::side_listed_twice);
      }
    }
    found = {static_cast<int>(element), (sides.first + static_cast<int>(side)) * FaceSide::ways};
    return true;
  }

  /// The corners of a side less their centre, by their number in the face. It also gives the
  /// magnitude of each coordinate.
  KOKKOS_FUNCTION Tensor<double, corners, Dim> centred(FaceSide side,
                                                       Tensor<double, Dim>& largest) const {
    const auto by_direction = tabulate<Dim>([&](int i) {
      const Frame frame = mesh.frame(side.element, i, mesh.tables.first_node);
      largest[i] = frame.largest;
      const int count = side.num_corners(Dim);
      const auto own = tabulate<corners>(
          [&](int k) { return k < count ? mesh.corner_of(side, k, i, frame.origin) : 0; });
      const double centre = sum_over<corners>([&](int k) { return own[k]; }) / count;
      return tabulate<corners>([&](int k) { return own[k] - centre; });
    });
    return tabulate<corners, Dim>([&](int k, int i) { return by_direction[i][k]; });
  }

  /// The way that best lays the corners of the second side on those of the first. Each coordinate
  /// counts by how precisely it is known, so that a thin face is not lost in the rounding of a long
  /// one. Whether the sides really meet is judged once their maps are known.
  KOKKOS_FUNCTION int best_way(const Face& face) const {
    Tensor<double, Dim> largest[2];
    const auto first = centred(face.sides[0], largest[0]);
    const auto second = centred(face.sides[1], largest[1]) * transpose(rotation);
    const Tensor<double, Dim> scales = joint_magnitudes(largest[0], largest[1], rotation);
    const auto gaps = tabulate<corners, corners>([&](int k, int other) {
      const auto scaled =
          tabulate<Dim>([&](int i) { return (first[k][i] - second[other][i]) / scales[i]; });
      return dot(scaled, scaled);
    });
    int best = 0;
    double least = 0;
    repeat<(Dim == 3 ? FaceSide::ways : corners)>([&](int way) {
      // Where the last coordinate is least, the numbers of an element's corners are those of a
      // face.
      const int base = sides.first + (face.sides[0].is_of_simplex() ? Dim : 2 * (Dim - 1));
      const FaceSide reoriented{0, base * FaceSide::ways + way};
      const double miss = sum_over<corners>([&](int k) {
        // An index that is found at run time would move the table out of registers.
        const int met = k < reoriented.num_corners(Dim) ? reoriented.corner(Dim, k) : -1;
        return sum_over<corners>([&](int other) { return other == met ? gaps[k][other] : 0; });
      });
      if (way == 0 || (way < reoriented.num_ways(Dim) && miss < least)) {
        best = way;
        least = miss;
      }
    });
    return best;
  }
};

struct PickFaces {
  const Face* all;
  const int* members;
  Face* picked;

  KOKKOS_FUNCTION void operator()(Index k) const { picked[k] = all[members[k]]; }
};

namespace {

/// Says what is wrong with a row that ReadFaces has reported.
template <class Integer>
std::string explain_row(const HostArray<Integer>& rows, const DefectReport& report, int elements,
                        int sides) {
  const auto side_at = [&](Index k) {
    return std::pair{rows(k / 2, k % 2 * 2), rows(k / 2, k % 2 * 2 + 1)};
  };
  const Index face = report.item;
  if (report.defect == Defect::no_such_side) {
    const auto [element, side] = side_at(2 * face + report.side);
    return text("expected one of the ", elements, " elements and a side from 0 to ", sides - 1,
                ", got element ", element, " and side ", side, " in face ", face);
  }
  // One of the two sides of this row has occurred before.
  Index earlier = 0;
  while (side_at(earlier) != side_at(2 * face) && side_at(earlier) != side_at(2 * face + 1)) {
    ++earlier;
  }
  const auto [element, side] = side_at(earlier);
  return text(
      "expected each side in one pair only, got side ", side, " of element ", element,
      earlier / 2 == face ? " twice in face " : text(" in face ", earlier / 2, " and in face "),
      face);
}

template <class Scalar, class Exec, class Integer>
FaceBatch<Exec> read_faces(const Exec& exec, const char* call,
                           const SubdomainImpl<Scalar, Exec>& list,
                           const Array<const Integer>& given, bool on_host,
                           const Rotation& rotation) {
  const GeometryImpl<Scalar, Exec>& mesh = *list.mesh;
  const int dim = mesh.shape().sizes().dim;
  const SideRange sides = mesh.shape().simplex() ? SideRange{FaceSide::first_of_simplex, dim + 1}
                                                 : SideRange{0, 2 * dim};
  const Index count = given.layout.extents[0];
  const bool is_interior = list.part == MeshPart::interior_faces;
  const int columns = is_interior ? 4 : 2;
  if (count > std::numeric_limits<int>::max()) {
    refuse(call, "expected from 0 to 2^31 - 1 faces, got ", count);
  }
  const auto strides = Argument(call, is_interior ? "pairs" : "faces", given)
                           .match({{"face", count}, {"column", columns}});
  const DeviceArray<Integer, Exec> source(exec, given, on_host);
  FaceRows rows{nullptr, nullptr, strides[0], strides[1]};
  std::get<const Integer*&>(std::tie(rows.narrow, rows.wide)) = source.data();

  const std::string& label = kernel_labels().geometry;
  FaceBatch<Exec> all{allocate<Face>(exec, "sumfact::geometry", count), {}, rotation};
  const auto occurs = to_device(exec, label, std::vector<int>(Face::orientation_pairs));
  const auto first_rows =
      allocate<int>(exec, label, is_interior ? Index{2} * dim * mesh.elements : 0);
  Kokkos::deep_copy(exec, first_rows, std::numeric_limits<int>::max());
  with_dim(dim, [&](auto d) {
    launch_range<set_up_threads>(
        exec, label, count,
        ReadFaces<Scalar, d()>{rows, mesh.present_shape(), mesh.elements, sides,
                               leading_block<d()>(rotation),
                               is_interior ? first_rows.data() : nullptr, all.faces.data(),
                               occurs.data(), mesh.clear_report(exec)});
  });
  if (const std::optional<DefectReport> report = mesh.read_report(exec)) {
    refuse(call, explain_row(HostArray<Integer>(exec, given, on_host, strides), *report,
                             mesh.elements, sides.count));
  }
  std::vector<int> flags = to_host(exec, occurs);
  if (count == 0) {  // An operator on no faces still needs bases, to check and clear its vectors.
    const FaceSide any{0, sides.first * FaceSide::ways};
    flags[Face{0, {any, any}}.orientations()] = 1;
  }
  for (int orientations = 0; orientations < Face::orientation_pairs; ++orientations) {
    if (flags[orientations] != 0) {
      all.orientations.push_back(orientations);
    }
  }
  return all;
}

template <class Scalar, class Exec>
void map_faces(const Exec& exec, const char* call, const FaceBatch<Exec>& all,
               SubdomainImpl<Scalar, Exec>& list) {
  const GeometryImpl<Scalar, Exec>& mesh = *list.mesh;
  ReorientedBases<Scalar, Exec> bases(exec, mesh.shape().dispatcher());
  const auto reoriented = [&](FaceSide side) -> const auto& {
    return bases.reorient(mesh.shape(), side, true);
  };
  const auto key_of = [&](const Face& face) {
    return std::vector{reoriented(face.sides[0]).number, reoriented(face.sides[1]).number};
  };
  for (const FaceGroup<Exec>& group : split_faces(exec, all.faces, all.orientations, key_of)) {
    FaceBatch<Exec> batch{all.faces, group.orientations, all.rotation};
    if (group.subset() != nullptr) {
      batch.faces = allocate<Face>(exec, "sumfact::geometry", group.size);
      launch_range(exec, kernel_labels().geometry, group.size,
                   PickFaces{all.faces.data(), group.subset(), batch.faces.data()});
    }
    std::vector<Sampler<Scalar, Exec>> sides;
    sides.reserve(2);
    for (int side = 0; side < sides_of(list.part); ++side) {
      sides.emplace_back(
          exec, bases.basis(reoriented(Face::with_orientations(group.orientations[0]).sides[side])),
          mesh.present_shape().tables.sums_to_one, batch.faces.data(), side,
          table_by_orientation(group.orientations, side,
                               [&](FaceSide own) { return reoriented(own).nodes; }));
    }
    const SimplexTables* const simplex = mesh.shape().simplex();
    const auto maps = std::make_shared<ElementMaps<Scalar, Exec>>(
        exec, mesh, list.part, sides,
        simplex ? simplex->offsets_on_faces() : offsets_of_points(sides[0].basis().axes()), batch);
    maps->adopt(maps->find(exec, call, mesh.present_shape(), false));
    list.batches.push_back(maps);
  }
}

/// It may have been typed with 8 digits, or computed in float.
template <class Scalar>
void check_rotation(const char* call, const Rotation& rotation) {
  constexpr double tolerance = sizeof(Scalar) == sizeof(double) ? 1e-7 : 1e-5;
  const double miss = norm(rotation * transpose(rotation) - identity<double, max_dim>());
  if (!(miss <= tolerance && det(rotation) > 0)) {
    refuse(call, "expected a rotation, which is orthogonal and has determinant 1, got a matrix ",
           "that misses being orthogonal by ", miss, " and has determinant ", det(rotation));
  }
}

}  // namespace

template <class Scalar, class Exec>
std::shared_ptr<const SubdomainImpl<Scalar, Exec>> list_faces(
    const Exec& exec, const std::shared_ptr<const GeometryImpl<Scalar, Exec>>& mesh, MeshPart part,
    const Integers& rows, bool on_host, const Tensor<double, 3, 3>& rotation) {
  const bool is_interior = part == MeshPart::interior_faces;
  const char* const call = is_interior ? "Geometry::interior" : "Geometry::boundary";
  mesh->shape().dispatcher().check_device(call, "exec", device_of(exec));
  if (const std::string why = obstacle_to_faces(mesh->shape(), is_interior); !why.empty()) {
    refuse(call, "the shape basis cannot be evaluated on faces: ", why);
  }
  check_rotation<Scalar>(call, rotation);
  const auto held = mesh->lock();
  SubdomainImpl<Scalar, Exec> list{mesh, part, {}};
  map_faces(exec, call,
            rows.narrow.layout.rank > 0
                ? read_faces(exec, call, list, rows.narrow, on_host, rotation)
                : read_faces(exec, call, list, rows.wide, on_host, rotation),
            list);
  for (const auto& batch : list.batches) {
    mesh->keep_moving(batch);
  }
  return std::make_shared<const SubdomainImpl<Scalar, Exec>>(std::move(list));
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                              \
  template std::shared_ptr<const SubdomainImpl<Scalar, Exec>> list_faces(              \
      const Exec&, const std::shared_ptr<const GeometryImpl<Scalar, Exec>>&, MeshPart, \
      const Integers&, bool, const Tensor<double, 3, 3>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
