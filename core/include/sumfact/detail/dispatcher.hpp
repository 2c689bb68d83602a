// The one rule by which bases, verbs at points and operators choose the engine that runs them.
#pragma once

#include <string>

#include <sumfact/path.hpp>

namespace sumfact::detail {

/// An engine, its path, and why that path was taken.
template <class Engine>
struct Choice {
  Engine engine{};
  Path path = Path::portable;
  std::string reason{};
};

/// Whether an execution space can have two paths. SUMFACT_PATH only speaks to those that can.
enum class Paths { one, two };

/// What the user has asked for, through Options and the environment, and for which device.
class Dispatcher {
 public:
  /// `owner` names the class in messages. Throws std::invalid_argument for a bad setting.
  Dispatcher(const char* owner, Options options, Paths paths, int device);

  /// Takes the first engine that is offered: the HIP path's unless the portable path is forced,
  /// and then the portable path's in order. The last offer must always succeed.
  ///
  /// An offer is a function that returns an `Engine`, or an empty one if it has none for the job.
  /// The HIP path's throws Unavailable if it has one that cannot run. That falls back on the
  /// portable path, unless the HIP path is forced: then this throws Unavailable too.
  template <class Engine, class HipOffer, class... PortableOffers>
  Choice<Engine> choose(const HipOffer& hip, const PortableOffers&... portable) const {
    Choice<Engine> choice{{}, Path::hip, reason_};
    try {
      choice.engine = path_ == Path::portable ? Engine{} : hip();
    } catch (const Unavailable& error) {
      choice.reason = reason_to_fall_back(error);
    }
    if (!choice.engine) {
      choice.path = Path::portable;
      static_cast<void>(((choice.engine = portable()) || ...));
    }
    return choice;
  }

  /// The dispatcher for what is built on a basis, once the basis has made its choice. If the basis
  /// fell back on the portable path, so does the rest, for the same reason.
  template <class Engine>
  Dispatcher after(const Choice<Engine>& choice) const {
    Dispatcher next = *this;
    next.path_ = choice.path == Path::portable ? Path::portable : path_;
    next.reason_ = choice.reason;
    return next;
  }

  /// Of two bases that an operator is built on, the dispatcher that it follows: one whose path is
  /// forced, or else one that fell back. Throws std::invalid_argument in the name of `call` if they
  /// are forced to different paths.
  static const Dispatcher* stricter(const char* call, const Dispatcher* a, const Dispatcher* b);

  /// The options that put a basis derived from this one on the same path. A mapping of the HIP path
  /// is not passed on, since it may not serve other sizes.
  Options derived_options() const {
    return {is_forced_ || !wants_hip() ? path_ : Path::automatic,
            mapping_ == Mapping::team ? mapping_ : Mapping::automatic};
  }

  bool wants_hip() const { return path_ != Path::portable; }
  const std::string& reason() const { return reason_; }
  Mapping mapping() const { return mapping_; }

  /// Throws std::invalid_argument in the name of `call`, unless `what` is on the basis's device.
  void check_device(const char* call, const char* what, int device) const;

 private:
  /// Throws Unavailable if the HIP path is forced.
  std::string reason_to_fall_back(const Unavailable& error) const;

  const char* owner_;
  Path path_;
  Mapping mapping_;
  int device_;
  bool is_forced_ = false;
  const char* forced_by_ = "Options::path";  // The setting that `path_` comes from.
  std::string reason_;
};

}  // namespace sumfact::detail
