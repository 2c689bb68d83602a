// What every kind of basis owns, and what stands behind its verbs.
#pragma once

#include <limits>
#include <memory>
#include <span>

#include <sumfact/basis_verbs.hpp>
#include <sumfact/detail/check/oracle.hpp>
#include <sumfact/detail/dispatcher.hpp>
#include <sumfact/detail/faces/simplex.hpp>
#include <sumfact/detail/geometry/monomials.hpp>
#include <sumfact/detail/operator/basis.hpp>
#include <sumfact/detail/points/arguments.hpp>
#include <sumfact/points.hpp>

#include "basis/engine.hpp"
#include "lazy.hpp"
#include "per_instance.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
class PointVerbs;

/// Runs a user's verbs in place of a basis, and checks them. The layer of checks implements it.
template <class Scalar, class Exec>
class CheckedVerbs {
 public:
  /// Null unless SUMFACT_VERIFY is on. Throws std::invalid_argument in the name of `call` if the
  /// variable has a bad value.
  static std::unique_ptr<const CheckedVerbs> if_wanted(const char* call,
                                                       const BasisImpl<Scalar, Exec>& basis);

  virtual ~CheckedVerbs() = default;

  // These do what BasisImpl::apply and PointVerbs::apply do. They allocate and fence `exec`, and
  // throw Mismatch if the result is wrong.
  virtual void apply(const Exec& exec, Op op, const Array<const Scalar>& in,
                     const Array<Scalar>& out, Update update) const = 0;
  virtual void apply(const Exec& exec, Op op, const PointSet<Scalar, Exec>& at,
                     const PointArrays<Scalar>& arrays, Update update) const = 0;
};

/// Work spaces of growing size. The earlier ones stay, since a captured graph may still use them.
template <class Scalar, class Exec>
using KeptMemory = std::vector<Kokkos::View<Scalar*, typename Exec::memory_space>>;

/// Copies of a basis share one of these. It checks the arguments of a verb, and hands the work to
/// the engine that was chosen when the basis was made.
template <class Scalar, class Exec>
class BasisImpl {
 public:
  BasisImpl(const BasisImpl&) = delete;
  BasisImpl& operator=(const BasisImpl&) = delete;
  virtual ~BasisImpl() = default;

  /// Checks and launches a verb. `in` has rank 0 for Op::weights.
  void apply(const Exec& exec, Op op, const Array<const Scalar>& in, const Array<Scalar>& out,
             Update update) const;

  /// The same for a user's own call, which SUMFACT_VERIFY may check.
  void apply_and_verify(const Exec& exec, Op op, const Array<const Scalar>& in,
                        const Array<Scalar>& out, Update update) const {
    verifier_ ? verifier_->apply(exec, op, in, out, update) : apply(exec, op, in, out, update);
  }

  /// Launches work that has been checked.
  void run(const Exec& exec, Op op, const Batch<Scalar>& batch) const;

  /// The work of such a call. Throws std::invalid_argument for bad arguments.
  Batch<Scalar> check(Op op, const Array<const Scalar>& in, const Array<Scalar>& out,
                      Update update) const;

  KernelInfo kernel(Op op, Order order) const;
  Description describe(Op op, Order order) const;

  const ElementSizes& sizes() const { return sizes_; }
  Path path() const { return choice_.path; }

  /// For what is built on this basis: its verbs at points, and its operators.
  const Dispatcher& dispatcher() const { return dispatcher_; }

  /// The name that a verb's errors go by. Throws std::invalid_argument if `op` is no verb.
  const char* call(Op op) const;

  /// Null unless SUMFACT_VERIFY was on when the basis was made.
  const CheckedVerbs<Scalar, Exec>* verifier() const { return verifier_.get(); }

  /// One direction of a vector basis, as a basis of scalar functions on some of its nodes.
  struct Direction {
    std::shared_ptr<const BasisImpl> basis;
    NodeRange nodes;
  };

  /// Empty unless it is a vector basis.
  virtual std::span<const Direction> directions() const { return {}; }

  /// Null for a dense or a vector basis.
  virtual const PointVerbs<Scalar, Exec>* at_points() const = 0;

  /// Empty for a dense or a vector basis.
  virtual std::span<const Basis1D> axes() const = 0;

  /// Null unless it comes from `DenseBasis::on_simplex`.
  virtual const SimplexTables* simplex() const { return nullptr; }

  /// The weight of each quadrature point, on the device.
  const Scalar* point_weights() const { return point_weights_; }

  /// Null for a vector basis, whose directions an operator takes in its place.
  const OperatorBasis<Scalar>* for_operators() const { return for_operators_.get(); }

  /// For `apply_operator`, which has no object of its own to keep a work space in.
  const PerInstance<KeptMemory<Scalar, Exec>, Exec>& kept_memory() const { return kept_memory_; }

  /// The same basis with other options, for checks. Throws Unavailable.
  virtual std::shared_ptr<const BasisImpl> remake(const Exec& exec, Options options) const = 0;

  virtual Oracle make_oracle(const Exec& exec) const = 0;

  /// Of a tensor or a dense basis. The first call may take a solve, and fence `exec`.
  const Monomials& monomials(const Exec& exec) const {
    return monomials_.get([&] {
      return axes().empty() ? monomials_of(*make_oracle(exec).dense()) : monomials_of(axes());
    });
  }

 protected:
  static constexpr Precision precision{std::numeric_limits<Scalar>::epsilon(),
                                       std::numeric_limits<Scalar>::min(),
                                       std::numeric_limits<Scalar>::max()};

  /// `name` is that of the public class. Throws std::invalid_argument for a bad setting.
  BasisImpl(const Exec& exec, const char* name, Options options);

  // A derived class calls one of these once it has its tables. They throw Unavailable.
  void choose_engine(const Exec& exec, const TensorTables<Scalar>& tables);
  void choose_engine(const Exec& exec, const DenseTables<Scalar>& tables);

  /// Or it brings an engine of its own.
  void adopt_engine(Choice<BasisEnginePointer<Scalar, Exec>> choice, ElementSizes sizes,
                    const Scalar* weights);

  void serve_operators(std::unique_ptr<const OperatorBasis<Scalar>> basis) {
    for_operators_ = std::move(basis);
  }

 private:
  void check_verb(Op op) const;
  bool copies(Op op) const { return Shape{.collocated = collocated_}.copies(op); }

  const char* name_;
  Labels calls_;
  std::unique_ptr<const CheckedVerbs<Scalar, Exec>> verifier_;
  Dispatcher dispatcher_;
  Choice<BasisEnginePointer<Scalar, Exec>> choice_;
  ElementSizes sizes_{};
  bool collocated_ = false;
  const Scalar* point_weights_ = nullptr;  // On the device.
  std::unique_ptr<const OperatorBasis<Scalar>> for_operators_;
  Lazy<Monomials> monomials_;
  PerInstance<KeptMemory<Scalar, Exec>, Exec> kept_memory_{KeptMemory<Scalar, Exec>()};
};

}  // namespace sumfact::detail
