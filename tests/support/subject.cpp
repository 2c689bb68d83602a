#include "support/subject.hpp"

#include <algorithm>
#include <utility>

#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/environment.hpp>
#include <sumfact/sumfact.hpp>

#include "basis/impl.hpp"
#include "support/mirror.hpp"

namespace sumfact::tests {
namespace {

template <template <class, class> class Basis, class Scalar, class Exec>
class BasisSubject final : public Subject {
 public:
  template <class... Arguments>
  explicit BasisSubject(const Arguments&... arguments) : basis_(exec_, arguments...) {}

  Description apply(Op op, const Storage& in, Storage& out, Update update) const override {
    const Mirror<Scalar, Exec> from(in);
    const Mirror<Scalar, Exec> to(out);
    const bool forward = detail::flow_of(op) == detail::Flow::forward;
    const auto& nodal = forward ? from : to;
    const auto& at_points = forward ? to : from;
    Description description = out.extents[1] == 1
                                  ? run(op, nodal.template view<Scalar**, 0, 3>(),
                                        at_points.template view<Scalar**, 0, 3>(),
                                        at_points.template view<Scalar***, 0, 2, 3>(), update)
                                  : run(op, nodal.template view<Scalar***, 0, 1, 3>(),
                                        at_points.template view<Scalar***, 0, 1, 3>(),
                                        at_points.template view<Scalar****, 0, 1, 2, 3>(), update);
    out.words = to.words();
    return description;
  }

  int items_in_block(Op op, detail::Order order) const override {
    return detail::SharedState::of<BasisVerbs<Scalar, Exec>>(basis_)->kernel(op, order).items;
  }

  Extents input_of(Op op, int elements, int components) const override {
    return extents(op, detail::flow_of(op) == detail::Flow::forward, elements, components);
  }

  Extents output_of(Op op, int elements, int components) const override {
    return extents(op, detail::flow_of(op) != detail::Flow::forward, elements, components);
  }

 private:
  Extents extents(Op op, bool nodal, int elements, int components) const {
    return {elements, components, !nodal && detail::differentiates(op) ? basis_.dim() : 1,
            nodal ? basis_.num_nodes() : basis_.num_points()};
  }

  template <class Values, class Gradients>
  Description run(Op op, const Values& u, const Values& uq, const Gradients& du,
                  Update update) const {
    switch (op) {
      case Op::interp:
        basis_.interp(exec_, u, uq, update);
        return basis_.describe(op, u, uq);
      case Op::grad:
        basis_.grad(exec_, u, du, update);
        return basis_.describe(op, u, du);
      case Op::interp_transpose:
        basis_.interp_transpose(exec_, uq, u, update);
        return basis_.describe(op, uq, u);
      case Op::grad_transpose:
        basis_.grad_transpose(exec_, du, u, update);
        return basis_.describe(op, du, u);
      default:
        if constexpr (detail::rank_of<Values>() == 2) {
          basis_.weights(exec_, uq);
        }
    }
    return basis_.describe(op, uq);
  }

  Exec exec_;
  Basis<Scalar, Exec> basis_;
};

template <class Scalar, class Exec>
using TensorSubject = BasisSubject<TensorBasis, Scalar, Exec>;

template <class Scalar, class Exec>
using DenseSubject = BasisSubject<DenseBasis, Scalar, Exec>;

}  // namespace

std::unique_ptr<Subject> Subject::make(const Route& route, const std::vector<Basis1D>& axes,
                                       bool single) {
  return make_on<Subject, TensorSubject>(route, single, axes);
}

std::unique_ptr<Subject> Subject::make(const Route& route, const detail::DenseData& tables,
                                       bool single) {
  return make_on<Subject, DenseSubject>(route, single, tables.dim, tables.interp, tables.grad,
                                        tables.weights);
}

std::string host_space_name() { return Kokkos::DefaultHostExecutionSpace::name(); }

bool has_hardware(const Route& route) {
  try {
    if (route.options.mapping == Mapping::mfma) {
      Subject::make(route, std::vector(2, lagrange({.nodes = 12, .points = 13})));
    }
    return true;
  } catch (const Unavailable& error) {
    return std::string(error.what()).find("needs double on gfx") == std::string::npos;
  }
}

std::vector<Route> all_routes(Mappings mappings) {
  std::vector<Route> routes;
  bool has_hip = false;  // The emulator runs alike under every host space, so one is enough.
  const auto add = [&](const std::string& space, bool host, bool hip_available) {
    // A program with the emulator has the very SIMD kernels that the one without it runs.
    if (gpu_names().front().empty()) {
      routes.push_back({space + "_portable", space, {.path = Path::portable}, ""});
    }
    if (host) {
      routes.push_back({space + "_team", space, {Path::portable, Mapping::team}, ""});
    }
    if (!hip_available || std::exchange(has_hip, true)) {
      return;
    }
    for (const std::string& gpu : gpu_names()) {
      routes.push_back({detail::text(space, "_hip", gpu.empty() ? "" : "_", gpu),
                        space,
                        {.path = Path::hip},
                        gpu});
    }
    for (const Mapping mapping : {Mapping::slab, Mapping::flat, Mapping::mfma}) {
      if (mappings == Mappings::each) {
        routes.push_back({detail::text(space, "_", mapping), space, {.mapping = mapping}, ""});
      }
    }
  };
#define SUMFACT_ADD(call, Exec) \
  call(Exec::name(), detail::is_host<Exec>, available(Exec(), Path::hip));
  SUMFACT_FOR_EACH_SPACE(SUMFACT_ADD, add)
  return routes;
}

bool Route::takes_turn(std::size_t number) const {
  return gpu != (number % 2 == 0 ? "sm_90" : "gfx1100") ||
         !detail::environment("SUMFACT_TEST_LARGE").empty();
}

bool Route::is_on_another_gpu() const { return !gpu.empty() && gpu != gpu_names().front(); }

bool Route::forces_a_hip_mapping() const {
  return options.mapping != Mapping::automatic && options.mapping != Mapping::team;
}

bool Route::serves(const std::vector<Basis1D>& axes, bool single) const {
  const detail::Shape shape = detail::shape_of(axes);
  switch (options.mapping) {
    case Mapping::slab:
      return shape.dim > 1;
    case Mapping::flat:
      return shape.largest_size() <= 1024;
    case Mapping::mfma:
      return !single && shape.dim > 1 && (shape.dim == 2 || shape.longest_line() <= 17) &&
             *std::min_element(shape.nodes, shape.nodes + shape.dim) >= 12;
    default:
      return true;
  }
}

}  // namespace sumfact::tests
