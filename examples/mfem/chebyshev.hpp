// The smoother of the p-multigrid. MFEM's own damps only the upper three quarters of the spectrum,
// which leaves modes that half the degree cannot hold, so the iterations would grow with the mesh.
#pragma once

#include <vector>

#include <mfem.hpp>

#include "../bakeoff/spectrum.hpp"

/// Some steps of Chebyshev's iteration from zero, with Jacobi's preconditioner.
class Chebyshev final : public mfem::Solver {
 public:
  /// `system` and `prescribed` must outlive this.
  Chebyshev(const mfem::Operator& system, const mfem::Vector& diagonal,
            const mfem::Array<int>& prescribed);

  void Mult(const mfem::Vector& b, mfem::Vector& x) const override;
  void MultTranspose(const mfem::Vector& b, mfem::Vector& x) const override { Mult(b, x); }
  void SetOperator(const mfem::Operator& /*unused*/) override {}

 private:
  const mfem::Operator& system_;
  mfem::OperatorJacobiSmoother jacobi_;
  std::vector<bakeoff::ChebyshevStep> steps_;
  mutable mfem::Vector residual_;
  mutable mfem::Vector scaled_;
  mutable mfem::Vector direction_;
};
