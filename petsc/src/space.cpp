#include "space.hpp"

#include <algorithm>
#include <iomanip>

#include "global_operator.hpp"
#include "host_copy.hpp"

namespace sumfact {
namespace detail {
namespace {

template <class T>
using HostRows = Kokkos::View<T**, Kokkos::LayoutRight, Kokkos::HostSpace>;

int points_of(const petsc::SpaceOptions& options) {
  return options.points == 0 ? options.degree + 2 : options.points;
}

petsc::SpaceOptions checked_options(const PlexMesh& mesh, int dim,
                                    const petsc::SpaceOptions& options) {
  const char* const call = "petsc::Space";
  const bool is_simplex = mesh.cell().is_simplex;
  if (dim != mesh.cell().dim) {
    refuse_on_all(call, "expected a mesh of dimension ", dim, ", got ", mesh.cell().dim);
  }
  if (const int most = is_simplex ? 8 : 30; options.degree < 1 || options.degree > most) {
    refuse_on_all(call, "expected a degree from 1 to ", most, is_simplex ? " on simplices" : "",
                  ", got ", options.degree);
  }
  if (const int most = is_simplex ? 12 : max_axis_size;
      options.points != 0 && (options.points < 2 || options.points > most)) {
    refuse_on_all(call, "expected 0 or from 2 to ", most, " points, got ", options.points);
  }
  if (options.components < 1) {
    refuse_on_all(call, "expected one component or more, got ", options.components);
  }
  if (options.continuity != petsc::Continuity::continuous && !options.fixed.empty()) {
    refuse_on_all(
        call,
        "expected nothing fixed in a discontinuous space, whose conditions are terms on faces");
  }
  for (const petsc::Fixed& fixed : options.fixed) {
    for (const int c : fixed.components) {
      if (c < 0 || c >= options.components) {
        refuse_on_all(call, "expected fixed components from 0 to ", options.components - 1,
                      ", got ", c);
      }
    }
  }
  // This counts only the indices, one vector, and the maps of curved cells.
  const double points = power(points_of(options), dim) / (is_simplex ? 6.0 : 1.0);
  const double nodes = power(options.degree + 1, dim) / (is_simplex ? 6.0 : 1.0);
  const double bytes = 8 *
                       (nodes * (2 + options.components) +
                        (mesh.shapes().element.degree() > 1 ? points * (dim * dim + dim + 1) : 0)) *
                       mesh.shapes().num_cells();
  together(mesh.comm(), [&] {
    if (bytes > memory_of(mesh.exec())) {
      refuse(call, std::fixed, std::setprecision(1),
             "expected a space that fits the memory, but a rank needs more than ", bytes / 1e9,
             " GB of ", memory_of(mesh.exec()) / 1e9, " GB");
    }
  });
  return options;
}

}  // namespace

PlexSpace::PlexSpace(const petsc::Mesh& given, int dim, const petsc::SpaceOptions& wanted)
    : mesh(given),
      options(checked_options(plex(), dim, wanted)),
      element(plex().cell(), options.degree),
      numbering(plex(), element, options),
      cells(plex().cells_with(points_of(options))),
      whole(exec(),
            HostRows<const int>(numbering.indices.data(), plex().shapes().num_cells(),
                                element.size()),
            numbering.local()),
      masked(with_fixed(whole)),
      own_mask(
          with_fixed(Restriction<>(exec(), HostRows<int>("sumfact::none", 0, 1), numbering.own))),
      ghosts(comm(), numbering, options.components, numbering.ghost_unknowns()) {
  together(comm(), [&] { basis = element.basis(exec(), points_of(options), options.basis); });
}

/// Kernels are faster with a mask that has no components, so it has them only if it must.
Restriction<> PlexSpace::with_fixed(const Restriction<>& given) const {
  if (options.fixed.empty()) {
    return given;
  }
  const HostRows<bool> mask("sumfact::fixed", given.num_unknowns(), options.components);
  std::copy_n(numbering.is_fixed.begin(), mask.size(), mask.data());
  return std::ranges::all_of(options.fixed,
                             [](const petsc::Fixed& fixed) { return fixed.components.empty(); })
             ? given.constrained(exec(), Kokkos::subview(mask, Kokkos::ALL, 0))
             : given.constrained(exec(), mask);
}

Handle<Vec> PlexSpace::vector(int components) const {
  Handle<Vec> made;
  check(VecCreate(comm(), made.out()));
  check(VecSetSizes(made, numbering.own * components, PETSC_DECIDE));
  check(VecSetBlockSize(made, components));
  check(VecSetType(made, vector_type));
  check(VecZeroEntries(made));
  return made;
}

Rows<double> PlexSpace::local(int components) const {
  Rows<double> rows("sumfact::local", numbering.local(), components);
  Kokkos::fence();  // Kokkos has cleared it on its own stream.
  return rows;
}

void PlexSpace::to_local(const char* call, Vec x, const Rows<double>& rows) const {
  const auto own = entries<VecUse::read>(call, x);
  double* const first_ghost = rows.data() + own.rows.size();
  ghosts.begin_fetch(own.rows.data(), first_ghost);
  Kokkos::deep_copy(exec(), Rows<double>(rows.data(), numbering.own, options.components), own.rows);
  ghosts.end_fetch(own.rows.data(), first_ghost);
}

void PlexSpace::sum_into(const char* call, const Rows<double>& rows, Vec y) const {
  const auto own = entries<VecUse::overwrite>(call, y);
  Kokkos::deep_copy(exec(), own.rows, Rows<double>(rows.data(), numbering.own, options.components));
  ghosts.add(rows.data() + own.rows.size(), own.rows.data());
}

void PlexSpace::each_node(const std::function<bool(int)>& wanted,
                          const std::function<void(int, const double*)>& visit) const {
  const CellShapes& shapes = plex().shapes();
  const std::vector<double> table = shapes.element.tabulate(element.nodes()).first;
  const Index row = shapes.element.size();
  std::vector<bool> is_done(numbering.own);
  std::vector<double> position(element.cell().dim);
  for (const PetscInt cell : plex().own_cells()) {
    for (int node = 0; node < element.size(); ++node) {
      const int unknown = numbering.indices[Index{cell} * element.size() + node];
      if (unknown < numbering.own && !is_done[unknown] && wanted(unknown)) {
        is_done[unknown] = true;
        shapes.evaluate(cell, std::span(table).subspan(node * row, row), position);
        visit(unknown, position.data());
      }
    }
  }
}

Transfer<double> PlexSpace::interpolation_from(const PlexSpace& other, bool is_masked) const {
  const auto between = [&](const BasisVerbs<double, petsc::Exec>& from,
                           const BasisVerbs<double, petsc::Exec>& to) {
    return Transfer<double>(exec(), from, is_masked ? other.masked : other.whole, to,
                            is_masked ? masked : whole);
  };
  // With the nodes of this space as their points, dense bases need not span each other. And the
  // portable kernels need no compiling.
  const Options portable{.path = Path::portable};
  const auto at_nodes = [&](const LagrangeElement& functions) {
    const std::vector<double> values = functions.tabulate(element.nodes()).first;
    return DenseBasis<double>(exec(), 1, values, std::vector<double>(values.size()),
                              std::vector<double>(element.size(), 1), portable);
  };
  return element.cell().is_simplex ? between(at_nodes(other.element), at_nodes(element))
                                   : between(*other.element.basis(exec(), 2, portable),
                                             *element.basis(exec(), 2, portable));
}

}  // namespace detail

namespace petsc {

AnySpace::AnySpace(const Mesh& mesh, int dim, const SpaceOptions& options)
    : impl_(std::make_shared<const detail::PlexSpace>(mesh, dim, options)) {}

Handle<Vec> AnySpace::vector() const { return impl_->vector(options().components); }
const Exec& AnySpace::exec() const { return impl_->exec(); }
const Mesh& AnySpace::mesh() const { return impl_->mesh; }
const SpaceOptions& AnySpace::options() const { return impl_->options; }
const BasisVerbs<double, petsc::Exec>& AnySpace::basis() const { return *impl_->basis; }
const Restriction<>& AnySpace::restriction() const { return impl_->masked; }
std::int64_t AnySpace::size() const { return impl_->numbering.all * options().components; }

std::vector<double> AnySpace::totals(const Operator<double>& integrals, Vec x) const {
  return detail::totals_over_ranks(*impl_, integrals, x);
}

detail::AnyDomain AnySpace::domain(detail::MeshPart part, const Label& label) const {
  return impl_->plex().domain(impl_->cells, part, label);
}

void AnySpace::sample(const Sampled& function, int components, bool only_fixed, Vec x) const {
  const char* const call = only_fixed ? "petsc::Space::fix" : "petsc::Space::interpolate";
  if (components != options().components) {
    detail::refuse_on_all(call, "expected a function with the ", options().components,
                          " components of the space, got ", components);
  }
  const auto is_written = [&](int unknown) {
    const auto own = std::span(impl_->numbering.is_fixed)
                         .subspan(detail::Index{unknown} * components, components);
    return !only_fixed || std::ranges::count(own, 1) > 0;
  };
  std::vector<double> values(detail::Index{impl_->numbering.own} * components);
  detail::together(impl_->comm(), [&] {
    impl_->entries<detail::VecUse::read>(call, x);
    impl_->each_node(is_written, [&](int unknown, const double* position) {
      function(position, &values[detail::Index{unknown} * components]);
    });
  });
  const auto found = detail::to_device(exec(), "sumfact::interpolant", values);
  const detail::Rows<const double> rows(found.data(), impl_->numbering.own, components);
  const auto own = impl_->entries<detail::VecUse::change>(call, x);
  only_fixed ? impl_->own_mask.copy_constrained(exec(), rows, own.rows)
             : Kokkos::deep_copy(exec(), own.rows, rows);
  detail::fence(exec(), call);
}

}  // namespace petsc
}  // namespace sumfact
