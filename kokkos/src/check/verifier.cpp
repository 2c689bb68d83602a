// Implements SUMFACT_VERIFY. An apply's inputs are copied to the host before it runs and its
// outputs afterwards, and those are compared with the reference and with the other path.
#include <atomic>
#include <functional>
#include <numeric>

#include <sumfact/detail/environment.hpp>

#include "check/replay.hpp"
#include "lazy.hpp"

namespace sumfact::detail {
namespace {

/// The elements of an apply that are checked where there is no other path to compare with.
constexpr Index sampled_elements = 16;

/// The multiplications that the reference may spend on one apply. They take a few milliseconds.
constexpr double verifier_terms = 1e6;

/// Waits for `exec`, and returns the entries of a user's array that belong to the call's elements.
template <class Exec, class Scalar>
std::vector<double> fetch(const Exec& exec, const Call& call, Role role,
                          const Array<const Scalar>& array) {
  if constexpr (is_host<Exec>) {
    fence(exec, "sumfact::check");
    return read(call, role, array);
  } else {
    const std::vector<Scalar> scalars = to_host(exec, array.data, span_of(array.layout));
    return read<Scalar>(call, role, {scalars.data(), array.layout});
  }
}

/// Throws Mismatch unless the comparison passed.
void require(Finding finding) {
  if (!finding.passed()) {
    throw Mismatch(std::move(finding));
  }
}

}  // namespace

/// Runs the verbs of one basis and checks their results. The basis owns it, and several threads may
/// use it at once.
template <class Scalar, class Exec>
class Verifier final : public CheckedVerbs<Scalar, Exec> {
 public:
  explicit Verifier(const BasisImpl<Scalar, Exec>& basis) : basis_(basis) {}

  void apply(const Exec& exec, Op op, const Array<const Scalar>& in, const Array<Scalar>& out,
             Update update) const override;
  void apply(const Exec& exec, Op op, const PointSet<Scalar, Exec>& at,
             const PointArrays<Scalar>& arrays, Update update) const override;

 private:
  /// What results are compared with.
  struct References {
    Oracle oracle;
    std::shared_ptr<const BasisImpl<Scalar, Exec>> other_path;  ///< Null if only one path can run.
  };

  /// Makes the references at the first call. Making the basis on the other path may compile
  /// kernels, which would be wasted on a basis whose verbs are never applied.
  const References& references(const Exec& exec) const;

  /// Returns all elements if the other path can check them. The reference alone is too slow for
  /// that, so it gets a sample.
  std::vector<Index> elements_to_check(const Exec& exec, Index elements) const;

  /// Records the inputs of `call` from `arrays`, calls `run` to apply the verb, and compares the
  /// outputs. `order` serves only to name the kernel in a Finding.
  void verify(const Exec& exec, Call call, Order order, const ByRole<Array<const Scalar>>& arrays,
              const std::function<void()>& run) const;

