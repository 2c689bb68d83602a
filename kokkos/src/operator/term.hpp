// One operator as `make_operator` defines it, once that has been checked. An Operator is a sum of
// these, each with an engine.
#pragma once

#include <optional>
#include <vector>

#include "geometry/impl.hpp"
#include "operator/fields.hpp"

namespace sumfact::detail {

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

  /// The faces that it has among those of the maps. It is empty if it has all.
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

  /// The fused kernel of a kind, which is empty if none serves.
  FusedInfo fused(EngineKind kind) const {
    return kind == EngineKind::unfused ? FusedInfo{} : fused_[index_of(kind)];
  }

  /// The engine that the dispatcher of its bases chooses. Throws Unavailable.
  EngineKind choose() const;

  Description describe(EngineKind kind) const;

  /// Its elements, if they are faces. Fences `exec`.
  std::vector<Face> faces_on_host(const Exec& exec) const;

  /// For a message. Fences `exec`.
  std::string name_of_element(const Exec& exec, int element) const {
    return form.on_faces ? name_of(faces_on_host(exec)[element]) : text("element ", element);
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
  Fusion fusion;
  std::shared_ptr<const CompiledPhysics<Scalar, Exec>> physics;
  std::vector<NamedView> named_views;
  TermGeometry<Scalar, Exec> geometry;
  std::shared_ptr<const PointSet<Scalar, Exec>> points;
  std::vector<Index> bounds;  ///< Those of `points`, on the host.

 private:
  void read_points(const Exec& exec);

  FusedInfo fused_[num_fused_kinds];

  // An instance may wrap a stream that the user destroys, so one is kept only where Kokkos's own is
  // on another device.
  std::optional<Exec> other_device_;
};

}  // namespace sumfact::detail
