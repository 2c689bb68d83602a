// The tables of a tensor basis in the form that kernels read. This header includes no other, so any
// device code can use it.
#pragma once

namespace sumfact {

/// Pointers to the tables of a basis in the memory of its execution space, as
/// TensorBasis::device_tables() returns them. Pass it to a kernel by value. The pointers stay valid
/// while any copy of the basis lives.
template <class Scalar>
struct DeviceTables {
  /// The 1D basis of one axis. All its tables are row-major.
  struct Axis {
    int num_nodes;         ///< P.
    int num_points;        ///< Q.
    const Scalar* interp;  ///< B, the Q x P values of the functions at the points.
    const Scalar* grad;    ///< G, the Q x P derivatives of the functions at the points.

    /// D, the Q x Q table with D B = G, which differentiates values at the points. It is null if
    /// Q < P, or if no such table holds to within rounding.
    const Scalar* collocated_grad;

    const Scalar* weights;  ///< The Q quadrature weights.
  };

  int dim;       ///< The dimension of the basis.
  Axis axis[3];  ///< Only the first `dim` are in use.
};

}  // namespace sumfact
