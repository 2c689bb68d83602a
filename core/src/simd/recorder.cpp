#include "simd/recorder.hpp"

#include <algorithm>
#include <utility>

#include "simd/products.hpp"

namespace sumfact::detail::simd {
namespace {

/// Follows a sweep's steps and hands out tiles. Scratch memory is a row of slots, each as large as
/// the largest partial result, and a slot holds one tile at a time.
template <class Scalar>
class Recorder {
 public:
  Recorder(const TensorTables<Scalar>& tables, Quantities at_points, Purpose purpose)
      : shape_(tables.shape()), axes_(tables.axes()), wanted_(at_points), purpose_(purpose) {
    partials_.fill(none);
    parts_.fill(none);
    // An operator often wants the values too, which collocation gives for nothing.
    const bool pays = !shape_.collocated && collocation_is_cheaper(shape_);
    if (wanted_.gradients && (pays || purpose_ == Purpose::fused)) {
      derivative_axes_ = tables.collocated();
    }
  }

  template <int Dim>
  Recording<Scalar> record(Flow flow) {
    Steps<Dim> steps{*this};
    flow == Flow::forward ? record_forward(steps) : record_transposed(steps);
    return std::move(recording_);
  }

 private:
  static constexpr int none = -1;

  /// The mapping as sweep.hpp sees it. It turns each step's constants into arguments.
  template <int Dim>
  struct Steps {
    static constexpr int dim = Dim;

    Recorder& recorder;

    template <class Step>
    void contract(Step /*step*/) {
      recorder.contract(Step::flow, Step::axis, Step::factor, Step::direction, Step::update);
    }

    template <Flow flow>
    void interpolate() {
      sweep<interpolation<flow>>(*this);
    }

    template <class Derivative>
    void differentiate(Derivative /*step*/) {
      recorder.differentiate(Derivative::flow, Derivative::axis);
    }
  };

  template <int Dim>
  void record_forward(Steps<Dim>& steps) {
    ends_at_physics_ = purpose_ == Purpose::fused;
    partials_[0] = recording_.node_tile = gather(shape_.num_nodes(), 0);
    if (!derivative_axes_.empty()) {
      sweep_by_collocation<Flow::forward>(steps);
      if (wanted_.values) {
        emit(0, partials_[Dim]);
      }
      return;
    }
    if (wanted_.values) {
      kept_nodes_ = wanted_.gradients ? partials_[0] : none;
      sweep<Op::interp>(steps);
      partials_[0] = std::exchange(kept_nodes_, none);
    }
    if (wanted_.gradients) {
      first_part_ = 1;
      sweep<Op::grad>(steps);
    }
  }

  template <int Dim>
  void record_transposed(Steps<Dim>& steps) {
    const int parts = purpose_ == Purpose::verb ? 0 : wanted_.gradients ? 1 + Dim : 1;
    for (int part = wanted_.values ? 0 : 1; part < parts; ++part) {
      recording_.point_tiles[part] = parts_[part] = free_tile(shape_.num_points());
    }
    if (!derivative_axes_.empty()) {
      partials_[Dim] = wanted_.values ? take(0) : none;
      sweep_by_collocation<Flow::transposed>(steps);
    } else {
      if (wanted_.values) {
        sweep<Op::interp_transpose>(steps);
      }
      if (wanted_.gradients) {
        first_part_ = 1;
        sweep<Op::grad_transpose>(steps);
      }
    }
    recording_.node_tile = partials_[0];
    scatter(shape_.num_nodes(), 0, partials_[0]);
  }

  void contract(Flow flow, int axis, Factor factor, int direction, Update update) {
    const bool forward = flow == Flow::forward;
    const bool is_last = axis + 1 == shape_.dim;
    // By collocation, the values at the points stay where they are for the derivatives.
    const bool meets_caller = is_last && derivative_axes_.empty();
    int& from = partials_[forward ? axis : axis + 1];
    int& to = partials_[forward ? axis + 1 : axis];
    if (meets_caller && !forward) {
      from = take(first_part_ + direction);
    }
    if (!forward && axis == 0 && to != none) {
      update = Update::add;  // The nodes already hold the transpose of the values.
    }
    // The derivatives along higher axes come back for the input of a derivative along this one.
    const bool is_last_use = !forward || is_last || factor == Factor::interp;
    multiply(product_of<Scalar>(axes_[axis], factor, flow, shape_.lines(axis),
                                shape_.size(axis, axis), update),
             from, to, is_last_use);
    if (meets_caller && forward) {
      emit(first_part_ + direction, std::exchange(to, none));
    }
  }

