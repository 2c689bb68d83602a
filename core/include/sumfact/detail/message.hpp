#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace sumfact::detail {

/// The parts streamed one after another. Numbers ignore the application's locale.
template <class... BasisImpl>
std::string text(const BasisImpl&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  (out << ... << parts);
  return out.str();
}

/// Refuses a bad argument to the public function `call`.
template <class Call, class... BasisImpl>
[[noreturn]] void refuse(const Call& call, const BasisImpl&... parts) {
  throw std::invalid_argument(text("sumfact::", call, ": ", parts...));
}

}  // namespace sumfact::detail
