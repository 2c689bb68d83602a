#include "matrix/dependent_diagonal.hpp"

#include <algorithm>

#include "operator/kept_views.hpp"

namespace sumfact::detail {

/// A thread for each column of S, which writes it to the side vector if it has the colour.
template <class Scalar>
struct SpreadColour {
  const DeviceRow* columns;
  const int* colours;
  int colour;
  int component;
  Vector<Scalar> side;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const DeviceRow own = columns[k];
    for (int i = 0; colours[own.number] == colour && own.is_for(component) && i < own.count; ++i) {
      side(own.columns[i], component) = static_cast<Scalar>(own.weight(i));
    }
  }
};

/// Likewise hands the side vector on to the unknowns of one colour.
template <class Scalar>
struct CollectColour {
  MultiplyRows<Vector<Scalar>, Vector<Scalar>> product;
  const int* colours;
  int colour;

  KOKKOS_FUNCTION void operator()(Index k) const {
    if (colours[product.rows[k].number] == colour) {
      product(k);
    }
  }
};

namespace {

/// Gives each unknown the first colour that none of its elements has yet. The two matrices have
/// the slots of each unknown, and the elements of each slot.
std::vector<int> colour_greedily(const SparseRows& slots, const SparseRows& elements_of_slots,
                                 int unknowns, int elements) {
  struct Palette {
    std::vector<bool> is_taken{};
    int first_free = 0;
    Index last_unknown = -1;

    bool has(int colour) const { return colour < std::ssize(is_taken) && is_taken[colour]; }
  };
  std::vector<Palette> palettes(elements);
  std::vector<int> colours(unknowns);
  std::vector<Palette*> own;
  for (Index k = 0; k < slots.size(); ++k) {
    int colour = 0;
    own.clear();
    for (Index entry = slots.starts[k]; entry < slots.starts[k + 1]; ++entry) {
      const Index row = elements_of_slots.find(slots.columns[entry]);
      const auto& starts = elements_of_slots.starts;
      for (Index at = row < 0 ? 0 : starts[row]; row >= 0 && at < starts[row + 1]; ++at) {
        Palette& palette = palettes[elements_of_slots.columns[at]];
        if (std::exchange(palette.last_unknown, k) != k) {
          own.push_back(&palette);
          colour = larger(colour, palette.first_free);
        }
      }
    }
    while (std::ranges::any_of(own, [&](const Palette* palette) { return palette->has(colour); })) {
      ++colour;
    }
    for (Palette* const palette : own) {
      palette->is_taken.resize(larger<std::size_t>(palette->is_taken.size(), colour + 1));
      palette->is_taken[colour] = true;
      while (palette->has(palette->first_free)) {
        ++palette->first_free;
      }
    }
    colours[slots.rows[k]] = colour;
  }
  return colours;
}

}  // namespace

template <class Scalar, class Exec>
DependentDiagonal<Scalar, Exec>::DependentDiagonal(const Exec& exec, const Term<Scalar, Exec>& term,
                                                   const SideFields<Scalar, Exec>& side)
    : term_(term), side_(side), of_slots_(exec, term) {
  for (std::size_t input = 0; input < term.inputs.size(); ++input) {
    if (const int output = term.place_in_x(static_cast<int>(input)); output >= 0) {
      colourings_.push_back(colour(exec, input, output));
    }
  }
}

template <class Scalar, class Exec>
auto DependentDiagonal<Scalar, Exec>::colour(const Exec& exec, std::size_t input,
                                             std::size_t output) const -> Colouring {
  const SideNumbering<Exec>& numbering = side_.map(Flow::forward, input).numbering();
  std::vector<SparseEntry> slots;
  std::vector<SparseEntry> elements;
  for (const auto& [flow, field] : {std::pair{Flow::forward, input}, {Flow::transposed, output}}) {
    for (const SparseRows& rows : side_.map(flow, field).linked_rows()) {
      for (const SparseEntry& entry : rows.entries()) {
        slots.push_back({entry.column, entry.row, 1});
      }
    }
    for (const Subfield<Scalar, Exec>& subfield : term_.subfields(flow)) {
      if (std::cmp_equal(subfield.field, field)) {
        const std::vector<int> indices = subfield.restriction->indices_on_host(exec);
        for (Index node = 0; node < std::ssize(indices); ++node) {
          if (indices[node] < numbering.linked) {
            elements.push_back({indices[node], node / subfield.restriction->nodes, 1});
          }
        }
      }
    }
  }
  const std::vector<int> colours = colour_greedily(SparseRows::of(slots), SparseRows::of(elements),
                                                   numbering.slots.extent_int(0), term_.elements);
  return {input, output, numbering.linked == 0 ? 0 : std::ranges::max(colours) + 1,
          to_device(exec, "sumfact::colours", colours)};
}

