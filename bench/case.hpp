// One thing to time, and who can run it.
#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/path.hpp>

#include "measure.hpp"

namespace bench {

/// The order of (elem, comp, dir, entry) in memory.
enum class Memory { right, left, ceed };

/// Either every element has as many points, or 1% of them hold 90% of the points.
enum class Spread { even, clustered, scattered };

struct Case {
  using Op = sumfact::Op;

  int dim = 3;
  int p = 1;  ///< The nodes of an axis, or of a whole dense element.
  int q = 1;  ///< Likewise the points.
  bool dense = false;
  bool collocated = false;
  bool single = false;
  int components = 1;
  Memory memory = Memory::right;
  sumfact::Update update = sumfact::Update::overwrite;
  int arbitrary_points = 0;  ///< In an element on average, or 0 for those of the quadrature.
  Spread spread = Spread::even;
  Op op = Op::interp;
  std::optional<sumfact::Conformity>
      conformity{};  ///< Of a vector basis, in which `p` is the closed axis's.

  std::string shape() const {
    return (dense ? "tet" : std::to_string(dim) + "d") + "-p" + std::to_string(p) + "q" +
           std::to_string(q) + (collocated ? "-collocated" : "");
  }

  bool transposed() const {
    return sumfact::detail::flow_of(op) == sumfact::detail::Flow::transposed;
  }
  bool gradient() const { return op == Op::grad || op == Op::grad_transpose; }
  std::size_t directions() const {
    return gradient() || (conformity && op != Op::div && op != Op::div_transpose) ? dim : 1;
  }

  /// A vector basis is in 3D.
  std::size_t nodes() const {
    return conformity ? 3 * p * (p - 1) * (conformity == sumfact::Conformity::curl ? p : p - 1)
                      : std::lround(std::pow(p, dense ? 1 : dim));
  }

  std::size_t points() const {
    return arbitrary_points > 0 ? arbitrary_points : std::lround(std::pow(q, dense ? 1 : dim));
  }

  // The scalars of one element that the verb reads and writes. Coordinates follow all the inputs.
  std::size_t coordinates() const { return static_cast<std::size_t>(dim) * arbitrary_points; }
  std::size_t outputs() const {
    return components * (transposed() ? nodes() : directions() * points());
  }

  std::size_t inputs() const {
    return op == Op::weights ? 0 : components * (transposed() ? directions() * points() : nodes());
  }

  std::size_t scalar_bytes() const { return single ? sizeof(float) : sizeof(double); }

  /// As many as `call_bytes` hold.
  std::size_t elements() const {
    return call_bytes / scalar_bytes() / (inputs() + outputs() + coordinates());
  }

  /// A dense table of `parts` blocks. Its entries do not affect the time.
  std::vector<double> table(int parts) const {
    std::vector<double> entries(static_cast<std::size_t>(parts) * p * q);
    for (std::size_t k = 0; k < entries.size(); ++k) {
      entries[k] = std::sin(static_cast<double>(k + 1));
    }
    return entries;
  }
};

using Call = std::function<void()>;

/// Makes the call that is timed.
using Contender = std::function<Call(const Case&)>;

/// Empty if this build has no such path.
Contender sumfact_contender(sumfact::Options options);

/// Empty if libCEED was not found. It runs in its own memory order, whatever the case's.
Contender ceed_contender(const std::string& resource);

void add_families();

/// Construction, the latency of a launch, and how time grows with the elements.
void add_overheads();

}  // namespace bench
