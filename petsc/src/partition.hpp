// Has DMPlex spread a mesh over the ranks and refine it, and makes the shapes of the cells follow.
#pragma once

#include "shapes.hpp"

namespace sumfact::detail {

/// All members are collective.
struct Partition {
  Handle<DM> dm;  ///< It has the topology and the labels. Its coordinates mean nothing.
  CellShapes shapes;

  /// Copies the topology and these labels of `source`, which is null on a rank that has no cell.
  /// If `is_spread`, the source is on `comm` itself, and its ranks share points.
  Partition(MPI_Comm comm, DM source, bool is_spread, std::span<const std::string> labels,
            CellShapes own);

  MPI_Comm comm() const { return PetscObjectComm(reinterpret_cast<PetscObject>(DM{dm})); }

  /// Gives each rank its share of the cells, unless they nearly have that.
  void balance();

  /// Splits each cell into 4 or 8.
  void refine();

  /// Gives each rank a copy of the cells that lie across its faces.
  void add_neighbours();

 private:
  /// `moves` has a leaf for each point of `next`. Both are null if DMPlex had nothing to do.
  void follow(const Handle<DM>& next, PetscSF moves);
};

}  // namespace sumfact::detail
