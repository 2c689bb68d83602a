// The SIMD mapping. A level is a tile of packs, and one thread does all of its lines.
#include <algorithm>

#include <sumfact/detail/message.hpp>
#include <sumfact/detail/through_points.hpp>

#include "simd/products.hpp"
#include "simd/program.hpp"

namespace sumfact::detail::simd {
namespace {

/// Writes down a sweep instead of running it.
template <class Scalar, int Dim>
class Recorder {
 public:
  static constexpr int dim = Dim;

  Recorder(const TensorTables<Scalar>& tables, Op op)
      : shape_(tables.shape()), axes_(tables.axes()) {
    program.sides = sides_of({dim, shape_.num_nodes(), shape_.num_points()}, op);
    std::fill_n(tiles_, dim + 1, none);
    if (differentiates(op) && !shape_.collocated && cheaper_through_points(shape_)) {
      collocated_ = collocated_axes(axes_);
    }
    const bool direct = differentiates(op) && collocated_.empty();
    if (flow_of(op) == Flow::forward) {
      tiles_[0] = gather(0, 0);
      direct ? sweep<Op::grad>(*this) : sweep<Op::interp>(*this);
    } else {
      direct ? sweep<Op::grad_transpose>(*this) : sweep<Op::interp_transpose>(*this);
      program.steps.emplace_back(Scatter{move(0, 0, tiles_[0])});
    }
  }

  template <class Step>
  void contract(Step /*step*/) {
    contract(Step::flow, Step::axis, Step::factor, Step::direction, Step::update);
  }

  Program<Scalar> program;

 private:
  static constexpr int none = -1;

  void contract(Flow flow, int axis, Factor factor, int direction, Update update) {
    const bool forward = flow == Flow::forward;
    const bool last = axis + 1 == dim;
    int& from = tiles_[forward ? axis : axis + 1];
    int& to = tiles_[forward ? axis + 1 : axis];
    if (last && !forward) {
      read_points(direction);
    }
    const Product<Scalar> product =
        product_of<Scalar>(axes_[axis], factor, flow, shape_.lines(axis), shape_.size(axis, axis));
    // The higher derivatives come back for what a derivative has read.
    const bool spent = !forward || last || factor == Factor::interp;
    if (product.multiply == nullptr) {
      to = from;
    } else if (update == Update::add) {
      record(product, from, to, update);
    } else {
      to = multiply(product, from, spent);
    }
    if (spent) {
      from = none;
    }
    if (last && forward) {
      write_points(direction);
    }
  }

  void write_points(int direction) {
    if (collocated_.empty()) {
      program.steps.emplace_back(Scatter{move(dim, direction, tiles_[dim])});
    } else {
      for (int d = 0; d < dim; ++d) {
        const int to = multiply(derivative(Flow::forward, d), tiles_[dim], d + 1 == dim);
        program.steps.emplace_back(Scatter{move(dim, d, to)});
      }
    }
    tiles_[dim] = none;
  }

  void read_points(int direction) {
    if (collocated_.empty()) {
      tiles_[dim] = gather(dim, direction);
    } else {
      tiles_[dim] = gather(dim, 0);
      tiles_[dim] = multiply(derivative(Flow::transposed, 0), tiles_[dim], true);
      for (int d = 1; d < dim; ++d) {
        record(derivative(Flow::transposed, d), gather(dim, d), tiles_[dim], Update::add);
      }
    }
  }

  /// Returns the tile.
  int gather(int level, int direction) {
    const int tile = free_tile(shape_.size(level));
    program.steps.emplace_back(Gather{move(level, direction, tile)});
    return tile;
  }

  Product<Scalar> derivative(Flow flow, int axis) const {
    return product_of<Scalar>(collocated_[axis], Factor::grad, flow,
                              shape_.num_points() / shape_.points[axis], shape_.size(dim, axis));
  }

  /// Returns the tile of the result. It takes the place of a `spent` input, which halves the cache
  /// that a sweep needs. If it is larger it starts earlier by as much, so that no line overwrites
  /// those yet to be read.
  int multiply(const Product<Scalar>& product, int from, bool spent) {
    const int growth = larger(0, product.rows - product.columns) * product.lines(1);
    const bool in_place =
        spent && product.has_fixed_size() && growth <= from % shape_.largest_size();
    const int to = in_place ? from - growth : free_tile(product.rows * product.lines(1));
    record(product, from, to, Update::overwrite);
    return to;
  }

  void record(Product<Scalar> product, int from, int to, Update update) {
    product.from = from;
    product.to = to;
    product.update = update;
    program.steps.emplace_back(product);
  }

  Move move(int level, int direction, int tile) const {
    return {direction, shape_.size(level), tile, 0, shape_.size(level)};
  }

  /// At the end of the first slot that holds no level.
  int free_tile(int size) {
    const int slot = shape_.largest_size();
    int end = slot;
    while (std::any_of(tiles_, tiles_ + dim + 1,
                       [&](int tile) { return end - slot <= tile && tile < end; })) {
      end += slot;
    }
    program.room = larger(program.room, end);
    return end - size;
  }

  const Shape& shape_;
  const std::vector<Basis1D>& axes_;
  std::vector<Basis1D> collocated_;
  int tiles_[Dim + 1];  // By level.
};

}  // namespace

template <class Scalar>
Kernel<Batch<Scalar>> make_kernel(const TensorTables<Scalar>& tables, Op op) {
  const Shape& shape = tables.shape();
  const Program<Scalar> program = shape.dim == 1   ? Recorder<Scalar, 1>(tables, op).program
                                  : shape.dim == 2 ? Recorder<Scalar, 2>(tables, op).program
                                                   : Recorder<Scalar, 3>(tables, op).program;
  const bool unlisted =
      std::any_of(program.steps.begin(), program.steps.end(), [](const auto& step) {
        const auto* const product = std::get_if<Product<Scalar>>(&step);
        return product != nullptr && !product->has_fixed_size();
      });
  return make_kernel(name_of(shape) + (unlisted ? " with run-time sizes" : ""), program);
}

template Kernel<Batch<float>> make_kernel(const TensorTables<float>&, Op);
template Kernel<Batch<double>> make_kernel(const TensorTables<double>&, Op);

}  // namespace sumfact::detail::simd
