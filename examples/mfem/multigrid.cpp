#include "multigrid.hpp"

#include "chebyshev.hpp"

Multigrid::Multigrid(Diffusion& top) {
  add_levels(top);
  const auto owns = [](int count, bool owned) {
    mfem::Array<bool> all(count);
    all = owned;
    return all;
  };
  const int levels = operators_.Size();
  cycle_ =
      std::make_unique<mfem::Multigrid>(operators_, smoothers_, prolongations_, owns(levels, false),
                                        owns(levels, true), owns(levels - 1, true));
}

void Multigrid::add_levels(Diffusion& level) {
  const int degree = level.elements.GetOrder();
  if (degree > 1) {
    Diffusion& coarse = below_.emplace_back(*level.space.GetParMesh(), (degree + 1) / 2);
    add_levels(coarse);
    prolongations_.Append(make_prolongation(coarse, level));
  }
  operators_.Append(level.system.get());
  smoothers_.Append(degree > 1 ? make_smoother(level) : make_coarse_solver(level));
}

mfem::Solver* Multigrid::make_coarse_solver(Diffusion& level) {
  const sumfact::Coo<double> entries = level.fused.assemble(Exec());
  const auto rows = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), entries.rows);
  const auto columns = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), entries.columns);
  const auto values = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), entries.values);
  mfem::SparseMatrix local(level.local.Height());
  for (std::size_t k = 0; k < values.size(); ++k) {
    local.Add(static_cast<int>(rows(k)), static_cast<int>(columns(k)), values(k));
  }
  local.Finalize(/*skip_zeros=*/0);
  matrix_.reset(mfem::ParBilinearForm(&level.space).ParallelAssemble(&local));
  matrix_->EliminateBC(level.prescribed, mfem::Operator::DIAG_ONE);
  auto* const amg = new mfem::HypreBoomerAMG(*matrix_);
  amg->SetPrintLevel(0);
  // With one cycle, or with aggressive coarsening, the iterations would grow with the mesh.
  amg->SetAggressiveCoarsening(0);
  amg->SetMaxIter(2);
  return amg;
}

mfem::Solver* Multigrid::make_smoother(const Diffusion& level) {
  mfem::Vector local(level.local.Height());
  const DeviceVector found("diagonal", local.Size());
  level.fused.diagonal(Exec(), found);
  Kokkos::deep_copy(Kokkos::View<double*, Kokkos::HostSpace>(local.HostWrite(), local.Size()),
                    found);
  mfem::Vector diagonal(level.exchanged.Height());
  // A hanging node may have negative weights, which must not cancel in a diagonal.
  level.space.Dof_TrueDof_Matrix()->AbsMultTranspose(1, local, 0, diagonal);
  return new Chebyshev(*level.system, diagonal, level.prescribed);
}

mfem::Operator* Multigrid::make_prolongation(const Diffusion& coarse, const Diffusion& fine) {
  const sumfact::Transfer<double> up(Exec(), coarse.basis, coarse.restriction, fine.basis,
                                     fine.restriction);
  const Staged& local = transfers_.emplace_back(
      fine.local.Height(), coarse.local.Height(),
      [up](const DeviceVector& x, const DeviceVector& y) { up.apply(Exec(), x, y); },
      [up](const DeviceVector& x, const DeviceVector& y) { up.apply_transpose(Exec(), x, y); });
  // Each rank interpolates exactly at all of its nodes, and keeps those that it owns.
  auto* const owned =
      new mfem::TripleProductOperator(fine.space.GetRestrictionMatrix(), &local,
                                      coarse.space.GetProlongationMatrix(), false, false, false);
  return new mfem::RectangularConstrainedOperator(owned, coarse.prescribed, fine.prescribed,
                                                  /*own_A=*/true);
}
