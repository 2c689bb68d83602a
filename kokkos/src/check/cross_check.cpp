#include <sumfact/cross_check.hpp>

#include <algorithm>

#include <sumfact/detail/check/progress.hpp>

#include "check/replay.hpp"

namespace sumfact {
namespace detail {
namespace {

/// The multiplications that the reference may spend on each call: about a fiftieth of a second.
constexpr double cross_check_terms = 5e6;

template <class Scalar, class Exec>
class CrossCheck {
  using Route = std::shared_ptr<const BasisImpl<Scalar, Exec>>;

 public:
  CrossCheck(const Exec& exec, const Route& basis, const CheckProgress& progress)
      : exec_(exec), progress_(progress), oracle_(basis->make_oracle(exec)), routes_{basis} {
    add_route({.path = Path::portable});
    add_route({.mapping = Mapping::team});
    if (add_route({.path = Path::hip}) && basis->at_points() != nullptr) {
      for (const Mapping mapping : {Mapping::lines, Mapping::slab, Mapping::flat, Mapping::mfma}) {
        add_route({.mapping = mapping});
      }
    }
  }

  Report run() && {
    check_verbs(Sites::quadrature, Op::weights);
    if (const auto* const at_points = routes_.front()->at_points()) {
      if (at_points->refusal().empty()) {
        check_verbs(Sites::ragged, Op::interp_grad_transpose);
        check_verbs(Sites::padded, Op::interp_grad_transpose);
      } else {
        skip("arbitrary points: " + at_points->refusal());
      }
    }
    return std::move(report_);
  }

 private:
  /// Makes the basis again with other options. Returns whether that can run.
  bool add_route(Options options) try {
    progress_(options.mapping == Mapping::automatic ? text("preparing the ", options.path, " path")
                                                    : text("preparing Mapping::", options.mapping));
    routes_.push_back(routes_.front()->remake(exec_, options));
    return true;
  } catch (const Unavailable& error) {
    skip(reason_of(error));
    return false;
  }

  /// Nobody has forced a path here, so the message need not say so.
  static std::string reason_of(const Unavailable& error) {
    const std::string message = error.what();
    return "the HIP path: " + message.substr(message.find(": ", message.find("cannot run")) + 2);
  }

  void skip(const std::string& reason) {
    if (std::count(report_.skipped.begin(), report_.skipped.end(), reason) == 0) {
      report_.skipped.push_back(reason);
    }
  }

  void check_verbs(Sites sites, Op last) {
    for (int number = 0; number <= index_of(last); ++number) {
      const auto op = static_cast<Op>(number);
      for (const Update update : {Update::overwrite, Update::add}) {
        if (op != Op::weights || update == Update::overwrite) {
          check(random_call(op, update, sites, routes_.front()->sizes()));
        }
      }
    }
  }

  void check(Call call) {
    progress_(text(call.sizes.public_verb(call.op), " ", call.describe()));
    oracle_.move_points_into_element(call);
    const Result reference = oracle_.reference(call, cross_check_terms, index_of(call.update));
    std::optional<Result> first;
    for (const Order order : orders) {
      std::vector<std::string> sources;  // Routes that share a kernel run it once.
      for (const Route& route : routes_) {
        try {
          sources.push_back(source_of(*route, call, order));
        } catch (const Unavailable& error) {  // A kernel at points did not compile.
          skip(reason_of(error));
          continue;
        }
        if (std::count(sources.begin(), sources.end(), sources.back()) > 1) {
          continue;
        }
        Result result = replay(exec_, *route, call, order);
        result.source += order == Order::entries ? ", in LayoutRight" : ", in LayoutLeft";
        report_.findings.push_back(oracle_.compare(call, result, reference));
        if (first) {
          report_.findings.push_back(oracle_.compare(call, result, *first));
        } else {
          first = std::move(result);
        }
      }
    }
  }

  const Exec& exec_;
  const CheckProgress& progress_;
  Oracle oracle_;
  std::vector<Route> routes_;
  Report report_;
};

}  // namespace

template <class Scalar, class Exec>
Report cross_check_with_progress(const Exec& exec,
                                 const std::shared_ptr<const BasisImpl<Scalar, Exec>>& basis,
                                 const CheckProgress& progress) {
  return CrossCheck<Scalar, Exec>(exec, basis, progress).run();
}

}  // namespace detail

template <class Scalar, class Exec>
Report cross_check(const Exec& exec, const TensorBasis<Scalar, Exec>& basis) {
  return detail::cross_check_with_progress(exec, detail::state_of(basis),
                                           [](const std::string&) {});
}

template <class Scalar, class Exec>
Report cross_check(const Exec& exec, const DenseBasis<Scalar, Exec>& basis) {
  return detail::cross_check_with_progress(exec, detail::state_of(basis),
                                           [](const std::string&) {});
}

template <class Scalar, class Exec>
Report cross_check(const Exec& exec, const VectorBasis<Scalar, Exec>& basis) {
  return detail::cross_check_with_progress(exec, detail::state_of(basis),
                                           [](const std::string&) {});
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                         \
  template Report detail::cross_check_with_progress(                              \
      const Exec&, const std::shared_ptr<const detail::BasisImpl<Scalar, Exec>>&, \
      const detail::CheckProgress&);                                              \
  template Report cross_check(const Exec&, const TensorBasis<Scalar, Exec>&);     \
  template Report cross_check(const Exec&, const VectorBasis<Scalar, Exec>&);     \
  template Report cross_check(const Exec&, const DenseBasis<Scalar, Exec>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact
