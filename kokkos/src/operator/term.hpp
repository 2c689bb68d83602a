// One operator as `make_operator` defines it, once that has been checked. An Operator is a sum of
// these, each with an engine.
#pragma once

#include <optional>
#include <vector>

#include <sumfact/detail/operator/definition.hpp>

#include "geometry/impl.hpp"
#include "restriction/impl.hpp"

namespace sumfact::detail {

/// An input or an output.
template <class Scalar, class Exec>
struct TermField {
  std::string name;  ///< As in "input 1".
  std::shared_ptr<const BasisImpl<Scalar, Exec>> basis;
  std::shared_ptr<const RestrictionImpl<Exec>> restriction;
  Quantities quantities;
  int first_plane;

  // A frozen input has these.
  Array<const Scalar> state;
  std::shared_ptr<const void> state_owner;

  bool is_frozen() const { return state_owner != nullptr; }
};

/// Consecutive elements, and where their points lie in planes.
template <class Scalar, class Exec>
struct TermPart {
  Planes<Scalar> planes;                                 ///< All but their memory.
  std::shared_ptr<const PointSet<Scalar, Exec>> points;  ///< Null unless they are arbitrary.
};

template <class Scalar, class Exec>
class Term {
 public:
  /// Throws std::invalid_argument. It allocates nothing on the device, and fences `exec` only to
  /// compare the points of different bases, or to read the bounds of arbitrary ones.
  Term(const Exec& exec, const Definition<Scalar, Exec>& definition);

  /// The fused kernel of a kind, which is empty if none serves.
  FusedInfo fused(EngineKind kind) const {
    return kind == EngineKind::unfused ? FusedInfo{} : fused_[index_of(kind)];
  }

  /// The engine that the dispatcher of its bases chooses.
  EngineKind choose() const;

  Description describe(EngineKind kind) const;

  /// Where the points of an element start in planes that hold all elements.
  Index first_point(Index element) const;

  /// At arbitrary points this allocates, launches kernels and fences `exec`.
  TermPart<Scalar, Exec> part(const Exec& exec, int first, int count) const;

  /// An instance on its device, for calls that are given none.
  Exec instance() const { return other_device_.value_or(Exec()); }

  std::vector<TermField<Scalar, Exec>> in;
  std::vector<TermField<Scalar, Exec>> out;
  OperatorForm<Scalar> form;
  Fusion fusion;
  std::shared_ptr<const CompiledPhysics<Scalar, Exec>> physics;
  std::shared_ptr<const GeometryImpl<Scalar, Exec>> geometry;
  std::shared_ptr<const PointSet<Scalar, Exec>> points;
  std::vector<Index> bounds;  ///< Those of `points`, on the host.

 private:
  void add_field(const Exec& exec, const AnyField<Scalar>& given);
  void check_domain(const Exec& exec) const;
  void read_points(const Exec& exec);

  const Dispatcher* dispatcher_ = nullptr;  // That of the basis whose path it follows.
  FusedInfo fused_[num_fused_kinds];

  // An instance may wrap a stream that the user destroys, so one is kept only where Kokkos's own is
  // on another device.
  std::optional<Exec> other_device_;
};

}  // namespace sumfact::detail
