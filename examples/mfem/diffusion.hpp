#pragma once

#include <mfem.hpp>

#include <sumfact/sumfact.hpp>

/// The diffusion operator on one rank's unknowns, applied by sumfact. MFEM's prolongation, which
/// it names, does the exchange between ranks.
class Diffusion : public mfem::Operator {
 public:
  /// For a continuous space on quadrilaterals or hexahedra, with `points` Gauss points on an axis.
  Diffusion(mfem::ParFiniteElementSpace& space, int points);

  void Mult(const mfem::Vector& x, mfem::Vector& y) const override;
  const Operator* GetProlongation() const override { return space_.GetProlongationMatrix(); }
  const Operator* GetRestriction() const override { return space_.GetRestrictionMatrix(); }

  sumfact::Description describe() const { return fused_.describe(); }

 private:
  const mfem::ParFiniteElementSpace& space_;
  sumfact::Operator<double> fused_;
  Kokkos::View<double*> x_;  // Where the device cannot reach MFEM's vectors.
  Kokkos::View<double*> y_;
};

/// The same points as MFEM numbers them, which is also with the first axis fastest.
const mfem::IntegrationRule& gauss_rule(int dim, int points);
