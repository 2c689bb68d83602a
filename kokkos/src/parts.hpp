// What every kind of basis owns, and what stands behind its verbs.
#pragma once

#include <memory>

#include <sumfact/detail/verbs.hpp>

#include "check/verifier.hpp"
#include "point_dispatcher.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
class Parts {
 public:
  explicit Parts(const char* name) : verifier_(Verifier<Scalar, Exec>::if_wanted(name, *this)) {}
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;
  virtual ~Parts() = default;

  static const std::shared_ptr<const Parts>& of(const Verbs<Scalar, Exec>& basis) {
    return basis.parts_;
  }

  virtual const Dispatcher<Scalar, Exec>& dispatcher() const = 0;

  /// Null for a dense basis.
  virtual const PointDispatcher<Scalar, Exec>* at_points() const = 0;

  /// The same basis with other options. Throws Unavailable.
  virtual std::shared_ptr<const Parts> remake(const Exec& exec, Options options) const = 0;

  virtual Oracle make_oracle() const = 0;

  /// Null unless SUMFACT_VERIFY was on when the basis was made.
  const Verifier<Scalar, Exec>* verifier() const { return verifier_.get(); }

 protected:
  static constexpr Precision precision{std::numeric_limits<Scalar>::epsilon(),
                                       std::numeric_limits<Scalar>::min(),
                                       std::numeric_limits<Scalar>::max()};

 private:
  std::unique_ptr<const Verifier<Scalar, Exec>> verifier_;
};

}  // namespace sumfact::detail
