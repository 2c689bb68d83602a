#include "check/term_checker.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include <sumfact/cross_check.hpp>

#include "check/restriction_copy.hpp"
#include "check/side_check.hpp"
#include "check/term_vectors.hpp"
#include "operator/impl.hpp"
#include "operator/physics.hpp"

namespace sumfact {
namespace detail {
namespace {

/// The points that the reference takes for each apply under SUMFACT_VERIFY. That is some tens of
/// milliseconds at quadrature points.
constexpr Index verified_points = 10000;

/// Likewise for each try of `cross_check` at finding inputs that the physics can take.
constexpr Index tried_points = 2000;

/// Where the entries of a random vector lie.
struct InputRange {
  float centre;
  float spread;
  float last_factor = 1;  ///< For the last component.
};

/// A physics may need inputs that are positive, fractions, small strains, negative, a gas whose
/// last component is its energy, temperatures, or nearly constant.
constexpr InputRange input_ranges[] = {{0, 1},     {1, 0.1F},  {0.25F, 0.02F},
                                       {0, 1e-3F}, {-1, 0.1F}, {1, 0.1F, 10},
                                       {300, 10},  {1, 1e-4F}, {0, 1e-7F}};

/// A frozen input keeps its state. Other entries are exact in float.
template <class Scalar, class Exec>
std::vector<HostVector> random_vectors(const Exec& exec, const Term<Scalar, Exec>& term, Flow side,
                                       InputRange range, unsigned seed) {
  std::mt19937 engine(seed);
  std::vector<HostVector> all;
  for (const VectorShape shape : shapes_of(term, side)) {
    if (side == Flow::forward && term.inputs[all.size()].is_frozen()) {
      all.push_back(download(exec, shape, term.inputs[all.size()].state_vector()));
      continue;
    }
    HostVector& entries = all.emplace_back(shape.size());
    for (std::size_t k = 0; k < entries.size(); ++k) {
      const float entry =
          range.centre + range.spread * std::uniform_real_distribution<float>(-1, 1)(engine);
      entries[k] = (k + 1) % shape.components == 0 ? range.last_factor * entry : entry;
    }
  }
  return all;
}

/// A finding that fails because no comparison could mean anything.
Finding failure(const std::string& why, int output) {
  Finding finding{Op::apply, why, "the physics", "the reference"};
  finding.field = output;
  finding.element = -1;
  finding.error = std::numeric_limits<double>::infinity();
  return finding;
}

/// Says how much of each output cannot be compared, and fails one of which nothing can.
void report_losses(const std::vector<ExpectedVector>& expected, const std::vector<int>& positions,
                   const std::string& name, Report& report) {
  for (int k = 0; k < std::ssize(expected); ++k) {
    const HostVector& tolerances = expected[k].tolerances;
    const auto lost =
        std::ranges::count_if(tolerances, [](double bound) { return !std::isfinite(bound); });
    if (lost > 0) {
      report.skipped.push_back(text(name, lost, " of the ", tolerances.size(),
                                    " entries of output ", positions[k],
                                    ", where the physics is not finite on random inputs"));
    }
    if (lost > 0 &&
        lost == std::count(expected[k].reached.begin(), expected[k].reached.end(), true)) {
      report.findings.push_back(failure(
          name +
              "nothing was compared, since the physics is not finite on any inputs that were tried",
          positions[k]));
    }
  }
}

}  // namespace

template <class Scalar, class Exec>
TermChecker<Scalar, Exec>::TermChecker(const Exec& exec,
                                       std::shared_ptr<const Term<Scalar, Exec>> term)
    : term_(std::move(term)), reference_{term_->form.signature, term_->form.elements} {
  for (const auto& [fields, copies] :
       {std::pair{&term_->in, &reference_.in}, std::pair{&term_->out, &reference_.out}}) {
    for (const Subfield<Scalar, Exec>& field : *fields) {
      copies->push_back({field.field, field.basis->make_oracle(exec), field.basis->sizes(),
                         reference_copy(exec, *field.restriction), field.side,
                         field.direction == 0 ? field.space : FunctionSpace::scalar});
    }
  }
  for (const TermField<Scalar, Exec>& field : term_->outputs) {
    output_indices_.push_back(field.restriction->indices_on_host(exec));
    positions_.push_back(field.position);
  }
  const std::vector<VectorShape> shapes = shapes_of(*term_, Flow::transposed);
  for (const AnyPointArgument<Scalar>& output : term_->direct) {
    const VectorShape shape = shapes[positions_.size()];
    reference_.direct.push_back({output.kind, output.entries, shape.rows, shape.points});
    positions_.push_back(output.position);
  }
  if (!term_->direct.empty() && !term_->is_ragged()) {
    reference_.rows = term_->rows_on_host(exec);
  }
  if (term_->geometry.maps) {
    reference_.part = term_->geometry.maps->part();
  }
  if (term_->on_faces()) {
    faces_ = term_->faces_on_host(exec);
  } else {
    cells_ = to_host(exec, term_->geometry.subset);
  }
}

template <class Scalar, class Exec>
std::vector<ReferenceSide> TermChecker<Scalar, Exec>::fetch_mesh(const Exec& exec) const {
  std::vector<ReferenceSide> sides;
  if (!term_->geometry.maps) {
    return sides;
  }
  const ElementMaps<Scalar, Exec>& maps = *term_->geometry.maps;
  const std::shared_ptr<const HostArray<Scalar>> x = maps.mesh().coordinates_on_host(exec);
  for (const Sampler<Scalar, Exec>& sampler : maps.sides()) {
    const int side = sampler.elements().side;
    const int nodes = sampler.elements().nodes;
    Matrix3 rotation = identity_matrix;
    for (int k = 0; side == 1 && k < std::ssize(rotation); ++k) {
      rotation[k] = maps.batch().rotation[k / max_dim][k % max_dim];
    }
    const std::vector<int> reoriented_nodes =
        to_host(exec, sampler.elements().reoriented_nodes,
                faces_.empty() ? 0 : FaceSide::orientations * nodes);
    const auto coordinate = [this, x, side, nodes, reoriented_nodes](int e, int i, int node) {
      const FaceSide own =
          faces_.empty() ? FaceSide{cells_.empty() ? e : cells_[e], 0} : faces_[e].sides[side];
      return (*x)(own.element, i,
                  faces_.empty() ? node : reoriented_nodes[own.orientation * nodes + node]);
    };
    sides.push_back(
        {sampler.basis().make_oracle(exec), sampler.basis().sizes(), rotation, coordinate});
  }
  return sides;
}

template <class Scalar, class Exec>
std::vector<ExpectedVector> TermChecker<Scalar, Exec>::expect(const Exec& exec,
                                                              const std::vector<HostVector>& x,
                                                              Run& how) const {
  const Term<Scalar, Exec>& term = *term_;
  const Array<const Scalar> given = term.points ? term.points->x : Array<const Scalar>{};
  const PointField<const Scalar>& strides = term.form.cloud.x;
  const HostArray<Scalar> coordinates(exec, given, is_host<Exec>,
                                      {strides.element, strides.direction, strides.point});
  ReferencePoints points{Sites::quadrature, term.form.points()};
  if (term.points) {
    points = {term.form.cloud.padded() ? Sites::padded : Sites::ragged, term.form.cloud.slots,
              term.bounds, std::cref(coordinates)};
  }
  const auto physics = [&](int first, int count, std::vector<Scalar>& entries,
                           const ReferenceMaps* maps) {
    call_physics(exec, how, first, count, entries, maps);
  };
  return reference_.apply(x, points, fetch_mesh(exec),
                          reference_.choose_elements(points, how.most_points, how.seed), physics);
}

template <class Scalar, class Exec>
void TermChecker<Scalar, Exec>::call_physics(const Exec& exec, Run& how, int first, int count,
                                             std::vector<Scalar>& entries,
                                             const ReferenceMaps* given_maps) const {
  TermPart<Scalar, Exec> part = term_->part(exec, first, count);
  Uploads<Exec> uploads;
  Maps<Scalar> maps;
  maps.subset = cells_.empty() ? nullptr : term_->form.subset;
  if (given_maps != nullptr) {
    const std::vector<double>& own = given_maps->entries;
    const auto faces =
        std::span(faces_).subspan(faces_.empty() ? 0 : first, faces_.empty() ? 0 : count);
    maps.handles = uploads.add(exec, given_maps->handles);
    maps.entries = uploads.add(exec, std::vector<Scalar>(own.begin(), own.end()));
    maps.orientations = uploads.add(exec, std::vector<signed char>(count, 1));
    maps.rule = term_->form.maps().rule;
    maps.faces = uploads.add(exec, std::vector(faces.begin(), faces.end()));
    maps.points = part.planes.points;
    maps.first_element = first;
    maps.check_offset = given_maps->check_offset;
  }
  const auto outputs = [&] {
    const auto planes = to_device(exec, "sumfact::check::input", entries);
    part.planes.data = planes.data();
    apply_physics(exec, *term_, part.planes, maps);
    if (term_->on_faces()) {
      how.views.restore(exec);
    } else if (cells_.empty()) {
      how.views.restore(exec, first, count);
    } else {
      const auto [least, most] = std::ranges::minmax(std::span(cells_).subspan(first, count));
      how.views.restore(exec, least, most - least + 1);
    }
    return to_host(exec, planes);
  };
  const auto are_equal = [](Scalar a, Scalar b) {
    return a == b || (std::isnan(a) && std::isnan(b));
  };
  std::vector<Scalar> found = outputs();
  how.has_changed =
      how.has_changed || (how.calls_twice && !std::ranges::equal(found, outputs(), are_equal));
  entries = std::move(found);
}

template <class Scalar, class Exec>
Finding TermChecker<Scalar, Exec>::run(const Exec& exec, const TermRunner<Scalar, Exec>& runner,
                                       const TermVectors<Scalar>& vectors,
                                       const std::vector<HostVector>& before,
                                       const std::vector<ExpectedVector>& expected) const {
  runner.apply(exec, vectors, before.empty() ? Update::overwrite : Update::add);
  Finding worst =
      reference_.compare(download(exec, *term_, Flow::transposed, vectors), expected, before);
  worst.kernel = runner.source();
  if (const Index k = worst.field - std::ssize(term_->outputs); k >= 0) {
    const ReferenceDirect& output = reference_.direct[k];
    worst.element = worst.point = -1;
    if (output.kind == ArgumentKind::point_data) {
      worst.call += text(", at point ", worst.unknown % output.points, " of row ",
                         worst.unknown / output.points);
    }
  } else if (worst.field >= 0) {  // The user's own restriction has the nodes that they know.
    const RestrictionImpl<Exec>& restriction = *term_->outputs[worst.field].restriction;
    const std::vector<int>& indices = output_indices_[worst.field];
    const Index at = std::find(indices.begin(), indices.end(), worst.unknown) - indices.begin();
    worst.element = at == std::ssize(indices) ? -1 : at / restriction.nodes;
    worst.point = at == std::ssize(indices) ? -1 : at % restriction.nodes;
  }
  worst.field = worst.field < 0 ? -1 : positions_[worst.field];
  return worst;
}

template <class Scalar, class Exec>
void TermChecker<Scalar, Exec>::verify(const Exec& exec, const TermRunner<Scalar, Exec>& runner,
                                       const TermVectors<Scalar>& vectors, Update update) const {
  // The reference goes first, so that what the physics writes to any View is that of the real
  // apply.
  const KeptViews<Exec> views(exec, term_->named_views);
  std::vector<ExpectedVector> expected;
  views.around(exec, [&] {
    Run how{views, verified_points, seed_++};
    expected = expect(exec, download(exec, *term_, Flow::forward, vectors), how);
  });
  const auto before = update == Update::add ? download(exec, *term_, Flow::transposed, vectors)
                                            : std::vector<HostVector>();
  Finding worst = run(exec, runner, vectors, before, expected);
  if (!worst.passed()) {
    throw Mismatch(std::move(worst));
  }
}

template <class Scalar, class Exec>
std::vector<HostVector> TermChecker<Scalar, Exec>::choose_inputs(
    const Exec& exec, const KeptViews<Exec>& views) const {
  std::vector<HostVector> best;
  Index fewest = std::numeric_limits<Index>::max();
  for (const InputRange range : input_ranges) {
    std::vector<HostVector> x = random_vectors(exec, *term_, Flow::forward, range, 1);
    Run how{views, tried_points, 0};
    Index not_finite = 0;
    for (const ExpectedVector& output : expect(exec, x, how)) {
      not_finite += output.not_finite;
    }
    if (not_finite == 0) {
      return x;
    }
    if (not_finite < fewest) {
      fewest = not_finite;
      best = std::move(x);
    }
  }
  return best;
}

template <class Scalar, class Exec>
void TermChecker<Scalar, Exec>::cross_check(const Exec& exec, const std::string& name,
                                            Report& report) const {
  const KeptViews<Exec> views(exec, term_->named_views);
  views.around(exec, [&] { compare_engines(exec, views, name, report); });
}

template <class Scalar, class Exec>
void TermChecker<Scalar, Exec>::compare_engines(const Exec& exec, const KeptViews<Exec>& views,
                                                const std::string& name, Report& report) const {
  const std::vector<HostVector> x = choose_inputs(exec, views);
  const std::vector<HostVector> added_to =
      random_vectors(exec, *term_, Flow::transposed, input_ranges[0], 2);
  Run how{views, std::numeric_limits<Index>::max(), 0, true};
  const auto expected = expect(exec, x, how);
  report_losses(expected, positions_, name, report);
  if (how.has_changed) {  // Its changes would be taken for rounding, and widen the tolerance.
    report.findings.push_back(failure(name + "the physics gives another result at each call", 0));
  }
  std::vector<HostVector> spoiled = added_to;  // Overwriting must not read these.
  for (HostVector& entries : spoiled) {
    std::ranges::fill(entries, std::numeric_limits<double>::quiet_NaN());
  }
  for (const EngineKind kind : {EngineKind::hip, EngineKind::portable, EngineKind::unfused}) {
    if (kind != EngineKind::unfused && !term_->fused(kind)) {
      continue;
    }
    const TermRunner<Scalar, Exec> runner(exec, term_, kind);
    for (const Order order : orders) {
      const bool adds = order == Order::items;
      const UploadedVectors<Scalar, Exec> own(exec, *term_, x, adds ? added_to : spoiled, order);
      Finding& worst = report.findings.emplace_back(
          run(exec, runner, own.vectors(), adds ? added_to : std::vector<HostVector>(), expected));
      views.restore(exec);
      worst.call = name + worst.call;
      worst.kernel += adds ? ", in LayoutLeft" : ", in LayoutRight";
    }
  }
}

SUMFACT_INSTANTIATE_CLASS(TermChecker)

}  // namespace detail

template <class Scalar, class Exec>
Report cross_check(const Exec& exec, const Operator<Scalar, Exec>& a) {
  const auto& summands = detail::SharedState::of(a)->summands;
  Report report;
  for (std::size_t k = 0; k < summands.size(); ++k) {
    const auto& own = summands[k];
    const std::string name = summands.size() == 1 ? "" : detail::text("term ", k, ", ");
    own.term().check_device("cross_check", exec);
    if (own.term().elements > 0 || !own.touching) {
      detail::TermChecker<Scalar, Exec>(exec, own.runner->term()).cross_check(exec, name, report);
    }
    if (own.touching) {
      const auto held = own.side->fill_states(exec);
      detail::TermChecker<Scalar, Exec>(exec, own.touching->runner->term())
          .cross_check(exec, name + "on the side vectors of the dependents, ", report);
      detail::check_side_maps(exec, own.term(), *own.side, name, report);
    }
  }
  return report;
}

#define SUMFACT_INSTANTIATE(Scalar, Exec) \
  template Report cross_check(const Exec&, const Operator<Scalar, Exec>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact
