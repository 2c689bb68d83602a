// The kernels that sort the cells of a mesh into kinds, judge them, and store their maps.
#pragma once

#include <sumfact/detail/kernels/line.hpp>

#include "geometry/jacobian.hpp"
#include "geometry/sampler.hpp"

namespace sumfact::detail {

/// The affine or the multilinear map that fits the sampled nodes of a cell best.
template <class Scalar, int Dim>
struct CellFit {
  static constexpr int sets = 1 << Dim;

  const MeshShape<Scalar>& mesh;
  Index element;
  Tensor<Frame, Dim> frames;
  Tensor<double, sets, Dim> coefficients;  ///< As MapEntries has them, but from the origin.

  KOKKOS_FUNCTION CellFit(const MeshShape<Scalar>& shape, Index cell, MapKind kind)
      : mesh(shape),
        element(cell),
        frames(tabulate<Dim>([&](int i) { return mesh.frame(cell, i, mesh.tables.first_node); })) {
    const double* const fit = mesh.tables.fits + (kind == MapKind::affine ? 0 : sets * sets);
    for (int k = 0; k < sets; ++k) {
      coefficients += outer(tabulate<sets>([&](int set) { return fit[set * sets + k]; }),
                            local(mesh.tables.samples[k]));
    }
  }

  KOKKOS_FUNCTION Tensor<double, Dim> local(int node) const {
    return tabulate<Dim>([&](int i) { return mesh.from(frames[i].origin, element, i, node); });
  }

  KOKKOS_FUNCTION double monomial(int set, int node) const {
    return mesh.tables.monomials[set * mesh.tables.nodes + node];
  }

  KOKKOS_FUNCTION Tensor<double, Dim, Dim> jacobian_at_centre() const {
    return tabulate<Dim, Dim>([&](int i, int a) { return coefficients[1 << a][i]; });
  }

  KOKKOS_FUNCTION Tensor<double, Dim, Dim> jacobian_at(int node) const {
    return tabulate<Dim, Dim>([&](int i, int a) {
      return sum_over<sets>([&](int set) {
        return (set >> a & 1) == 0 ? 0 : coefficients[set][i] * monomial(set ^ 1 << a, node);
      });
    });
  }

  /// Whether all nodes lie on the fitted map, to the rounding of their coordinates. Far from the
  /// origin that rounding can be a visible part of the element, and smoothing it away would part
  /// the element from its neighbours. So no more than half of the digits of its thickness may be
  /// lost.
  KOKKOS_FUNCTION bool matches() const {
    const Jacobian<Dim> centre(jacobian_at_centre(), MapKind::curved);
    const Tensor<double, Dim> areas = row_sums(centre.minors);
    double largest_area = 0;
    repeat<Dim>([&](int i) { largest_area = larger(largest_area, areas[i]); });
    const double visible = std::sqrt(epsilon_of<Scalar>) * std::abs(centre.det) / largest_area;
    const auto tolerances = tabulate<Dim>([&](int i) {
      return mesh.tables.fit_error * frames[i].extent +
             smaller(4 * epsilon_of<Scalar> * frames[i].largest, visible);
    });
    bool all_match = true;
    for (int node = 0; all_match && node < mesh.tables.nodes; ++node) {
      const Tensor<double, Dim> miss = local(node) - sum_over<sets>([&](int set) {
                                         return monomial(set, node) * coefficients[set];
                                       });
      repeat<Dim>([&](int i) { all_match = all_match && std::abs(miss[i]) <= tolerances[i]; });
    }
    return all_match;
  }

  /// Whether its scaled Jacobian, which is det J over the lengths of the columns, is very small.
  /// Below three dimensions a cofactor is a single entry, and nothing can cancel in it.
  KOKKOS_FUNCTION bool is_skewed() const {
    constexpr double most_loss = 64;
    const Tensor<double, Dim> lengths = row_sums(transpose(jacobian_at_centre()));
    double box = 1;
    repeat<Dim>([&](int a) { box *= lengths[a]; });
    return Dim == 3 && box > most_loss * std::abs(det(jacobian_at_centre()));
  }
};

/// Gives each cell the simplest kind that it is. Most curved ones show that at their second node.
template <class Scalar, int Dim>
struct SortCells {
  MeshShape<Scalar> mesh;
  MapHandle* handles;

  [[gnu::flatten]] KOKKOS_FUNCTION void operator()(Index e) const {
    handles[e] = MapHandle::of(0, kind_of(e));
  }

