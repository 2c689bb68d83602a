// Where the spectrum of a preconditioned operator lies, and how Chebyshev's iteration damps it.
#pragma once

#include <vector>

namespace bakeoff {

/// One iteration of conjugate gradients, which keeps `beta` of its last direction and then moves by
/// `alpha`.
struct CgStep {
  double alpha;
  double beta;
};

struct Spectrum {
  double lower;
  double upper;
};

/// Estimates the ends of the preconditioned operator's spectrum, from within. The steps give the
/// matrix of Lanczos's method, whose eigenvalues approach those ends first.
Spectrum estimate_spectrum(const std::vector<CgStep>& steps);

/// One step of Chebyshev's iteration, which moves by `kept` times its last move plus `gain` times
/// the preconditioned residual.
struct ChebyshevStep {
  double kept;
  double gain;
};

/// The `count` steps that damp the error most evenly over a part of the spectrum.
std::vector<ChebyshevStep> chebyshev_steps(Spectrum damped, int count);

}  // namespace bakeoff
