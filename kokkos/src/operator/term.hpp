// One operator as `make_operator` defines it, once that has been checked. An Operator is a sum of
// these, each with an engine.
#pragma once

#include <optional>
#include <vector>

#include "geometry/impl.hpp"
#include "operator/fields.hpp"

namespace sumfact::detail {

/// What can run a term. `portable` is a GPU's fused kernel through Kokkos, or SIMD packs on a host.
enum class EngineKind { hip, portable, unfused };

/// Consecutive elements, and where their points lie in planes.
template <class Scalar, class Exec>
struct TermPart {
  Planes<Scalar> planes;                                 ///< All but their memory.
  std::shared_ptr<const PointSet<Scalar, Exec>> points;  ///< Null unless they are arbitrary.
};

/// The maps of a term's elements, which keep their geometry alive.
template <class Scalar, class Exec>
struct TermGeometry {
  std::shared_ptr<const ElementMaps<Scalar, Exec>> maps;  ///< Null if it has no geometry.

  /// The cells or faces that it has among those of the maps, or with no maps among the elements of
  /// its fields. It is empty if it has all, or none.
  Kokkos::View<int*, typename Exec::memory_space> subset;
};

template <class Scalar, class Exec>
class Term : public TermFields<Scalar, Exec> {
 public:
  using TermFields<Scalar, Exec>::in;
  using TermFields<Scalar, Exec>::out;
  using TermFields<Scalar, Exec>::dispatcher;

  /// Throws std::invalid_argument. It allocates nothing on the device, and fences `exec` only to
  /// read the bounds of arbitrary points.
  Term(const Exec& exec, const Definition<Scalar, Exec>& definition,
       TermFields<Scalar, Exec> fields, TermGeometry<Scalar, Exec> on);

  /// The fused kernel of an engine for the mesh as it is now. It is empty if none serves, which a
  /// move does not change.
  Offer fused(EngineKind kind) const {
    return kind == EngineKind::hip        ? on_hip_path_[index_of(form.maps().kind)]
           : kind == EngineKind::portable ? portable_
                                          : Offer{};
  }

  /// The fused engine of the path that the dispatcher of its bases has taken, or else the unfused
  /// one.
  EngineKind choose() const { return fused(own_path()) ? own_path() : EngineKind::unfused; }

  Description describe(EngineKind kind) const;

  /// Its elements, which must be faces. Fences `exec`.
  std::vector<Face> faces_on_host(const Exec& exec) const;

  /// The row of point data that each of its elements has: its cell, or its place in the user's list
  /// of faces. Fences `exec`.
  std::vector<int> rows_on_host(const Exec& exec) const;

  /// Throws std::invalid_argument in the name of `call`.
  void check_device(const char* call, const Exec& exec) const {
    dispatcher->check_device(call, "exec", device_of(exec));
  }

  bool is_ragged() const { return points && !form.cloud.padded(); }
  bool on_faces() const { return geometry.maps && geometry.maps->part() != MeshPart::cells; }

  /// For a message. Fences `exec`.
  std::string name_of_element(const Exec& exec, int element) const {
    return on_faces() ? name_of(faces_on_host(exec)[element])
                      : text("element ", form.subset == nullptr
                                             ? element
                                             : to_host(exec, form.subset + element, 1)[0]);
  }

  /// The place of an input among the vectors of an apply, or -1 if it is frozen.
  int place_in_x(int input) const;

  /// Where the points of an element start in planes that hold all elements.
  Index first_point(Index element) const;

  /// At arbitrary points this allocates, launches kernels and fences `exec`.
  TermPart<Scalar, Exec> part(const Exec& exec, int first, int count) const;

  /// An instance on its device, for calls that are given none.
  Exec instance() const { return other_device_.value_or(Exec()); }

  OperatorForm<Scalar> form;
  const NodeFunctors<Scalar, Exec>* functors;  ///< Null unless they stand in for its restrictions.
  std::shared_ptr<const CompiledPhysics<Scalar, Exec>> physics;
  std::vector<AnyPointArgument<Scalar>> point_arguments;
  std::vector<AnyPointArgument<Scalar>> direct;  ///< Those of them that are direct outputs.
  std::vector<NamedView> named_views;
  TermGeometry<Scalar, Exec> geometry;
  std::shared_ptr<const PointSet<Scalar, Exec>> points;
  std::vector<Index> bounds;  ///< Those of `points`, on the host.

 private:
  void read_points(const Exec& exec);
  void list_prefetches(const char* call);
  EngineKind own_path() const {
    return dispatcher->wants_hip() ? EngineKind::hip : EngineKind::portable;
  }

  Offer on_hip_path_[std::size(mesh_kinds)];
  Offer portable_;

  // An instance may wrap a stream that the user destroys, so one is kept only where Kokkos's own is
  // on another device.
  std::optional<Exec> other_device_;
};

}  // namespace sumfact::detail
