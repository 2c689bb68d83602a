// Benchmarks are named family/shape/verb/contender.
#include "tensor_cases.hpp"

#include <cmath>
#include <sstream>
#include <vector>

#include "measure.hpp"

namespace bench {

using sumfact::Op;

std::string TensorCase::shape() const {
  return std::to_string(dim) + "d-p" + std::to_string(p) + "q" + std::to_string(q) +
         (collocated ? "-collocated" : "");
}

bool TensorCase::transposed() const {
  return op == Op::interp_transpose || op == Op::grad_transpose;
}
std::size_t TensorCase::nodes() const { return std::lround(std::pow(p, dim)); }
std::size_t TensorCase::points() const { return std::lround(std::pow(q, dim)); }

std::size_t TensorCase::directions() const {
  return op == Op::grad || op == Op::grad_transpose ? dim : 1;
}

std::size_t TensorCase::inputs() const {
  return op == Op::weights ? 0 : components * (transposed() ? directions() * points() : nodes());
}

std::size_t TensorCase::outputs() const {
  return components * (transposed() ? nodes() : directions() * points());
}

std::size_t TensorCase::elements() const {
  return call_bytes / (single ? sizeof(float) : sizeof(double)) / (inputs() + outputs());
}

namespace {

template <class Scalar>
Kokkos::View<Scalar****, Kokkos::LayoutStride> field(Scalar* data, const TensorCase& c,
                                                     std::size_t directions, std::size_t entries) {
  const int fastest_first[][4] = {{3, 2, 1, 0}, {0, 1, 2, 3}, {3, 0, 1, 2}};
  const std::size_t extents[] = {c.elements(), static_cast<std::size_t>(c.components), directions,
                                 entries};
  Kokkos::LayoutStride layout;
  std::size_t stride = 1;
  for (const int index : fastest_first[static_cast<int>(c.memory)]) {
    layout.dimension[index] = extents[index];
    layout.stride[index] = stride;
    stride *= extents[index];
  }
  return Kokkos::View<Scalar****, Kokkos::LayoutStride>(data, layout);
}

template <class Scalar>
std::function<void()> sumfact_call(const TensorCase& c, sumfact::Options options) {
  const Exec exec;
  const auto rule = c.collocated ? sumfact::Rule::lobatto : sumfact::Rule::gauss;
  const sumfact::TensorBasis<Scalar> basis(
      exec, c.dim, sumfact::lagrange({.nodes = c.p, .points = c.q, .point_rule = rule}), options);

  const auto [in, out] = Arrays<Scalar>::get();
  const auto all = Kokkos::ALL();
  const auto du = field(c.transposed() ? in : out, c, c.directions(), c.points());
  const auto u =
      Kokkos::subview(field(c.transposed() ? out : in, c, 1, c.nodes()), all, all, 0, all);
  const auto uq = Kokkos::subview(du, all, all, 0, all);
  const auto w = Kokkos::subview(du, all, 0, 0, all);
  return [=] {
    switch (c.op) {
      case Op::interp:
        return basis.interp(exec, u, uq, c.update);
      case Op::grad:
        return basis.grad(exec, u, du, c.update);
      case Op::interp_transpose:
        return basis.interp_transpose(exec, uq, u, c.update);
      case Op::grad_transpose:
        return basis.grad_transpose(exec, du, u, c.update);
      case Op::weights:
        return basis.weights(exec, w);
    }
  };
}

struct Entrant {
  std::string name;
  Contender contender;
};

Entrant ours(const std::string& name, sumfact::Options options) {
  const bool runs =
      options.path == sumfact::Path::portable || available(Exec(), sumfact::Path::hip);
  const Contender contender = [options](const TensorCase& c) {
    return c.single ? sumfact_call<float>(c, options) : sumfact_call<double>(c, options);
  };
  return {name, runs ? contender : nullptr};
}

void run(benchmark::State& state, const TensorCase& c, const Contender& contender) try {
  const std::size_t writes = c.update == sumfact::Update::add ? 2 : 1;
  const std::size_t scalars = c.elements() * (c.inputs() + writes * c.outputs());
  report(state, static_cast<double>(scalars * (c.single ? sizeof(float) : sizeof(double))),
         static_cast<double>(c.elements() * c.components * c.nodes()), contender(c));
} catch (const sumfact::Unavailable& obstacle) {
  state.SkipWithError(obstacle.what());
}

struct Family {
  std::string name;
  std::vector<Entrant> entrants;
  TensorCase pattern{};
  std::vector<int> dims{2, 3};
  int first_p = 2;
  int last_p = 9;
  bool only_usual_points = false;  ///< Q = P + 1, without Q = P and the collocated basis.
  std::vector<Op> ops{Op::interp, Op::grad, Op::interp_transpose, Op::grad_transpose};

