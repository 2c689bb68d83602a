// Reads the environment variables that configure the library.
#pragma once

#include <cstdlib>
#include <initializer_list>
#include <string>

#include <sumfact/detail/message.hpp>

namespace sumfact::detail {

/// The value of a variable, or an empty string if it is not set.
inline std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// The index in `words` of a variable's value, or 0 if it is unset or empty. Throws
/// std::invalid_argument for any other value, since a misspelt setting would otherwise be silently
/// ignored.
inline int environment_choice(const char* call, const char* name,
                              std::initializer_list<const char*> words) {
  const std::string value = environment(name);
  std::string choices;
  int index = 0;
  for (const char* word : words) {
    if (value.empty() || value == word) {
      return index;
    }
    choices += text(index++ == 0 ? "" : ", ", word);
  }
  refuse(call, "expected ", name, " to be one of ", choices, ", got \"", value, "\"");
}

/// Whether SUMFACT_VERIFY is on. Throws std::invalid_argument in the name of `call` for a bad
/// value.
inline bool wants_verification(const char* call) {
  // The choices alternate between off and on, so an odd index means on.
  return environment_choice(call, "SUMFACT_VERIFY", {"0", "1", "off", "on"}) % 2 == 1;
}

}  // namespace sumfact::detail
