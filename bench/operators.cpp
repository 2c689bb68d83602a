// Operators beyond the bake-off's. Their point data and dense tables are arbitrary numbers, which
// do not affect the time, on the connectivity of a real mesh.
#include "operators.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "physics.hpp"

namespace bench {
namespace {

using Indices = decltype(Space::indices);
using Lattice = std::array<int, 3>;

/// The nodes of the elements in one cell of a grid, which is `degree` steps wide.
using Cell = std::vector<std::vector<Lattice>>;

Cell hexahedron(int degree) {
  Cell cell(1);
  for (int p = degree + 1, node = 0; node < p * p * p; ++node) {
    cell[0].push_back({node % p, node / p % p, node / p / p});
  }
  return cell;
}

/// Each has the nodes whose coordinates fall in one order of the axes.
Cell six_tetrahedra(int degree) {
  Cell cell;
  const Cell whole = hexahedron(degree);
  Lattice axes{0, 1, 2};
  do {
    std::copy_if(whole[0].begin(), whole[0].end(), std::back_inserter(cell.emplace_back()),
                 [&](const Lattice& at) {
                   return at[axes[0]] >= at[axes[1]] && at[axes[1]] >= at[axes[2]];
                 });
  } while (std::next_permutation(axes.begin(), axes.end()));
  return cell;
}

struct FieldOnGrid {
  int degree;
  int components;
};

/// A grid with as many cells as make the bytes of an apply a little less than `call_bytes`.
/// `entries` counts the data at a point, without the coordinates of an arbitrary one.
OperatorCase case_on_grid(OperatorCase c, const std::vector<FieldOnGrid>& fields, int entries,
                          int points, bool arbitrary = false) {
  const auto cell_of = c.dense ? six_tetrahedra : hexahedron;
  const int in_cell = c.dense ? 6 : 1;
  double bytes = 8.0 * in_cell * points * (entries + (arbitrary ? 3 : 0));
  for (const auto [degree, components] : fields) {
    bytes += 4.0 * in_cell * std::ssize(cell_of(degree)[0]) + 16 * components * std::pow(degree, 3);
  }
  const auto cells = static_cast<int>(std::cbrt(call_bytes / bytes));
  const int elements = in_cell * cells * cells * cells;
  double* const numbers = Arrays<double>::get().in;
  c.data = decltype(c.data)(numbers, elements, entries, points);
  c.points = decltype(c.points)(numbers + c.data.size(), arbitrary ? elements * points : 0, 3);
  std::size_t used = c.data.size() + c.points.size();
  for (const auto [degree, components] : fields) {
    const Cell cell = cell_of(degree);
    const Indices indices("indices", elements, cell[0].size());
    const int side = cells * degree + 1;
    for (int e = 0; e < elements; ++e) {
      const int k = e / in_cell;
      const int corner =
          degree * (k % cells + side * (k / cells % cells + side * (k / cells / cells)));
      std::transform(
          cell[e % in_cell].begin(), cell[e % in_cell].end(), &indices(e, 0),
          [&](const Lattice& at) { return corner + at[0] + side * (at[1] + side * at[2]); });
    }
    c.add_space(c.dense ? indices.extent_int(1) : degree + 1, indices, side * side * side,
                components, used);
  }
  return c;
}

void add_case(const std::string& name, const std::function<OperatorCase()>& make_case,
              bool with_libceed = true) {
  for (const OperatorEntrant& entrant : operator_entrants({OperatorEntrant::Variant::unfused})) {
    if (entrant.libceed && !with_libceed) {
      continue;
    }
    add(name + "/operator/" + entrant.name, [=](benchmark::State& state) {
      try {
        const OperatorCase c = make_case();
        c.time(state, entrant.libceed ? entrant.libceed(c) : sumfact_operator(c, entrant));
      } catch (const sumfact::Unavailable& error) {
        state.SkipWithError(error.what());
      }
    });
  }
}

}  // namespace

std::vector<OperatorEntrant> operator_entrants(
    const std::vector<OperatorEntrant::Variant>& variants) {
  using sumfact::Path;
  std::vector<OperatorEntrant> entrants{{"portable", Path::portable}};
  if (sumfact::available(Exec(), Path::hip)) {
    entrants.push_back({"hip", Path::hip});
  }
  const char* const names[] = {"fields", "one-basis", "unfused", "repeatable"};
  for (const OperatorEntrant::Variant variant : variants) {
    entrants.push_back({names[static_cast<int>(variant)], entrants.back().path, variant});
  }
  using Backends = std::vector<std::pair<std::string, std::string>>;
  for (const auto& [name, resource] :
       on_gpu ? Backends{{"libceed", "/gpu/" + gpu_vendor() + "/gen"},
                         {"shared-libceed", "/gpu/" + gpu_vendor() + "/shared"},
                         {"through-libceed", "/gpu/" + gpu_vendor() + "/sumfact"}}
              : Backends{{"libceed-avx", "/cpu/self/avx/blocked"},
                         {"libceed-xsmm", "/cpu/self/xsmm/blocked"},
                         {"libceed-xsmm-serial", "/cpu/self/xsmm/serial"},
                         {"through-libceed", "/cpu/self/sumfact"}}) {
    if (on_gpu && name == "through-libceed" && !sumfact::available(Exec(), Path::hip)) {
      continue;  // libCEED ends a program that asks for a backend of which it knows nothing.
    }
    if (const auto contender = ceed_operator(resource)) {
      entrants.push_back({name, Path::portable, OperatorEntrant::Variant::fields, contender});
    }
  }
  return entrants;
}

void add_operators() {
  using Physics = OperatorCase::Physics;
  using sumfact::detail::text;
  for (int degree = 1; degree <= 15; ++degree) {
    const int q = degree + 2;
    const bool high = degree > 8;
    add_case(
        text(high ? "bp3-high" : "bp3-unlisted", "/degree-", degree),
        [=] {
          return case_on_grid(
              {.physics = Physics::poisson, .q = q, .data = {}, .lists_sizes = high}, {{degree, 1}},
              6, q * q * q);
        },
        high);
    add_case(
        text("neo-hookean", high ? "-high" : "", "/degree-", degree),
        [=] {
          return case_on_grid({Physics::neo_hookean, q, {}}, {{degree, 3}}, 17, q * q * q);
        },
        false);
  }
  for (const int degree : {2, 4}) {
    add_case(text("stokes/q", degree, "-q", degree - 1), [=] {
      const int q = degree + 2;
      return case_on_grid({Physics::stokes, q, {}}, {{degree, 3}, {degree - 1, 1}}, 10, q * q * q);
    });
  }
  for (int degree = 1; degree <= 4; ++degree) {
    add_case(text("tetrahedra/degree-", degree), [=] {
      const int q = std::array{4, 14, 24, 46}[degree - 1];
      return case_on_grid({Physics::poisson, q, {}, {}, true}, {{degree, 1}}, 6, q);
    });
  }
  for (int degree = 1; degree <= 4; ++degree) {
    add_case(text("mass-at-27/degree-", degree), [=] {
      return case_on_grid({Physics::mass, degree + 1, {}}, {{degree, 1}}, 1, 27, true);
    });
  }
}

}  // namespace bench
