// Every route at points against the reference, which is given each point as a quadrature of its
// own.
#include <algorithm>
#include <cmath>

#include <sumfact/detail/check/reference.hpp>
#include <sumfact/detail/kernels/shape.hpp>

#include "support/checks.hpp"
#include "support/point_subject.hpp"

namespace sumfact::tests::point_conformance_test {
namespace {

using Real = long double;
using Axes = std::vector<Basis1D>;

struct Case {
  std::string name;
  Axes axes;
  bool single = false;
  bool from_tables = false;  ///< The basis under test does not know its nodes.
};

[[maybe_unused]] std::ostream& operator<<(std::ostream& out, const Case& c) {
  return out << c.name;
}

Basis1D line(int p, int q) { return lagrange({.nodes = p, .points = q}); }

std::vector<Case> all_cases() {
  return {{"1d_p2q2", {line(2, 2)}},
          {"1d_p3q3_float", {line(3, 3)}, true},
          {"1d_p40q70", {line(40, 70)}},
          {"2d_p1q1", {2, line(1, 1)}},
          {"2d_p2q5_from_tables", {2, line(2, 5)}, false, true},
          {extended("2d_p19q17"), {line(19, 17), line(18, 14)}},
          {"3d_p2q3", {3, line(2, 3)}},
          {"3d_p4q2", {3, line(4, 2)}},
          {"3d_p4q5_any_nodes", {3, lagrange_on({0.3, -1, 0.9, -0.4}, gauss(5))}},
          {extended("3d_p9q10"), {3, line(9, 10)}},
          {"3d_p3q4_from_tables", {3, line(3, 4)}, false, true},
          {"2d_shifted_nodes",
           {lagrange_on({-1, 0, 1}, gauss(2)), lagrange_on({-0.5, 0.5, 1.5}, gauss(2))}},
          {"per_axis", {line(2, 3), line(4, 1), line(3, 4)}}};
}

/// One point of a call, and where its numbers lie.
struct Spot {
  int element;
  int row;
  int slot;

  double& in(Storage& storage, int component, int direction = 0) const {
    return storage.words[storage.position(row * storage.extents[1] + component,
                                          direction * storage.extents[3] + slot)];
  }
};

std::vector<Spot> spots_of(const PointCall& call) {
  std::vector<Spot> spots;
  for (int e = 0; e < std::ssize(call.counts); ++e) {
    for (int k = 0; k < call.counts[e]; ++k) {
      spots.push_back(call.padded ? Spot{e, e, k} : Spot{e, static_cast<int>(spots.size()), 0});
    }
  }
  return spots;
}

bool has_values(Op op) { return op != Op::grad && op != Op::grad_transpose; }

class AtPoints : public testing::TestWithParam<std::tuple<Route, Case>> {
 protected:
  void SetUp() override {
    Axes axes = basis().axes;
    if (basis().from_tables) {
      std::transform(axes.begin(), axes.end(), axes.begin(), without_nodes);
    }
    subject_ = PointSubject::make(std::get<Route>(GetParam()), axes, basis().single);
  }

  static const Case& basis() { return std::get<Case>(GetParam()); }
  static int dim() { return static_cast<int>(basis().axes.size()); }

  static int nodes() {
    return std::accumulate(basis().axes.begin(), basis().axes.end(), 1,
                           [](int n, const Basis1D& axis) { return n * axis.num_nodes(); });
  }

