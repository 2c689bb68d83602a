#include "matrix/inverse_mass.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <sumfact/detail/basis/interval.hpp>
#include <sumfact/detail/matrix/inverse_tables.hpp>

#include "basis/same_points.hpp"
#include "labels.hpp"
#include "operator/functors.hpp"
#include "restriction/gather_scatter.hpp"

namespace sumfact {
namespace detail {

/// to[k] = over / from[k * stride], or 1 if there is no `from`.
template <class Scalar>
struct Reciprocals {
  const Scalar* from;
  Index stride;
  Scalar over;
  Scalar* to;

  KOKKOS_FUNCTION void operator()(Index k) const {
    to[k] = from == nullptr ? 1 : over / from[k * stride];
  }
};

/// The largest factor by which |det J| varies in an element.
template <class Scalar>
struct FindSpread {
  const Scalar* dx;
  const Scalar* weights;
  int points;

  KOKKOS_FUNCTION void operator()(Index e, double& spread) const {
    double least = dx[e * points] / weights[0];
    double most = least;
    for (int q = 1; q < points; ++q) {
      least = smaller<double>(least, dx[e * points + q] / weights[q]);
      most = larger<double>(most, dx[e * points + q] / weights[q]);
    }
    spread = larger(spread, most / least);
  }
};

/// Adds a step of the iteration to y, and scales it for the next.
template <class Scalar>
struct TakeStep {
  Scalar* step;
  Scalar kept;
  Vector<Scalar> y;
  Update update;

  KOKKOS_FUNCTION void operator()(Index k) const {
    put(y(k, 0), step[k], update);
    step[k] *= kept;
  }
};

template <class Scalar>
struct CopyComponent {
  Vector<const Scalar> x;
  Scalar* to;

