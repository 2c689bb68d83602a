// The p-multigrid is a PCSHELL around PETSc's PCMG. The shell is there so that the coarser levels
// are updated whenever PETSc finds that the finest matrix has changed.
#include <sumfact/petsc/solvers.hpp>

#include "host_copy.hpp"
#include "shell.hpp"

namespace sumfact {
namespace detail {
namespace {

constexpr const char* multigrid_call = "petsc::set_multigrid";

/// The interpolation from one degree to a higher one, as the context of a MATSHELL.
///
/// Every rank finds the same value for a fine unknown that they share, so only its owner's counts.
/// The transpose likewise takes each fine unknown from its owner alone.
class Prolongation {
 public:
  Prolongation(const petsc::AnySpace& coarse, const petsc::AnySpace& fine)
      : spaces_{coarse, fine},
        transfer_(this->fine().interpolation_from(this->coarse(), true)),
        coarse_local_(this->coarse().local(coarse.options().components)),
        fine_local_(this->fine().local(fine.options().components)) {}

  static Handle<Mat> matrix_of(const petsc::AnySpace& coarse, const petsc::AnySpace& fine) {
    Handle<Mat> mat = shell_matrix(PlexSpace::of(fine), PlexSpace::of(coarse),
                                   std::make_shared<Prolongation>(coarse, fine));
    set_operation(
        mat, MATOP_MULT, +[](Mat self, Vec x, Vec y) {
          return in_callback([&] { context_of<Prolongation>(self).prolong(x, y); });
        });
    set_operation(
        mat, MATOP_MULT_TRANSPOSE, +[](Mat self, Vec x, Vec y) {
          return in_callback([&] { context_of<Prolongation>(self).restrict(x, y); });
        });
    return mat;
  }

 private:
  const PlexSpace& coarse() const { return PlexSpace::of(spaces_[0]); }
  const PlexSpace& fine() const { return PlexSpace::of(spaces_[1]); }

  Rows<double> fine_rows(int first, int end) const {
    return Kokkos::subview(fine_local_, std::pair{first, end}, Kokkos::ALL);
  }

  void prolong(Vec x, Vec y) const {
    const petsc::Exec& exec = fine().exec();
    coarse().to_local(multigrid_call, x, coarse_local_);
    transfer_.apply(exec, coarse_local_, fine_local_);
    Kokkos::deep_copy(exec, fine().entries<VecUse::overwrite>(multigrid_call, y).rows,
                      fine_rows(0, fine().numbering.own));
  }

  void restrict(Vec x, Vec y) const {
    const petsc::Exec& exec = fine().exec();
    const PlexNumbering& numbering = fine().numbering;
    Kokkos::deep_copy(exec, fine_rows(0, numbering.own),
                      fine().entries<VecUse::read>(multigrid_call, x).rows);
    const Index own = Index{numbering.own} * fine_local_.extent_int(1);
    set_to_zero(exec, fine_local_.data() + own, std::ssize(fine_local_) - own);
    transfer_.apply_transpose(exec, fine_local_, coarse_local_);
    coarse().sum_into(multigrid_call, coarse_local_, y);
  }

  petsc::AnySpace spaces_[2];
  Transfer<double> transfer_;
  Rows<double> coarse_local_;
  Rows<double> fine_local_;
};

/// A fixed number of steps with no inner products keeps the cycle linear and symmetric.
void set_chebyshev(KSP ksp, PCType preconditioner, int steps) {
  PC pc = nullptr;
  check(KSPSetType(ksp, KSPCHEBYSHEV));
  check(KSPSetNormType(ksp, KSP_NORM_NONE));
  check(KSPSetConvergenceTest(ksp, KSPConvergedSkip, nullptr, nullptr));
  check(KSPSetTolerances(ksp, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT, steps));
  check(KSPGetPC(ksp, &pc));
  check(PCSetType(pc, preconditioner));
}

class Multigrid {
 public:
  Multigrid(PC outer, const petsc::OperatorFamily& family) {
    std::vector<petsc::AnySpace> spaces{family.finest()};
    for (int degree = spaces[0].options().degree; levels_.empty() || degree > 1;) {
      degree = (degree + 1) / 2;
      const auto [space, op] = family.level(degree);
      levels_.emplace_back(space, op,
                           degree == 1 ? petsc::Storage::assembled : petsc::Storage::none);
      if (degree < spaces.back().options().degree) {
        spaces.push_back(space);
      }
    }
    const auto count = static_cast<int>(spaces.size());
    const char* prefix = nullptr;
    check(PCGetOptionsPrefix(outer, &prefix));
    check(PCCreate(family.finest().mesh().comm(), cycle_.out()));
    check(PCSetOptionsPrefix(cycle_, prefix));
    check(PCSetType(cycle_, PCMG));
    check(PCMGSetLevels(cycle_, count, nullptr));
    check(PCMGSetGalerkin(cycle_, PC_MG_GALERKIN_NONE));
    for (int k = 0; k + 1 < count; ++k) {  // PETSc counts its levels from the coarsest.
      check(PCMGSetInterpolation(cycle_, count - 1 - k,
                                 Prolongation::matrix_of(spaces[k + 1], spaces[k])));
      set_chebyshev(smoother(count - 1 - k), PCJACOBI, smoothing_steps);
      check(KSPChebyshevEstEigSet(smoother(count - 1 - k), 0, smoothed_from, 0, 1.1));
      if (k > 0) {
        check(KSPSetOperators(smoother(count - 1 - k), levels_[k - 1], levels_[k - 1]));
      }
    }
    set_coarse_solver(PlexSpace::of(spaces.back()));
    for (int level = 0; level < count; ++level) {
      check(KSPSetFromOptions(smoother(level)));
    }
  }

