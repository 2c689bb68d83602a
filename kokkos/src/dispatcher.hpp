// What stands behind the verbs of a basis: the path that was chosen for it, and the checks.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include <sumfact/detail/arguments.hpp>

#include "engine.hpp"

namespace sumfact::detail {

/// What the verbs need to know of any kind of basis.
template <class Scalar>
struct Outline {
  const char* name;  ///< Of its class.
  ElementSizes sizes;
  bool collocated;
  const Scalar* point_weights;  ///< On the device.
};

template <class Scalar, class Exec>
class Dispatcher {
 public:
  /// Makes the engine of `Path::portable` or `Path::hip`. Throws Unavailable.
  using MakeEngine = std::function<std::unique_ptr<const Engine<Scalar, Exec>>(Path)>;

  /// Chooses the path. Throws Unavailable if a forced one cannot run.
  Dispatcher(const Exec& exec, Outline<Scalar> outline, Options options, const MakeEngine& make);

  void apply(const Exec& exec, Op op, const Array<const Scalar>& in, const Array<Scalar>& out,
             Update update) const;

  Description describe(Op op, Order order) const;

  /// Throws std::invalid_argument.
  Batch<Scalar> check(Op op, const Array<const Scalar>& in, const Array<Scalar>& out,
                      Update update) const;

  const ElementSizes& sizes() const { return outline_.sizes; }

 private:
  const char* call(Op op) const;
  bool copies(Op op) const;

  Outline<Scalar> outline_;
  int device_;
  std::array<std::string, index_of(Op::weights) + 1> calls_;
  std::unique_ptr<const Engine<Scalar, Exec>> engine_;
  std::string reason_;
};

}  // namespace sumfact::detail
