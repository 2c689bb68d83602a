// How a worker goes through its part of a batch: a few packs at a time, which stay in cache from
// the gather to the scatter.
#pragma once

#include <string>

#include <sumfact/detail/message.hpp>

#include "simd/transfer.hpp"

namespace sumfact::detail::simd {

template <class Scalar>
class Chunks {
 public:
  /// A pack of items needs `room` packs in tiles. A chunk has a multiple of `together` packs.
  Chunks(DenseSides sides, int room, int together = 1)
      : sides_(sides),
        room_(room),
        packs_(round_up(larger(1, tile_bytes / vector_bytes / room), together)) {}

  int packs() const { return packs_; }

  std::size_t scratch_bytes() const {
    return std::size_t{vector_bytes} * packs_ * room_ + sizeof(std::uintptr_t) * most_lines();
  }

  std::string name() const { return text(items(), " items in packs of ", lanes<Scalar>); }

  /// Calls `visit(chunk, tiles, cursor)`.
  template <class Visit>
  void for_each(const Batch<Scalar>& batch, const Worker& worker, const Visit& visit) const {
    auto* const tiles = static_cast<Pack<Scalar>*>(worker.scratch);
    Lookahead<Scalar> lookahead(reinterpret_cast<std::uintptr_t*>(tiles + packs_ * room_),
                                most_lines());
    const Index in_group = divide_up<Index>(batch.items, items());
    const auto chunk = [&](Index k) { return batch.chunk(k / in_group, k % in_group, items()); };
    const Index end = worker.end(batch.groups * in_group);
    for (Index k = worker.first(batch.groups * in_group); k < end; ++k) {
      Cursor idle;
      visit(chunk(k), tiles, k + 1 < end ? lookahead.aim(chunk(k + 1), sides_) : idle);
    }
  }

 private:
  /// Small elements fill this much of the first level of cache, which pays for the calls.
  static constexpr int tile_bytes = 16 * 1024;

  int items() const { return packs_ * lanes<Scalar>; }
  int most_lines() const { return packs_ * (sides_.in.size() + sides_.out.size()); }

  DenseSides sides_;
  int room_;
  int packs_;
};

}  // namespace sumfact::detail::simd
