// The SIMD mapping. A level is a tile of packs, and one thread does all of its lines.
#include <algorithm>
#include <any>

#include <sumfact/detail/message.hpp>
#include <sumfact/detail/packed_tables.hpp>
#include <sumfact/detail/through_points.hpp>

#include "simd/program.hpp"

namespace sumfact::detail::simd {
namespace {

/// One table, with each entry spread over a T.
template <class T, class Scalar>
std::shared_ptr<const void> share_as(const std::vector<Scalar>& values, const TableSlot& slot) {
  const auto table = std::make_shared<std::vector<T>>();
  for (int k = slot.offset; k < slot.end(); ++k) {
    table->push_back(values[k] - T{});
  }
  return {table, table->data()};
}

/// One table of an axis, for lines that are `inner` apart. The identity has no `multiply`.
template <class Scalar>
Product<Scalar> product_of(const Basis1D& axis, Factor factor, Flow flow, int inner) {
  Shape assumed = shape_of({axis});
  const Listing* const listing = find_listing(listings(), assumed, [](const std::any& any) {
    return any.type() == typeid(Multiplies<Scalar>);
  });
  assumed.symmetric &= listing != nullptr;
  const TableSlot slot = table_slot(assumed, flow, 0, factor);
  const auto packed = [&](Flow as) {
    return narrow<Scalar>("TensorBasis", pack_tables({axis}, assumed, as));
  };
  Product<Scalar> product{nullptr, nullptr, slot.rows, slot.columns, 1, inner};
  if (slot.form != Form::identity && listing != nullptr) {
    product.multiply = std::any_cast<Multiplies<Scalar>>(listing->kernels)
                           .functions[index_of(flow)][index_of(slot.form)];
    product.table = share_as<Entry<Scalar>>(packed(flow), slot);
  } else if (slot.form != Form::identity) {
    // The table of one flow, column-major, is that of the other.
    product.multiply = multiply_any_size<Scalar>;
    product.table =
        share_as<Scalar>(packed(flow == Flow::forward ? Flow::transposed : Flow::forward), slot);
  }
  return product;
}

/// For each axis, the basis from points to points whose G is D. Empty unless all have one.
std::vector<Basis1D> collocated_axes(const std::vector<Basis1D>& axes) {
  std::vector<Basis1D> collocated;
  for (const Basis1D& axis : axes) {
    const std::vector<double> derivative = collocated_derivative(axis);
    if (derivative.empty()) {
      return {};
    }
    std::vector<double> identity(derivative.size());
    for (std::size_t k = 0; k < identity.size(); k += axis.points().size() + 1) {
      identity[k] = 1;
    }
    collocated.push_back(
        Basis1D::from_tables(identity, derivative, {axis.points(), axis.weights()}));
  }
  return collocated;
}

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
      program.steps.emplace_back(Gather{move(0, 0, tiles_[0] = free_tile())});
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
    Product<Scalar> product =
        product_of<Scalar>(axes_[axis], factor, flow, shape_.size(axis, axis));
    if (product.multiply == nullptr) {
      to = from;
    } else {
      to = update == Update::add ? to : free_tile();
      multiply(product, shape_.lines(axis), from, to, update);
    }
    // The higher derivatives come back for what a derivative has read.
    if (!forward || last || factor == Factor::interp) {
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
        differentiate(Flow::forward, d, tiles_[dim], free_tile(), Update::overwrite);
        program.steps.emplace_back(Scatter{move(dim, d, free_tile())});
      }
    }
    tiles_[dim] = none;
  }

  void read_points(int direction) {
    tiles_[dim] = free_tile();
    if (collocated_.empty()) {
      program.steps.emplace_back(Gather{move(dim, direction, tiles_[dim])});
    } else {
      for (int d = 0; d < dim; ++d) {
        program.steps.emplace_back(Gather{move(dim, d, free_tile())});
        differentiate(Flow::transposed, d, free_tile(), tiles_[dim],
                      d == 0 ? Update::overwrite : Update::add);
      }
    }
  }

  void differentiate(Flow flow, int axis, int from, int to, Update update) {
    multiply(product_of<Scalar>(collocated_[axis], Factor::grad, flow, shape_.size(dim, axis)),
             shape_.num_points() / shape_.points[axis], from, to, update);
  }

  void multiply(Product<Scalar> product, int lines, int from, int to, Update update) {
    product.outer = lines / product.inner;
    product.from = from;
    product.to = to;
    product.update = update;
    program.steps.emplace_back(product);
  }

  Move move(int level, int direction, int tile) const {
    return {direction, shape_.size(level), tile, 0, shape_.size(level)};
  }

  /// The first that holds no level.
  int free_tile() {
    const int size = shape_.largest_size();
    int tile = 0;
    while (std::count(tiles_, tiles_ + dim + 1, tile) > 0) {
      tile += size;
    }
    program.room = larger(program.room, tile + size);
    return tile;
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
        return product != nullptr && product->multiply == multiply_any_size<Scalar>;
      });
  return make_kernel(name_of(shape) + (unlisted ? " with run-time sizes" : ""), program);
}

template Kernel<Batch<float>> make_kernel(const TensorTables<float>&, Op);
template Kernel<Batch<double>> make_kernel(const TensorTables<double>&, Op);

}  // namespace sumfact::detail::simd
