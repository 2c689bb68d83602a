#include "support/subject.hpp"

#include <algorithm>
#include <functional>

#include <sumfact/detail/message.hpp>
#include <sumfact/detail/tensor_tables.hpp>
#include <sumfact/sumfact.hpp>

#include "spaces.hpp"
#include "support/gpus.hpp"

namespace sumfact::tests {
namespace {

/// A Storage in the memory of a space.
template <class Scalar, class Exec>
class Mirror {
 public:
  explicit Mirror(const Storage& storage)
      : storage_(storage), words_("words", storage.words.size()) {
    std::vector<Scalar> narrowed(storage.words.begin(), storage.words.end());
    Kokkos::deep_copy(words_, HostWords(narrowed.data(), narrowed.size()));
  }

  /// A View with these of the four indices.
  template <class Data, int... Index>
  auto view() const {
    const int order[] = {Index...};
    Kokkos::LayoutStride layout;
    for (std::size_t r = 0; r < sizeof...(Index); ++r) {
      layout.dimension[r] = storage_.extents[order[r]];
      layout.stride[r] = storage_.strides[order[r]];
    }
    return Kokkos::View<Data, Kokkos::LayoutStride, Exec>(words_.data() + Storage::margin, layout);
  }

  std::vector<double> words() const {
    std::vector<Scalar> narrow(words_.size());
    Kokkos::deep_copy(HostWords(narrow.data(), narrow.size()), words_);
    return {narrow.begin(), narrow.end()};
  }

 private:
  using HostWords = Kokkos::View<Scalar*, Kokkos::HostSpace>;

  const Storage& storage_;
  Kokkos::View<Scalar*, Exec> words_;
};

template <class Scalar, class Exec>
class TensorSubject final : public Subject {
 public:
  TensorSubject(const std::vector<Basis1D>& axes, Options options) : basis_(exec_, axes, options) {}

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
      case Op::weights:
        if constexpr (detail::rank_of<Values>() == 2) {
          basis_.weights(exec_, uq);
        }
    }
    return basis_.describe(op, uq);
  }

  Exec exec_;
  TensorBasis<Scalar, Exec> basis_;
};

struct Space {
  const char* name;
  bool has_hip_path;
  std::unique_ptr<Subject> (*make)(const std::vector<Basis1D>&, Options, bool single);
};

template <class Exec>
std::unique_ptr<Subject> make_on(const std::vector<Basis1D>& axes, Options options, bool single) {
  if (single) {
    return std::make_unique<TensorSubject<float, Exec>>(axes, options);
  }
  return std::make_unique<TensorSubject<double, Exec>>(axes, options);
}

std::vector<Space> spaces() {
#define SUMFACT_SPACE(Exec) {Exec::name(), available(Exec(), Path::hip), make_on<Exec>},
  return { SUMFACT_FOR_EACH_SPACE(SUMFACT_SPACE) };
}

}  // namespace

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

std::vector<Route> all_routes() {
  const std::vector<Space> all = spaces();
  std::vector<Route> routes;
  for (int s = 0; s < static_cast<int>(all.size()); ++s) {
    routes.push_back({detail::text(all[s].name, "_portable"), s, {.path = Path::portable}, ""});
    if (!all[s].has_hip_path || routes.size() > 2) {
      continue;  // The emulator runs alike under every host space.
    }
    for (const std::string& gpu : gpu_names()) {
      routes.push_back({detail::text(all[s].name, "_hip", gpu.empty() ? "" : "_", gpu),
                        s,
                        {.path = Path::hip},
                        gpu});
    }
    for (const Mapping mapping : {Mapping::slab, Mapping::flat, Mapping::mfma}) {
      routes.push_back({detail::text(all[s].name, "_", mapping), s, {.mapping = mapping}, ""});
    }
  }
  return routes;
}

bool has_hardware(const Route& route) {
  try {
    if (route.options.mapping == Mapping::mfma) {
      Subject::make(route, {2, lagrange({.nodes = 12, .points = 13})});
    }
    return true;
  } catch (const Unavailable& obstacle) {
    return std::string(obstacle.what()).find("needs double on gfx") == std::string::npos;
  }
}

std::unique_ptr<Subject> Subject::make(const Route& route, const std::vector<Basis1D>& axes,
                                       bool single) {
  use_gpu(route.gpu);
  return spaces()[route.space].make(axes, route.options, single);
}

}  // namespace sumfact::tests
