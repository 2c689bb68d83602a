#pragma once

#include <memory>
#include <mutex>

namespace sumfact::detail {

/// An object that is often never needed, and so is made at its first use, by whichever thread comes
/// first.
template <class T>
class Lazy {
 public:
  /// `make()` returns the object.
  template <class Make>
  const T& get(const Make& make) const {
    const std::lock_guard lock(mutex_);
    if (made_ == nullptr) {
      made_.reset(new T(make()));
    }
    return *made_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const T> made_;
};

}  // namespace sumfact::detail
