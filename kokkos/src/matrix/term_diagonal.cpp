#include "matrix/term_diagonal.hpp"

#include <algorithm>

#include "labels.hpp"
#include "operator/outputs.hpp"
#include "strips.hpp"

namespace sumfact::detail {

/// Adds one component of some entries of each element's matrix to its diagonal, where their row and
/// column have the same unknown. It applies the sign of the column, and the scatter that of the
/// row.
template <class Scalar>
struct AddMatching {
  static constexpr int own_node = -1;

  const Scalar* entries;
  Scalar* sums;
  FieldAccess<const Scalar> rows;
  FieldAccess<const Scalar> columns;
  int first_element;
  int node;  ///< Of the column, or `own_node` where each entry lies in the column of its row's
             ///< node.
  int component;

  template <class AnyStrip>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const AnyStrip& strip) const {
    const int e = first_element + static_cast<int>(strip.row);
    for (int i = 0; i < strip.count; ++i) {
      const Index row = strip.start + i;
      if (node == own_node ||
          rows.unknown_of(rows.locate(e, row)) == rows.unknown_of(columns.locate(e, node))) {
        sums[strip.first + i] +=
            columns.oriented(e, component, node == own_node ? row : node, entries[strip.first + i]);
      }
    }
  }
};

namespace {

/// How the unknowns of two restrictions meet within elements.
enum class Overlap { none, at_equal_nodes, anywhere };

template <class Exec>
Overlap overlap_of(const Exec& exec, const RestrictionImpl<Exec>& a,
                   const RestrictionImpl<Exec>& b) {
  const auto if_equal = [&] {
    return has_repeats(exec, a) ? Overlap::anywhere : Overlap::at_equal_nodes;
  };
  if (a.indices.data() == b.indices.data()) {
    return if_equal();
  }
  std::vector<int> first = a.indices_on_host(exec);
  const std::vector<int> second = b.indices_on_host(exec);
  if (first == second) {
    return if_equal();
  }
  for (Index e = 0; e < a.elements; ++e) {
    const auto own = std::span(first).subspan(e * a.nodes, a.nodes);
    std::sort(own.begin(), own.end());
    for (const int unknown : std::span(second).subspan(e * b.nodes, b.nodes)) {
      if (std::binary_search(own.begin(), own.end(), unknown)) {
        return Overlap::anywhere;
      }
    }
  }
  return Overlap::none;
}

template <class Scalar, class Exec>
bool have_same_tables(const BasisImpl<Scalar, Exec>& a, const BasisImpl<Scalar, Exec>& b) {
  return &a == &b ||
         (!a.axes().empty() && std::equal(a.axes().begin(), a.axes().end(), b.axes().begin(),
                                          b.axes().end(), same_functions));
}

/// Launches AddMatching for the rows of one component.
template <class Scalar, class Exec>
void add_matching(const Exec& exec, const Planes<Scalar>& planes,
                  const Subfield<Scalar, Exec>& input, const Subfield<Scalar, Exec>& output,
                  const Scalar* entries, int row, int column, int node,
                  const NodalArray<Scalar>& sums) {
  const Vector<const Scalar> none{};
  launch_strips(
      exec, kernel_labels().matrix, planes.elements, sums.nodes,
      AddMatching<Scalar>{entries + row * sums.component, sums.data + row * sums.component,
                          output.restriction->access(none), input.restriction->access(none),
                          planes.first_element, node, column});
}

}  // namespace

template <class Scalar, class Exec>
TermDiagonal<Scalar, Exec>::TermDiagonal(const Exec& exec, const Term<Scalar, Exec>& term)
    : term_(term) {
  for (const Field& output : term.out) {
    for (const Field& input : term.in) {
      const Overlap overlap = term.place_in_x(input.field) == output.field
                                  ? overlap_of(exec, *input.restriction, *output.restriction)
                                  : Overlap::none;
      if (overlap == Overlap::none) {
        continue;
      }
      couplings_.push_back({&input, &output, {}});
      const BasisImpl<Scalar, Exec>& basis = *output.basis;
      if (overlap == Overlap::anywhere || term.points || !have_same_tables(*input.basis, basis)) {
        continue;
      }
      for (const ProductPlan& plan :
           plan_products(basis.sizes().dim, input.quantities, output.quantities)) {
        const auto derive = [&](const auto& tables) {
          return derive_basis<Scalar>(exec, *term.dispatcher, product_tables(plan, tables));
        };
        couplings_.back().products.push_back({plan, basis.axes().empty()
                                                        ? derive(*basis.make_oracle(exec).dense())
                                                        : derive(basis.axes())});
      }
    }
  }
}

