// What hanging nodes cost, and how long it takes to locate points.
#include <cmath>

#include "applications/operators.hpp"
#include "operators.hpp"

namespace bench::real_meshes {
namespace {

using benchmark::State;
using sumfact::command::Cells, sumfact::command::Cube, sumfact::command::Mesh;

template <class Data>
using OnHost = Kokkos::View<Data, Kokkos::LayoutRight, Kokkos::HostSpace>;

/// Nine layers of small cells on one layer of cells that are twice as wide. So a face of the lowest
/// small ones hangs, and those are 11% of all. The unknowns inside the cells come last.
class Slab {
 public:
  Slab(const Cube& like, Cells kind)
      : degree_(like.degree),
        wide_(static_cast<int>(std::sqrt(like.elements() / 37.0))),
        indices("indices", 37 * wide_ * wide_, sumfact::detail::power(degree_ + 1, 3)),
        coordinates("x", indices.extent(0), 3, like.shape(kind).num_nodes()) {
    std::vector<int> numbers(grid_point(0, {0, 0, 12 * degree_}), -1);
    for (const bool is_inside : {false, true}) {
      for (int k = 0; k < std::ssize(indices); ++k) {
        const auto [size, cell] = cell_of(k / indices.extent_int(1));
        std::array<int, 3> at = digits(k % indices.extent_int(1), degree_ + 1);
        if (is_inside == std::ranges::all_of(at, [&](int i) { return i % degree_ != 0; })) {
          std::ranges::transform(at, cell, at.begin(),
                                 [&](int i, int e) { return e * degree_ + i; });
          int& number = numbers[grid_point(size, at)];
          if (number < 0 && size == 1 && at[2] == 0) {
            hang(numbers, at);
          }
          indices.data()[k] = number = number < 0 ? unknowns++ : number;
        }
      }
    }
    place_nodes(like.shape(kind).axis(0).nodes(), kind == Cells::affine ? 0 : 0.05);
  }

 private:
  static std::array<int, 3> digits(int k, int base) {
    return {k % base, k / base % base, k / base / base};
  }

  /// The width of a cell, and its place among those of that width. The wide ones come first.
  std::pair<int, std::array<int, 3>> cell_of(int e) const {
    return e < wide_ * wide_ ? std::pair{2, digits(e, wide_)}
                             : std::pair{1, digits(e - wide_ * wide_, 2 * wide_)};
  }

  int grid_point(int size, const std::array<int, 3>& at) const {
    const int side = 2 * wide_ * degree_ + 1;
    return at[0] + side * (at[1] + side * (at[2] + (size == 1 ? 2 * degree_ : 0)));
  }

  /// The functions of an axis at the nodes of its two halves.
  static sumfact::Basis1D on_halves(int degree) {
    const std::vector<double> nodes = sumfact::lobatto(degree + 1).points;
    sumfact::Quadrature places{{}, std::vector<double>(2 * degree + 1, 1)};
    for (int k = 0; k <= 2 * degree; ++k) {
      const int half = k > degree ? 1 : 0;
      places.points.push_back(half + (nodes[k - half * degree] - 1) / 2);
    }
    return sumfact::lagrange_on(nodes, places);
  }

  /// Makes the next unknown depend on the wide cell below it.
  void hang(const std::vector<int>& numbers, const std::array<int, 3>& at) {
    const auto below = [&](int a) { return std::min(at[a] / (2 * degree_), wide_ - 1); };
    const auto weight = [&](int a, int node) {
      return halves_.interp(at[a] - 2 * degree_ * below(a), node);
    };
    for (int k = 0; k < (degree_ + 1) * (degree_ + 1); ++k) {
      const auto [i, j, none] = digits(k, degree_ + 1);
      rows.push_back(unknowns);
      columns.push_back(
          numbers[grid_point(2, {below(0) * degree_ + i, below(1) * degree_ + j, degree_})]);
      weights.push_back(weight(0, i) * weight(1, j));
    }
  }

  void place_nodes(const std::vector<double>& nodes, double bend) const {
    for (int k = 0; k < coordinates.extent_int(0) * coordinates.extent_int(2); ++k) {
      const int e = k / coordinates.extent_int(2);
      const int node = k % coordinates.extent_int(2);
      const auto [size, cell] = cell_of(e);
      const auto at = digits(node, static_cast<int>(nodes.size()));
      double x[3];
      for (int a = 0; a < 3; ++a) {
        x[a] = (size * (cell[a] + (nodes[at[a]] + 1) / 2) - (a == 2 && size == 2 ? 2 : 0)) / wide_;
      }
      for (int i = 0; i < 3; ++i) {
        coordinates(e, i, node) =
            x[i] + bend * std::sin(3 * x[0] + i) * std::sin(2 * x[1] + 1) * std::sin(3 * x[2] + 2);
      }
    }
  }

