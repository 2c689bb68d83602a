// Lets MFEM call what sumfact applies.
#pragma once

#include <functional>

#include <mfem.hpp>

#include <sumfact/sumfact.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using DeviceVector = Kokkos::View<double*>;

/// MFEM's vectors stay on the host, so this copies them if the device cannot reach them.
class Staged : public mfem::Operator {
 public:
  using Action = std::function<void(const DeviceVector& x, const DeviceVector& y)>;

  Staged(int rows, int columns, Action forward, Action transposed = {})
      : Operator(rows, columns),
        forward_(std::move(forward)),
        transposed_(std::move(transposed)),
        of_rows_("rows", shares_memory ? 0 : rows),
        of_columns_("columns", shares_memory ? 0 : columns) {}

  /// For an operator with one input and one output, of one component each.
  explicit Staged(const sumfact::Operator<double>& a)
      : Staged(a.output_sizes()[0].unknowns, a.input_sizes()[0].unknowns,
               [a](const DeviceVector& x, const DeviceVector& y) { a.apply(Exec(), x, y); }) {}

  void Mult(const mfem::Vector& x, mfem::Vector& y) const override {
    run(forward_, x, of_columns_, y, of_rows_);
  }
  void MultTranspose(const mfem::Vector& x, mfem::Vector& y) const override {
    run(transposed_, x, of_rows_, y, of_columns_);
  }

 private:
  static constexpr bool shares_memory = std::is_same_v<Exec::memory_space, Kokkos::HostSpace>;

  static void run(const Action& action, const mfem::Vector& x, const DeviceVector& staged_x,
                  mfem::Vector& y, const DeviceVector& staged_y) {
    auto* const in = const_cast<double*>(x.HostRead());
    if (shares_memory) {
      action(DeviceVector(in, x.Size()), DeviceVector(y.HostWrite(), y.Size()));
      Exec().fence();
    } else {
      Kokkos::deep_copy(staged_x, Kokkos::View<double*, Kokkos::HostSpace>(in, x.Size()));
      action(staged_x, staged_y);
      Kokkos::deep_copy(Kokkos::View<double*, Kokkos::HostSpace>(y.HostWrite(), y.Size()),
                        staged_y);
    }
  }

  Action forward_;
  Action transposed_;
  DeviceVector of_rows_;
  DeviceVector of_columns_;
};