template <class Scalar, class Exec>
void DependentDiagonal<Scalar, Exec>::probe(const Exec& exec,
                                            const TermRunner<Scalar, Exec>& runner,
                                            const Work& work,
                                            std::span<const PointField<Scalar>> direct,
                                            const Colouring& pair, int own_colour,
                                            int component) const {
  set_to_zero(exec, work.memory.data(), std::ssize(work.memory));
  const DeviceRows<Exec>& columns = side_.map(Flow::forward, pair.input).linked_columns();
  launch_range(exec, kernel_labels().matrix, columns.size(),
               SpreadColour<Scalar>{columns.data(), pair.colours.data(), own_colour, component,
                                    work.x[pair.input]});
  std::vector<Vector<const Scalar>> x;
  for (const TermField<Scalar, Exec>& field : term_.inputs) {
    x.push_back(field.is_frozen() ? field.state_vector() : work.x[x.size()].as_input());
  }
  runner.apply(exec, {x, work.y, direct}, Update::add);
}

template <class Scalar, class Exec>
void DependentDiagonal<Scalar, Exec>::add(
    const Exec& exec, const char* call, const TermRunner<Scalar, Exec>& runner,
    const std::vector<DiagonalTarget<Scalar>>& targets) const {
  const auto held = side_.fill_states(exec);
  std::vector<Work> works;
  std::vector<DiagonalTarget<Scalar>> by_slot;
  for (const DiagonalTarget<Scalar>& target : targets) {
    by_slot.push_back({target.column, works.emplace_back(side_.make_work(exec)).y});
  }
  of_slots_.find(exec, call, by_slot, Update::overwrite);
  for (std::size_t t = 0; t < targets.size(); ++t) {
    for (std::size_t k = 0; k < term_.outputs.size(); ++k) {
      side_.map(Flow::transposed, k)
          .hand_on_copies(exec, by_slot[t].y[k], targets[t].y[k], {0, term_.outputs[k].components});
    }
  }
  // Only an apply may write the user's point data, so here they all go to one spare number.
  const auto spare = allocate<Scalar>(exec, "sumfact::side", 1);
  const std::vector direct(term_.direct.size(), PointField<Scalar>{spare.data(), 0, 0, 0, 0});
  const auto add_columns = [&](const DiagonalTarget<Scalar>& target, const Colouring& pair) {
    const int components = term_.outputs[pair.output].components;
    const DeviceRows<Exec>& rows = side_.map(Flow::transposed, pair.output).linked_columns();
    const bool is_block = target.column != target.own;
    for (int k = 0; k < pair.count * (is_block ? 1 : components); ++k) {
      const int own_colour = k % pair.count;
      const int c = target.column_of(k / pair.count);
      probe(exec, runner, works[0], direct, pair, own_colour, c);
      const auto wanted = is_block ? ComponentRange{0, components} : ComponentRange{c, c + 1};
      launch_range(exec, kernel_labels().matrix, rows.size(),
                   CollectColour<Scalar>{{rows.data(), works[0].y[pair.output],
                                          target.y[pair.output], wanted, Update::add},
                                         pair.colours.data(),
                                         own_colour});
    }
  };
  KeptViews<Exec>(exec, term_.named_views).around(exec, [&] {
    for (const DiagonalTarget<Scalar>& target : targets) {
      for (const Colouring& pair : colourings_) {
        add_columns(target, pair);
      }
    }
  });
  fence(exec, kernel_labels().matrix);
}

SUMFACT_INSTANTIATE_CLASS(DependentDiagonal)

}  // namespace sumfact::detail
