// Work space that a const object uses in its calls, which any threads may make on any instances.
#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>

#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

/// Each instance gets a `Work` of its own, since its kernels may still run when another's start.
/// Threads that share an instance take turns at queueing their kernels, which it then runs in
/// order.
template <class Work, class Exec>
class PerInstance {
  struct Slot {
    Work work;
    std::mutex mutex{};
  };

 public:
  /// The first instance to call gets `first`, so that a program with only one never allocates.
  explicit PerInstance(Work first) : unclaimed_(new Slot{std::move(first)}) {}

  /// Calls `use(work)`. At its first call on any further instance, `make()` gives the work space.
  template <class Make, class Use>
  void use(const Exec& exec, const Make& make, const Use& use) const {
    const std::shared_ptr<Slot> slot = slot_of(queue_of(exec), make);
    const std::lock_guard held(slot->mutex);
    use(slot->work);
  }

 private:
  /// A program that makes a new instance for each call must not fill the memory. So past this many,
  /// the work space that has been unused for the longest is freed.
  static constexpr std::size_t most_instances = 16;

  template <class Make>
  std::shared_ptr<Slot> slot_of(std::uintptr_t queue, const Make& make) const {
    const std::lock_guard held(mutex_);
    auto found = slots_.begin();
    while (found != slots_.end() && found->first != queue) {
      ++found;
    }
    if (found != slots_.end()) {
      slots_.splice(slots_.begin(), slots_, found);
      return found->second;
    }
    if (slots_.size() >= most_instances && slots_.back().second.use_count() == 1) {
      Kokkos::fence();  // Its last kernels may not have run yet.
      slots_.pop_back();
    }
    slots_.emplace_front(
        queue, unclaimed_ ? std::move(unclaimed_) : std::shared_ptr<Slot>(new Slot{make()}));
    return slots_.front().second;
  }

  mutable std::mutex mutex_;
  mutable std::shared_ptr<Slot> unclaimed_;
  mutable std::list<std::pair<std::uintptr_t, std::shared_ptr<Slot>>> slots_;  // The latest first.
};

}  // namespace sumfact::detail
