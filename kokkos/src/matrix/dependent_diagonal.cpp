#include "matrix/dependent_diagonal.hpp"

#include <algorithm>
#include <limits>

#include "operator/kept_views.hpp"

namespace sumfact::detail {

/// A thread for each piece of a column of S, which writes it to the side vector times `factor`.
template <class Scalar>
struct SpreadColumns {
  const DeviceRow* pieces;
  int component;
  double factor;
  Vector<Scalar> side;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const DeviceRow own = pieces[k];
    for (int i = 0; own.is_for(component) && i < own.count; ++i) {
      side(own.columns[i], component) = static_cast<Scalar>(factor * own.weight(i));
    }
  }
};

/// Likewise hands the side vector on to the unknowns of those columns.
template <class Scalar>
struct CollectColumns {
  const DeviceRow* pieces;
  ComponentRange components;
  Vector<Scalar> side;
  Vector<Scalar> y;

  KOKKOS_FUNCTION void operator()(Index k) const {
    DeviceRow(pieces[k]).add_piece(side, y, components);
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

/// The columns of each colour. Each has few, so they are cut short to give a GPU enough threads.
template <class Scalar, class Exec>
std::vector<Kokkos::View<DeviceRow*, typename Exec::memory_space>> by_colour(
    const Exec& exec, const SideMap<Scalar, Exec>& map, const std::vector<int>& colours) {
  const int most = map.numbering().is_repeatable ? std::numeric_limits<int>::max() : 8;
  std::vector<std::vector<DeviceRow>> pieces(
      map.numbering().linked == 0 ? 0 : std::ranges::max(colours) + 1);
  for (DeviceRow rest : to_host(exec, map.linked_columns().data(), map.linked_columns().size())) {
    while (rest.count > 0) {
      const int count = smaller(rest.count, most);
      pieces[colours[rest.number]].emplace_back(rest).count = count;
      rest.count -= count;
      rest.columns += count;
      rest.weights += rest.count > 0 ? Index{count} * rest.stride : 0;
    }
  }
  std::vector<Kokkos::View<DeviceRow*, typename Exec::memory_space>> views;
  views.reserve(pieces.size());
  for (const std::vector<DeviceRow>& own : pieces) {
    views.push_back(to_device(exec, "sumfact::colours", own));
  }
  return views;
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
  return {input, output, by_colour(exec, side_.map(Flow::forward, input), colours),
          by_colour(exec, side_.map(Flow::transposed, output), colours)};
}

template <class Scalar, class Exec>
void DependentDiagonal<Scalar, Exec>::probe(const Exec& exec,
                                            const TermRunner<Scalar, Exec>& runner,
                                            const Work& work,
                                            std::span<const PointField<Scalar>> direct,
                                            const Colouring& pair, int own_colour,
                                            int component) const {
  const auto& pieces = pair.of_input[own_colour];
  const auto spread = [&](double factor) {
    launch_range(exec, kernel_labels().matrix, std::ssize(pieces),
                 SpreadColumns<Scalar>{pieces.data(), component, factor, work.x[pair.input]});
  };
  std::vector<Vector<const Scalar>> x;
  x.reserve(term_.inputs.size());
  for (const TermField<Scalar, Exec>& field : term_.inputs) {
    x.push_back(field.is_frozen() ? field.state_vector() : work.x[x.size()].as_input());
  }
  spread(1);
  runner.apply(exec, {x, work.y, direct}, Update::overwrite);
  spread(0);
}

template <class Scalar, class Exec>
void DependentDiagonal<Scalar, Exec>::add(
    const Exec& exec, const char* call, const TermRunner<Scalar, Exec>& runner,
    const std::vector<DiagonalTarget<Scalar>>& targets) const {
  const auto held = side_.fill_states(exec);
  std::vector<Work> works;
  std::vector<DiagonalTarget<Scalar>> by_slot;
  by_slot.reserve(targets.size());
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
    const auto colours = static_cast<int>(pair.of_input.size());
    const bool is_block = target.column != target.own;
    for (int k = 0; k < colours * (is_block ? 1 : components); ++k) {
      const int own_colour = k % colours;
      const int c = target.column_of(k / colours);
      probe(exec, runner, works[0], direct, pair, own_colour, c);
      const auto wanted = is_block ? ComponentRange{0, components} : ComponentRange{c, c + 1};
      const auto& pieces = pair.of_output[own_colour];
      launch_range(exec, kernel_labels().matrix, std::ssize(pieces),
                   CollectColumns<Scalar>{pieces.data(), wanted, works[0].y[pair.output],
                                          target.y[pair.output]});
    }
  };
  set_to_zero(exec, works[0].memory.data(), std::ssize(works[0].memory));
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
