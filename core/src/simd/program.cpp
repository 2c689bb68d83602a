// Runs a Program over a worker's share of a batch, and prefetches each chunk during the one before
// it.
#include "simd/program.hpp"

#include <sumfact/detail/message.hpp>

namespace sumfact::detail::simd {
namespace {

/// A chunk takes about as many packs of items as fit this much of the first level of cache, and at
/// least one. For small elements, that amortizes the indirect calls between the steps.
constexpr int tile_bytes = 6 << 10;

/// Runs a program with a fixed size of chunk. The worker's scratch memory holds the tiles, followed
/// by the list of addresses to prefetch.
template <class Scalar>
class ProgramRunner {
 public:
  /// A chunk has a multiple of `together` packs.
  ProgramRunner(const Program<Scalar>& program, int together)
      : program_(program),
        packs_(round_up(larger(1, tile_bytes / vector_bytes / program.tile_packs), together)),
        advances_(program.advances(packs_)) {}

  int items() const { return packs_ * lanes<Scalar>; }

  std::size_t scratch_bytes() const {
    return std::size_t{vector_bytes} * packs_ * program_.tile_packs +
           sizeof(std::uintptr_t) * most_cache_lines();
  }

  void operator()(const Batch<Scalar>& batch, const Worker& worker) const {
    auto* const packs = static_cast<Pack<Scalar>*>(worker.scratch);
    Lookahead<Scalar> lookahead(
        reinterpret_cast<std::uintptr_t*>(packs + packs_ * program_.tile_packs),
        most_cache_lines());
    const Index in_group = divide_up<Index>(batch.items, items());
    const auto chunk = [&](Index k) { return batch.chunk(k / in_group, k % in_group, items()); };
    const Index end = worker.end(batch.groups * in_group);
    for (Index k = worker.first(batch.groups * in_group); k < end; ++k) {
      run(chunk(k), packs,
          k + 1 < end ? lookahead.aim(chunk(k + 1), program_.sides, advances_) : Cursor{});
    }
  }

 private:
  /// The capacity of the prefetch list: one address for each pack of a chunk's input and output.
  int most_cache_lines() const {
    return packs_ * (program_.sides.in.size() + program_.sides.out.size());
  }

  void run(const Chunk<Scalar>& chunk, Pack<Scalar>* packs, Cursor cursor) const {
    const Tiles<Scalar> tiles{packs, divide_up(chunk.items, lanes<Scalar>)};
    for (const auto& step : program_.steps) {
      if (const auto* const product = std::get_if<Product<Scalar>>(&step)) {
        product->multiply(*product, tiles, cursor);
      } else if (const auto* const move = std::get_if<Gather>(&step)) {
        gather(*move, chunk, tiles);
      } else {
        scatter(std::get<Scatter>(step), chunk, tiles);
      }
    }
  }

  Program<Scalar> program_;
  int packs_;  // The number of packs of items in a chunk.
  Index advances_;
};

}  // namespace

template <class Scalar>
Kernel<Batch<Scalar>> make_kernel(const std::string& name, const Program<Scalar>& program) {
  const ProgramRunner<Scalar> usual(program, program.together);
  // Where items are adjacent, as in LayoutLeft, a chunk touches one short run of memory for each
  // entry. It then takes enough packs for that run to be as long as a cache line.
  const ProgramRunner<Scalar> for_adjacent_items(
      program, larger(program.together, cache_line_bytes / vector_bytes));
  const std::string or_more = for_adjacent_items.items() > usual.items()
                                  ? text(" (", for_adjacent_items.items(), " if adjacent)")
                                  : "";
  return {
      text("simd ", name, ", ", usual.items(), " items", or_more, " in packs of ", lanes<Scalar>),
      for_adjacent_items.scratch_bytes(),
      [usual, for_adjacent_items](const Batch<Scalar>& batch, const Worker& worker) {
        (batch.in.item == 1 || batch.out.item == 1 ? for_adjacent_items : usual)(batch, worker);
      },
      usual.items()};
}

template Kernel<Batch<float>> make_kernel(const std::string&, const Program<float>&);
template Kernel<Batch<double>> make_kernel(const std::string&, const Program<double>&);

}  // namespace sumfact::detail::simd
