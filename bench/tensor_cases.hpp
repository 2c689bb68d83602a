#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include <sumfact/sumfact.hpp>

namespace bench {

/// The order of (elem, comp, dir, entry) in memory.
enum class Memory { right, left, ceed };

struct TensorCase {
  int dim = 1;
  int p = 1;
  int q = 1;
  bool collocated = false;
  bool single = false;
  int components = 1;
  Memory memory = Memory::right;
  sumfact::Update update = sumfact::Update::overwrite;
  sumfact::Op op = sumfact::Op::interp;

  std::string shape() const;
  bool transposed() const;
  std::size_t nodes() const;
  std::size_t points() const;
  std::size_t directions() const;

  /// The scalars of one element that the verb reads and writes.
  std::size_t inputs() const;
  std::size_t outputs() const;

  /// As many as `call_bytes` hold.
  std::size_t elements() const;
};

/// Makes the call that is timed.
using Contender = std::function<std::function<void()>(const TensorCase&)>;

/// Empty if libCEED was not found. It runs in its own memory order, whatever the case's.
Contender ceed_contender();

void add_tensor_cases();

/// Construction, and the latency of a launch.
void add_overheads();

}  // namespace bench
