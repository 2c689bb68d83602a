// The matrices of a linear term, for one chunk of elements at a time: that of its physics at each
// point, and from those, the columns of each element's.
#pragma once

#include "matrix/entry_planes.hpp"
#include "operator/work_space.hpp"

namespace sumfact::detail {

/// Whether the probes test that the physics is linear, or an earlier pass has.
enum class Linearity { to_be_tested, known };

template <class Scalar, class Exec>
class ElementMatrices {
 public:
  using Part = TermPart<Scalar, Exec>;
  using Field = Subfield<Scalar, Exec>;

  /// The columns that are found together, for one reading of the physics' matrix. On a host, more
  /// would push a pack of elements out of the cache.
  static constexpr int columns_at_once = is_host<Exec> ? 2 : 8;

  /// Consecutive nodes of an input, at most that many.
  struct Nodes {
    int first;
    int count;
  };

  /// Allocates and fences `exec`. The term must outlive this. `ranges` are as in WorkSpace.
  ElementMatrices(const Exec& exec, const Term<Scalar, Exec>& term,
                  const EntryPlanes<Scalar, Exec>& entries, Linearity linearity,
                  const std::vector<ElementRange>& ranges = {});

  const WorkSpace<Scalar, Exec>& work() const { return work_; }

  /// Fills the planes of the entries for a chunk, and sees whether the physics is linear there.
  void probe(const Exec& exec, const Part& part) const;

  /// Fences `exec`. Throws std::invalid_argument in the name of `call`, unless the physics has been
  /// linear in all chunks so far.
  void require_linear(const Exec& exec, const char* call) const;

  /// A nodal array that nothing here writes to.
  NodalArray<Scalar> spare_nodes(const Part& part, const Field& output) const {
    return work_.nodal(part, output.basis->sizes().nodes, nodal_arrays() - 1);
  }

  // The rest is for the chunk that was probed last, and for subfields whose block is kept.

  /// Evaluates the basis functions of an input, some nodes at a time, and calls `visit(nodes)`.
  template <class Visit>
  void each_nodes(const Exec& exec, const Part& part, const Field& input,
                  const Visit& visit) const {
    const int all = input.basis->sizes().nodes;
    for (int first = 0; first < all; first += columns_at_once) {
      const Nodes nodes{first, smaller(columns_at_once, all - first)};
      evaluate_functions(exec, part, input, nodes);
      visit(nodes);
    }
  }

  /// For each element, the rows of `output` in the columns of those nodes and a component. The
  /// components of the result are (node, component of the output). No signs or constraints apply.
  NodalArray<Scalar> columns(const Exec& exec, const Part& part, const Field& input, Nodes nodes,
                             int component, const Field& output) const;

 private:
  // After the entries come the planes of the basis functions, and then those of their products with
  // the physics' matrix.
  Index first_product() const;
  Index planes_needed() const;
  int columns_kept() const { return entries_.has_blocks() ? columns_at_once : 0; }
  int nodal_arrays() const { return larger(1, columns_kept()) + 1; }

  void evaluate_functions(const Exec& exec, const Part& part, const Field& input,
                          Nodes nodes) const;

  const Term<Scalar, Exec>& term_;
  EntryPlanes<Scalar, Exec> entries_;
  WorkSpace<Scalar, Exec> work_;
  Kokkos::View<int*, typename Exec::memory_space> first_faults_;
  Uploads<Exec> tables_;
  Probes<Scalar> probes_;
};

}  // namespace sumfact::detail
