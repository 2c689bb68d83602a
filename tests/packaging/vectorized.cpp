// A host's speed rests on the compiler vectorizing the physics with the maps of a Geometry around
// it. GCC's report on this file shows whether it does, for each kind of element.
#include <sumfact/operator.hpp>

namespace vectorized {

using Point = sumfact::Gradients<double, 3, 3>;

struct Laplacian {
  KOKKOS_FUNCTION void operator()(const sumfact::Site<double, 3>& /*at*/, const Point& u,
                                  Point& v) const {
    v = u;
  }
};

sumfact::Operator<double> make(const sumfact::Geometry<double, 3>& mesh,
                               const sumfact::Field<Point>& u) {
  return make_operator(Kokkos::DefaultExecutionSpace(), mesh, inputs(u), outputs(u), Laplacian{});
}

}  // namespace vectorized