  KOKKOS_FUNCTION void operator()(Index k) const { to[k] = x(k, 0); }
};

namespace {

constexpr const char* inverting = "InverseMass";

/// The steps grow with its square root, and are 9000 here.
constexpr double most_spread = 1e6;

template <class Exec>
void check_discontinuous(const Exec& exec, const RestrictionImpl<Exec>& restriction) {
  if (restriction.constrained.size() > 0 || restriction.dependents) {
    refuse(inverting,
           "expected a restriction with no mask, since that makes the mass operator singular, and "
           "with no "
           "dependents");
  }
  const std::vector<int> indices =
      restriction.one_to_one() ? std::vector<int>() : to_host(exec, restriction.indices);
  const auto shared =
      std::ranges::find_if(indices, [](int index) { return (index & unshared_bit) == 0; });
  if (shared != indices.end()) {
    refuse(inverting, "expected a discontinuous space, but unknown ", *shared, " of element ",
           (shared - indices.begin()) / restriction.nodes, " is shared with another node");
  }
}

}  // namespace

template <class Scalar, class Exec>
InverseMassImpl<Scalar, Exec>::InverseMassImpl(const Exec& exec,
                                               std::shared_ptr<const GeometryImpl<Scalar, Exec>> on,
                                               BasisPointer<Scalar, Exec> own_basis,
                                               const RestrictionImpl<Exec>& own_restriction)
    : mesh(std::move(on)),
      basis(std::move(own_basis)),
      restriction(own_restriction.unconstrained()),
      instance_(device_of(exec) == device_of(Exec()) ? Exec() : exec) {
  const ElementSizes sizes = basis->sizes();
  for (const auto* const each : {basis.get(), &mesh->shape()}) {
    each->dispatcher().check_device(inverting, "exec", device_of(exec));
  }
  restriction.check_device(inverting, exec);
  restriction.check_nodes(inverting, sizes.nodes);
  if (sizes.dim != mesh->shape().sizes().dim || restriction.elements != mesh->elements) {
    refuse(inverting, "expected a space on the ", mesh->elements, " elements of dimension ",
           mesh->shape().sizes().dim, " that the geometry has, got ", restriction.elements,
           " of dimension ", sizes.dim);
  }
  if (const std::string why = difference_in_points(exec, *basis, mesh->shape()); !why.empty()) {
    refuse(inverting, "expected the geometry to have the quadrature points of the basis, got ",
           why);
  }
  if (const std::string why = mismatch_of_intervals(basis->axes()); !why.empty()) {
    refuse(inverting, "expected the basis to have ", why);
  }
  check_discontinuous(exec, own_restriction);
  std::vector<Basis1D> duals;
  std::vector<Basis1D> roots;
  for (const Basis1D& axis : basis->axes()) {
    const InverseTables tables = inverse_tables(inverting, axis, static_cast<int>(duals.size()));
    duals.push_back(tables.dual);
    roots.push_back(tables.root);
    condition_ *= tables.condition;
  }
  dual_ = derive_basis<Scalar>(exec, basis->dispatcher(), duals);
  root_ = sizes.nodes == sizes.points ? nullptr
                                      : derive_basis<Scalar>(exec, basis->dispatcher(), roots);
}

template <class Scalar, class Exec>
void InverseMassImpl<Scalar, Exec>::follow(const Exec& exec) {
  const Index elements = mesh->elements;
  const int points = basis->sizes().points;
  const Scalar* const weights = basis->point_weights();
  const bool is_affine = mesh->cells().affine_elements() == elements;
  const bool iterates = root_ && !is_affine;
  const auto resized = [&](const View& view, Index size) {
    return std::ssize(view) == size ? view : allocate<Scalar>(exec, "sumfact::inverse_mass", size);
  };
  const View dx = resized(iterates ? dx_ : of_point_, elements * points);
  mesh->write_sites(exec, {dx.data(), points, 0, 0, 1}, SiteQuantity::measure);
  dx_ = iterates ? dx : View();
  of_element_ = resized(of_element_, elements);
  of_point_ = is_affine  ? resized({}, points)
              : iterates ? resized(of_point_, elements * points)
                         : dx;
  const auto invert = [&](const Scalar* from, Index stride, Scalar over, const View& to) {
    launch_range(exec, kernel_labels().matrix, std::ssize(to),
                 Reciprocals<Scalar>{from, stride, over, to.data()});
  };
  invert(is_affine ? dx.data() : nullptr, points, to_host(exec, weights, 1)[0], of_element_);
  invert(!is_affine ? dx.data() : root_ ? nullptr : weights, 1, 1, of_point_);
  inverse_ = {is_affine && root_ ? root_ : dual_, of_element_.data(), of_point_.data(),
              is_affine ? 0 : points};
  spread_ = 1;
  if (iterates) {
    const auto lock = lock_reduction<Exec>();
    Kokkos::parallel_reduce(kernel_labels().matrix,
                            Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(exec, 0, elements),
                            FindSpread<Scalar>{dx.data(), weights, points},
                            Kokkos::Max<double>(spread_));
  }
  // Each step multiplies the bound on the error by this, which starts at 2.
  const double rate = std::pow(1 - 2 / (std::sqrt(smaller(spread_, most_spread)) + 1), 2);
  const double wanted = std::numeric_limits<Scalar>::epsilon() / 2;
  steps_ = rate <= wanted ? 1 : static_cast<int>(std::ceil(std::log(wanted) / std::log(rate)));
  if (steps_ > 1 && !work_) {
    work_ = std::make_unique<const PerInstance<Work, Exec>>(make_work(exec));
  }
  fence(exec, "sumfact::InverseMass");
}

template <class Scalar, class Exec>
void InverseMassImpl<Scalar, Exec>::check_spread(const char* call) const {
  if (!(spread_ <= most_spread)) {
    refuse(call, "expected |det J| to vary by a factor of at most ", most_spread,
           " in an element, or else as many points as nodes, got a factor of ", spread_);
  }
}

template <class Scalar, class Exec>
auto InverseMassImpl<Scalar, Exec>::make_work(const Exec& exec) const -> Work {
  return {allocate<Scalar>(exec, "sumfact::work_space", restriction.unknowns),
          allocate<Scalar>(exec, "sumfact::work_space", restriction.unknowns)};
}

template <class Scalar, class Exec>
void InverseMassImpl<Scalar, Exec>::apply(const Exec& exec, const Array<const Scalar>& x,
                                          const Array<Scalar>& y, Update update,
                                          std::optional<EngineKind> kind) const {
  const char* const call = "InverseMass::apply";
  const int components = components_of(call, x.layout);
  const Vector<const Scalar> from = checked_vector(call, "x", x, restriction, components);
  const Vector<Scalar> to = checked_vector(call, "y", y, restriction, components);
  const Argument output(call, "y", y);
  output.check_distinct();
  output.check_apart_from(Argument(call, "x", x));
  check_update(call, update);
  restriction.check_device(call, exec);
  restriction.check_additions(call, "y", y, update);
  check_spread(call);
  if (const Index items = Index{restriction.elements} * components;
      items > std::numeric_limits<int>::max()) {
    refuse(call, "expected fewer than 2^31 elements times components, got ", items);
  }
  if (steps_ > 1) {
    work_->use(
        exec, [&] { return make_work(exec); },
        [&](const Work& work) {
          for (int c = 0; c < components; ++c) {
            iterate(exec, work, from.only(c), to.only(c), update, kind);
          }
        });
  } else if (components > 0) {
    run(exec, inverse_, components, from, to, update, kind);
  }
}

template <class Scalar, class Exec>
void InverseMassImpl<Scalar, Exec>::run(const Exec& exec, const ScaledMass<Scalar, Exec>& scaled,
                                        int components, const Vector<const Scalar>& x,
                                        const Vector<Scalar>& y, Update update,
                                        std::optional<EngineKind> kind) const {
  const GatherScatter<Scalar, Exec> mover(exec, kernel_labels().sum, restriction, components);
  scaled.with_term(exec, restriction.elements, components, restriction.access(x),
                   mover.begin_scatter(y, update), [&](const Term<Scalar, Exec>& term) {
                     run_functors(exec, term, kind.value_or(term.choose()));
                   });
}

template <class Scalar, class Exec>
void InverseMassImpl<Scalar, Exec>::iterate(const Exec& exec, const Work& work,
                                            const Vector<const Scalar>& x, const Vector<Scalar>& y,
                                            Update update, std::optional<EngineKind> kind) const {
  const double radius = (spread_ - 1) * (spread_ - 1) / (8 * spread_);  // Of the spectrum.
  const double centre = 1 + radius;
  const auto add = [&](ScaledMass<Scalar, Exec> scaled, double factor, const View& from,
                       const View& to, Update how) {
    scaled.factor = static_cast<Scalar>(factor);
    run(exec, scaled, 1, {from.data(), 1, 0}, {to.data(), 1, 0}, how, kind);
  };
  const std::string& label = kernel_labels().sum;
  launch_range(exec, label, restriction.unknowns, CopyComponent<Scalar>{x, work.residual.data()});
  add(inverse_, 1 / centre, work.residual, work.step, Update::overwrite);
  double rho = radius / centre;
  for (int k = 1; k <= steps_; ++k) {
    const double gain = 1 / (2 * centre - radius * rho);
    if (k < steps_) {
      add({basis, of_element_.data(), dx_.data(), inverse_.pitch}, -1, work.step, work.residual,
          Update::add);
    }
    launch_range(exec, label, restriction.unknowns,
                 TakeStep<Scalar>{work.step.data(), static_cast<Scalar>(rho * radius * gain), y,
                                  k == 1 ? update : Update::add});
    if (k < steps_) {
      add(inverse_, 2 * gain, work.residual, work.step, Update::add);
    }
    rho = radius * gain;
  }
}

template <class Scalar, class Exec>
std::optional<Description> InverseMassImpl<Scalar, Exec>::describe(
    std::optional<EngineKind> kind) const {
  std::optional<Description> found;
  const auto look_at = [&](const Term<Scalar, Exec>& term) {
    const EngineKind own = kind.value_or(term.choose());
    found = own == EngineKind::unfused || term.fused(own) ? std::optional(term.describe(own))
                                                          : std::nullopt;
  };
  inverse_.with_term(instance_, restriction.elements, 1, {}, {}, look_at);
  if (found && steps_ > 1) {
    found->kernel += text(", in ", steps_, " steps");
    found->reason =
        "it iterates, since it has more points than nodes and not all elements are affine";
  } else if (found) {
    found->reason =
        "it needs no iteration, and a GPU has its fastest kernels in 2D and 3D for 2 to 9 nodes on "
        "an axis";
  }
  return found;
}

SUMFACT_INSTANTIATE_CLASS(InverseMassImpl)

}  // namespace detail

template <class Scalar, class Exec>
void InverseMass<Scalar, Exec>::set_up(
    const Exec& exec, const std::shared_ptr<const detail::GeometryImpl<Scalar, Exec>>& mesh,
    const TensorBasis<Scalar, Exec>& basis, const Restriction<Exec>& restriction) {
  const auto made = std::make_shared<detail::InverseMassImpl<Scalar, Exec>>(
      exec, mesh, detail::SharedState::of<BasisVerbs<Scalar, Exec>>(basis),
      *detail::SharedState::of(restriction));
  const auto held = mesh->lock();
  made->follow(exec);
  made->check_spread(detail::inverting);
  made->describe();  // The first choice of a kernel may wait for the GPU, which an apply must not.
  mesh->keep_following(made);
  impl_ = made;
}

template <class Scalar, class Exec>
void InverseMass<Scalar, Exec>::run(const Exec& exec, const detail::Array<const Scalar>& x,
                                    const detail::Array<Scalar>& y, Update update) const {
  impl_->apply(exec, x, y, update);
}

template <class Scalar, class Exec>
Description InverseMass<Scalar, Exec>::describe() const {
  return impl_->describe().value_or(Description{});
}

SUMFACT_INSTANTIATE_CLASS(InverseMass)

}  // namespace sumfact
