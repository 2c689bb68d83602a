// The kernels that the HIP path has for five applications on a curved Geometry, in DIM dimensions
// and at each of DEGREES. report.py holds them to the budgets of AMD's plan. A system of eight
// components stands for the operators that no list names. A linearized solid is only reported.
#include <vector>

#include <sumfact/detail/kernels/operator/mesh_domain.hpp>
#include <sumfact/detail/kernels/operator/sizes.hpp>
#include <sumfact/detail/operator/direct_writers.hpp>
#include <sumfact/detail/operator/fused_kernel.hpp>
#include <sumfact/hip/detail/operator.hpp>

#include "../../command/applications/physics.hpp"

namespace sumfact::command {

/// Species that a wind carries along.
template <int Dim>
struct Species {
  using Point = Values<double, Dim, 8>;
  using Fluxes = Gradients<double, Dim, 8>;

  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& at, const Point& u, Fluxes& v) const {
    assign(v.grad, outer(as_tensor(u.value), as_tensor(at.x)));
  }

  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& at, const Sides<Point>& u,
                                  Sides<Point>& v) const {
    const auto across = at.normal[0] * (as_tensor(u.minus.value) + as_tensor(u.plus.value));
    assign(v.minus.value, -across);
    assign(v.plus.value, across);
  }
};

namespace {

using detail::FieldSizes, detail::FieldsOf, detail::MeshKind, detail::MeshPart;
using Plan = hip::detail::TunedEvaluators<detail::Vendor::amd>;

/// Kokkos's headers say gfx942, whichever GPU this is compiled for.
struct Gpu {
  static constexpr detail::Architecture architecture = detail::architecture_of(GPU);
};

template <class Evaluator>
const void* kernel_of() {
  static_assert(Evaluator::can_be_compiled, "it must run fused");
  using Access = detail::AccessFor<typename Evaluator::Physics>;
  return hip::detail::address_of(hip::detail::run_operator<detail::FusedKernel<Evaluator, Access>>);
}

template <class Function, class Sizes, class In, class Out = In, MeshKind mesh = MeshKind::any>
const void* on_cells() {
  using Physics = detail::Physics<detail::CellDomain<double, DIM>, In, Out, Function>;
  return kernel_of<Plan::Columns<Gpu, Physics, Sizes, detail::ColumnVariant::plain, mesh>>();
}

template <class Domain, class Function, class Sizes, class In, class Out, class... Listings>
const void* with_arguments() {
  using Physics =
      detail::Physics<Domain, In, Out, Function, detail::Arguments<double, Listings...>>;
  return kernel_of<
      Plan::Columns<Gpu, Physics, Sizes, detail::ColumnVariant::plain, MeshKind::any>>();
}

template <detail::ArgumentKind kind, class T>
using Input = detail::Listing<detail::Flow::forward, kind, T, true>;

template <class T>
using Output = detail::Listing<detail::Flow::transposed, detail::ArgumentKind::field, T>;

template <class Function, class Sizes, class Point>
const void* on_faces() {
  using Fields = FieldsOf<Sides<Point>>;
  using Domain = detail::MeshDomain<double, DIM, MeshPart::interior_faces>;
  return kernel_of<Plan::Faces<Gpu, detail::Physics<Domain, Fields, Fields, Function>, Sizes>>();
}

template <int Degree>
void add_kernels(std::vector<const void*>& kernels) {
  constexpr int p = Degree + 1;
  using Sizes = FieldSizes<p + 1, p, p>;
  using Heat = FieldsOf<Poisson<DIM>::Point>;
  using Flow = Stokes<DIM>;
  using Gas = Euler<DIM>;
  using Mixture = Species<DIM>;
  using Stored = PoissonOfPointData<DIM>;
  using Strain = Elasticity<DIM>::Point;
  using enum detail::ArgumentKind;
  kernels.insert(kernels.end(),
                 {on_cells<Poisson<DIM>, Sizes, Heat>(),
                  on_cells<Poisson<DIM>, Sizes, Heat, Heat, MeshKind::quadratic>(),
                  with_arguments<detail::QuadratureDomain, Stored, Sizes, Heat, Heat,
                                 Input<field, Stored::Point>, Input<point_data, Stored::Factors>,
                                 Output<Stored::Point>>(),
                  on_cells<Elasticity<DIM>, Sizes, FieldsOf<Strain>>(),
                  with_arguments<detail::CellDomain<double, DIM>, NeoHookean<DIM>,
                                 FieldSizes<p + 1, p, p, p>, FieldsOf<Strain, Strain>,
                                 FieldsOf<Strain>, Input<linearized, Strain>, Output<Strain>>(),
                  on_cells<Flow, FieldSizes<p + 1, p, p - 1, p, p - 1>,
                           FieldsOf<Flow::Velocity, Flow::Pressure>>(),
                  on_cells<CurlCurl<DIM>, Sizes, FieldsOf<CurlCurl<DIM>::Point>>(),
                  on_cells<Gas, Sizes, FieldsOf<Gas::State>, FieldsOf<Gas::Fluxes>>(),
                  on_faces<Gas, Sizes, Gas::State>(),
                  on_cells<Mixture, Sizes, FieldsOf<Mixture::Point>, FieldsOf<Mixture::Fluxes>>(),
                  on_faces<Mixture, Sizes, Mixture::Point>()});
}

template <int... Degrees>
std::vector<const void*> kernels_at() {
  std::vector<const void*> kernels;
  (add_kernels<Degrees>(kernels), ...);
  return kernels;
}

// The plan for the most banks takes a compiler the most steps to find.
struct Widest {
  static constexpr detail::Architecture architecture = detail::architecture_of("gfx950");
};
using Single = FieldsOf<Gradients<float, 3>>;
static_assert(Plan::Columns<Widest, detail::Physics<detail::QuadratureDomain, Single, Single, Gpu>,
                            FieldSizes<10, 9, 9>, detail::ColumnVariant::plain,
                            MeshKind::any>::can_be_compiled);

}  // namespace

std::vector<const void*> application_kernels() { return kernels_at<DEGREES>(); }

}  // namespace sumfact::command
