// A p-multigrid across ranks. sumfact gives each level's operator and diagonal, the transfers
// between levels, and the matrix of degree 1. MFEM runs the cycle, and hypre's
// BoomerAMG takes the matrix.
#pragma once

#include <deque>

#include "diffusion.hpp"

class Multigrid {
 public:
  /// Each level has half the degree of the one above. `top` must outlive this.
  explicit Multigrid(Diffusion& top);

  mfem::Solver& cycle() { return *cycle_; }

 private:
  /// Adds the levels from degree 1 up to this one.
  void add_levels(Diffusion& level);

  mfem::Solver* make_coarse_solver(Diffusion& level);
  static mfem::Solver* make_smoother(const Diffusion& level);
  mfem::Operator* make_prolongation(const Diffusion& coarse, const Diffusion& fine);

  // MFEM's objects refer to these, which therefore never move.
  std::deque<Diffusion> below_;
  std::deque<Staged> transfers_;
  std::unique_ptr<mfem::HypreParMatrix> matrix_;

  mfem::Array<mfem::Operator*> operators_;
  mfem::Array<mfem::Solver*> smoothers_;
  mfem::Array<mfem::Operator*> prolongations_;
  std::unique_ptr<mfem::Multigrid> cycle_;
};