  void differentiate(Flow flow, int axis) {
    int& values = partials_[shape_.dim];
    const bool adds = flow == Flow::transposed && values != none;
    const Product<Scalar> product = product_of<Scalar>(
        derivative_axes_[axis], Factor::grad, flow, shape_.at_points().lines(axis),
        shape_.size(shape_.dim, axis), adds ? Update::add : Update::overwrite);
    if (flow == Flow::forward) {
      multiply(product, values, derivative_, axis + 1 == shape_.dim && !wanted_.values);
      emit(1 + axis, std::exchange(derivative_, none));
    } else {
      derivative_ = take(1 + axis);
      multiply(product, derivative_, values, true);
    }
  }

  /// Records a product from tile `from`, and sets `to` unless the product adds to it. If this is
  /// the last use of `from`, that is released.
  void multiply(Product<Scalar> product, int& from, int& to, bool is_last_use) {
    if (product.multiply == nullptr) {
      to = from;
    } else {
      if (product.update == Update::overwrite) {
        to = result_tile(product, from, is_last_use && users_of(from) == 1);
      }
      product.from = from;
      product.to = to;
      recording_.program.steps.emplace_back(product);
    }
    from = is_last_use ? none : from;
  }

  /// A result replaces its input where it may, which halves the cache that a sweep needs. If it is
  /// larger it starts earlier by as much, so that no line overwrites those yet to be read.
  int result_tile(const Product<Scalar>& product, int from, bool may_replace) {
    const int growth = (product.rows - product.columns) * product.lines(1);
    // A result that shrinks in place ends before its slot does. See Recording.
    const bool keeps_promise = growth >= 0 || !ends_at_physics_;
    const bool in_place = may_replace && keeps_promise && product.has_fixed_size() &&
                          growth <= from % shape_.largest_size();
    return in_place ? from - larger(0, growth) : free_tile(product.rows * product.lines(1));
  }

  /// Hands over a finished part: 0 is the values, and 1 + d the derivative along d.
  void emit(int part, int tile) {
    recording_.point_tiles[part] = tile;
    parts_[part] = purpose_ == Purpose::fused ? tile : none;
    scatter(shape_.num_points(), larger(0, part - 1), tile);
  }

  /// The tile of a part that a transposed sweep starts from.
  int take(int part) {
    return purpose_ == Purpose::fused ? std::exchange(parts_[part], none)
                                      : gather(shape_.num_points(), larger(0, part - 1));
  }

  /// A tile for an input. A verb fills it from the caller's array.
  int gather(int size, int direction) {
    const int tile = free_tile(size);
    if (purpose_ == Purpose::verb) {
      recording_.program.steps.emplace_back(Gather{{direction, size, tile, 0, size}});
    }
    return tile;
  }

  void scatter(int size, int direction, int tile) {
    if (purpose_ == Purpose::verb) {
      recording_.program.steps.emplace_back(Scatter{{direction, size, tile, 0, size}});
    }
  }

  /// How many live results lie in the slot that holds `position`.
  int users_of(int position) const {
    const auto is_there = [&](int tile) {
      return tile != none && tile / shape_.largest_size() == position / shape_.largest_size();
    };
    return static_cast<int>(std::count_if(partials_.begin(), partials_.end(), is_there) +
                            std::count_if(parts_.begin(), parts_.end(), is_there)) +
           (is_there(kept_nodes_) ? 1 : 0) + (is_there(derivative_) ? 1 : 0);
  }

  /// A tile at the end of the first free slot, where it has room to grow in place.
  int free_tile(int size) {
    int end = shape_.largest_size();
    while (users_of(end - 1) > 0) {
      end += shape_.largest_size();
    }
    recording_.program.tile_packs = larger(recording_.program.tile_packs, end);
    return end - size;
  }

  const Shape& shape_;
  const std::vector<Basis1D>& axes_;
  Quantities wanted_;
  Purpose purpose_;
  std::vector<Basis1D> derivative_axes_;  // D for each axis, if gradients are found by collocation.
  bool ends_at_physics_ = false;
  int first_part_ = 0;  // See `emit`. It is 0 in a sweep of values, and 1 in one of derivatives.
  Recording<Scalar> recording_;

  // The tiles that are in use, or `none`.
  std::array<int, 1 + max_dim> partials_{};
  std::array<int, 1 + max_dim> parts_{};
  int kept_nodes_ = none;
  int derivative_ = none;
};

}  // namespace

template <class Scalar>
Recording<Scalar> record_sweep(const TensorTables<Scalar>& tables, Flow flow, Quantities at_points,
                               Purpose purpose) {
  Recorder<Scalar> recorder(tables, at_points, purpose);
  const int dim = tables.shape().dim;
  return dim == 1   ? recorder.template record<1>(flow)
         : dim == 2 ? recorder.template record<2>(flow)
                    : recorder.template record<3>(flow);
}

template Recording<float> record_sweep(const TensorTables<float>&, Flow, Quantities, Purpose);
template Recording<double> record_sweep(const TensorTables<double>&, Flow, Quantities, Purpose);

}  // namespace sumfact::detail::simd
