// The verbs of a dense basis on the matrix cores. Each item is one line of MatrixCore.
//
// A block sums some rows at a time for all its items, and for those passes through the columns. The
// inputs, the matrix and the result all go through LDS, so that the accesses to memory coalesce.
#pragma once

#include "basis/kernels/dense_core_plan.hpp"
#include "basis/kernels/matrix_core.hpp"

namespace sumfact::hip::detail {

/// One thread's part in the kernel. `Kernel` gives the constant DenseCorePlan `plan`.
template <class Kernel>
class DenseCores {
  using Core = MatrixCore<Kernel::plan.wave>;

  static constexpr int sets = DenseCorePlan::sets;
  static constexpr int threads = Kernel::plan.threads;
  static constexpr int items = Kernel::plan.items();
  static constexpr int rows = Kernel::plan.rows;
  static constexpr int columns = Kernel::plan.columns;
  static constexpr int all_rows = Kernel::plan.out.size();
  static constexpr int all_columns = Kernel::plan.in.size();
  static constexpr int stored_rows = Kernel::plan.stored_rows();

  using Sums = double[rows / Core::rows][sets][Core::slots];

 public:
  /// `matrix` lies in MatrixBlocks.
  __device__ DenseCores(const Chunk<double>& chunk, const double* matrix, double* tile)
      : chunk_(chunk), matrix_(matrix), tile_(tile), thread_(static_cast<int>(threadIdx.x)) {
    __builtin_assume(thread_ >= 0 && thread_ < threads);
  }

  __device__ __forceinline__ void run() const {
    SUMFACT_UNROLL_BY(1)
    for (int row = 0; row < all_rows; row += rows) {
      Sums sums = {};
      Share share{};
      load(row, 0, share);
      SUMFACT_UNROLL_BY(1)
      for (int column = 0; column < all_columns; column += columns) {
        __syncthreads();
        write_tiles(share);
        __syncthreads();
        if (column + columns < all_columns) {  // These arrive during the products.
          load(row, column + columns, share);
        }
        multiply(sums);
      }
      repeat<divide_up(rows, stored_rows)>([&](int part) { store(row, part * stored_rows, sums); });
    }
  }

 private:
  /// In Order::entries a thread takes the same entry of each of its items, which spares it most of
  /// the arithmetic of addresses. This many threads lie across `count` entries.
  __device__ static constexpr int lanes_for(int count) {
    return Kernel::plan.order == Order::entries ? round_up(count, 16) : count;
  }

  __device__ static constexpr int share_of(int count) { return items * lanes_for(count) / threads; }

  /// What a thread brings to the tiles.
  struct Share {
    double inputs[share_of(columns)];
    double entries[divide_up(rows * columns, threads)];
  };

  /// Calls `visit(k, item, entry)` on this thread's share of `Count` entries of each item, so that
  /// neighbouring threads take neighbours in the user's arrays.
  template <int Count, class Visit>
  __device__ __forceinline__ void each_entry(const Visit& visit) const {
    constexpr int lanes = lanes_for(Count);
    repeat<share_of(Count)>([&](int k) {
      if constexpr (Kernel::plan.order == Order::items) {
        visit(k, modulo(thread_, items), quotient(thread_, items) + k * (threads / items));
      } else if (modulo(thread_, lanes) < Count) {
        visit(k, quotient(thread_, lanes) + k * (threads / lanes), modulo(thread_, lanes));
      }
    });
  }

  /// Calls `visit(k, number)` on this thread's share of the tile of the matrix.
  template <class Visit>
  __device__ __forceinline__ void each_matrix_entry(const Visit& visit) const {
    repeat<divide_up(rows * columns, threads)>([&](int k) {
      if (thread_ < rows * columns - k * threads) {
        visit(k, thread_ + k * threads);
      }
    });
  }

  /// Inputs past the end are zero, so the entries of the matrix that go with them need only be
  /// finite. Those past its end repeat the last.
  __device__ __forceinline__ void load(int row, int column, Share& share) const {
    constexpr DenseSide side = Kernel::plan.in;
    constexpr MatrixBlocks whole{all_rows, all_columns};
    each_entry<columns>([&](int k, int item, int entry) {
      const bool exists = item < chunk_.items && column + entry < all_columns;
      share.inputs[k] =
          exists ? chunk_.in.data[item * chunk_.in.item + side.offset(chunk_.in, column + entry)]
                 : 0;
    });
    each_matrix_entry([&](int k, int number) {
      constexpr int run = MatrixBlocks::rows * columns;
      const int offset = whole.offset(row, column) + modulo(number, run) +
                         quotient(number, run) * whole.offset(MatrixBlocks::rows, 0);
      share.entries[k] = matrix_[smaller(offset, whole.size() - 1)];
    });
  }

