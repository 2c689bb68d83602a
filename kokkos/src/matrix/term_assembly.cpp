#include "matrix/term_assembly.hpp"

#include <algorithm>

#include "labels.hpp"
#include "operator/kept_views.hpp"
#include "strips.hpp"

namespace sumfact::detail {

/// Where the entries of a chunk's elements go. Each row and each column of an element has an
/// *ordinal*: one more than the number of unconstrained ones before it, times its sign. So a
/// constrained one has ordinal 0.
struct Numbering {
  int* ordinals;        ///< (element, row or column)
  int* counts;          ///< (element, 2): the unconstrained rows, and columns.
  const Index* starts;  ///< The first entry of each element.
  Index locals;

  KOKKOS_FORCEINLINE_FUNCTION int& of(Index k, Index local) const {
    return ordinals[k * locals + local];
  }

  KOKKOS_FORCEINLINE_FUNCTION static int rank(int ordinal) { return larger(ordinal, -ordinal) - 1; }

  /// The first entry of a column that is not constrained.
  KOKKOS_FORCEINLINE_FUNCTION Index start(Index k, int column) const {
    return starts[k] + Index{rank(column)} * counts[2 * k];
  }
};

/// A Block, as a kernel has it.
struct BlockAccess {
  FieldAccess<const double> field;
  int components;
  Index first_local;
  Index first_global;

  KOKKOS_FORCEINLINE_FUNCTION Index local(int c, Index node) const {
    return first_local + Index{c} * field.nodes + node;
  }

  KOKKOS_FORCEINLINE_FUNCTION Index global(int e, int c, Index node) const {
    return first_global + Index{field.unknown_of(field.locate(e, node))} * components + c;
  }
};

/// Gives ordinals to the rows (side 0) or columns (side 1) of a block, after those of the earlier
/// ones.
struct NumberLocals {
  Numbering table;
  BlockAccess block;
  int first_element;
  int side;
  bool is_first;

  KOKKOS_FUNCTION void operator()(Index k) const {
    int count = is_first ? 0 : table.counts[2 * k + side];
    for (int c = 0; c < block.components; ++c) {
      for (int node = 0; node < block.field.nodes; ++node) {
        const int sign =
            as_gathered(block.field, {first_element + static_cast<int>(k), node}, c, 1);
        count += sign * sign;
        table.of(k, block.local(c, node)) = sign * count;
      }
    }
    table.counts[2 * k + side] = count;
  }
};

/// Compares the first column of each element with its rows (side 0), or the first row with its
/// columns (side 1). The rest of its pattern follows from those.
struct CheckPattern {
  Numbering table;
  BlockAccess block;
  int first_element;
  int side;
  const std::int64_t* numbers;
  int* differs;

  KOKKOS_FUNCTION void operator()(Index k) const {
    for (int c = 0; c < block.components && table.counts[2 * k + 1 - side] > 0; ++c) {
      for (int node = 0; node < block.field.nodes; ++node) {
        const int ordinal = table.of(k, block.local(c, node));
        const Index at =
            side == 0 ? table.starts[k] + Numbering::rank(ordinal) : table.start(k, ordinal);
        if (ordinal != 0 &&
            numbers[at] != block.global(first_element + static_cast<int>(k), c, node)) {
          Kokkos::atomic_fetch_max(differs, 1);
        }
      }
    }
  }
};

/// Writes the columns of some nodes of each element, in the rows of a block. Its strips run along
/// those rows' nodes.
template <class Scalar>
struct WriteColumns {
  Numbering table;
  BlockAccess rows;
  BlockAccess columns;
  int first_element;
  int component;
  int first_node;
  int count;
  NodalArray<Scalar> entries;
  Scalar* values;
  std::int64_t* row_numbers;  ///< Null if only values are written.
  std::int64_t* column_numbers;

  template <class AnyStrip>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const AnyStrip& strip) const {
    for (int k = 0; k < count; ++k) {
      write(strip, first_node + k, entries.data + k * rows.components * entries.component);
    }
  }

  template <class AnyStrip>
  KOKKOS_FORCEINLINE_FUNCTION void write(const AnyStrip& strip, int node, const Scalar* own) const {
    const int column = table.of(strip.row, columns.local(component, node));
    const Index start = table.start(strip.row, column);
    const int e = first_element + static_cast<int>(strip.row);
    for (int c = 0; column != 0 && c < rows.components; ++c) {
      const int* const ordinals = &table.of(strip.row, rows.local(c, strip.start));
      const Scalar* const given = own + c * entries.component + strip.first;
      for (int i = 0; i < strip.count; ++i) {
        if (ordinals[i] == 0) {
          continue;
        }
        const Index at = start + Numbering::rank(ordinals[i]);
        values[at] = (ordinals[i] < 0) == (column < 0) ? given[i] : -given[i];
        if (row_numbers != nullptr) {
          row_numbers[at] = rows.global(e, c, strip.start + i);
          column_numbers[at] = columns.global(e, component, node);
        }
      }
    }
  }
};

namespace {

template <class Block>
BlockAccess access_to(const Block& block) {
  return {block.field->restriction->access(), block.field->quantities.components, block.first_local,
          block.first_global};
}

/// Adds the unconstrained entries that a subfield has in each element to `counts`.
template <class Scalar, class Exec>
void count_unconstrained(const Exec& exec, const Subfield<Scalar, Exec>& field,
                         std::vector<Index>& counts) {
  const RestrictionImpl<Exec>& restriction = *field.restriction;
  const std::vector<signed char> signs = to_host(exec, restriction.signs);
  const int stored = larger(1, restriction.mask_components);
  for (Index e = 0; e < restriction.elements; ++e) {
    Index count = Index{stored} * restriction.nodes;
    for (Index c = 0; c < stored && !signs.empty(); ++c) {
      const signed char* const own =
          signs.data() + (c * restriction.elements + e) * restriction.nodes;
      count -= std::count(own, own + restriction.nodes, 0);
    }
    counts[e] += count * (field.quantities.components / stored);
  }
}

}  // namespace

