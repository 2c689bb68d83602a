// The library's side of the fused engines: it launches the kernels that a user's file has compiled,
// and on a host runs the SIMD sweeps around the user's physics.
#include <sumfact/detail/operator/simd_kernel.hpp>
#include <sumfact/detail/simd/operator.hpp>

#include "hip_bridge.hpp"
#include "labels.hpp"
#include "operator/engine.hpp"
#include "workers.hpp"

namespace sumfact::detail {
namespace {

/// The transfer through restrictions, which also knows what to prefetch.
template <class Scalar, class Exec>
class IndexedTransfer final : public AccessTransfer<Scalar, Accesses<Scalar>> {
 public:
  IndexedTransfer(const Term<Scalar, Exec>& term, const Accesses<Scalar>& vectors)
      : AccessTransfer<Scalar, Accesses<Scalar>>(vectors), term_(term), vectors_(vectors) {}

  int list_lines(Index first, Index end, std::span<std::uintptr_t> room) const override {
    std::size_t count = 0;
    const auto list = [&](const void* start, Index bytes) {
      if (count < room.size()) {
        room[count++] = reinterpret_cast<std::uintptr_t>(start) + bytes;
      }
    };
    for (std::size_t k = 0; k < term_.in.size(); ++k) {
      list_unknowns(term_.in[k], vectors_.in[k].vector, first, end, list);
      list_indices(vectors_.in[k], first, end, list);
    }
    for (std::size_t k = 0; k < term_.out.size(); ++k) {
      if (vectors_.out[k].mode != ScatterMode::by_element) {
        list_unknowns(term_.out[k], vectors_.out[k].vector, first, end, list);
      }
      if (k >= term_.in.size() || vectors_.out[k].indices != vectors_.in[k].indices) {
        list_indices(vectors_.out[k], first, end, list);
      }
    }
    return static_cast<int>(count);
  }

 private:
  /// Each component is fetched at another unknown of a group. That reaches all of the group's lines
  /// whether the components interleave or lie apart.
  template <class T, class List>
  static void list_unknowns(const Subfield<Scalar, Exec>& field, const Vector<T>& vector,
                            Index first, Index end, const List& list) {
    constexpr int group = RestrictionImpl<Exec>::prefetch_group;
    const Index* const starts = field.restriction->prefetch_starts.data();
    const int* const groups = field.restriction->prefetch_groups.data();
    const int components = field.quantities.components;
    for (int c = 0; c < components; ++c) {
      const int shift = c * group / components;
      for (Index k = starts[first]; k < starts[end]; ++k) {
        list(vector.data, sizeof(Scalar) * vector.offset(Index{groups[k]} * group + shift, c));
      }
    }
  }

  template <class Field, class List>
  static void list_indices(const Field& field, Index first, Index end, const List& list) {
    const Index bytes = sizeof(int) * field.nodes;
    for (Index at = first * bytes; at < end * bytes; at += simd::cache_line_bytes) {
      list(field.indices, at);
    }
  }

  const Term<Scalar, Exec>& term_;
  const Accesses<Scalar>& vectors_;
};

template <class Scalar, class Exec>
class FusedEngine final : public TermEngine<Scalar, Exec> {
 public:
  FusedEngine(const Term<Scalar, Exec>& term, EngineKind kind) : term_(term), kind_(kind) {}

  void run(const Exec& exec, const Accesses<Scalar>& vectors) const override {
    if constexpr (is_host<Exec>) {
      if (kind_ == EngineKind::portable) {
        return run_simd_operator(exec, term_.form, IndexedTransfer<Scalar, Exec>(term_, vectors),
                                 *term_.physics);
      }
    }
    term_.physics->launch(kind_, exec, term_.form, vectors);
  }

 private:
  const Term<Scalar, Exec>& term_;
  EngineKind kind_;
};

}  // namespace

const std::string& operator_label() { return kernel_labels().fused; }

template <class Exec>
void launch_on_hip_path(const Exec& exec, const void* kernel, const LeagueSizes& sizes,
                        void** arguments) {
  const RawLaunch launch(exec, operator_label());
  hip_backend<double, Exec>().launch(launch.queue(), kernel, sizes.teams, sizes.threads,
                                     static_cast<int>(sizes.scratch_bytes), arguments);
}

template <class Scalar, class Exec>
void run_simd_operator([[maybe_unused]] const Exec& exec,
                       [[maybe_unused]] const OperatorForm<Scalar>& form,
                       [[maybe_unused]] const PackTransfer<Scalar>& unknowns,
                       [[maybe_unused]] const RowPhysics<Scalar>& physics) {
  if constexpr (is_host<Exec>) {
    run_workers(exec, operator_label(), form.elements, simd::scratch_bytes(form),
                [&](const simd::Worker& worker) { simd::run(form, unknowns, physics, worker); });
  }
}

template <class Scalar, class Exec>
TermEnginePointer<Scalar, Exec> make_fused_engine(const Term<Scalar, Exec>& term, EngineKind kind) {
  return std::make_unique<FusedEngine<Scalar, Exec>>(term, kind);
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                                  \
  template void run_simd_operator(const Exec&, const OperatorForm<Scalar>&,                \
                                  const PackTransfer<Scalar>&, const RowPhysics<Scalar>&); \
  template TermEnginePointer<Scalar, Exec> make_fused_engine(const Term<Scalar, Exec>&, EngineKind);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

#define SUMFACT_INSTANTIATE(function, Exec) \
  template void function(const Exec&, const void*, const LeagueSizes&, void**);
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE, launch_on_hip_path)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
