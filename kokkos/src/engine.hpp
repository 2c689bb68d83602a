// What a path must do for a basis.
#pragma once

#include <array>
#include <string>

#include <sumfact/detail/batch.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/path.hpp>

namespace sumfact::detail {

template <class Scalar, class Exec>
class Engine {
 public:
  explicit Engine(Path path) : path_(path) {
    for (int op = 0; op <= index_of(Op::weights); ++op) {
      labels_[op] = text("sumfact::", path, "::", static_cast<Op>(op));
    }
  }

  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  virtual void contract(const Exec& exec, Op op, const Batch<Scalar>& batch) const = 0;

  /// Runs a verb that only moves `item_size` values for each item.
  virtual void copy(const Exec& exec, Op op, const Batch<Scalar>& batch, int item_size) const = 0;

  /// Names what `contract` runs.
  virtual std::string kernel(Op op, Order order) const = 0;

  Path path() const { return path_; }

  /// What Kokkos Tools call a verb's launches.
  const std::string& label(Op op) const { return labels_[index_of(op)]; }

 private:
  Path path_;
  std::array<std::string, index_of(Op::weights) + 1> labels_;
};

}  // namespace sumfact::detail
