// An operator of fields for each fused kernel, on both paths: curl-curl on a curved mesh, a
// Laplacian with no sizes listed, a mass operator at arbitrary points, and a flux on faces. Vectors
// on interior faces have the largest of the kernels for any sizes. The last has each kind of
// output.
#include <sumfact/operator.hpp>

namespace sample {

using Exec = Kokkos::DefaultExecutionSpace;
using Mesh = sumfact::Geometry<double, 3>;
using Site = sumfact::Site<double, 3>;
using Value = sumfact::Values<double, 3>;
using Flux = sumfact::Gradients<double, 3>;
using sumfact::Field, sumfact::inputs, sumfact::Operator, sumfact::outputs, sumfact::Sizes;

struct LaplaceSample {
  template <class Point>
  KOKKOS_FUNCTION void operator()(const Site& /*at*/, const Point& u, Point& v) const {
    v = u;
  }
};

struct MassSample {
  KOKKOS_FUNCTION void operator()(int /*e*/, std::int64_t /*point*/, const Value& u,
                                  Value& v) const {
    v = u;
  }
};

Operator<double> laplace(const Mesh& mesh, const Field<Flux>& u) {
  return make_operator(Exec(), mesh, inputs(u), outputs(u), LaplaceSample{});
}

Operator<double> mass(const sumfact::Points<double>& points, const Field<Value, Sizes<4, 4>>& u) {
  return make_operator(Exec(), points, inputs(u), outputs(u), MassSample{});
}

struct SwapSample {
  template <class Both>
  KOKKOS_FUNCTION void operator()(const Site& /*at*/, const Both& u, Both& v) const {
    v = {u.plus, u.minus};
  }
};

Operator<double> flux(const sumfact::InteriorFaces<double, 3>& faces,
                      const Field<sumfact::ValuesAndGradients<double, 3>, Sizes<7, 8>>& u) {
  return make_operator(Exec(), faces, inputs(u), outputs(u), SwapSample{});
}

Operator<double> curl_curl(const Mesh& mesh,
                           const Field<sumfact::VectorsAndCurls<double, 3>, Sizes<7, 8>>& u) {
  return make_operator(Exec(), mesh, inputs(u), outputs(u), LaplaceSample{});
}

Operator<double> swap(const sumfact::InteriorFaces<double, 3>& faces,
                      const Field<sumfact::VectorsAndCurls<double, 3>>& u) {
  return make_operator(Exec(), faces, inputs(u), outputs(u), SwapSample{});
}

struct DirectSample {
  KOKKOS_FUNCTION void operator()(const Site& /*at*/, const Value& u, Value& v, double& sum,
                                  double& most, double& kept) const {
    v = u;
    sum = most = kept = u.value[0];
  }
};

Operator<double> direct(const Mesh& mesh, const Field<Value, Sizes<4, 5>>& u,
                        const Kokkos::View<double**>& kept) {
  return make_operator(Exec(), mesh, inputs(u),
                       outputs(u, sumfact::integral<double>(), sumfact::maximum<double>(),
                               sumfact::point_data<double>(kept)),
                       DirectSample{});
}

}  // namespace sample
