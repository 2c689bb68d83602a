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

}  // namespace bakeoff
