#pragma once

namespace sumfact {

/// The tables of a basis in the memory of its execution space, for use in kernels. The pointers
/// stay valid while any copy of the basis lives.
template <class Scalar>
struct DeviceTables {
  struct Axis {
    int num_nodes;
    int num_points;
    const Scalar* interp;           ///< B: num_points x num_nodes, row-major.
    const Scalar* grad;             ///< G: likewise.
    const Scalar* collocated_grad;  ///< D with D B = G: num_points x num_points. Null if none.
    const Scalar* weights;          ///< num_points.
  };

  int dim;
  Axis axis[3];
};

}  // namespace sumfact