  /// Random numbers at the points and nodes, and NaN in all padding. The first points lie on the
  /// element's boundary and just outside it.
  static PointCall make_call(const std::vector<int>& counts, bool padded, int components,
                             const Arrangement& layout) {
    const int elements = static_cast<int>(counts.size());
    const int rows = padded ? elements : std::accumulate(counts.begin(), counts.end(), 2);
    const int slots = padded && elements > 0 ? *std::max_element(counts.begin(), counts.end()) : 1;
    PointCall call{counts,
                   padded,
                   {{rows, 1, dim(), slots}, layout},
                   {{elements, components, 1, nodes()}, layout},
                   {{rows, components, 1, slots}, layout},
                   {{rows, components, dim(), slots}, layout}};
    const std::vector<double> random = random_values(1009, 4);
    std::size_t drawn = 0;
    const auto next = [&](auto...) { return random[drawn++ % random.size()]; };
    call.u.fill(next);
    std::vector<double> edges{1 + 0x1p-7, 1, -1, 1, -1, -1};
    for (const Spot& spot : spots_of(call)) {
      for (int d = 0; d < dim(); ++d) {
        spot.in(call.x, 0, d) = edges.empty() ? next() : edges.back();
        edges.resize(edges.empty() ? 0 : edges.size() - 1);
      }
      for (int k = 0; k < components * dim(); ++k) {
        spot.in(call.values, k / dim()) = next();
        spot.in(call.gradients, k / dim(), k % dim()) = next();
      }
    }
    return call;
  }

  /// Adds one point's part of `op`, a verb of the reference, to `call`. Returns its magnitude.
  static Real add_reference(Op op, const Axes& at, const Spot& spot, int c, PointCall& call) {
    Storage& point_side = detail::differentiates(op) ? call.gradients : call.values;
    std::vector<double*> at_point(point_side.extents[2]);
    std::vector<double*> at_nodes(call.u.item_size());
    for (int d = 0; d < point_side.extents[2]; ++d) {
      at_point[d] = &spot.in(point_side, c, d);
    }
    for (int node = 0; node < call.u.item_size(); ++node) {
      at_nodes[node] = &call.u.words[call.u.position(spot.element * call.u.extents[1] + c, node)];
    }
    const bool forward = detail::flow_of(op) == detail::Flow::forward;
    std::vector<Real> input;
    for (const double* word : forward ? at_nodes : at_point) {
      input.push_back(*word);
    }
    const detail::Reference part = detail::evaluate_reference(at, op, input);
    for (std::size_t k = 0; k < part.values.size(); ++k) {
      *(forward ? at_point : at_nodes)[k] += static_cast<double>(part.values[k]);
    }
    return part.magnitude;
  }

  /// Sets every output of `op`.
  static void set_outputs(Op op, PointCall& call, double value) {
    if (detail::flow_of(op) == detail::Flow::transposed) {
      return call.u.fill([&](int, int) { return value; });
    }
    for (const Spot& spot : spots_of(call)) {
      for (int k = 0; k < call.u.extents[1] * dim(); ++k) {
        if (has_values(op)) {
          spot.in(call.values, k / dim()) = value;
        }
        if (detail::differentiates(op)) {
          spot.in(call.gradients, k / dim(), k % dim()) = value;
        }
      }
    }
  }

  /// Adds all of `op` to `call`. Returns the largest magnitude of a part.
  static Real add_reference(Op op, PointCall& call) {
    const bool forward = detail::flow_of(op) == detail::Flow::forward;
    Real magnitude = 1;
    for (const Spot& spot : spots_of(call)) {
      Axes at;
      for (int d = 0; d < dim(); ++d) {
        at.push_back(lagrange_on(basis().axes[d].nodes(), {{spot.in(call.x, 0, d)}, {1}}));
      }
      for (int c = 0; c < call.u.extents[1]; ++c) {
        if (has_values(op)) {
          magnitude = std::max(magnitude, add_reference(forward ? Op::interp : Op::interp_transpose,
                                                        at, spot, c, call));
        }
        if (detail::differentiates(op)) {
          magnitude = std::max(
              magnitude, add_reference(forward ? Op::grad : Op::grad_transpose, at, spot, c, call));
        }
      }
    }
    return magnitude;
  }

  /// Compares every word of every array, so that inputs and padding must stay as they were.
  static void expect_near(const PointCall& got, const PointCall& expected, double tolerance) {
    const auto near = testing::NanSensitiveDoubleNear(tolerance);
    EXPECT_THAT(got.u.words, testing::Pointwise(near, expected.u.words));
    EXPECT_THAT(got.values.words, testing::Pointwise(near, expected.values.words));
    EXPECT_THAT(got.gradients.words, testing::Pointwise(near, expected.gradients.words));
  }

