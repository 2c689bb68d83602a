// The one door from a public class to the state that its copies share.
#pragma once

namespace sumfact::detail {

/// A class that befriends this keeps that state in `impl_`.
struct SharedState {
  template <class Public>
  static const auto& of(const Public& object) {
    return object.impl_;
  }

  template <class Public, class Impl>
  static Public wrap(const Impl& impl) {
    return Public(impl);
  }
};

}  // namespace sumfact::detail
