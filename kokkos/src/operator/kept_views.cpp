#include "operator/kept_views.hpp"

#include <cstdint>
#include <utility>

#include <sumfact/detail/kernels/line.hpp>

#include "host_copy.hpp"
#include "labels.hpp"
#include "strips.hpp"

namespace sumfact::detail {

/// Copies the entries of an array, whatever their type, to one with the same strides. A row is a
/// run of adjacent words.
template <class Word>
struct CopyEntries {
  const Word* from;
  Word* to;
  Index extents[max_rank];  ///< Of the indices that tell the rows apart.
  Index strides[max_rank];  ///< In words.
  bool only_changes;

  template <class AnyStrip>
  KOKKOS_FUNCTION void operator()(const AnyStrip& strip) const {
    Index first = strip.start;
    Index rest = strip.row;
    repeat<max_rank>([&](int r) {
      if (rest > 0) {
        first += rest % extents[r] * strides[r];
        rest /= extents[r];
      }
    });
    Word changes = only_changes ? 0 : 1;
    for (int k = 0; only_changes && k < strip.count; ++k) {
      changes |= to[first + k] ^ from[first + k];
    }
    for (int k = 0; changes != 0 && k < strip.count; ++k) {
      if (!only_changes || to[first + k] != from[first + k]) {
        to[first + k] = from[first + k];
      }
    }
  }
};

namespace {

template <class Word, class Exec>
void copy_words(const Exec& exec, const UntypedArray& from, void* to, bool only_changes) {
  const Index words = from.bytes / static_cast<Index>(sizeof(Word));
  CopyEntries<Word> kernel{
      static_cast<const Word*>(from.data), static_cast<Word*>(to), {}, {}, only_changes};
  for (int r = 0; r < max_rank; ++r) {
    kernel.extents[r] = r < from.layout.rank ? from.layout.extents[r] : 1;
    kernel.strides[r] = from.layout.strides[r] * words;
  }
  // An index whose stride is the length of a run only makes that run longer.
  Index run = words;
  for (int k = 0; k < max_rank * max_rank; ++k) {
    run *= kernel.strides[k % max_rank] == run ? std::exchange(kernel.extents[k % max_rank], 1) : 1;
  }
  const Index rows = kernel.extents[0] * kernel.extents[1] * kernel.extents[2] * kernel.extents[3];
  launch_strips(exec, kernel_labels().kept_views, rows, run, kernel);
}

/// Takes the widest words that the entries and their addresses allow.
template <class Exec>
void copy_entries(const Exec& exec, const UntypedArray& from, void* to, bool only_changes) {
  const std::uintptr_t alignment = from.bytes | reinterpret_cast<std::uintptr_t>(from.data) |
                                   reinterpret_cast<std::uintptr_t>(to);
  alignment % 8 == 0   ? copy_words<std::uint64_t>(exec, from, to, only_changes)
  : alignment % 4 == 0 ? copy_words<std::uint32_t>(exec, from, to, only_changes)
                       : copy_words<std::uint8_t>(exec, from, to, only_changes);
}

}  // namespace

template <class Exec>
KeptViews<Exec>::KeptViews(const Exec& exec, const std::vector<NamedView>& views) {
  for (const auto& [array, is_const, owner] : views) {
    if (!is_const && count_of(array.layout) > 0) {
      const auto words =
          divide_up<Index>(span_of(array.layout) * array.bytes, sizeof(std::uint64_t));
      kept_.push_back({array, allocate_large<std::uint64_t>(exec, "sumfact::kept_views", words)});
      copy_entries(exec, array, kept_.back().copy.data(), false);
    }
  }
}

template <class Exec>
void KeptViews<Exec>::restore(const Exec& exec, Index first, Index count) const {
  for (const auto& [array, copy] : kept_) {
    const Index offset = first * array.layout.strides[0] * array.bytes;
    UntypedArray rows{reinterpret_cast<const char*>(copy.data()) + offset, array.bytes,
                      array.layout};
    rows.layout.extents[0] = count < 0 ? array.layout.extents[0] : count;
    copy_entries(exec, rows, const_cast<char*>(static_cast<const char*>(array.data)) + offset,
                 true);
  }
}

template <class Exec>
void KeptViews<Exec>::finish(const Exec& exec) const {
  if (!kept_.empty()) {
    restore(exec);
    fence(exec, kernel_labels().kept_views);
  }
}

#define SUMFACT_INSTANTIATE(Class, Exec) template class Class<Exec>;
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE, KeptViews)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
