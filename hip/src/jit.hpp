// Kernels that are compiled when a basis is made, from the headers that built the others.
#pragma once

#include <span>
#include <string>

#include "kernels/spec.hpp"
#include "runtime.hpp"

namespace sumfact::hip::detail {

/// The kernel headers, which the build embeds.
std::span<const Header> embedded_headers();

Program make_program(const Spec& spec, int scalar_bytes, std::string architecture);

/// The kernel of a program: from this process, from the disk cache, or else compiled now. May be
/// called from many threads. Throws Unavailable, also when SUMFACT_JIT is off.
KernelHandle obtain_kernel(int device, const Program& program);

}  // namespace sumfact::hip::detail
