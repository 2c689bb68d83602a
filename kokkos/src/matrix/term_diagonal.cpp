#include "matrix/term_diagonal.hpp"

#include <algorithm>

#include "labels.hpp"
#include "operator/kept_views.hpp"
#include "operator/outputs.hpp"
#include "strips.hpp"

namespace sumfact::detail {

/// Adds one component of some entries of each element's matrix to its diagonal, where their row and
/// column have the same unknown. They pass through the gather of the column here, and later through
/// the scatter of the row.
template <class Scalar>
struct AddMatching {
  static constexpr int own_node = -1;

  const Scalar* entries;
  Scalar* sums;
  FieldAccess<const double> rows;
  FieldAccess<const double> columns;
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
        sums[strip.first + i] += as_gathered(columns, {e, node == own_node ? row : node}, component,
                                             entries[strip.first + i]);
      }
    }
  }
};

namespace {

/// How the unknowns of two restrictions meet within elements.
struct Overlap {
  bool has_equal_indices;
  std::vector<int> elements;  ///< Those in which they meet in any other way than that implies.
};

template <class Exec>
Overlap overlap_of(const Exec& exec, const RestrictionImpl<Exec>& a,
                   const RestrictionImpl<Exec>& b) {
  const bool are_shared = a.indices.data() == b.indices.data();
  std::vector<int> first = are_shared ? std::vector<int>() : a.indices_on_host(exec);
  const std::vector<int> second = are_shared ? std::vector<int>() : b.indices_on_host(exec);
  if (first == second) {
    return {true, elements_with_repeats(exec, a)};
  }
  Overlap overlap{false, {}};
  for (int e = 0; e < a.elements; ++e) {
    const auto own = std::span(first).subspan(Index{e} * a.nodes, a.nodes);
    std::sort(own.begin(), own.end());
    if (std::ranges::any_of(
            std::span(second).subspan(Index{e} * b.nodes, b.nodes),
            [&](int unknown) { return std::ranges::binary_search(own, unknown); })) {
      overlap.elements.push_back(e);
    }
  }
  return overlap;
}

/// Puts the runs of elements that are not marked in `runs[0]`, and the others in `runs[1]`. A gap
/// of fewer than `least_gap` between marked ones joins them, since each run costs launches of its
/// own.
void find_runs(const std::vector<bool>& marked, int least_gap,
               std::vector<ElementRange> (&runs)[2]) {
  int done = 0;
  for (int e = 0; e < std::ssize(marked); ++e) {
    if (!marked[e]) {
      continue;
    }
    if (runs[1].empty() || e - done >= least_gap) {
      if (e > done) {
        runs[0].push_back({done, e - done});
      }
      runs[1].push_back({e, 0});
    }
    done = e + 1;
    runs[1].back().count = done - runs[1].back().first;
  }
  if (done < std::ssize(marked)) {
    runs[0].push_back({done, static_cast<int>(marked.size()) - done});
  }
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
  launch_strips(
      exec, kernel_labels().matrix, planes.elements, sums.nodes,
      AddMatching<Scalar>{entries + row * sums.component, sums.data + row * sums.component,
                          output.restriction->access(), input.restriction->access(),
                          planes.first_element, node, column});
}

}  // namespace

template <class Scalar, class Exec>
TermDiagonal<Scalar, Exec>::TermDiagonal(const Exec& exec, const Term<Scalar, Exec>& term)
    : term_(term) {
  std::vector<bool> is_other(term.form.elements);
  for (const Field& output : term.out) {
    for (const Field& input : term.in) {
      const Overlap overlap = term.place_in_x(input.field) == output.field
                                  ? overlap_of(exec, *input.restriction, *output.restriction)
                                  : Overlap{};
      for (const int e : overlap.elements) {
        is_other[e] = true;
      }
      if (!overlap.has_equal_indices && overlap.elements.empty()) {
        continue;
      }
      couplings_.push_back({&input, &output, overlap.has_equal_indices, {}});
      const BasisImpl<Scalar, Exec>& basis = *output.basis;
      if (!overlap.has_equal_indices || std::ssize(overlap.elements) == term.form.elements ||
          term.points || !have_same_tables(*input.basis, basis)) {
        continue;
      }
      for (const ProductPlan& plan : plan_products(basis.sizes().dim, input.quantities.derivatives,
                                                   output.quantities.derivatives)) {
        const auto derive = [&](const auto& tables) {
          return derive_basis<Scalar>(exec, *term.dispatcher, product_tables(plan, tables));
        };
        couplings_.back().products.push_back({plan, basis.axes().empty()
                                                        ? derive(*basis.make_oracle(exec).dense())
                                                        : derive(basis.axes())});
      }
    }
  }
  // A host works on a pack of elements at once, and a GPU on about this many points.
  constexpr int points_at_once = 1 << 16;
  find_runs(is_other, is_host<Exec> ? 8 : divide_up(points_at_once, term.form.points()), ranges_);
}