  void check(Op op, PointCall call, Update update) const {
    SCOPED_TRACE(
        detail::text(op, call.padded ? ", padded" : "", update == Update::add ? ", add" : ""));
    PointCall expected = call;
    if (update == Update::overwrite) {
      set_outputs(op, call, Storage::nan);
      set_outputs(op, expected, op == Op::weights ? 1 : 0);
    }
    const Real magnitude = op == Op::weights ? 0 : add_reference(op, expected);
    EXPECT_EQ(subject_->apply(op, call, update).path, std::get<Route>(GetParam()).options.path);
    expect_near(call, expected, static_cast<double>((basis().single ? 2e-5 : 4e-14) * magnitude));
  }

  static constexpr Op verbs[] = {Op::interp,         Op::grad,
                                 Op::interp_grad,    Op::interp_transpose,
                                 Op::grad_transpose, Op::interp_grad_transpose};

  std::unique_ptr<PointSubject> subject_;
};

TEST_P(AtPoints, RaggedAndPadded) {
  std::vector<int> sparse(40);  // Too many elements for a team to stage.
  sparse.front() = sparse.back() = 1;
  for (const bool padded : {false, true}) {
    for (const Op op : verbs) {
      check(op, make_call({0, 3, 1, 0, 0, 70, 2, 0}, padded, 1, layout_right), Update::overwrite);
      check(op, make_call({5, 0, 33}, padded, 2, layout_left), Update::add);
      check(op, make_call({2, 4}, padded, 3, scattered), Update::overwrite);
      check(op, make_call(sparse, padded, 1, layout_right), Update::overwrite);
      check(op, make_call({0, 0}, padded, 1, layout_right), Update::overwrite);
      check(op, make_call({}, padded, 2, layout_right), Update::overwrite);
    }
    check(Op::weights, make_call({0, 300, 1}, padded, 1, scattered), Update::overwrite);
  }
}

TEST_P(AtPoints, ANanCoordinateSpoilsOnlyItsOwnAndTransposesRepeatTheirBits) {
  for (const Op op : {Op::interp_grad, Op::interp_grad_transpose}) {
    PointCall clean = make_call({40, 3, 70}, false, 1, layout_right);
    PointCall spoiled = clean;
    const Spot spot = spots_of(clean)[41];
    spot.in(spoiled.x, 0, 0) = Storage::nan;
    subject_->apply(op, clean, Update::overwrite);
    subject_->apply(op, spoiled, Update::overwrite);
    for (PointCall* call : {&clean, &spoiled}) {
      for (int d = 0; d < dim(); ++d) {
        spot.in(call->values, 0) = spot.in(call->gradients, 0, d) = 0;
      }
      const Storage u = call->u;
      call->u.fill([&](int item, int node) { return item == spot.element ? 0 : u(item, node); });
    }
    expect_near(spoiled, clean, 0);
  }
}

std::vector<std::tuple<Route, Case>> all_pairs() {
  const std::vector<Case> cases = all_cases();
  std::vector<std::tuple<Route, Case>> pairs;
  for (const Route& route : all_routes(Mappings::automatic)) {
    for (std::size_t k = 0; k < cases.size(); ++k) {
      if (route.takes_turn(k)) {
        pairs.emplace_back(route, cases[k]);
      }
    }
  }
  return pairs;
}

INSTANTIATE_TEST_SUITE_P(, AtPoints, testing::ValuesIn(all_pairs()), [](const auto& test) {
  const Route& route = std::get<Route>(test.param);
  const Case& c = std::get<Case>(test.param);
  // The HIP path compiles each shape at run time.
  const bool is_core = route.options.path == Path::hip
                           ? !route.is_on_another_gpu() && c.name == "3d_p2q3"
                           : c.axes.size() != 2;
  return extended(route.name + "_" + c.name, !is_core);
});

}  // namespace
}  // namespace sumfact::tests::point_conformance_test
