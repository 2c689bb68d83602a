// The matrices of a linear term, for one chunk of elements at a time: that of its physics at each
// point, and from those, the columns of each element's.
#pragma once

#include "operator/work_space.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
class ElementMatrices {
 public:
  using Part = TermPart<Scalar, Exec>;
  using Field = Subfield<Scalar, Exec>;

  /// Allocates and fences `exec`. The term must outlive this.
  ElementMatrices(const Exec& exec, const Term<Scalar, Exec>& term);

  const WorkSpace<Scalar, Exec>& work() const { return work_; }

  /// Finds the matrix of the physics at each point of a chunk. It calls the physics with each unit
  /// input, and once more with a combination of them, to see whether it is linear.
  void probe(const Exec& exec, const Part& part) const;

  /// Fences `exec`. Throws std::invalid_argument in the name of `call`, unless the physics has been
  /// linear in all chunks so far.
  void require_linear(const Exec& exec, const char* call) const;

  // The rest is for the chunk that was probed last.

  /// The plane with the entry of the physics' matrix for these planes of an input and an output.
  const Scalar* entry(const Part& part, int input, int output) const {
    return work_.plane(part, probes_.response(probe_of_[input], output));
  }

  /// Room for the values and gradients of any output, which `column` overwrites.
  Scalar* spare_planes(const Part& part) const {
    return function_planes(part) + parts_ * part.planes.pitch;
  }

  /// Evaluates the basis function of one node of an input, for `column`.
  void choose_node(const Exec& exec, const Part& part, const Field& input, int node) const;

  /// For each element, the rows of `output` in the column of that node and a component. They lie in
  /// the first nodal array, and have no signs or constraints applied.
  NodalArray<Scalar> column(const Exec& exec, const Part& part, const Field& input, int component,
                            const Field& output) const;

 private:
  template <class T>
  using View = Kokkos::View<T*, typename Exec::memory_space>;

  Index planes_needed() const;
  Scalar* function_planes(const Part& part) const {
    return work_.plane(part, probes_.response(probes_.count, 0));
  }

  const Term<Scalar, Exec>& term_;
  int parts_;                  // The value and the derivatives.
  std::vector<int> probe_of_;  // For each plane of the inputs, or -1 if it is frozen.
  Probes<Scalar> probes_;
  WorkSpace<Scalar, Exec> work_;
  View<typename Probes<Scalar>::Input> inputs_;
  std::vector<View<int>> checked_together_;  // Lists of planes of the outputs.
  View<int> first_faults_;
};

}  // namespace sumfact::detail
