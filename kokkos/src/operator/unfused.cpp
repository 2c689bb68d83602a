// The unfused engine, which serves every operator. For one chunk of elements after another it runs
// a gather and the basis's own verbs for each input, one kernel for the physics, and the
// transposes.
#include "labels.hpp"
#include "operator/engine.hpp"
#include "operator/physics.hpp"
#include "operator/work_space.hpp"

namespace sumfact::detail {
namespace {

template <class Scalar, class Exec>
class UnfusedEngine final : public TermEngine<Scalar, Exec> {
 public:
  UnfusedEngine(const Exec& exec, const Term<Scalar, Exec>& term)
      : term_(term), work_(exec, term, term.form.signature.planes(), 1, unfused_bytes) {}

  void run(const Exec& exec, const Accesses<Scalar>& vectors) const override {
    for (const TermPart<Scalar, Exec>& part : work_.parts()) {
      for (std::size_t k = 0; k < term_.in.size(); ++k) {
        work_.to_points(exec, part, term_.in[k], vectors.in[k]);
      }
      apply_physics(exec, term_, part.planes, term_.form.maps());
      for (std::size_t k = 0; k < term_.out.size(); ++k) {
        const Subfield<Scalar, Exec>& output = term_.out[k];
        const NodalArray<Scalar> nodes = work_.nodal(part, output.basis->sizes().nodes);
        work_.apply_verbs(exec, part, output.verbs(exec), output.quantities, Flow::transposed,
                          nodes, work_.plane(part, output.first_plane));
        NodeTransfer<Scalar, Exec>(exec, kernel_labels().unfused_scatter, *output.restriction,
                                   output.quantities.components)
            .scatter(nodes.as_input(), {part.planes.first_element, part.planes.elements},
                     vectors.out[k]);
      }
    }
  }

 private:
  const Term<Scalar, Exec>& term_;
  WorkSpace<Scalar, Exec> work_;
};

}  // namespace

template <class Scalar, class Exec>
TermEnginePointer<Scalar, Exec> make_unfused_engine(const Exec& exec,
                                                    const Term<Scalar, Exec>& term) {
  return std::make_unique<UnfusedEngine<Scalar, Exec>>(exec, term);
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                   \
  template TermEnginePointer<Scalar, Exec> make_unfused_engine(const Exec&, \
                                                               const Term<Scalar, Exec>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
