// CTest gives each case one of two labels. The `core` cases run each family of kernels once, and
// are quick enough for a build with sanitizers. The `extended` ones differ from those only by their
// size, their numbers or their GPU, or compile many kernels at run time. Such a case says so in its
// name.
#pragma once

#include <string>

/// For the name of a test, as in `TEST(Suite, EXTENDED(Name))`.
#define EXTENDED(name) name##_Extended

namespace sumfact::tests {

/// For the name of a parameter.
inline std::string extended(const std::string& name, bool is_extended = true) {
  return is_extended ? name + "_Extended" : name;
}

}  // namespace sumfact::tests
