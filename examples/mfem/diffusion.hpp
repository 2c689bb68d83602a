#pragma once

#include <memory>

#include "spaces.hpp"

/// The diffusion operator of one degree, applied by sumfact, with u = 0 on the boundary.
struct Diffusion {
  /// On quadrilaterals or hexahedra, with degree + 2 Gauss points on an axis.
  Diffusion(mfem::ParMesh& mesh, int degree);

  mfem::H1_FECollection elements;
  mfem::ParFiniteElementSpace space;
  mfem::Array<int> prescribed;  ///< Among the unknowns that this rank owns.

  // These act on all unknowns of this rank's elements.
  sumfact::TensorBasis<double> basis;
  sumfact::Restriction<> restriction;
  sumfact::Operator<double> fused;
  Staged local;

  /// On the owned unknowns. MFEM's prolongation does the exchange between ranks.
  mfem::RAPOperator exchanged;
  std::unique_ptr<mfem::ConstrainedOperator> system;
};