template <class Scalar, class Exec>
int TermDiagonal<Scalar, Exec>::keep_products(const Coupling& coupling, const Target& target,
                                              EntryPlanes<Scalar, Exec>& entries) const {
  const int dim = term_.form.signature.dim;
  const Field& input = *coupling.input;
  const Field& output = *coupling.output;
  const auto keep = [&](int row, int from, int to, int plane) {
    if (input.quantities.has(from) && output.quantities.has(to)) {
      entries.keep(input.first_plane + input.quantities.plane(dim, target.column_of(row), from),
                   output.first_plane + output.quantities.plane(dim, row, to), plane);
    }
  };
  const int first_plane = entries.count();
  for (const Product& product : coupling.products) {
    for (int row = 0; row < output.quantities.components; ++row) {
      for (const auto [a, b] : product.plan.pairs) {
        const int plane = entries.add_plane();
        keep(row, a, b, plane);
        keep(row, b, a, plane);
      }
    }
  }
  return first_plane;
}

template <class Scalar, class Exec>
void TermDiagonal<Scalar, Exec>::add_products(const Exec& exec,
                                              const ElementMatrices<Scalar, Exec>& matrices,
                                              const Part& part, const Coupling& coupling,
                                              const Target& target, int first_plane) const {
  const int components = coupling.output->quantities.components;
  const NodalArray<Scalar> sums = matrices.spare_nodes(part, *coupling.output);
  const NodalArray<Scalar> found = matrices.work().nodal(part, sums.nodes);
  Update update = Update::overwrite;
  for (const auto& [plan, basis] : coupling.products) {
    matrices.work().apply_verbs(
        exec, part, *basis, {components, plan.has.values, plan.has.gradients}, Flow::transposed,
        found, matrices.work().plane(part, first_plane), std::exchange(update, Update::add));
    first_plane += components * static_cast<int>(plan.pairs.size());
  }
  for (int row = 0; row < components; ++row) {
    add_matching(exec, part.planes, *coupling.input, *coupling.output, found.data, row,
                 target.column_of(row), AddMatching<Scalar>::own_node, sums);
  }
}

template <class Scalar, class Exec>
void TermDiagonal<Scalar, Exec>::add_columns(const Exec& exec,
                                             const ElementMatrices<Scalar, Exec>& matrices,
                                             const Part& part, const Coupling& coupling,
                                             const Target& target) const {
  const Field& input = *coupling.input;
  const Field& output = *coupling.output;
  const int components = output.quantities.components;
  const NodalArray<Scalar> sums = matrices.spare_nodes(part, output);
  matrices.each_nodes(exec, part, input, [&](auto nodes) {
    NodalArray<Scalar> found{};
    for (int row = 0; row < components; ++row) {
      if (target.column == Target::own || row == 0) {
        found = matrices.columns(exec, part, input, nodes, target.column_of(row), output);
      }
      for (int k = 0; k < nodes.count; ++k) {
        add_matching(exec, part.planes, input, output,
                     found.data + k * components * found.component, row, target.column_of(row),
                     nodes.first + k, sums);
      }
    }
  });
}

template <class Scalar, class Exec>
void TermDiagonal<Scalar, Exec>::find(const Exec& exec, const char* call,
                                      const std::vector<DiagonalTarget<Scalar>>& targets,
                                      Update update) const {
  EntryPlanes entries(term_);
  std::vector<std::vector<int>> first_planes(couplings_.size());  // And then by target.
  for (std::size_t k = 0; k < couplings_.size(); ++k) {
    if (couplings_[k].products.empty()) {
      entries.keep_block(*couplings_[k].input, *couplings_[k].output);
    }
    for (const Target& target : targets) {
      first_planes[k].push_back(keep_products(couplings_[k], target, entries));
    }
  }
  const ElementMatrices<Scalar, Exec> matrices(exec, term_, entries);
  std::vector<TermOutputs<Scalar, Exec>> outputs;
  std::vector<FieldAccess<Scalar>> accesses(targets.size() * term_.out.size());
  for (std::size_t t = 0; t < targets.size(); ++t) {
    outputs.emplace_back(exec, term_)
        .begin(exec, targets[t].y, update, &accesses[t * term_.out.size()]);
  }
  for (const Part& part : matrices.work().parts()) {
    matrices.probe(exec, part);
    auto access = accesses.begin();
    for (std::size_t t = 0; t < targets.size(); ++t) {
      for (const Field& output : term_.out) {
        const int components = output.quantities.components;
        const NodalArray<Scalar> sums = matrices.spare_nodes(part, output);
        set_to_zero(exec, sums.data, components * sums.component);
        for (std::size_t k = 0; k < couplings_.size(); ++k) {
          if (couplings_[k].output == &output && couplings_[k].products.empty()) {
            add_columns(exec, matrices, part, couplings_[k], targets[t]);
          } else if (couplings_[k].output == &output) {
            add_products(exec, matrices, part, couplings_[k], targets[t], first_planes[k][t]);
          }
        }
        NodeTransfer<Scalar, Exec>(exec, kernel_labels().matrix, *output.restriction, components)
            .scatter(sums.as_input(), {part.planes.first_element, part.planes.elements}, *access++);
      }
    }
  }
  for (std::size_t t = 0; t < targets.size(); ++t) {
    outputs[t].finish(exec, targets[t].y, update);
  }
  matrices.require_linear(exec, call);
}

SUMFACT_INSTANTIATE_CLASS(TermDiagonal)

}  // namespace sumfact::detail
