#include "multigrid.hpp"

#include <cmath>

#include "vectors.hpp"

namespace bakeoff {

using sumfact::Update;

/// The spectrum of the operator with Jacobi's preconditioner, as far as so many iterations show it.
Spectrum spectrum_of(const System<float>& system, const VectorOf<float>& shape, int iterations) {
  // A scrambled load holds every mode. Its mean is not zero, so that it holds much of the
  // smoothest.
  const VectorOf<float> load = zeros_like<float>(shape);
  for_each_entry(
      load, KOKKOS_LAMBDA(int i, int c) {
        const unsigned mixed = (i + 1U) * 2654435761U;
        load(i, c) = static_cast<float>((mixed ^ mixed >> 15) * 2246822519U >> 8) / 0x1p24F - 0.4F;
      });
  return estimate_spectrum(
      conjugate_gradients(system, load, zeros_like<float>(shape), {1e-4, iterations}).steps);
}

Multigrid::Multigrid(const Problem& problem)
    : rounded_(problem.in_float()),
      system_(problem, rounded_),
      free_(problem.mass ? problem.restriction
                         : problem.restriction.constrained(Exec(), problem.mesh.on_boundary)),
      x_(zeros_like<float>(problem.load)),
      move_(zeros_like<float>(x_)),
      excess_(zeros_like<float>(x_)) {
  constexpr double margin = 1.1;  // The estimates lie within the spectrum.
  if (problem.mesh.degree == 1) {
    // The last level damps its whole spectrum, by a factor that no mesh size changes.
    constexpr double reduction = 0.03;
    const Spectrum whole = spectrum_of(system_, x_, std::numeric_limits<int>::max());
    const Spectrum damped{whole.lower / margin, whole.upper * margin};
    const double count = std::sqrt(damped.upper / damped.lower) * std::log(2 / reduction) / 2;
    steps_ = chebyshev_steps(damped, static_cast<int>(std::ceil(count)));
    return;
  }
  // Any other leaves the smooth modes to the levels below.
  constexpr double damped_share = 1.0 / 15;
  const double upper = margin * spectrum_of(system_, x_, 10).upper;
  steps_ = chebyshev_steps({damped_share * upper, upper}, 4);
  auto coarse = std::make_unique<const Multigrid>(
      Problem(problem.number, (problem.mesh.degree + 1) / 2, problem.mesh.cells,
              sumfact::Scatter::atomic, sumfact::Path::automatic, PointCount::as_nodes));
  below_ = Below{{Exec(), coarse->rounded_.basis, coarse->free_, rounded_.basis, free_},
                 std::move(coarse)};
}

void Multigrid::precondition(const Vector& r, const Vector& z) const {
  const VectorOf<float> excess = excess_;
  const VectorOf<float> x = x_;
  for_each_entry(
      r, KOKKOS_LAMBDA(int i, int c) { excess(i, c) = static_cast<float>(-r(i, c)); });
  cycle();
  for_each_entry(
      z, KOKKOS_LAMBDA(int i, int c) { z(i, c) = x(i, c); });
}

void Multigrid::smooth(Update update) const {
  const Kokkos::View<float*> m = system_.inverse;
  const VectorOf<float> x = x_;
  const VectorOf<float> move = move_;
  const VectorOf<float> excess = excess_;
  for (std::size_t k = 0; k < steps_.size(); ++k) {
    const bool from_zero = k == 0 && update == Update::overwrite;
    if (!from_zero) {
      system_.a.apply(Exec(), move, excess, Update::add);
    }
    const float pending = k == 0 ? 1 : 0;  // The share of the last move that x lacks.
    const auto kept = static_cast<float>(steps_[k].kept);
    const auto gain = static_cast<float>(steps_[k].gain);
    for_each_entry(
        x, KOKKOS_LAMBDA(int i, int c) {
          const float last = from_zero ? 0 : move(i, c);
          const float next = kept * last - gain * m(i) * excess(i, c);
          x(i, c) = from_zero ? next : x(i, c) + pending * last + next;
          move(i, c) = next;
        });
  }
}

void Multigrid::cycle() const {
  smooth(Update::overwrite);
  if (below_) {
    system_.a.apply(Exec(), move_, excess_, Update::add);
    below_->up.apply_transpose(Exec(), excess_, below_->level->excess_);
    below_->level->cycle();
    below_->up.apply(Exec(), below_->level->x_, move_);
    smooth(Update::add);
  }
}

}  // namespace bakeoff