  const BasisImpl<Scalar, Exec>& basis_;
  Lazy<References> references_;
  mutable std::atomic<Index> seed_ = 0;  // It advances, so that each apply has another sample.
};

template <class Scalar, class Exec>
auto CheckedVerbs<Scalar, Exec>::if_wanted(const char* call, const BasisImpl<Scalar, Exec>& basis)
    -> std::unique_ptr<const CheckedVerbs> {
  return wants_verification(call) ? std::make_unique<const Verifier<Scalar, Exec>>(basis) : nullptr;
}

template <class Scalar, class Exec>
void Verifier<Scalar, Exec>::apply(const Exec& exec, Op op, const Array<const Scalar>& in,
                                   const Array<Scalar>& out, Update update) const {
  const Batch<Scalar> batch = basis_.check(op, in, out, update);
  basis_.dispatcher().check_device(basis_.call(op), "exec", device_of(exec));
  const Index elements = out.layout.extents[0];
  if (batch.groups * batch.items == 0) {
    return;
  }
  Call call{op, update, Sites::quadrature, basis_.sizes(), batch.groups * batch.items / elements};
  for (const Index e : elements_to_check(exec, elements)) {
    call.add_element(e, 0, call.sizes.points);
  }
  // These verbs have one input and one output. `verify` ignores the roles that the call lacks.
  ByRole<Array<const Scalar>> arrays;
  for (const Role role : roles) {
    arrays[role] = call.writes(role) ? Array<const Scalar>{out.data, out.layout} : in;
  }
  verify(exec, std::move(call), batch.order(), arrays,
         [&] { basis_.apply(exec, op, in, out, update); });
}

template <class Scalar, class Exec>
void Verifier<Scalar, Exec>::apply(const Exec& exec, Op op, const PointSet<Scalar, Exec>& at,
                                   const PointArrays<Scalar>& arrays, Update update) const {
  const PointVerbs<Scalar, Exec>& verbs = *basis_.at_points();
  const PointWork<Scalar> work = verbs.check(exec, op, at, arrays, update);
  Cloud<Scalar> cloud = at.cloud;
  if (cloud.elements * work.components == 0) {
    return verbs.apply(exec, op, at, arrays, update);
  }
  // `cloud.run` is called on the host below, so it needs the offsets or counts there.
  const std::vector<Index> bounds =
      to_host(exec, cloud.bounds, cloud.elements + (cloud.padded() ? 0 : 1));
  cloud.bounds = bounds.data();
  Call call{op, update, cloud.padded() ? Sites::padded : Sites::ragged, basis_.sizes(),
            work.components};
  for (const Index e : elements_to_check(exec, cloud.elements)) {
    call.add_element(e, cloud.run(e).first, cloud.run(e).count);
  }
  verify(exec, std::move(call), Order::entries,
         {{at.x, arrays.nodes, arrays.values, arrays.gradients}},
         [&] { verbs.apply(exec, op, at, arrays, update); });
}

template <class Scalar, class Exec>
auto Verifier<Scalar, Exec>::references(const Exec& exec) const -> const References& {
  return references_.get([&] {
    std::shared_ptr<const BasisImpl<Scalar, Exec>> other;
    try {
      const bool on_hip = basis_.path() == Path::hip;
      other = basis_.remake(exec, {.path = on_hip ? Path::portable : Path::hip});
    } catch (const Unavailable&) {
      other = nullptr;  // Only the reference can check the results then.
    }
    return References{basis_.make_oracle(exec), other};
  });
}

template <class Scalar, class Exec>
std::vector<Index> Verifier<Scalar, Exec>::elements_to_check(const Exec& exec,
                                                             Index elements) const {
  if (!references(exec).other_path) {
    return sample(elements, sampled_elements, seed_++);
  }
  std::vector<Index> all(elements);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

template <class Scalar, class Exec>
void Verifier<Scalar, Exec>::verify(const Exec& exec, Call call, Order order,
                                    const ByRole<Array<const Scalar>>& arrays,
                                    const std::function<void()>& run) const {
  for (const Role role : roles) {
    if (call.reads(role)) {
      call.entries[role] = fetch(exec, call, role, arrays[role]);
    }
  }
  run();
  Result result{source_of(basis_, call, order)};
  for (const Role role : roles) {
    if (call.writes(role)) {
      result.entries[role] = fetch(exec, call, role, arrays[role]);
    }
  }

  const auto& [oracle, other_path] = references(exec);
  require(oracle.compare(call, result, oracle.reference(call, verifier_terms, seed_++)));
  try {
    if (other_path) {
      require(oracle.compare(call, result, replay(exec, *other_path, call, Order::entries)));
    }
  } catch (const Unavailable&) {
    return;  // The other path's kernel at points did not compile, so the reference must do.
  }
}

SUMFACT_INSTANTIATE_CLASS(CheckedVerbs)

}  // namespace sumfact::detail
