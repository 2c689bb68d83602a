// The memory in which a term is evaluated step by step, for one chunk of elements after another.
// The unfused engine applies it so, and diagonals and matrices are found so.
#pragma once

#include "operator/term.hpp"
#include "restriction/gather_scatter.hpp"

namespace sumfact::detail {

/// A work space takes at most this much, unless a single element needs more. A GPU is fastest with
/// few large chunks, and a host's core with chunks that stay in its cache.
struct WorkBytes {
  Index on_a_gpu;
  Index for_each_thread;

  template <class Exec>
  Index on(const Exec& exec) const {
    return is_host<Exec> ? for_each_thread * exec.concurrency() : on_a_gpu;
  }
};

inline constexpr WorkBytes unfused_bytes{.on_a_gpu = 1 << 29, .for_each_thread = 1 << 19};

/// It holds planes, each with one scalar for every point of a chunk, and then arrays that each have
/// room for the nodes of any one subfield.
template <class Scalar, class Exec>
class WorkSpace {
 public:
  using Part = TermPart<Scalar, Exec>;

  /// Its parts cover `ranges`, or all elements if there are none. The term must outlive this. It
  /// allocates and fences `exec`, unless `kept` has enough memory from an earlier one.
  WorkSpace(const Exec& exec, const Term<Scalar, Exec>& term, Index planes, int nodal_arrays,
            WorkBytes most, std::vector<ElementRange> ranges = {},
            KeptMemory<Scalar, Exec>* kept = nullptr);

  /// One that is just large enough for `apply`.
  WorkSpace(const Exec& exec, const Term<Scalar, Exec>& term, KeptMemory<Scalar, Exec>* kept)
      : WorkSpace(exec, term, term.form.signature.planes(), 1, unfused_bytes, {}, kept) {}

  const std::vector<Part>& parts() const { return parts_; }

  static Scalar* plane(const Part& part, Index number) {
    return part.planes.data + number * part.planes.pitch;
  }

  /// One of the nodal arrays, with `nodes` nodes in an element.
  NodalArray<Scalar> nodal(const Part& part, int nodes, int number = 0) const {
    return NodalArray<Scalar>::packed(
        plane(part, planes_) + number * element_nodes_ * part.planes.elements, part.planes.elements,
        nodes);
  }

  /// Gathers an input into the first nodal array, and evaluates it in its planes.
  void to_points(const Exec& exec, const Part& part, const Subfield<Scalar, Exec>& input,
                 const FieldAccess<const Scalar>& x) const;

  /// The unfused engine, which serves every operator. For one chunk after another it runs a gather
  /// and the basis's own verbs for each input, one kernel for the physics, and the transposes.
  void apply(const Exec& exec, const Accesses<Scalar>& vectors) const;

  /// Runs the verbs of a basis between nodes and the planes of `has`, which start at `planes`.
  /// `update` applies to the nodes.
  void apply_verbs(const Exec& exec, const Part& part, const BasisImpl<Scalar, Exec>& basis,
                   const Quantities& has, Flow flow, const NodalArray<Scalar>& nodes,
                   Scalar* planes, Update update = Update::overwrite) const;

 private:
  void to_unknowns(const Exec& exec, const Part& part, const Subfield<Scalar, Exec>& output,
                   const FieldAccess<Scalar>& y) const;
  void call_functors(const Exec& exec, const Part& part, const Subfield<Scalar, Exec>& field,
                     Flow flow) const;

  Index pitch_of(int first, int count) const;
  Index scalars_for(int first, int count) const;

  /// The most of the `rest` elements from `first` on whose work space fits, and at least one.
  int elements_that_fit(int first, int rest, Index scalars) const;

  /// Values or gradients in planes, as the array that a verb takes.
  Array<Scalar> in_planes(const Planes<Scalar>& planes, const Quantities& has, Scalar* first,
                          bool gradients) const;

  const Term<Scalar, Exec>& term_;
  Index planes_;
  int nodal_arrays_;
  Index element_nodes_ = 0;  // The most nodal values that one subfield has in an element.
  std::vector<Part> parts_;
  Kokkos::View<Scalar*, typename Exec::memory_space> memory_;
};

}  // namespace sumfact::detail