  int degree_;
  int wide_;  // The wide cells along an axis.
  sumfact::Basis1D halves_ = on_halves(degree_);

 public:
  OnHost<int**> indices;
  OnHost<double***> coordinates;
  int unknowns = 0;
  std::vector<int> rows;
  std::vector<int> columns;
  std::vector<double> weights;
};

/// Each ratio is to the same operator on the same unknowns, with none of them dependent.
void time_dependents(State& state, const Cube& like, Cells kind) {
  Slab slab(like, kind);
  const Mesh mesh(Exec(), like.shape(kind), slab.coordinates);
  const sumfact::Restriction<> cracked(Exec(), slab.indices, slab.unknowns);
  const auto basis = like.basis(like.degree + 1);
  const auto plain = sumfact::command::poisson(mesh, {basis, cracked});
  const Kokkos::Timer timer;
  const auto conforming = sumfact::command::poisson(
      mesh,
      {basis, cracked.with_dependents(Exec(), OnHost<int*>(slab.rows.data(), slab.rows.size()),
                                      OnHost<int*>(slab.columns.data(), slab.columns.size()),
                                      OnHost<double*>(slab.weights.data(), slab.weights.size()))});
  state.counters["set-up s"] = timer.seconds();
  const Kokkos::View<double*> d("d", slab.unknowns);
  const auto diagonal = [&](const sumfact::Operator<double>& a) {
    return median_seconds([&] { a.diagonal(Exec(), d); }, 5, 1);
  };
  const double seconds = sumfact::command::seconds_of(conforming);
  set_time(state, seconds);
  state.counters["apply"] = seconds / sumfact::command::seconds_of(plain);
  state.counters["diagonal"] = diagonal(conforming) / diagonal(plain);
}

/// Takes each coordinate from [0, 1] to [1 / ratio, 1], so that the widths of the cells differ by
/// that ratio.
void grade(double* coordinates, std::int64_t size, double ratio) {
  Kokkos::parallel_for(
      "grade", size,
      KOKKOS_LAMBDA(std::int64_t k) { coordinates[k] = pow(ratio, coordinates[k] - 1); });
}

/// There are a hundred points for each cell, in no order. A few lie outside.
void time_locate(State& state, double elements, Cells kind, double ratio) {
  const Cube cube(2, sumfact::Path::portable, 64 * elements * 1.03);
  const auto x = cube.coordinates(kind);
  const Kokkos::View<double**, Kokkos::LayoutRight> xyz("xyz", 100 * cube.elements(), 3);
  sumfact::command::fill_randomly(xyz.data(), std::ssize(xyz), 0.5, 0.5);
  if (ratio > 1) {
    grade(x.data(), std::ssize(x), ratio);
    grade(xyz.data(), std::ssize(xyz), ratio);
  }
  const Mesh mesh(Exec(), cube.shape(kind), x);
  std::size_t found = 0;
  set_time(state, median_seconds([&] { found = mesh.locate(Exec(), xyz).rows.size(); },
                                 on_gpu ? 5 : 1, 1));
  state.counters["points"] = static_cast<double>(xyz.extent(0));
  state.counters["found"] = static_cast<double>(found);
}

}  // namespace
}  // namespace bench::real_meshes

void bench::add_real_meshes() {
  using real_meshes::Cells, real_meshes::State, sumfact::detail::text;
  for (const auto& [name, kind] : {std::pair{"affine", Cells::affine}, {"curved", Cells::curved}}) {
    for (const int degree : sumfact::command::listed_degrees) {
      for (const int size : {1, 4}) {
        add(text("hanging/", name, "/size-", size, "/degree-", degree),
            [=, own = kind](State& state) {
              using real_meshes::Cube;
              real_meshes::time_dependents(
                  state, Cube(degree, sumfact::Path::automatic, size * Cube::usual_points), own);
            });
      }
    }
  }
  for (const auto& [name, kind] :
       {std::pair{"order-2", Cells::quadratic}, {"order-3", Cells::curved}}) {
    for (const double ratio : {1.0, 1e6}) {
      for (const double elements : {1e4, 1e5, 1e6}) {
        add(text("locate/", name, ratio > 1 ? "/graded/" : "/even/", elements / (on_gpu ? 1 : 10)),
            [=, own = kind](State& state) {
              real_meshes::time_locate(state, elements / (on_gpu ? 1 : 10), own, ratio);
            });
      }
    }
  }
}
