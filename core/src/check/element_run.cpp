#include "element_run.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include <sumfact/detail/geometry/shape_tables.hpp>

namespace sumfact::detail {
namespace {

/// The runs of the physics on moved inputs, and what the largest change that they cause is
/// multiplied by. The inputs move by a bound on their rounding, which real errors stay well below.
constexpr int perturbed_runs = 3;
constexpr double perturbation_margin = 4;

/// A verb on some elements, with its results and how far rounding may move them.
struct Evaluated {
  Evaluated(const Oracle& basis, Call given)
      : oracle(basis),
        call(std::move(given)),
        results(oracle.reference(call, unknown_tolerance, 0).entries) {}

  std::span<const double> of(Role role, Index k, int c) const {
    return call.item(role, k, c).of(results[role]);
  }

  std::vector<double> tolerances(Role role, Index k, int c) const {
    return oracle.tolerance().of(call, role, k, c);
  }

  const Oracle& oracle;
  Call call;
  Entries results;
};

/// Where the planes have the points of one element, for one entry after another.
struct DirectEntries {
  Index first;
  Index pitch;
  Index points;
};

/// Adds one element to a direct output. `runs` start with the one on the true inputs, and point
/// data have the element's points from the unknown `first` on.
void add_direct(const std::vector<std::vector<double>>& runs, DirectEntries at, int entries,
                Index first, double epsilon, ExpectedVector& y) {
  // These are the physics' own roundings, which its kernels may fuse differently.
  constexpr double roundings = 16;
  double size = 0;
  for (int c = 0; c < entries; ++c) {
    size = larger(
        size, largest_magnitude(std::span(runs[0]).subspan(at.first + c * at.pitch, at.points)));
  }
  for (int c = 0; c < entries; ++c) {
    const Index start = at.first + c * at.pitch;
    std::vector<double> changes(runs.size() * at.points);
    for (Index k = 0; k < std::ssize(changes); ++k) {
      changes[k] = runs[k / at.points][start + k % at.points] - runs[0][start + k % at.points];
    }
    const double tolerance =
        perturbation_margin * largest_magnitude(changes) + roundings * epsilon * size;
    y.not_finite += std::isfinite(tolerance) ? 0 : 1;
    for (Index q = 0; q < at.points; ++q) {
      const double value = runs[0][start + q];
      const Index k = y.kind == ArgumentKind::point_data ? (first + q) * entries + c : c;
      y.reached[k] = true;
      if (y.kind == ArgumentKind::integral) {
        y.values[k] += value;
        y.tolerances[k] +=
            tolerance + 2 * std::numeric_limits<double>::epsilon() * std::abs(y.values[k]);
      } else if (y.kind == ArgumentKind::maximum) {
        y.values[k] = larger(y.values[k], value);
        y.tolerances[k] = larger(y.tolerances[k], tolerance);
      } else {
        y.values[k] = value;
        y.tolerances[k] = tolerance;
      }
    }
  }
}

template <class Scalar>
class ElementRun {
  using Whole = OperatorReference<Scalar>;

 public:
  ElementRun(const Whole& whole, const ReferencePoints& points,
             const std::vector<ReferenceSide>& sides, int first, int count)
      : whole_(whole),
        points_(points),
        sides_(sides),
        first_(first),
        count_(count),
        pitch_(points.offset(first, first + count)),
        inputs_(pitch_ * whole.signature.planes_with_direct()),
        roundings_(inputs_.size()),
        engine_(first) {}

  void add_to(const std::vector<HostVector>& x, const typename Whole::CallPhysics& physics,
              std::vector<ExpectedVector>& y) {
    for (int field = 0; field < whole_.signature.in.count; ++field) {
      evaluate_input(field, x[whole_.in[field].vector]);
    }
    for (const ReferenceSide& side : sides_) {
      evaluate_mesh(side);
    }
    // The run with the true inputs comes last, in case the physics writes to Views.
    std::vector<std::vector<double>> runs(1 + perturbed_runs, inputs_);
    for (int run = perturbed_runs; run >= 0; --run) {
      std::vector<double>& planes = runs[run];
      for (std::size_t k = 0; k < planes.size(); ++k) {
        planes[k] += shift(run, roundings_[k]);
      }
      std::vector<ReferenceGeometry> sides;
      sides.reserve(sides_.size());
      for (std::size_t side = 0; side < sides_.size(); ++side) {
        sides.push_back(find_maps(run, side));
      }
      map_fields(sides, whole_.in, whole_.signature.in, Flow::forward, planes);
      std::vector<Scalar> rounded(planes.begin(), planes.end());
      const ReferenceMaps maps = sides.empty() ? ReferenceMaps{} : sides[0].maps();
      physics(first_, count_, rounded, sides.empty() ? nullptr : &maps);
      planes.assign(rounded.begin(), rounded.end());
      map_fields(sides, whole_.out, whole_.signature.out, Flow::transposed, planes);
    }
    for (int field = 0; field < whole_.signature.out.count; ++field) {
      add_output(field, runs, y[whole_.out[field].vector]);
    }
    int plane = whole_.signature.out.planes();
    auto own = y.end() - std::ssize(whole_.direct);
    for (const ReferenceDirect& output : whole_.direct) {
      for (Index e = first_; e < first_ + count_; ++e) {
        const Index row = whole_.rows.empty() ? 0 : whole_.rows[e];
        add_direct(runs, {plane * pitch_ + points_.offset(first_, e), pitch_, points_.count(e)},
                   output.entries, row * output.points + points_.first(e),
                   std::numeric_limits<Scalar>::epsilon(), *own);
      }
      plane += output.entries;
      ++own;
    }
  }

