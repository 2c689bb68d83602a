// Whether this processor can run the host kernels. They are compiled for SUMFACT_HOST_ARCH, and a
// cluster's compute nodes may be older than the node that built them.
#pragma once

#include <span>

namespace sumfact::detail {

/// Expands `apply(name, macro)` for each extension of x86 that a compiler may use by itself, with
/// the macro that it then defines as 1.
// clang-format off
#define SUMFACT_FOR_EACH_X86_EXTENSION(apply)                                                     \
  apply("sse3", __SSE3__) apply("ssse3", __SSSE3__) apply("sse4.1", __SSE4_1__)                   \
  apply("sse4.2", __SSE4_2__) apply("popcnt", __POPCNT__) apply("avx", __AVX__)                   \
  apply("avx2", __AVX2__) apply("fma", __FMA__) apply("bmi", __BMI__) apply("bmi2", __BMI2__)     \
  apply("avx512f", __AVX512F__) apply("avx512dq", __AVX512DQ__) apply("avx512cd", __AVX512CD__)   \
  apply("avx512bw", __AVX512BW__) apply("avx512vl", __AVX512VL__)                                 \
  apply("avx512vbmi", __AVX512VBMI__) apply("avx512vbmi2", __AVX512VBMI2__)                       \
  apply("avx512vnni", __AVX512VNNI__) apply("avx512vpopcntdq", __AVX512VPOPCNTDQ__)               \
  apply("gfni", __GFNI__)
// clang-format on

/// For each of those, whether the host kernels were compiled with it. It is plain data, so that no
/// code that was compiled so must run before the check.
extern const bool compiled_extensions[];

struct Extension {
  const char* name;
  bool is_needed;
  bool is_present;
};

/// Throws Unavailable, naming those that are needed but not present.
void require(std::span<const Extension> extensions);

/// Does that for this processor. Whatever makes a rule or a basis calls it first.
void check_processor();

}  // namespace sumfact::detail