  KOKKOS_FUNCTION MapKind kind_of(Index e) const {
    const CellFit<Scalar, Dim> affine(mesh, e, MapKind::affine);
    if (affine.matches()) {
      return MapKind::affine;
    }
    if (affine.is_skewed()) {
      return MapKind::skewed;
    }
    return Dim > 1 && CellFit<Scalar, Dim>(mesh, e, MapKind::multilinear).matches()
               ? MapKind::multilinear
               : MapKind::curved;
  }
};

/// Unlike MapKind::skewed, this counts affine cells too.
template <class Scalar>
struct CountSkewed {
  MeshShape<Scalar> mesh;

  KOKKOS_FUNCTION void operator()(Index e, Index& count) const {
    count += CellFit<Scalar, 3>(mesh, e, MapKind::affine).is_skewed() ? 1 : 0;
  }
};

/// Finds the coefficients of each cell of a quadratic mesh in 3D.
template <class Scalar>
struct FitQuadratics {
  MeshShape<Scalar> mesh;
  QuadraticFit fit;
  Scalar* coefficients;

  KOKKOS_FUNCTION void operator()(Index e) const {
    SUMFACT_UNROLL_BY(1)
    for (int i = 0; i < 3; ++i) {
      const double origin = mesh.at(e, i, 0);
      double entries[27];
      repeat<27>([&](int node) { entries[node] = mesh.at(e, i, node) - origin; });
      repeat<3>([&](int axis) {
        const int stride = power(3, axis);
        repeat<9>([&](int k) {
          const Strided<double*> line{entries + k % stride + k / stride * 3 * stride, stride};
          multiply_line<double>(FixedTable<const double*, 3, 3>{fit.matrices[axis]}, line, line,
                                Update::overwrite);
        });
      });
      repeat<27>([&](int k) {
        coefficients[e * quadratic_size(3) + 3 * k + i] = static_cast<Scalar>(entries[k]);
      });
    }
  }
};

/// Does all for a cell that is not done at each point. A row is a cell, and its entries are the
/// corners.
template <class Scalar, int Dim>
struct MapCells {
  Samples<Scalar> chunk;
  MapTarget<Scalar> target;
  bool has_moved;  ///< The cells then keep the orientations that they had.

  template <class AnyStrip>
  KOKKOS_FUNCTION void operator()(const AnyStrip& strip) const {
    const Index e = chunk.first + strip.row;
    const MapKind kind = target.handles[e].kind();
    if (kind == MapKind::affine) {
      return strip.start == 0 ? map_affine(strip.row) : void();
    }
    const double det = Jacobian<Dim>(chunk.template jacobian<Dim>(strip.row, 0), kind).det;
    if (strip.start == 0) {
      orient(e, det);
      if (kind == MapKind::multilinear) {
        map_multilinear(e);
      }
    }
    for (auto corner = static_cast<int>(strip.start); corner < strip.start + strip.count;
         ++corner) {
      judge_corner(strip.row, kind, corner, det);
    }
  }

  KOKKOS_FUNCTION double orient(Index e, double det) const {
    if (!has_moved) {
      target.orientations[e] = det < 0 ? -1 : 1;
    }
    return target.orientations[e];
  }

  KOKKOS_FUNCTION void map_affine(Index k) const {
    const Index e = chunk.first + k;
    const CellFit<Scalar, Dim> fit(chunk.mesh, e, MapKind::affine);
    const Jacobian<Dim> j(fit.jacobian_at_centre(), MapKind::affine);
    const auto noise = noise_of<Scalar>(chunk.template largest<Dim>(k), chunk.elements.gains);
    target.report(e, j.defect(noise, orient(e, j.det), target.range), 0, 0);
    Scalar* const map = target.entries + target.handles[e].start();
    const auto put = [&](int number, double value) { map[number] = static_cast<Scalar>(value); };
    j.store(target.layout, MapKind::affine, 0, put);
    repeat<Dim>([&](int i) {
      put(target.layout.position(i), fit.frames[i].origin + fit.coefficients[0][i]);
    });
  }

  KOKKOS_FUNCTION void map_multilinear(Index e) const {
    const CellFit<Scalar, Dim> fit(chunk.mesh, e, MapKind::multilinear);
    Scalar* const map = target.entries + target.handles[e].start();
    repeat<(Dim << Dim)>([&](int k) {
      const int set = k / Dim;
      const int i = k % Dim;
      map[target.layout.coefficient(set, i)] =
          static_cast<Scalar>(fit.coefficients[set][i] + (set == 0 ? fit.frames[i].origin : 0));
    });
  }