  __device__ __forceinline__ double* matrix_tile() const {
    return tile_ + items * DenseCorePlan::pitch(columns);
  }

  __device__ __forceinline__ void write_tiles(const Share& share) const {
    each_entry<columns>([&](int k, int item, int entry) {
      tile_[item * DenseCorePlan::pitch(columns) + entry] = share.inputs[k];
    });
    each_matrix_entry([&](int k, int number) { matrix_tile()[number] = share.entries[k]; });
  }

  /// This thread's first entry of its item of a set, in a tile with `Count` entries of each.
  template <int Count>
  __device__ __forceinline__ double* own_entries(int set) const {
    const int item = sets * Core::first_line(thread_) + set * Core::lines + Core::line(thread_);
    return tile_ + item * DenseCorePlan::pitch(Count) + Core::part(thread_);
  }

  __device__ __forceinline__ void multiply(Sums& sums) const {
    constexpr MatrixBlocks blocks{rows, columns};
    const double* const entries =
        matrix_tile() + blocks.offset(Core::row(thread_), Core::part(thread_));
    repeat<columns / Core::parts>([&](int step) {
      double inputs[sets];
      repeat<sets>([&](int set) { inputs[set] = own_entries<columns>(set)[Core::parts * step]; });
      repeat<rows / Core::rows>([&](int band) {
        Core::add_products(entries[blocks.offset(band * Core::rows, Core::parts * step)], inputs,
                           sums[band]);
      });
    });
  }

  /// Writes or adds the sums from number `first` on, as many as pass through LDS at a time.
  __device__ __forceinline__ void store(int row, int first, const Sums& sums) const {
    constexpr DenseSide side = Kernel::plan.out;
    __syncthreads();
    repeat<stored_rows / Core::parts>([&](int k) {
      const int slot = first / Core::parts + k;
      repeat<sets>([&](int set) {
        if (slot < rows / Core::parts) {
          own_entries<stored_rows>(set)[Core::parts * k] =
              sums[slot / Core::slots][set][slot % Core::slots];
        }
      });
    });
    __syncthreads();
    double results[share_of(stored_rows)];
    const auto each_output = [&](const auto& visit) {
      each_entry<stored_rows>([&](int k, int item, int entry) {
        if (item < chunk_.items && first + entry < rows && row + first + entry < all_rows) {
          visit(results[k],
                chunk_.out
                    .data[item * chunk_.out.item + side.offset(chunk_.out, row + first + entry)]);
        }
      });
    };
    each_entry<stored_rows>([&](int k, int item, int entry) {
      results[k] = tile_[item * DenseCorePlan::pitch(stored_rows) + entry];
    });
    if (chunk_.update == Update::add) {
      each_output([](double& result, const double& old) { result += old; });
    }
    each_output([](const double& result, double& target) { target = result; });
  }

  Chunk<double> chunk_;
  const double* matrix_;
  double* tile_;
  int thread_;
};

template <class Kernel>
__device__ __forceinline__ void run_dense_cores(const Batch<double>& batch, const double* matrix) {
  __shared__ Lds<double, Kernel::plan.lds_size()> tile;
  constexpr int items = Kernel::plan.items();  // Else AMD's kernel would load the plan from memory.
  DenseCores<Kernel>(batch.chunk(blockIdx.y, blockIdx.x, items), matrix, tile).run();
}

}  // namespace sumfact::hip::detail

/// Defines the kernel `name`, as SUMFACT_DENSE_KERNEL does.
#define SUMFACT_DENSE_CORE_KERNEL(name, Kernel)                                               \
  __global__ __launch_bounds__(Kernel::plan.threads, DenseCorePlan::min_occupancy) void name( \
      const Batch<double> batch, const double* __restrict__ matrix) {                         \
    run_dense_cores<Kernel>(batch, matrix);                                                   \
  }