template <class Scalar, class Exec>
TermAssembly<Scalar, Exec>::TermAssembly(const Exec& exec, const Term<Scalar, Exec>& term)
    : term_(term) {
  const auto add_blocks = [&](const auto& fields, const auto& subfields,
                              std::vector<Block>& blocks) {
    std::vector<Index> firsts{0};
    for (const TermField<Scalar, Exec>& field : fields) {
      const Index size = Index{field.restriction->unknowns} * field.components;
      firsts.push_back(firsts.back() + (field.is_frozen() ? 0 : size));
    }
    std::vector<Index> counts(term.form.elements);
    for (const Subfield<Scalar, Exec>& subfield : subfields) {
      if (!fields[subfield.field].is_frozen()) {
        blocks.push_back({&subfield, locals_, firsts[subfield.field]});
        locals_ += Index{subfield.quantities.components} * subfield.basis->sizes().nodes;
        count_unconstrained(exec, subfield, counts);
      }
    }
    return counts;
  };
  const std::vector<Index> rows = add_blocks(term.outputs, term.out, rows_);
  const std::vector<Index> columns = add_blocks(term.inputs, term.in, columns_);
  constexpr double exact_counts = 0x1p53;
  for (int e = 0; e < term.form.elements; ++e) {
    starts_.push_back(static_cast<Index>(std::min(entries_, exact_counts)));
    entries_ += static_cast<double>(rows[e]) * static_cast<double>(columns[e]);
  }
}

template <class Scalar, class Exec>
template <class Visit>
void TermAssembly<Scalar, Exec>::each_part(const Exec& exec,
                                           const ElementMatrices<Scalar, Exec>& matrices,
                                           const Visit& visit) const {
  Index most = 0;
  for (const TermPart<Scalar, Exec>& part : matrices.work().parts()) {
    most = larger<Index>(most, part.planes.elements);
  }
  const auto starts = to_device(exec, "sumfact::numbering", starts_);
  const auto ordinals = allocate<int>(exec, "sumfact::numbering", most * (2 + locals_));
  const auto run_part = [&](const TermPart<Scalar, Exec>& part) {
    const int first = part.planes.first_element;
    const Numbering table{ordinals.data() + 2 * most, ordinals.data(), starts.data() + first,
                          locals_};
    for (const auto& [side, blocks] : {std::pair{0, &rows_}, {1, &columns_}}) {
      for (const Block& block : *blocks) {
        launch_range(exec, kernel_labels().matrix, part.planes.elements,
                     NumberLocals{table, access_to(block), first, side, &block == blocks->data()});
      }
    }
    matrices.probe(exec, part);
    visit(part, table);
  };
  KeptViews<Exec>(exec, term_.named_views).around(exec, [&] {
    std::ranges::for_each(matrices.work().parts(), run_part);
  });
  fence(exec, "sumfact::assemble");
}

template <class Scalar, class Exec>
void TermAssembly<Scalar, Exec>::check(const Exec& exec, const char* call, const std::int64_t* rows,
                                       const std::int64_t* columns) const {
  const ElementMatrices<Scalar, Exec> matrices(exec, term_, EntryPlanes(term_),
                                               Linearity::to_be_tested);
  const auto differs = to_device(exec, "sumfact::numbering", std::vector<int>(1));
  each_part(exec, matrices, [&](const TermPart<Scalar, Exec>& part, const Numbering& table) {
    for (int side = 0; side < 2 && entries_ > 0; ++side) {
      for (const Block& block : side == 0 ? rows_ : columns_) {
        launch_range(exec, kernel_labels().matrix, part.planes.elements,
                     CheckPattern{table, access_to(block), part.planes.first_element, side,
                                  side == 0 ? rows : columns, differs.data()});
      }
    }
  });
  matrices.require_linear(exec, call);
  if (to_host(exec, differs)[0] != 0) {
    refuse(call, another_pattern);
  }
}

template <class Scalar, class Exec>
void TermAssembly<Scalar, Exec>::write(const Exec& exec, const char* call, Linearity linearity,
                                       Scalar* values, std::int64_t* rows,
                                       std::int64_t* columns) const {
  EntryPlanes all(term_);
  for (const Block& input : columns_) {
    for (const Block& output : rows_) {
      all.keep_block(*input.field, *output.field);
    }
  }
  const ElementMatrices<Scalar, Exec> matrices(exec, term_, all, linearity);
  each_part(exec, matrices, [&](const TermPart<Scalar, Exec>& part, const Numbering& table) {
    for (const Block& input : columns_) {
      matrices.each_nodes(exec, part, *input.field, [&](auto nodes) {
        for (int c = 0; c < input.field->quantities.components; ++c) {
          for (const Block& output : rows_) {
            const auto found = matrices.columns(exec, part, *input.field, nodes, c, *output.field);
            launch_strips(exec, kernel_labels().matrix, part.planes.elements, found.nodes,
                          WriteColumns<Scalar>{table, access_to(output), access_to(input),
                                               part.planes.first_element, c, nodes.first,
                                               nodes.count, found, values, rows, columns});
          }
        }
      });
    }
  });
  matrices.require_linear(exec, call);
}

SUMFACT_INSTANTIATE_CLASS(TermAssembly)

}  // namespace sumfact::detail