  /// A cell whose nodes are in another order may have one sign of det J at a few points, but not at
  /// its corners. A corner may be collapsed or flat, also in a mesh that was saved with few digits.
  KOKKOS_FUNCTION void judge_corner(Index k, MapKind kind, int corner, double first_det) const {
    const MeshShape<Scalar>& mesh = chunk.mesh;
    const Index e = chunk.first + k;
    Tensor<double, Dim, Dim> matrix;
    if (mesh.tables.corner_starts != nullptr) {
      matrix = tabulate<Dim, Dim>([&](int i, int a) {
        return mesh.at_corner(corner, 1 + a, [&](int node) { return chunk.nodal(k, i, node); });
      });
    } else if (kind == MapKind::multilinear && mesh.tables.sums_to_one) {
      matrix = CellFit<Scalar, Dim>(mesh, e, kind).jacobian_at(mesh.tables.samples[corner]);
    }
    constexpr double flat = 1e-4;
    const Jacobian<Dim> j(matrix, kind);
    const double zero =
        j.rounding(noise_of<Scalar>(chunk.template largest<Dim>(k), mesh.tables.corner_gains)) +
        flat * std::abs(first_det);
    if ((first_det < 0 ? -j.det : j.det) < -zero) {
      target.report(e, Defect::inverted_at_corner, 0, corner);
    }
  }
};

/// Judges each point of a cell that is not affine, and stores what its kind keeps at each point. If
/// any point is pinned, a second loop makes the positions exact. A row is a cell, and its entries
/// are the points.
template <class Scalar, int Dim>
struct MapCellPoints {
  Samples<Scalar> chunk;
  MapTarget<Scalar> target;

  template <class AnyStrip>
  KOKKOS_FUNCTION void operator()(const AnyStrip& strip) const {
    const Index e = chunk.first + strip.row;
    const MapKind kind = target.handles[e].kind();
    if (kind == MapKind::curved) {
      map_points<MapKind::curved>(strip);
    } else if (kind == MapKind::skewed) {
      map_points<MapKind::skewed>(strip);
    } else if (kind == MapKind::multilinear) {
      map_points<MapKind::multilinear>(strip);
    }
    if (chunk.elements.pins != nullptr) {
      for (Index q = strip.start; q < strip.start + strip.count; ++q) {
        repeat<Dim>([&](int i) { target.put_position(e, i, q, chunk.position(strip.row, i, q)); });
      }
    }
  }

  template <MapKind kind, class AnyStrip>
  KOKKOS_FORCEINLINE_FUNCTION void map_points(const AnyStrip& strip) const {
    const Index k = strip.row;
    const Index e = chunk.first + k;
    const Index points = target.points;
    const auto noise = noise_of<Scalar>(chunk.template largest<Dim>(k), chunk.elements.gains);
    const auto origin = tabulate<Dim>([&](int i) { return chunk.frame(k, i).origin; });
    const double sign = target.orientations[e];
    const MapRange range = target.range;
    Scalar* const map = target.entries + target.handles[e].start();
    Index sound = 0;
    SUMFACT_INDEPENDENT_ITERATIONS
    for (Index q = strip.start; q < strip.start + strip.count; ++q) {
      const Jacobian<Dim> j(chunk.template jacobian<Dim>(k, q), kind);
      sound += j.is_sound(noise, sign, range) ? 1 : 0;
      if constexpr (kind != MapKind::multilinear) {
        constexpr MapEntries layout{Dim, MeshPart::cells};
        const auto put = [&](int number, double value) {
          map[number * points + q] = static_cast<Scalar>(value);
        };
        const auto x = origin + tabulate<Dim>([&](int i) { return chunk.value(k, i, q); });
        j.store(layout, kind, 0, put);
        repeat<Dim>([&](int i) { put(layout.position(i), x[i]); });
      }
    }
    for (Index q = strip.start; sound < strip.count && q < strip.start + strip.count; ++q) {
      const Jacobian<Dim> j(chunk.template jacobian<Dim>(k, q), kind);
      target.report(e, j.defect(noise, sign, range), 0, q);
    }
  }
};

}  // namespace sumfact::detail
