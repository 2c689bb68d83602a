// HIP's device language in plain C++. It stands in for <sumfact/hip/detail/vendor.hpp>.
#pragma once

#include <utility>

namespace sumfact::emulator {

struct Coordinates {
  unsigned x;
  unsigned y;
};

Coordinates thread_index();
Coordinates block_index();
Coordinates grid_size();
void barrier(const char* file, int line);

/// A matrix instruction of the vendor whose waves have this many lanes.
void mfma(int wave, double a, double b, double* d);

/// The block's next shared array, full of NaN at first.
void* shared_array(int bytes);

/// The same, with as many bytes as the launch has named.
void* launched_array();

/// A kernel without its type.
struct Kernel {
  void (*function)();
  void (*call)(void (*function)(), void** arguments);
  int argument_bytes;
};

/// A lasting address that stands for a kernel.
const void* remember(const Kernel& kernel);

template <class... Arguments>
void call(void (*function)(), void** arguments) {
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    reinterpret_cast<void (*)(Arguments...)>(function)(*static_cast<Arguments*>(arguments[I])...);
  }
  (std::index_sequence_for<Arguments...>{});
}

}  // namespace sumfact::emulator

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): HIP's own names
#define __device__
#define __forceinline__ inline
#define __global__
#define __shared__
#define __launch_bounds__(...)
#define __syncthreads() ::sumfact::emulator::barrier(__FILE__, __LINE__)
#define threadIdx ::sumfact::emulator::thread_index()
#define gridDim ::sumfact::emulator::grid_size()
#define blockIdx ::sumfact::emulator::block_index()
#if !defined(__clang__)
#define __builtin_assume(condition) ((condition) ? void() : __builtin_trap())
#endif
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#define SUMFACT_GRID_CONSTANT

namespace sumfact::hip::detail {

/// Each thread makes one of these, and all of them refer to the block's array.
template <class Scalar, int Size>
class Lds {
 public:
  operator Scalar*() const { return data_; }  // NOLINT(google-explicit-constructor): like an array

 private:
  Scalar* data_ = static_cast<Scalar*>(emulator::shared_array(Size * sizeof(Scalar)));
};

inline void* dynamic_lds() { return emulator::launched_array(); }

template <class... Arguments>
const void* address_of(void (*kernel)(Arguments...)) {
  return emulator::remember({reinterpret_cast<void (*)()>(kernel), emulator::call<Arguments...>,
                             static_cast<int>((sizeof(Arguments) + ... + 0))});
}

inline void trap() { __builtin_trap(); }

template <class Scalar>
void store_streaming(Scalar* target, Scalar value) {
  *target = value;
}

inline void mfma_16x16x4(double a, double b, double (&d)[4]) { emulator::mfma(64, a, b, d); }
inline void mma_8x8x4(double a, double b, double (&d)[2]) { emulator::mfma(32, a, b, d); }

inline void mma_16x8x4(const double (&a)[2], double b, double (&d)[2][2]) {
  mma_8x8x4(a[0], b, d[0]);
  mma_8x8x4(a[1], b, d[1]);
}

}  // namespace sumfact::hip::detail
