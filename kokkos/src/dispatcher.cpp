#include "dispatcher.hpp"

#include <sumfact/detail/environment.hpp>
#include <sumfact/detail/shape.hpp>
#include <sumfact/detail/spaces.hpp>

#include "hip_bridge.hpp"

namespace sumfact::detail {
namespace {

/// The path that the user asks for, and how.
struct Wish {
  Path path;
  std::string source;
};

Wish wish_of(const char* call, Options options, bool on_gpu) {
  const auto from_environment =
      static_cast<Path>(environment_choice(call, "SUMFACT_PATH", {"automatic", "portable", "hip"}));
  if (options.path < Path::automatic || options.path > Path::hip ||
      options.mapping < Mapping::automatic || options.mapping > Mapping::team) {
    refuse(call, "expected options to name a path and a mapping, got ", index_of(options.path),
           " and ", index_of(options.mapping));
  }
  if (options.mapping != Mapping::automatic) {
    const Path path = options.mapping == Mapping::team ? Path::portable : Path::hip;
    if (options.path != Path::automatic && options.path != path) {
      refuse(call, "expected a mapping of Path::", options.path,
             ", got Mapping::", options.mapping);
    }
    return {path, "Options::mapping"};
  }
  if (options.path != Path::automatic || !on_gpu) {
    return {options.path, "Options::path"};
  }
  return {from_environment, "SUMFACT_PATH"};
}

}  // namespace

template <class Scalar, class Exec>
Dispatcher<Scalar, Exec>::Dispatcher(const Exec& exec, Outline<Scalar> outline, Options options,
                                     const MakeEngine& make)
    : outline_(outline), device_(device_of(exec)), calls_(outline.name) {
  const Wish wish = wish_of(outline.name, options, !is_host<Exec> || has_hip_path<Exec>);
  forced_by_ = wish.path == Path::automatic ? "" : wish.source;
  reason_ = forced_by_.empty() ? "the HIP path serves this basis" : "forced by " + forced_by_;
  if (wish.path != Path::portable) {
    try {
      engine_ = make(Path::hip);
      return;
    } catch (const Unavailable& obstacle) {
      reason_ = fall_back(obstacle);
    }
  }
  engine_ = make(Path::portable);
}

template <class Scalar, class Exec>
void Dispatcher<Scalar, Exec>::apply(const Exec& exec, Op op, const Array<const Scalar>& in,
                                     const Array<Scalar>& out, Update update) const {
  const Batch<Scalar> batch = check(op, in, out, update);
  check_device(op, "exec", device_of(exec));
  if (batch.groups == 0 || batch.items == 0) {
    return;
  }
  if (copies(op)) {
    engine_->copy(exec, op, batch, outline_.sizes.points);
  } else {
    engine_->contract(exec, op, batch);
  }
}

template <class Scalar, class Exec>
Description Dispatcher<Scalar, Exec>::describe(Op op, Order order) const {
  check_verb(op);
  return {engine_->path(), copies(op) ? "copy" : engine_->kernel(op, order), reason_};
}

template <class Scalar, class Exec>
Batch<Scalar> Dispatcher<Scalar, Exec>::check(Op op, const Array<const Scalar>& in,
                                              const Array<Scalar>& out, Update update) const {
  check_verb(op);
  const int views = in.layout.rank == 0 ? 1 : 2;
  if (views != (op == Op::weights ? 1 : 2)) {
    refuse(call(op), "expected ", 3 - views, " of its Views, got ", views);
  }
  return op == Op::weights
             ? make_weights_batch(call(op), outline_.sizes.points, outline_.point_weights, out)
             : make_batch(call(op), op, outline_.sizes, in, out, update);
}

template <class Scalar, class Exec>
const char* Dispatcher<Scalar, Exec>::call(Op op) const {
  if (op < Op::interp || op > Op::interp_grad_transpose) {
    refuse(outline_.name, "expected op to name a verb, got ", index_of(op));
  }
  return calls_[op].c_str();
}

template <class Scalar, class Exec>
void Dispatcher<Scalar, Exec>::check_device(Op op, const char* what, int device) const {
  if (device != device_) {
    refuse(call(op), "expected ", what, " to be on device ", device_,
           " like the basis, got device ", device);
  }
}

template <class Scalar, class Exec>
std::string Dispatcher<Scalar, Exec>::fall_back(const Unavailable& obstacle) const {
  if (!forced_by_.empty()) {
    throw Unavailable(text("sumfact::", outline_.name, ": ", forced_by_,
                           " forces the HIP path, which cannot run: ", obstacle.what()));
  }
  return text("the HIP path cannot run: ", obstacle.what());
}

template <class Scalar, class Exec>
void Dispatcher<Scalar, Exec>::check_verb(Op op) const {
  if (op < Op::interp || op > Op::weights) {
    refuse(call(op), "expected Points or PaddedPoints, which this verb needs");
  }
}

template <class Scalar, class Exec>
bool Dispatcher<Scalar, Exec>::copies(Op op) const {
  return Shape{.collocated = outline_.collocated}.copies(op);
}

#define SUMFACT_INSTANTIATE(Exec)         \
  template class Dispatcher<float, Exec>; \
  template class Dispatcher<double, Exec>;
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE)

}  // namespace sumfact::detail
