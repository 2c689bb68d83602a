// Builds the text of descriptions and error messages.
#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace sumfact::detail {

/// Streams the parts one after another into a string. Numbers ignore the application's locale.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  (out << ... << parts);
  return out.str();
}

/// Throws std::invalid_argument for a bad argument to the public function `call`.
template <class Call, class... Parts>
[[noreturn]] void refuse(const Call& call, const Parts&... parts) {
  throw std::invalid_argument(text("sumfact::", call, ": ", parts...));
}

}  // namespace sumfact::detail
