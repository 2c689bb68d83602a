// What the copies of an InverseMass share. inverse_tables.hpp has the algebra of one axis.
#pragma once

#include <optional>

#include <sumfact/inverse_mass.hpp>

#include "matrix/scaled_mass.hpp"
#include "per_instance.hpp"

namespace sumfact::detail {

/// Where its scaled mass is not the inverse itself, it preconditions Chebyshev's iteration. If |det
/// J| varies by a factor of r in an element, Kantorovich's inequality puts the spectrum of the
/// product in [1, (r + 1)^2 / 4r]. So the steps are known beforehand, and need no inner product and
/// no fence.
template <class Scalar, class Exec>
class InverseMassImpl final : public MeshFollower<Exec> {
  using View = Kokkos::View<Scalar*, typename Exec::memory_space>;

 public:
  /// Checks all. The caller then has it follow the mesh.
  InverseMassImpl(const Exec& exec, std::shared_ptr<const GeometryImpl<Scalar, Exec>> on,
                  BasisPointer<Scalar, Exec> own_basis,
                  const RestrictionImpl<Exec>& own_restriction);

  void follow(const Exec& exec) override;

  /// Throws std::invalid_argument if the present shape would take too many steps.
  void check_spread(const char* call) const;

  /// With no `kind`, it takes the engine of its path.
  void apply(const Exec& exec, const Array<const Scalar>& x, const Array<Scalar>& y, Update update,
             std::optional<EngineKind> kind = {}) const;

  /// Of the engine of its path, or of another. It is empty if that does not serve.
  std::optional<Description> describe(std::optional<EngineKind> kind = {}) const;

  /// A bound on the condition number of an element's mass matrix, if |det J| were constant in it.
  double condition() const { return condition_; }

  std::shared_ptr<const GeometryImpl<Scalar, Exec>> mesh;
  BasisPointer<Scalar, Exec> basis;
  RestrictionImpl<Exec> restriction;

 private:
  struct Work {
    View residual;
    View step;
  };

  Work make_work(const Exec& exec) const;
  void run(const Exec& exec, const ScaledMass<Scalar, Exec>& scaled, int components,
           const Vector<const Scalar>& x, const Vector<Scalar>& y, Update update,
           std::optional<EngineKind> kind) const;
  void iterate(const Exec& exec, const Work& work, const Vector<const Scalar>& x,
               const Vector<Scalar>& y, Update update, std::optional<EngineKind> kind) const;

  Exec instance_;
  BasisPointer<Scalar, Exec> dual_;
  BasisPointer<Scalar, Exec> root_;  // Null if it has as many points as nodes.
  double condition_ = 1;

  // The rest follows the mesh.
  View of_element_;
  View of_point_;
  ScaledMass<Scalar, Exec> inverse_{};
  View dx_;            // It is empty unless it iterates.
  double spread_ = 1;  // The largest r.
  int steps_ = 1;
  std::unique_ptr<const PerInstance<Work, Exec>> work_;
};

}  // namespace sumfact::detail
