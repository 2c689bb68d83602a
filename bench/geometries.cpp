// Operators on a Geometry, with vector bases and faces too, on the cube of the bake-off problems.
#include <array>
#include <numeric>

#include "applications/cube.hpp"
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

/// The geometry of a trilinear mesh has only the corners of the curved one.
enum class Cells { affine, trilinear, curved };

/// A cube whose maps take half of `call_bytes`, with degree + 2 points on an axis.
struct Cube {
  Cube(int field_degree, sumfact::Path path)
      : degree(field_degree),
        cells(static_cast<int>(std::cbrt(call_bytes / 16.0 / map_entries)) / (degree + 2)),
        options{.path = path},
        closed(sumfact::lagrange({.nodes = degree + 1, .points = degree + 2})) {}

  int elements() const { return cells * cells * cells; }
  std::array<int, 3> cell(int e) const { return {e % cells, e / cells % cells, e / cells / cells}; }

  sumfact::Geometry<double, 3> geometry(Cells kind = Cells::curved) const {
    const int p = kind == Cells::curved ? 3 : 2;
    const sumfact::TensorBasis<double> shape(
        Exec(), 3, sumfact::lagrange({.nodes = p, .points = degree + 2}), options);
    if (kind == Cells::affine) {
      const Kokkos::View<double***, Kokkos::LayoutRight, Kokkos::HostSpace> x("x", elements(), 3,
                                                                              8);
      for (int k = 0; k < std::ssize(x); ++k) {
        x.data()[k] = cell(k / 24)[k / 8 % 3] + (k % 8 >> k / 8 % 3 & 1);
      }
      return {Exec(), shape, x};
    }
    const bakeoff::Mesh mesh = bakeoff::make_mesh(p - 1, cells);
    const Kokkos::View<double***> x("x", elements(), 3, p * p * p);
    sumfact::Restriction<>(Exec(), mesh.indices, mesh.unknowns())
        .gather(Exec(), mesh.coordinates, x);
    return {Exec(), shape, x};
  }

  IndexTable edges() const {
    IndexTable indices("indices", elements(), 3 * degree * (degree + 1) * (degree + 1));
    sumfact::command::Cube::list_edges(cells, degree, indices.data());
    return indices;
  }

  IndexTable pairs() const {
    IndexTable rows("pairs", 3 * cells * cells * (cells - 1), 4);
    sumfact::command::Cube::list_pairs(cells, rows.data());
    return rows;
  }

  /// A case with `entries` scalars at each point, and one field that has these nodes.
  OperatorCase case_of(const IndexTable& indices, int entries) const {
    const int points = closed.num_points();
    OperatorCase c{OperatorCase::Physics::poisson, points,
                   decltype(OperatorCase::data)(Arrays<double>::get().in, elements(), entries,
                                                points * points * points)};
    std::size_t used = 0;
    c.add_space(degree + 1, indices, indices.data()[indices.size() - 1] + 1, 1, used);
    return c;
  }

  /// Its bytes are those of a term on the cells that reads `entries` scalars at each point.
  void time(benchmark::State& state, const sumfact::Operator<double>& a, const IndexTable& indices,
            int entries = map_entries) const {
    const OperatorCase c = case_of(indices, entries);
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
  const auto u = sumfact::field<Electric, sumfact::SizeRange<2, 7>>(
      sumfact::VectorBasis<double>::nedelec(Exec(), 3, cube.closed, open, cube.options),
      sumfact::Restriction<>(Exec(), indices, indices.data()[indices.size() - 1] + 1));
  cube.time(state,
            sumfact::make_operator(Exec(), cube.geometry(), inputs(u), outputs(u), Unchanged{}),
            indices);
}

/// libCEED has H(curl) only as dense tables. It reads 12 scalars at a point, and is counted in the
/// bytes of sumfact's operator, so that shares compare as times do.
void time_dense_curl_curl(benchmark::State& state, const Cube& cube,
                          const OperatorEntrant& entrant) {
  const IndexTable indices = cube.edges();
  OperatorCase dense = cube.case_of(indices, 12);
  dense.physics = OperatorCase::Physics::curl_curl;
  cube.case_of(indices, map_entries).time(state, entrant.libceed(dense));
}

sumfact::Operator<double> laplacian(const sumfact::Geometry<double, 3>& mesh,
                                    const sumfact::TensorBasis<double>& basis,
                                    const sumfact::Restriction<>& restriction) {
  const auto u = sumfact::field<Flux, sumfact::SizeRange<2, 9>>(basis, restriction);
  return sumfact::make_operator(Exec(), mesh, inputs(u), outputs(u), Unchanged{});
}

/// It is counted in the bytes of BP3, which has 6 scalars at each point.
void time_laplacian(benchmark::State& state, const Cube& cube, Cells kind) {
  const bakeoff::Mesh mesh = bakeoff::make_mesh(cube.degree, cube.cells);
  const IndexTable indices = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), mesh.indices);
  cube.time(state,
            laplacian(cube.geometry(kind), {Exec(), 3, cube.closed, cube.options},
                      {Exec(), indices, mesh.unknowns()}),
            indices, 6);
}

void time_diffusion(benchmark::State& state, const Cube& cube, bool with_faces) {
  const sumfact::TensorBasis<double> basis(Exec(), 3, cube.closed, cube.options);
  const IndexTable indices("indices", cube.elements(), basis.num_nodes());
  std::iota(indices.data(), indices.data() + indices.size(), 0);
  const sumfact::Restriction<> all(Exec(), indices, std::ssize(indices));
  const auto mesh = cube.geometry();
  sumfact::Operator<double> a = laplacian(mesh, basis, all);
  if (with_faces) {
    const auto trace = sumfact::field<Trace, sumfact::SizeRange<2, 7>>(basis, all);
    a = a + sumfact::make_operator(Exec(), mesh.interior(Exec(), cube.pairs()), inputs(trace),
                                   outputs(trace), InteriorPenalty{10});
  }
  cube.time(state, a, indices);
}

}  // namespace

void add_geometries() {
  using benchmark::State;
  for (const OperatorEntrant& entrant : operator_entrants({})) {
    for (int degree = 1; degree <= 8; ++degree) {
      const std::string rest =
          sumfact::detail::text("/degree-", degree, "/operator/", entrant.name);
      const Cube cube(degree, entrant.path);
      if (entrant.libceed) {
        if (degree <= 6 && entrant.name.starts_with("libceed")) {
          add("curl-curl" + rest,
              [=](State& state) { time_dense_curl_curl(state, cube, entrant); });
        }
        continue;
      }
      add("affine" + rest, [=](State& state) { time_laplacian(state, cube, Cells::affine); });
      add("trilinear" + rest, [=](State& state) { time_laplacian(state, cube, Cells::trilinear); });
      add("curved" + rest, [=](State& state) { time_laplacian(state, cube, Cells::curved); });
      if (degree <= 6) {
        add("curl-curl" + rest, [=](State& state) { time_curl_curl(state, cube); });
        add("dg-cells" + rest, [=](State& state) { time_diffusion(state, cube, false); });
        add("dg-cells-and-faces" + rest, [=](State& state) { time_diffusion(state, cube, true); });
      }
    }
  }
}

}  // namespace bench
