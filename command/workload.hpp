// A basis of any kind and scalar type on the default execution space, to check or to time.
#pragma once

#include <memory>
#include <ostream>

#include <sumfact/detail/basis/arguments.hpp>
#include <sumfact/detail/kernels/batch.hpp>
#include <sumfact/path.hpp>
#include <sumfact/report.hpp>

#include "shapes.hpp"
#include "timing.hpp"

namespace sumfact::command {

/// What timed calls read and write.
struct Memory {
  explicit Memory(double bytes_of_call);

  double bytes;
  Kokkos::View<double*> in;
  Kokkos::View<double*> out;
};

class Workload {
 public:
  /// Throws as the constructors of bases do.
  static std::unique_ptr<Workload> make(const NamedShape& shape, Options options = {});
  virtual ~Workload() = default;

  virtual detail::ElementSizes sizes() const = 0;

  /// Names the step that it has reached on `progress`, once every few seconds.
  virtual Report cross_check(std::ostream& progress) const = 0;

  /// Read and written bytes a second, in LayoutRight for Order::entries and else in LayoutLeft.
  virtual double bandwidth(Op op, detail::Order order, const Memory& memory) const = 0;
};

}  // namespace sumfact::command
