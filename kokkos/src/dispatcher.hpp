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
  Path path() const { return engine_->path(); }
  const std::string& reason() const { return reason_; }

  /// The name that a verb's errors go by. Throws std::invalid_argument if `op` is no verb.
  const char* call(Op op) const;

  /// Throws std::invalid_argument unless `device` is the basis's.
  void check_device(Op op, const char* what, int device) const;

  /// The reason for leaving the HIP path. Throws Unavailable if that path is forced.
  std::string fall_back(const Unavailable& obstacle) const;

 private:
  bool copies(Op op) const;
  void check_verb(Op op) const;

  Outline<Scalar> outline_;
  int device_;
  Labels calls_;
  std::string forced_by_;
  std::unique_ptr<const Engine<Scalar, Exec>> engine_;
  std::string reason_;
};

}  // namespace sumfact::detail