  void set_up(PC outer) {
    Mat fine = nullptr;
    PetscInt count = 0;
    check(PCGetOperators(outer, nullptr, &fine));
    check(PCMGGetLevels(cycle_, &count));
    check(PCSetOperators(cycle_, fine, fine));
    if (count > 1) {
      check(KSPSetOperators(smoother(static_cast<int>(count) - 1), fine, fine));
    }
    if (std::exchange(is_set_up_, true)) {
      std::ranges::for_each(levels_, &petsc::Matrix::update);
    }
    check(PCSetUp(cycle_));
  }

  PC cycle() const { return cycle_; }

 private:
  /// From 4 to 10 steps, elasticity takes the same time. More steps mean fewer cycles, and so fewer
  /// sums over all ranks.
  static constexpr int smoothing_steps = 10;

  /// The smoother damps the eigenvalues from this share of the largest on.
  static constexpr double smoothed_from = 0.015;

  KSP smoother(int level) const {
    KSP ksp = nullptr;
    check(PCMGGetSmoother(cycle_, level, &ksp));
    return ksp;
  }

  /// GAMG aborts if it finds nothing to aggregate, as when hardly any vertex is free. The diagonal
  /// blocks are then the whole matrix.
  void set_coarse_solver(const PlexSpace& space) const {
    const Mat coarse = levels_.back();
    MatInfo info{};
    check(MatGetInfo(coarse, MAT_GLOBAL_SUM, &info));
    const double components = space.options.components;
    const auto own =
        std::span(space.numbering.is_fixed).first(space.numbering.own * space.options.components);
    const auto fixed =
        static_cast<double>(over_ranks(space.comm(), std::ranges::count(own, 1), MPI_SUM));
    const double free = static_cast<double>(space.numbering.all) * components - fixed;
    const bool has_couplings = info.nz_used - fixed > free * components;
    KSP ksp = smoother(0);
    check(KSPSetOperators(ksp, coarse, coarse));
    set_chebyshev(ksp, has_couplings ? PCGAMG : PCJACOBI, 3);
    check(KSPChebyshevEstEigSet(ksp, 0, 0.2, 0, 1.1));
  }

  std::vector<petsc::Matrix> levels_;  // From the second finest to that of degree 1.
  Handle<PC> cycle_;
  bool is_set_up_ = false;
};

Multigrid& multigrid_of(PC pc) {
  Multigrid* multigrid = nullptr;
  check(PCShellGetContext(pc, static_cast<void*>(&multigrid)));
  return *multigrid;
}

}  // namespace
}  // namespace detail

void petsc::set_multigrid(PC pc, const OperatorFamily& family) {
  using detail::in_callback, detail::multigrid_of;
  const auto multigrid = std::make_shared<detail::Multigrid>(pc, family);
  check(PCSetType(pc, PCSHELL));
  check(PCShellSetName(pc, "sumfact's p-multigrid"));
  check(PCShellSetContext(pc, detail::keep_with(pc, "sumfact", multigrid)));
  check(PCShellSetSetUp(
      pc, [](PC self) { return in_callback([&] { multigrid_of(self).set_up(self); }); }));
  check(PCShellSetApply(pc, [](PC self, Vec x, Vec y) {
    return in_callback([&] { check(PCApply(multigrid_of(self).cycle(), x, y)); });
  }));
  check(PCShellSetView(pc, [](PC self, PetscViewer viewer) {
    return in_callback([&] { check(PCView(multigrid_of(self).cycle(), viewer)); });
  }));
}

}  // namespace sumfact
