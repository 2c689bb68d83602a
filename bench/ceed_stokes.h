// The physics of `Stokes` in physics.cpp, as libCEED takes it. Its GPU backends read this file at run
// time. The inputs are the velocity's derivatives, the pressure and the point data.
#include <ceed.h>

// NOLINTBEGIN: libCEED's macro declares the function and a variable in its own style.
CEED_QFUNCTION(ceed_stokes)(void* context, const CeedInt count, const CeedScalar* const* in,
                            CeedScalar* const* out) {
  const CeedScalar* const u = in[0];
  const CeedScalar* const p = in[1];
  const CeedScalar* const data = in[2];
  CeedScalar* const v = out[0];
  CeedScalar* const r = out[1];
  (void)context;
  CeedPragmaSIMD for (CeedInt q = 0; q < count; ++q) {
    const CeedScalar dx = data[9 * count + q];
    CeedScalar divergence = 0;
    for (int c = 0; c < 3; ++c) {
      CeedScalar stress[3];
      for (int i = 0; i < 3; ++i) {
        const CeedScalar slope = u[c * count + q] * data[i * count + q] +
                                 u[(3 + c) * count + q] * data[(3 + i) * count + q] +
                                 u[(6 + c) * count + q] * data[(6 + i) * count + q];
        stress[i] = dx * (slope - (c == i ? p[q] : 0));
        divergence += c == i ? slope : 0;
      }
      for (int a = 0; a < 3; ++a) {
        v[(3 * a + c) * count + q] = data[3 * a * count + q] * stress[0] +
                                     data[(3 * a + 1) * count + q] * stress[1] +
                                     data[(3 * a + 2) * count + q] * stress[2];
      }
    }
    r[q] = -dx * divergence;
  }
  return 0;
}
// NOLINTEND
