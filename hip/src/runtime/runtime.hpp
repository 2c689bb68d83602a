// All that the host side asks of a GPU runtime. HIP, CUDA and the tests' emulator each provide it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <sumfact/detail/hip_backend.hpp>

namespace sumfact::hip::detail {

struct KernelHandle {
  const void* address = nullptr;
  bool loaded = false;  ///< It came from `load`, not with the library.
};

struct Grid {
  int columns;
  int rows;
  int threads;
  int lds_bytes = 0;  ///< Beyond those that the kernel declares.
};

struct Header {
  const char* name;
  const char* text;
};

struct Program {
  std::string source;
  std::span<const Header> headers;
  std::vector<std::string> kernels;  ///< Its entry points, which have C linkage.
  std::string architecture;
};

namespace runtime {

/// Where the arrays of its kernels must lie.
Memory memory();

/// That of the calling thread.
int current_device();

/// As the compiler spells it.
std::string architecture(int device);

/// The product's name.
std::string device_name(int device);

/// Asynchronous. `arguments` points to each of the kernel's. Throws std::runtime_error.
void launch(Queue queue, KernelHandle kernel, Grid grid, void** arguments);

/// The local memory of each thread of a kernel that was compiled with the program.
int spilled_bytes(const void* kernel);

/// The compiler's version and options: all else that decides what `compile` returns.
std::string compiler();

/// A code object. Needs no device. Throws Unavailable, with the compiler's log.
std::string compile(const Program& program);

/// The program's kernels, which stay loaded until the process ends. Throws Unavailable.
std::vector<KernelHandle> load(int device, const Program& program, const std::string& code);

}  // namespace runtime
}  // namespace sumfact::hip::detail