 private:
  struct MappedSide {
    Entries entries;                ///< The coordinates, the positions and the Jacobians.
    std::vector<double> roundings;  ///< How far an engine's may be off, by (element, dir).
  };

  double shift(int run, double most) {
    return run == 0 ? 0 : most * std::uniform_real_distribution<double>(-1, 1)(engine_);
  }

  Call call_of(Op op, ElementSizes sizes, int components) const {
    Call call{op, Update::overwrite, points_.sites, sizes, components};
    for (int k = 0; k < count_; ++k) {
      const Index e = first_ + k;
      call.add_element(e, points_.first(e), points_.count(e));
      for (Index i = 0; call.has(Role::x) && i < sizes.dim * points_.count(e); ++i) {
        call.entries[Role::x].push_back(points_.coordinate(
            e, static_cast<int>(i / points_.count(e)), points_.first(e) + i % points_.count(e)));
      }
    }
    return call;
  }

  /// Where entry `i`, counting (direction, point), of one component of element `k` lies in planes.
  Index position(const FieldSet& side, int field, Role role, Index k, int c, Index i) const {
    const Index count = points_.count(first_ + k);
    const int part = role == Role::values ? 0 : 1 + static_cast<int>(i / count);
    const int plane = side.first_plane(field) + side.fields[field].plane(c, part);
    return plane * pitch_ + points_.offset(first_, first_ + k) + i % count;
  }

  static std::vector<Role> roles_of(const Quantities& field) {
    return !field.derivatives.has_gradient() ? std::vector{Role::values}
           : !field.derivatives.has_value()  ? std::vector{Role::gradients}
                                             : std::vector{Role::values, Role::gradients};
  }

  void evaluate_input(int number, const HostVector& x) {
    const ReferenceField& field = whole_.in[number];
    const int components = whole_.signature.in.fields[number].components;
    std::vector<double> nodal;
    for (Index item = 0; item < Index{count_} * components; ++item) {
      const auto c = static_cast<int>(item % components);
      field.restriction.gather({first_ + item / components, c, components}, x, nodal);
    }
    for (const Role role : roles_of(whole_.signature.in.fields[number])) {
      Call call = call_of(role == Role::values ? Op::interp : Op::grad, field.sizes, components);
      call.entries[Role::nodes] = nodal;
      const Evaluated verb(field.oracle, std::move(call));
      for (Index item = 0; item < Index{count_} * components; ++item) {
        const Index k = item / components;
        const auto c = static_cast<int>(item % components);
        const std::vector<double> tolerances = verb.tolerances(role, k, c);
        const auto values = verb.of(role, k, c);
        for (Index i = 0; i < std::ssize(values); ++i) {
          const Index at = position(whole_.signature.in, number, role, k, c, i);
          inputs_[at] = values[i];
          roundings_[at] = tolerances[i % std::ssize(tolerances)];
        }
      }
    }
  }

  void evaluate_mesh(const ReferenceSide& mesh) {
    const ElementSizes sizes = mesh.sizes;
    const Gains gains = gains_of(mesh.oracle, sizes);
    MappedSide& mapped = mapped_.emplace_back();
    for (int row = 0; row < count_ * sizes.dim; ++row) {
      double largest = 0;
      for (int node = 0; node < sizes.nodes; ++node) {
        const double x = mesh.coordinate(first_ + row / sizes.dim, row % sizes.dim, node);
        mapped.entries[Role::nodes].push_back(x);
        largest = std::max(largest, std::abs(x));
      }
      // The coordinates have been rounded, the sums of the basis are, and an element that is affine
      // to a few roundings is taken for affine.
      mapped.roundings.push_back(4 * std::numeric_limits<Scalar>::epsilon() * largest *
                                 std::max(gains.of_values, gains.of_gradients));
    }
    for (const Role role : {Role::values, Role::gradients}) {
      Call call = call_of(role == Role::values ? Op::interp : Op::grad, sizes, sizes.dim);
      call.entries[Role::nodes] = mapped.entries[Role::nodes];
      mapped.entries[role] = Evaluated(mesh.oracle, std::move(call)).results[role];
    }
  }

  void map_fields(const std::vector<ReferenceGeometry>& sides,
                  const std::vector<ReferenceField>& fields, const FieldSet& set, Flow flow,
                  std::span<double> planes) const {
    for (int k = 0; k < set.count && !sides.empty(); ++k) {
      const ReferenceGeometry& geometry = sides[fields[k].side];
      const auto own = planes.subspan(set.first_plane(k) * pitch_);
      if (fields[k].space != FunctionSpace::scalar) {
        geometry.map_directions(set.fields[k], fields[k].space, flow, own);
      }
      geometry.map_gradients(set.fields[k], flow, own);
    }
  }

