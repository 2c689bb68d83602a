// Curl-curl and mass as libCEED takes it. Its GPU backends read this file at run time. The inputs are
// the field, its curl, and a symmetric matrix for each of the two, in Voigt's order.
#include <ceed.h>

// NOLINTBEGIN: libCEED's macro declares the function and a variable in its own style.
CEED_QFUNCTION(ceed_curl)(void* context, const CeedInt count, const CeedScalar* const* in,
                          CeedScalar* const* out) {
  (void)context;
  for (int term = 0; term < 2; ++term) {
    const CeedScalar* const data = in[2] + 6 * term * count;
    CeedPragmaSIMD for (CeedInt q = 0; q < count; ++q) {
      for (int a = 0; a < 3; ++a) {
        CeedScalar sum = 0;
        for (int b = 0; b < 3; ++b) {
          sum += data[(a == b ? a : 6 - a - b) * count + q] * in[term][b * count + q];
        }
        out[term][a * count + q] = sum;
      }
    }
  }
  return 0;
}
// NOLINTEND
