#pragma once

#include <array>
#include <string>

#include <sumfact/detail/device.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/path.hpp>

namespace sumfact::detail {

/// A name for each verb, made once so that an apply builds no string.
class Labels {
 public:
  explicit Labels(const std::string& prefix, const char* suffix = "") {
    for (std::size_t op = 0; op < names_.size(); ++op) {
      names_[op] = text(prefix, "::", static_cast<Op>(op), suffix);
    }
  }

  /// What Kokkos Tools call a path's launches.
  explicit Labels(Path path, const char* suffix = "") : Labels(text("sumfact::", path), suffix) {}

  const std::string& operator[](Op op) const { return names_[index_of(op)]; }

 private:
  std::array<std::string, index_of(Op::interp_grad_transpose) + 1> names_;
};

}  // namespace sumfact::detail
