#include "operator/totals.hpp"

#include <algorithm>
#include <limits>

#include "labels.hpp"

namespace sumfact::detail {

/// A team joins the partial totals of one entry.
template <class Scalar>
struct JoinTotals {
  static constexpr int threads = 256;
  static constexpr Scalar lowest = std::numeric_limits<Scalar>::lowest();

  DirectTarget<Scalar> target;
  Update update;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const PartialTotal* const partials = target.partials + team.league_rank() * target.slots;
    const auto slots = Kokkos::TeamThreadRange(team, target.slots);
    Scalar& result = target.array(0, team.league_rank(), 0, 0);
    if (target.kind == ArgumentKind::integral) {
      double sum = 0;
      Kokkos::parallel_reduce(
          slots, [&](int k, double& own) { own += partials[k].sum; }, sum);
      if (team.team_rank() == 0) {
        result = static_cast<Scalar>(update == Update::add ? result + sum : sum);
      }
    } else {
      unsigned long long rank = 0;
      Kokkos::parallel_reduce(
          slots, [&](int k, unsigned long long& own) { own = larger(own, partials[k].rank); },
          Kokkos::Max<unsigned long long>(rank));
      if (team.team_rank() == 0) {
        rank = rank == 0 ? PartialTotal::rank_of(lowest) : rank;
        rank = update == Update::add ? larger(rank, PartialTotal::rank_of(result)) : rank;
        result = static_cast<Scalar>(PartialTotal::number_of(rank));
      }
    }
  }
};

namespace {

template <class Scalar, class Exec>
int entries_of_totals(const Term<Scalar, Exec>& term) {
  int entries = 0;
  for (const AnyPointArgument<Scalar>& output : term.direct) {
    entries += output.kind == ArgumentKind::point_data ? 0 : output.entries;
  }
  return entries;
}

/// With fewer, a GPU's atomics would queue at each, and with more their join would take long.
constexpr int slots_on_a_gpu = 4096;

}  // namespace

template <class Scalar, class Exec>
TermTotals<Scalar, Exec>::TermTotals(const Exec& exec, const Term<Scalar, Exec>& term)
    : term_(term),
      slots_(is_host<Exec>
                 ? larger(exec.concurrency(), Exec().concurrency()) * PointRows<Scalar>::row_length
                 : slots_on_a_gpu) {
  if (takes_memory(term)) {
    memory_ = allocate<double>(exec, "sumfact::totals", Index{slots_} * entries_of_totals(term));
    fence(exec, "sumfact::totals");
  }
}

template <class Scalar, class Exec>
bool TermTotals<Scalar, Exec>::takes_memory(const Term<Scalar, Exec>& term) {
  return entries_of_totals(term) > 0;
}

template <class Scalar, class Exec>
void TermTotals<Scalar, Exec>::begin(const Exec& exec, std::span<const PointField<Scalar>> outputs,
                                     DirectTarget<Scalar>* targets) const {
  if (memory_.size() > 0) {
    set_to_zero(exec, memory_.data(), static_cast<Index>(memory_.size()));
  }
  auto* next = reinterpret_cast<PartialTotal*>(memory_.data());
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    const AnyPointArgument<Scalar>& output = term_.direct[k];
    targets[k] = {output.kind, output.entries, outputs[k], next, slots_};
    next += output.kind == ArgumentKind::point_data ? 0 : output.entries * slots_;
  }
}

template <class Scalar, class Exec>
void TermTotals<Scalar, Exec>::finish(const Exec& exec,
                                      std::span<const DirectTarget<Scalar>> targets,
                                      Update update) const {
  constexpr int threads = JoinTotals<Scalar>::threads;
  for (const DirectTarget<Scalar>& target : targets) {
    if (target.kind != ArgumentKind::point_data) {
      launch_league<threads>(exec, kernel_labels().sum,
                             {target.entries, is_host<Exec> ? 1 : threads},
                             JoinTotals<Scalar>{target, update});
    }
  }
}

SUMFACT_INSTANTIATE_CLASS(TermTotals)

}  // namespace sumfact::detail
