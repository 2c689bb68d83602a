// Writes the source of kernels that are compiled at run time. Such a source is a struct of
// constants, and a macro of an embedded header that makes a kernel of it.
//
// Callers take a plan apart with a structured binding, so that a plan that gains a member fails to
// compile until its source has that member too.
#pragma once

#include <span>
#include <string>

#include <sumfact/detail/message.hpp>

#include "runtime/runtime.hpp"

namespace sumfact::hip::detail {

/// The kernel headers, which the build embeds in the library.
std::span<const Header> embedded_headers();

/// The values as an initializer: "{1, true}".
template <class First, class... Rest>
std::string braced(const First& first, const Rest&... rest) {
  return text(std::boolalpha, "{", first, text(std::boolalpha, ", ", rest)..., "}");
}

std::string source_of(Order order);
std::string source_of(const Shape& shape);

/// The declaration of a static constant member.
std::string constant_source(const char* type, const char* name, const std::string& value);

/// The program in which `macro` of `header` defines the kernel `name` from a struct with these
/// members. The kernels of one basis must differ in name, so that their sources can be joined.
Program kernel_program(const char* header, const char* macro, const std::string& name,
                       const std::string& members, int scalar_bytes,
                       const std::string& architecture);

}  // namespace sumfact::hip::detail
