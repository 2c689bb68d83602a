// A solid torus of curved hexahedra.
#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include "node_table.hpp"

struct Torus {
  static constexpr double pi = std::numbers::pi;
  static constexpr double major_radius = 2;
  static constexpr double minor_radius = 1;
  static constexpr double volume = 2 * pi * pi * major_radius * minor_radius * minor_radius;

  /// Cells from the core outwards, around the tube, and around the ring.
  static constexpr int cells[3] = {8, 32, 64};

  static NodeTable mesh(const std::vector<double>& nodes) {
    const int p = static_cast<int>(nodes.size());
    NodeTable table{3, {}};
    for (int cell = 0; cell < cells[0] * cells[1] * cells[2]; ++cell) {
      for (int node = 0; node < p * p * p; ++node) {
        double unit[3];
        for (int d = 0, c = cell, n = node; d < 3; c /= cells[d], n /= p, ++d) {
          unit[d] = (c % cells[d] + (nodes[n % p] + 1) / 2) / cells[d];
        }
        const double r = minor_radius * unit[0];
        const double ring = major_radius + r * std::cos(2 * pi * unit[1]);
        table.coordinates.insert(table.coordinates.end(), {ring * std::cos(2 * pi * unit[2]),
                                                           ring * std::sin(2 * pi * unit[2]),
                                                           r * std::sin(2 * pi * unit[1])});
      }
    }
    return table;
  }
};