  void add_shape(TensorCase c) const {
    for (const Op op : ops) {
      c.op = op;
      for (const Entrant& entrant : entrants) {
        if (entrant.contender) {
          std::ostringstream path;
          path << name << '/' << c.shape() << '/' << op << '/' << entrant.name;
          add(path.str(), [=](benchmark::State& state) { run(state, c, entrant.contender); });
        }
      }
    }
  }

  void add_all() const {
    TensorCase c = pattern;
    for (const int dim : dims) {
      for (c.p = first_p; c.p <= last_p; ++c.p) {
        for (int variant = 0; variant < (only_usual_points ? 1 : 3); ++variant) {
          c.dim = dim;
          c.q = variant == 0 ? c.p + 1 : c.p;
          c.collocated = variant == 2;
          add_shape(c);
        }
      }
    }
  }
};

}  // namespace

void add_tensor_cases() {
  using sumfact::Mapping;
  const Entrant hip = ours("hip", {.path = sumfact::Path::hip});
  const Entrant portable = ours("portable", {.path = sumfact::Path::portable});
  const Entrant ceed{"libceed", ceed_contender()};
  const std::vector<Entrant> both{hip, portable};
  const std::vector<Entrant> all{hip, portable, ceed};

  const Family families[] = {
      {.name = "main", .entrants = all},
      {.name = "high",
       .entrants = all,
       .dims = {3},
       .first_p = 10,
       .last_p = 16,
       .only_usual_points = true},
      {.name = "float", .entrants = both, .pattern = {.single = true}},
      {.name = "components",
       .entrants = all,
       .pattern = {.components = 3},
       .only_usual_points = true},
      {.name = "add", .entrants = both, .pattern = {.update = sumfact::Update::add}},
      {.name = "add",  // libCEED adds only in a transpose.
       .entrants = {ceed},
       .pattern = {.update = sumfact::Update::add},
       .ops = {Op::interp_transpose, Op::grad_transpose}},
      {.name = "ceed-order",
       .entrants = all,
       .pattern = {.components = 3, .memory = Memory::ceed},
       .only_usual_points = true},
      {.name = "1d", .entrants = all, .dims = {1}, .only_usual_points = true},
      {.name = "weights", .entrants = all, .only_usual_points = true, .ops = {Op::weights}},
      {.name = "left", .entrants = both, .pattern = {.memory = Memory::left}},
      {.name = "mappings",
       .entrants = {ours("lines", {.mapping = Mapping::lines}),
                    ours("slab", {.mapping = Mapping::slab}),
                    ours("flat", {.mapping = Mapping::flat})},
       .dims = {3},
       .only_usual_points = true},
      {.name = "matrix-cores",
       .entrants = {ours("mfma", {.mapping = Mapping::mfma})},
       .dims = {3},
       .first_p = 12,
       .last_p = 16,
       .only_usual_points = true},
  };
  for (const Family& family : families) {
    family.add_all();
  }
}

}  // namespace bench