  /// An entry moves alike at all points of an element, as its error does if that is affine.
  ReferenceGeometry find_maps(int run, std::size_t side) {
    const int dim = whole_.signature.dim;
    const MappedSide& mapped = mapped_[side];
    ReferenceGeometry geometry(sides_[side].sizes, whole_.part);
    for (int k = 0; k < count_; ++k) {
      const auto moved = [&](Role role, int rows) {
        const auto given = mapped.entries[role].begin() + k * rows * points_.slots;
        std::vector<double> entries(given, given + rows * points_.slots);
        for (int row = 0; row < rows; ++row) {
          const double by = shift(run, mapped.roundings[k * dim + row * dim / rows]);
          std::for_each_n(&entries[row * points_.slots], points_.slots,
                          [=](double& x) { x += by; });
        }
        return entries;
      };
      const std::vector<double> positions = moved(Role::values, dim);
      geometry.add(positions, moved(Role::gradients, dim * dim), sides_[side].rotation);
    }
    return geometry;
  }

  Evaluated transpose(int number, Role role, const std::vector<double>& planes) const {
    const ReferenceField& field = whole_.out[number];
    const int components = whole_.signature.out.fields[number].components;
    Call call = call_of(role == Role::values ? Op::interp_transpose : Op::grad_transpose,
                        field.sizes, components);
    for (Index item = 0; item < Index{count_} * components; ++item) {
      const Index k = item / components;
      const auto c = static_cast<int>(item % components);
      const Call::Item entries = call.item(role, k, c);
      for (Index i = 0; i < entries.directions * entries.length; ++i) {
        call.entries[role].push_back(planes[position(whole_.signature.out, number, role, k, c, i)]);
      }
    }
    return {field.oracle, std::move(call)};
  }

  /// The tolerance of one component of an element's nodal results, from those of all runs.
  static double tolerance_of(const std::vector<Evaluated>& runs, Index k, int c) {
    double tolerance = 0;
    const auto exact = runs[0].of(Role::nodes, k, c);
    for (const Evaluated& run : runs) {
      double change = 0;
      const auto moved = run.of(Role::nodes, k, c);
      for (std::size_t node = 0; node < exact.size(); ++node) {
        change = std::max(change, std::abs(moved[node] - exact[node]));
      }
      // A verb's own tolerance is infinite if the physics has given anything that is not finite.
      tolerance =
          std::max(tolerance, perturbation_margin * change + run.tolerances(Role::nodes, k, c)[0]);
    }
    return tolerance;
  }

  void add_output(int number, const std::vector<std::vector<double>>& planes,
                  ExpectedVector& y) const {
    const ReferenceField& field = whole_.out[number];
    const int components = whole_.signature.out.fields[number].components;
    for (const Role role : roles_of(whole_.signature.out.fields[number])) {
      std::vector<Evaluated> runs;
      runs.reserve(planes.size());
      for (const std::vector<double>& outputs : planes) {
        runs.push_back(transpose(number, role, outputs));
      }
      for (Index item = 0; item < Index{count_} * components; ++item) {
        const Index k = item / components;
        const auto c = static_cast<int>(item % components);
        const double tolerance = tolerance_of(runs, k, c);
        y.not_finite += std::isfinite(tolerance) ? 0 : 1;
        for (const Index entry : field.restriction.scatter(
                 {first_ + k, c, components}, runs[0].of(Role::nodes, k, c), y.values)) {
          y.tolerances[entry] += tolerance;
          y.reached[entry] = true;
        }
      }
    }
  }

  const Whole& whole_;
  const ReferencePoints& points_;
  const std::vector<ReferenceSide>& sides_;
  int first_;
  int count_;
  Index pitch_;                    // From plane to plane.
  std::vector<double> inputs_;     // Of the physics, as planes.
  std::vector<double> roundings_;  // How far each may be off in an engine.
  std::vector<MappedSide> mapped_;
  std::mt19937_64 engine_;
};

}  // namespace

template <class Scalar>
void add_elements(const OperatorReference<Scalar>& whole, const ReferencePoints& points,
                  const std::vector<ReferenceSide>& sides, int first, int count,
                  const std::vector<HostVector>& x,
                  const typename OperatorReference<Scalar>::CallPhysics& physics,
                  std::vector<ExpectedVector>& y) {
  ElementRun<Scalar>(whole, points, sides, first, count).add_to(x, physics, y);
}

#define SUMFACT_INSTANTIATE(Scalar)                                                                \
  template void add_elements(                                                                      \
      const OperatorReference<Scalar>&, const ReferencePoints&, const std::vector<ReferenceSide>&, \
      int, int, const std::vector<HostVector>&, const OperatorReference<Scalar>::CallPhysics&,     \
      std::vector<ExpectedVector>&);
SUMFACT_INSTANTIATE(float)
SUMFACT_INSTANTIATE(double)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
