// The library's side of the fused engines: it launches the kernels that a user's file has compiled,
// and on a host runs the SIMD sweeps around the user's physics.
#include <sumfact/detail/operator/launch.hpp>
#include <sumfact/detail/simd/operator.hpp>

#include "hip_bridge.hpp"
#include "labels.hpp"
#include "operator/runner.hpp"
#include "workers.hpp"

namespace sumfact::detail {
namespace {

/// A host's access through restrictions, which also knows what to prefetch.
template <class Scalar, class Exec>
class IndexedPacks final : public PackAccess<Scalar> {
 public:
  IndexedPacks(const Term<Scalar, Exec>& term, const Accesses<Scalar>& vectors)
      : term_(term), vectors_(vectors) {}

  void gather(int field, const NodePacks<Scalar>& packs) const override {
    gather_packs(vectors_.in[field], packs);
  }
  void scatter(int field, const NodePacks<Scalar>& packs) const override {
    scatter_packs(vectors_.out[field], packs);
  }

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

}  // namespace

const std::string& operator_label() { return kernel_labels().fused; }

template <class Exec>
void launch_on_hip_path(const Exec& exec, const void* kernel, const LeagueSizes& sizes,
                        void** arguments) {
  const RawLaunch launch(exec, operator_label());
  hip_backend<double, Exec>().launch(launch.queue(), kernel, sizes.teams, sizes.threads,
                                     static_cast<int>(sizes.scratch_bytes), arguments);
}

template <class Exec>
int spilled_on_hip_path(const void* kernel) {
  return hip_backend<double, Exec>().spilled_bytes(kernel);
}

template <class Scalar, class Exec>
void run_fused(const Exec& exec, const Term<Scalar, Exec>& term, EngineKind kind,
               const Accesses<Scalar>& vectors) {
  if constexpr (is_host<Exec>) {
    if (kind == EngineKind::portable) {
      const IndexedPacks<Scalar, Exec> indexed(term, vectors);
      const PackAccess<Scalar>* unknowns = &indexed;
      unknowns = term.functors == nullptr ? unknowns : term.functors;
      return run_workers(exec, operator_label(), term.form.elements, simd::scratch_bytes(term.form),
                         [&](const simd::Worker& worker) {
                           simd::run(term.form, *unknowns, *term.physics, vectors.direct, worker);
                         });
    }
  }
  term.physics->launch(term.fused(kind), exec, term.form, vectors);
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                     \
  template void run_fused(const Exec&, const Term<Scalar, Exec>&, EngineKind, \
                          const Accesses<Scalar>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

#define SUMFACT_INSTANTIATE(function, Exec)                                     \
  template void function(const Exec&, const void*, const LeagueSizes&, void**); \
  template int spilled_on_hip_path<Exec>(const void*);
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE, launch_on_hip_path)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
