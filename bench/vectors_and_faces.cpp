// Operators with vector bases and faces, on the curved cube of the bake-off problems.
#include <array>
#include <numeric>

#include "bakeoff/mesh.hpp"
#include "operators.hpp"

namespace bench {

using Site = sumfact::Site<double, 3>;
using Electric = sumfact::VectorsAndCurls<double, 3>;
using Flux = sumfact::Gradients<double, 3>;
using Trace = sumfact::ValuesAndGradients<double, 3>;

struct Unchanged {
  template <class Point>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& /*at*/, const Point& u, Point& v) const {
    v = u;
  }
};

struct InteriorPenalty {
  double penalty;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& at, const sumfact::Sides<Trace>& u,
                                              sumfact::Sides<Trace>& v) const {
    const double jump = u.minus.value[0] - u.plus.value[0];
    v.minus.value[0] = penalty * jump;
    for (int d = 0; d < 3; ++d) {
      v.minus.value[0] -= (u.minus.grad[0][d] + u.plus.grad[0][d]) / 2 * at.normal[d];
      v.minus.grad[0][d] = v.plus.grad[0][d] = -jump / 2 * at.normal[d];
    }
    v.plus.value[0] = -v.minus.value[0];
  }
};

namespace {

using IndexTable = decltype(Space::indices);

/// The scalars that an operator on a curved Geometry reads at a point: the inverse Jacobian and det
/// J.
constexpr int map_entries = 10;

/// A cube whose maps take half of `call_bytes`, with degree + 2 points on an axis.
struct Cube {
  Cube(int field_degree, sumfact::Path path)
      : degree(field_degree),
        cells(static_cast<int>(std::cbrt(call_bytes / 16.0 / map_entries)) / (degree + 2)),
        options{.path = path},
        closed(sumfact::lagrange({.nodes = degree + 1, .points = degree + 2})) {}

  int elements() const { return cells * cells * cells; }
  std::array<int, 3> cell(int e) const { return {e % cells, e / cells % cells, e / cells / cells}; }

  sumfact::Geometry<double, 3> geometry() const {
    const bakeoff::Mesh mesh = bakeoff::make_mesh(2, cells);
    const Kokkos::View<double***> x("x", elements(), 3, 27);
    sumfact::Restriction<>(Exec(), mesh.indices, mesh.unknowns())
        .gather(Exec(), mesh.coordinates, x);
    return {Exec(),
            sumfact::TensorBasis<double>(
                Exec(), 3, sumfact::lagrange({.nodes = 3, .points = degree + 2}), options),
            x};
  }

  /// Each direction has a grid of unknowns, which neighbours share across that direction.
  IndexTable edges() const {
    IndexTable indices("indices", elements(), 3 * degree * (degree + 1) * (degree + 1));
    const int along = cells * degree;
    int* next = indices.data();
    for (int block = 0; block < 3 * elements(); ++block) {
      const int d = block % 3;
      for (int node = 0; node < indices.extent_int(1) / 3; ++node, ++next) {
        *next = d * along * (along + 1) * (along + 1);
        for (int axis = 0, rest = node, stride = 1; axis < 3; ++axis) {
          const int closes = axis == d ? 0 : 1;
          *next += (cell(block / 3)[axis] * degree + rest % (degree + closes)) * stride;
          rest /= degree + closes;
          stride *= along + closes;
        }
      }
    }
    return indices;
  }

  IndexTable pairs() const {
    IndexTable rows("pairs", 3 * cells * cells * (cells - 1), 4);
    int* next = rows.data();
    for (int e = 0; e < elements(); ++e) {
      for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= cells) {
        if (cell(e)[axis] + 1 < cells) {
          next = std::copy_n(std::array{e, 2 * axis + 1, e + stride, 2 * axis}.begin(), 4, next);
        }
      }
    }
    return rows;
  }

  /// Its bytes are those of the term on the cells.
  void time(benchmark::State& state, const sumfact::Operator<double>& a,
            const IndexTable& indices) const {
    const int points = closed.num_points();
    OperatorCase c{OperatorCase::Physics::poisson, points,
                   decltype(OperatorCase::data)(Arrays<double>::get().in, elements(), map_entries,
                                                points * points * points)};
    std::size_t used = 0;
    c.add_space(degree + 1, indices, a.output_sizes()[0].unknowns, 1, used);
    c.time(state, [&] { a.apply(Exec(), c.spaces[0].x, c.spaces[0].y); });
  }

  int degree;
  int cells;
  sumfact::Options options;
  sumfact::Basis1D closed;
};

void time_curl_curl(benchmark::State& state, const Cube& cube) {
  const auto open = sumfact::lagrange(
      {.nodes = cube.degree, .points = cube.degree + 2, .node_rule = sumfact::Rule::gauss});
  const IndexTable indices = cube.edges();
  const auto u = sumfact::field<Electric>(
      sumfact::VectorBasis<double>::nedelec(Exec(), 3, cube.closed, open, cube.options),
      sumfact::Restriction<>(Exec(), indices, indices.data()[indices.size() - 1] + 1));
  cube.time(state,
            sumfact::make_operator(Exec(), cube.geometry(), inputs(u), outputs(u), Unchanged{}),
            indices);
}

void time_diffusion(benchmark::State& state, const Cube& cube, bool with_faces) {
  const sumfact::TensorBasis<double> basis(Exec(), 3, cube.closed, cube.options);
  const IndexTable indices("indices", cube.elements(), basis.num_nodes());
  std::iota(indices.data(), indices.data() + indices.size(), 0);
  const sumfact::Restriction<> all(Exec(), indices, std::ssize(indices));
  const auto mesh = cube.geometry();
  const auto u = sumfact::field<Flux, sumfact::SizeRange<2, 7>>(basis, all);
  sumfact::Operator<double> a =
      sumfact::make_operator(Exec(), mesh, inputs(u), outputs(u), Unchanged{});
  if (with_faces) {
    const auto trace = sumfact::field<Trace>(basis, all);
    a = a + sumfact::make_operator(Exec(), mesh.interior(Exec(), cube.pairs()), inputs(trace),
                                   outputs(trace), InteriorPenalty{10});
  }
  cube.time(state, a, indices);
}

}  // namespace

void add_vectors_and_faces() {
  for (const OperatorEntrant& entrant : operator_entrants({})) {
    for (int degree = 1; degree <= 6 && !entrant.libceed; ++degree) {
      const std::string rest =
          sumfact::detail::text("/degree-", degree, "/operator/", entrant.name);
      const Cube cube(degree, entrant.path);
      add("curl-curl" + rest, [=](benchmark::State& state) { time_curl_curl(state, cube); });
      add("dg-cells" + rest, [=](benchmark::State& state) { time_diffusion(state, cube, false); });
      add("dg-cells-and-faces" + rest,
          [=](benchmark::State& state) { time_diffusion(state, cube, true); });
    }
  }
}

}  // namespace bench
