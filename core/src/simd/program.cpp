#include "simd/program.hpp"

#include <sumfact/detail/message.hpp>

namespace sumfact::detail::simd {
namespace {

/// Small elements fill this much of the first level of cache, which pays for the calls.
constexpr int tile_bytes = 6 << 10;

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
           sizeof(std::uintptr_t) * most_lines();
  }

  void operator()(const Batch<Scalar>& batch, const Worker& worker) const {
    auto* const packs = static_cast<Pack<Scalar>*>(worker.scratch);
    Lookahead<Scalar> lookahead(
        reinterpret_cast<std::uintptr_t*>(packs + packs_ * program_.tile_packs), most_lines());
    const Index in_group = divide_up<Index>(batch.items, items());
    const auto chunk = [&](Index k) { return batch.chunk(k / in_group, k % in_group, items()); };
    const Index end = worker.end(batch.groups * in_group);
    for (Index k = worker.first(batch.groups * in_group); k < end; ++k) {
      run(chunk(k), packs,
          k + 1 < end ? lookahead.aim(chunk(k + 1), program_.sides, advances_) : Cursor{});
    }
  }

 private:
  int most_lines() const { return packs_ * (program_.sides.in.size() + program_.sides.out.size()); }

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
  int packs_;
  Index advances_;
};

}  // namespace

template <class Scalar>
Kernel<Batch<Scalar>> make_kernel(const std::string& name, const Program<Scalar>& program) {
  const ProgramRunner<Scalar> usual(program, program.together);
  // Where items are adjacent, as in LayoutLeft, a chunk takes a whole cache line from each row.
  const ProgramRunner<Scalar> by_lines(program,
                                       larger(program.together, cache_line_bytes / vector_bytes));
  const std::string or_more =
      by_lines.items() > usual.items() ? text(" (", by_lines.items(), " if adjacent)") : "";
  return {
      text("simd ", name, ", ", usual.items(), " items", or_more, " in packs of ", lanes<Scalar>),
      by_lines.scratch_bytes(),
      [usual, by_lines](const Batch<Scalar>& batch, const Worker& worker) {
        (batch.in.item == 1 || batch.out.item == 1 ? by_lines : usual)(batch, worker);
      },
      usual.items()};
}

template Kernel<Batch<float>> make_kernel(const std::string&, const Program<float>&);
template Kernel<Batch<double>> make_kernel(const std::string&, const Program<double>&);

}  // namespace sumfact::detail::simd
