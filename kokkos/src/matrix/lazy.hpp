#pragma once

#include <memory>
#include <mutex>

namespace sumfact::detail {

/// An object that most operators never need, and so is made at its first use, by whichever thread
/// comes first.
template <class T>
class Lazy {
 public:
  template <class... Arguments>
  const T& get(const Arguments&... arguments) const {
    const std::lock_guard lock(mutex_);
    if (made_ == nullptr) {
      made_ = std::make_shared<const T>(arguments...);
    }
    return *made_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const T> made_;
};

}  // namespace sumfact::detail
