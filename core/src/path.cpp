#include <sumfact/path.hpp>

#include <initializer_list>
#include <ostream>

namespace sumfact {
namespace {

template <class Enum>
const char* name(Enum value, std::initializer_list<const char*> names) {
  const auto index = static_cast<std::size_t>(value);
  return index < names.size() ? names.begin()[index] : "invalid";
}

}  // namespace

std::ostream& operator<<(std::ostream& out, Op op) {
  return out << name(op, {"interp", "grad", "interp_transpose", "grad_transpose", "weights",
                          "interp_grad", "interp_grad_transpose", "apply", "curl", "div",
                          "curl_transpose", "div_transpose"});
}

std::ostream& operator<<(std::ostream& out, Path path) {
  return out << name(path, {"automatic", "portable", "hip"});
}

std::ostream& operator<<(std::ostream& out, Mapping mapping) {
  return out << name(mapping, {"automatic", "lines", "slab", "flat", "mfma", "team"});
}

std::ostream& operator<<(std::ostream& out, const Description& description) {
  return out << description.path << ": " << description.kernel << " (" << description.reason << ")";
}

}  // namespace sumfact