template <class Scalar, class Exec>
int TermDiagonal<Scalar, Exec>::keep_products(const Coupling& coupling, const Target& target,
                                              EntryPlanes<Scalar, Exec>& entries) const {
  const Field& input = *coupling.input;
  const Field& output = *coupling.output;
  const auto keep = [&](int row, int from, int to, int plane) {
    if (input.quantities.derivatives.has(from) && output.quantities.derivatives.has(to)) {
      entries.keep(input.first_plane + input.quantities.plane(target.column_of(row), from),
                   output.first_plane + output.quantities.plane(row, to), plane);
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
    matrices.work().apply_verbs(exec, part, *basis, {components, plan.derivatives},
                                Flow::transposed, found, matrices.work().plane(part, first_plane),
                                std::exchange(update, Update::add));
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
  std::vector<TermOutputs<Scalar, Exec>> outputs;
  std::vector<FieldAccess<Scalar>> accesses(targets.size() * term_.out.size());
  for (std::size_t t = 0; t < targets.size(); ++t) {
    outputs.emplace_back(exec, term_)
        .begin(exec, targets[t].y, update, &accesses[t * term_.out.size()]);
  }
  KeptViews<Exec>(exec, term_.named_views).around(exec, [&] {
    for (const Elements which : {Elements::plain, Elements::other}) {
      if (!ranges_[index_of(which)].empty()) {
        find_in(exec, call, which, targets, accesses);
      }
    }
  });
  for (std::size_t t = 0; t < targets.size(); ++t) {
    outputs[t].finish(exec, targets[t].y, update);
  }
  fence(exec, kernel_labels().matrix);
}

template <class Scalar, class Exec>
void TermDiagonal<Scalar, Exec>::find_in(const Exec& exec, const char* call, Elements which,
                                         const std::vector<Target>& targets,
                                         const std::vector<FieldAccess<Scalar>>& accesses) const {
  const auto takes_products = [&](const Coupling& coupling) {
    return which == Elements::plain && !coupling.products.empty();
  };
  const auto takes_columns = [&](const Coupling& coupling) {
    return which == Elements::other || (coupling.has_equal_indices && coupling.products.empty());
  };
  EntryPlanes entries(term_);
  std::vector<std::vector<int>> first_planes(couplings_.size());  // And then by target.
  for (std::size_t k = 0; k < couplings_.size(); ++k) {
    if (takes_columns(couplings_[k])) {
      entries.keep_block(*couplings_[k].input, *couplings_[k].output);
    }
    for (std::size_t t = 0; t < targets.size() && takes_products(couplings_[k]); ++t) {
      first_planes[k].push_back(keep_products(couplings_[k], targets[t], entries));
    }
  }
  const ElementMatrices<Scalar, Exec> matrices(exec, term_, entries, Linearity::to_be_tested,
                                               ranges_[index_of(which)]);
  for (const Part& part : matrices.work().parts()) {
    matrices.probe(exec, part);
    auto access = accesses.begin();
    for (std::size_t t = 0; t < targets.size(); ++t) {
      for (const Field& output : term_.out) {
        const int components = output.quantities.components;
        const NodalArray<Scalar> sums = matrices.spare_nodes(part, output);
        set_to_zero(exec, sums.data, components * sums.component);
        for (std::size_t k = 0; k < couplings_.size(); ++k) {
          if (couplings_[k].output == &output && takes_columns(couplings_[k])) {
            add_columns(exec, matrices, part, couplings_[k], targets[t]);
          } else if (couplings_[k].output == &output && takes_products(couplings_[k])) {
            add_products(exec, matrices, part, couplings_[k], targets[t], first_planes[k][t]);
          }
        }
        GatherScatter<Scalar, Exec>(exec, kernel_labels().matrix, *output.restriction, components)
            .scatter(sums.as_input(), {part.planes.first_element, part.planes.elements}, *access++);
      }
    }
  }
  matrices.require_linear(exec, call);
}

SUMFACT_INSTANTIATE_CLASS(TermDiagonal)

}  // namespace sumfact::detail
