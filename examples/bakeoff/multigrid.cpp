#include "multigrid.hpp"

#include <cmath>

#include "vectors.hpp"

namespace bakeoff {

using sumfact::Update;

/// The spectrum of the operator with Jacobi's preconditioner, as far as so many iterations show it.
Spectrum spectrum_of(const System& system, const Vector& shape, int iterations) {
  // A scrambled load holds every mode. Its mean is not zero, so that it holds much of the
  // smoothest.
  const Vector load = zeros_like(shape);
  for_each_entry(
      load, KOKKOS_LAMBDA(int i, int c) {
        const unsigned mixed = (i + 1U) * 2654435761U;
        load(i, c) = ((mixed ^ mixed >> 15) * 2246822519U >> 8) / 0x1p24 - 0.4;
      });
  return estimate_spectrum(
      conjugate_gradients(system, load, zeros_like(shape), {1e-4, iterations}).steps);
}

/// A transfer through this neither reads nor writes where the solution is prescribed.
sumfact::Restriction<> free_unknowns(const Problem& problem) {
  return problem.mass ? problem.restriction
                      : problem.restriction.constrained(Exec(), problem.mesh.on_boundary);
}

Multigrid::Multigrid(const Problem& problem, const System& system)
    : Multigrid(problem, system, free_unknowns(problem)) {}

Multigrid::Multigrid(const Problem& problem, const System& system,
                     const sumfact::Restriction<>& free)
    : system_(system), product_(zeros_like(problem.load)), direction_(zeros_like(problem.load)) {
  constexpr double margin = 1.1;  // The estimates lie within the spectrum.
  if (problem.mesh.degree == 1) {
    // The last level damps its whole spectrum, by a factor that no mesh size changes.
    constexpr double reduction = 0.03;
    const Spectrum whole = spectrum_of(system, product_, std::numeric_limits<int>::max());
    const Spectrum damped{whole.lower / margin, whole.upper * margin};
    const double count = std::sqrt(damped.upper / damped.lower) * std::log(2 / reduction) / 2;
    steps_ = chebyshev_steps(damped, static_cast<int>(std::ceil(count)));
    return;
  }
  // Any other leaves the smooth modes to the levels below.
  constexpr double damped_share = 1.0 / 15;
  const double upper = margin * spectrum_of(system, product_, 10).upper;
  steps_ = chebyshev_steps({damped_share * upper, upper}, 4);
  const Problem coarse(problem.number, (problem.mesh.degree + 1) / 2, problem.mesh.cells);
  const sumfact::Restriction<> coarse_free = free_unknowns(coarse);
  below_ = Below{{Exec(), coarse.basis, coarse_free, problem.basis, free},
                 zeros_like(coarse.load),
                 zeros_like(coarse.load),
                 std::make_unique<Multigrid>(coarse, System(coarse), coarse_free)};
}

void Multigrid::smooth(const Vector& b, const Vector& x, Update update) const {
  const Kokkos::View<double*> m = system_.inverse;
  const Vector ax = product_;
  const Vector d = direction_;
  bool from_zero = update == Update::overwrite;
  for (const ChebyshevStep step : steps_) {
    if (!from_zero) {
      system_.a.apply(Exec(), x, ax);
    }
    for_each_entry(
        x, KOKKOS_LAMBDA(int i, int c) {
          const double residual = from_zero ? b(i, c) : b(i, c) - ax(i, c);
          d(i, c) = step.kept * d(i, c) + step.gain * m(i) * residual;
          x(i, c) = from_zero ? d(i, c) : x(i, c) + d(i, c);
        });
    from_zero = false;
  }
}

void Multigrid::cycle(const Vector& b, const Vector& x) const {
  smooth(b, x, Update::overwrite);
  if (below_) {
    const Vector r = product_;
    system_.a.apply(Exec(), x, r);
    for_each_entry(
        r, KOKKOS_LAMBDA(int i, int c) { r(i, c) = b(i, c) - r(i, c); });
    below_->up.apply_transpose(Exec(), r, below_->b);
    below_->level->cycle(below_->b, below_->x);
    below_->up.apply(Exec(), below_->x, x, Update::add);
    smooth(b, x, Update::add);
  }
}

}  // namespace bakeoff
