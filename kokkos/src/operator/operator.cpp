// The part of an operator that does not depend on the user's physics, and so is compiled with the
// library: it checks arguments, clears the output, chooses how to scatter, and does the final sum
// of a repeatable scatter.
#include <sumfact/operator.hpp>

#include <algorithm>
#include <limits>
#include <utility>

#include <sumfact/detail/basis/arguments.hpp>
#include <sumfact/detail/simd/operator.hpp>

#include "host_copy.hpp"
#include "restriction/impl.hpp"
#include "workers.hpp"

namespace sumfact {
namespace detail {

/// The second kernel of a repeatable scatter. A row lists the nodes, of all elements, that share
/// one unknown (see RestrictionImpl). One thread sums their results in that fixed order, so the sum
/// has the same bits every time. If `starts` is null, every sum is empty, which clears y.
template <class Scalar>
struct SumRows {
  const Index* starts;
  const Index* nodes;
  const int* unknowns;        ///< The unknown of each row, or null if row r is unknown r.
  Vector<Scalar> by_element;  ///< The results of the first kernel, at each node of each element.
  Vector<Scalar> y;
  int components;
  Update update;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const Index first = starts == nullptr ? 0 : starts[row];
    const Index end = starts == nullptr ? 0 : starts[row + 1];
    const Index unknown = unknowns == nullptr ? row : unknowns[row];
    for (int c = 0; c < components; ++c) {
      Scalar sum = 0;
      for (Index k = first; k < end; ++k) {
        sum += by_element(nodes[k], c);
      }
      put(y(unknown, c), sum, update);
    }
  }
};

template <class Scalar, class Exec>
void run_simd_operator([[maybe_unused]] const Exec& exec,
                       [[maybe_unused]] const OperatorBasis<Scalar>& basis,
                       [[maybe_unused]] const Signature& signature, [[maybe_unused]] int elements,
                       [[maybe_unused]] const ElementData& data,
                       [[maybe_unused]] const PackCallbacks<Scalar>& callbacks) {
  if constexpr (is_host<Exec>) {
    const simd::OperatorSweeps<Scalar>& sweeps = *basis.sweeps_for(signature);
    run_workers(exec, basis.label(), elements, sweeps.scratch_bytes(signature),
                [&](const simd::Worker& worker) {
                  sweeps.run(signature, elements, data, callbacks, worker);
                });
  }
}

/// What the copies of an Operator share: the kernel that was compiled with the user's physics, the
/// restriction, and the intermediate array of a repeatable scatter.
template <class Scalar, class Exec>
class OperatorImpl {
 public:
  OperatorImpl(const Exec& exec, const TensorBasis<Scalar, Exec>& basis,
               const Restriction<Exec>& restriction, CompiledOperator<Scalar, Exec> kernel)
      : restriction_(*restriction.impl_), kernel_(std::move(kernel)) {
    TensorInternals<Scalar, Exec>::for_operators(basis).check(
        "make_operator", device_of(exec), kernel_.signature, restriction_.elements);
    check_device("make_operator", exec);
    if (restriction_.elements > 0 && restriction_.nodes != basis.num_nodes()) {
      refuse("make_operator", "expected the restriction to have the ", basis.num_nodes(),
             " nodes of the basis in each element, got ", restriction_.nodes);
    }
    // The restriction has rows only if its scatter is repeatable and some unknown is shared.
    if (restriction_.row_nodes.size() > 0) {
      by_element_ =
          allocate<Scalar>(exec, "sumfact::by_element",
                           restriction_.row_nodes.size() * kernel_.signature.out.components);
      fence(exec, "sumfact::make_operator");
    }
  }

  /// Checks the arguments, and queues the kernel with whatever must come before or after it.
  void apply(const Exec& exec, const Array<const Scalar>& x, const Array<Scalar>& y,
             Update update) const {
    const char* const call = "Operator::apply";
    const Argument input(call, "x", x);
    const Argument output(call, "y", y);
    const Vector<const Scalar> from = match(input, x, kernel_.signature.in.components);
    const Vector<Scalar> to = match(output, y, kernel_.signature.out.components);
    output.check_distinct();
    output.check_apart_from(input);
    check_update(call, update);
    check_device(call, exec);

    IndexedAccess<Scalar> access{
        restriction_.indices.data(),
        restriction_.nodes,
        from,
        to,
        ScatterMode::atomic,
        {restriction_.prefetch_starts.data(), restriction_.prefetch_groups.data()}};
    // A repeatable scatter stores each element's results separately, and then sums them. The sum
    // writes only the unknowns that have a row, so any others must be cleared first.
    if (by_element_.size() > 0) {
      access.y = {by_element_.data(), 1, static_cast<Index>(restriction_.row_nodes.size())};
      access.scatter_mode = ScatterMode::by_element;
      kernel_.launch(exec, access);
      const bool has_every_unknown = restriction_.row_unknowns.size() == 0;
      if (update == Update::overwrite && !has_every_unknown) {
        clear(exec, y, to);
      }
      sum(exec, static_cast<Index>(restriction_.row_starts.size()) - 1,
          {restriction_.row_starts.data(), restriction_.row_nodes.data(),
           has_every_unknown ? nullptr : restriction_.row_unknowns.data(), access.y, to,
           kernel_.signature.out.components, update});
      return;
    }
    // Otherwise the kernel writes to y itself. It can overwrite with plain stores if every unknown
    // has exactly one node. Else it adds, which takes atomics unless a single thread does all the
    // work.
    if (update == Update::overwrite && !restriction_.one_to_one) {
      clear(exec, y, to);
    }
    if (update == Update::overwrite && restriction_.one_to_one) {
      access.scatter_mode = ScatterMode::store;
    } else if (is_host<Exec> && exec.concurrency() == 1) {
      access.scatter_mode = ScatterMode::serial;
    }
    kernel_.launch(exec, access);
  }

  const Description& description() const { return kernel_.description; }

 private:
  void check_device(const char* call, const Exec& exec) const {
    if (device_of(exec) != restriction_.device) {
      refuse(call, "expected exec to be on device ", restriction_.device,
             " like the restriction, got device ", device_of(exec));
    }
  }

  /// Checks that x or y has the extents (unknown, comp), and returns it as a pointer with strides.
  template <class T>
  Vector<T> match(const Argument& argument, const Array<T>& array, int components) const {
    const bool dropped = array.layout.rank == 1 && components == 1;
    const Dimension unknown{"unknown", restriction_.unknowns};
    const Dimension component{dropped ? nullptr : "comp", components};
    const auto strides = argument.match({unknown, component});
    if (strides[0] > std::numeric_limits<int>::max()) {
      refuse("Operator::apply", "expected unknowns less than 2^31 entries apart, got ", strides[0]);
    }
    return {array.data, static_cast<int>(strides[0]), strides[1]};
  }

  /// Sets y to zero. That takes a kernel if y has gaps, or if several threads of a host can share
  /// the work.
  void clear(const Exec& exec, const Array<Scalar>& array, const Vector<Scalar>& y) const {
    const Index size = Index{restriction_.unknowns} * kernel_.signature.out.components;
    if (span_of(array.layout) != size || (is_host<Exec> && exec.concurrency() > 1)) {
      sum(exec, restriction_.unknowns,
          {nullptr, nullptr, nullptr, {}, y, kernel_.signature.out.components, Update::overwrite});
    } else if constexpr (is_host<Exec>) {
      std::fill_n(y.data, size, Scalar{});
    } else {
      // Kokkos turns this into a memset, which is the fastest way to clear memory on a GPU.
      Kokkos::deep_copy(exec, Borrowed<Scalar, typename Exec::memory_space>(y.data, size), 0);
    }
  }

  void sum(const Exec& exec, Index rows, const SumRows<Scalar>& kernel) const {
    const auto lock = lock_launch<Exec, SumRows<Scalar>>();
    Kokkos::parallel_for(
        sum_label_, Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(exec, 0, rows), kernel);
  }

  RestrictionImpl<Exec> restriction_;
  CompiledOperator<Scalar, Exec> kernel_;
  Kokkos::View<Scalar*, typename Exec::memory_space> by_element_;  // See SumRows. It may be empty.
  std::string sum_label_ = "sumfact::operator::sum";
};

template <class Scalar, class Exec>
Operator<Scalar, Exec> CompiledOperator<Scalar, Exec>::finish(
    const Exec& exec, const TensorBasis<Scalar, Exec>& basis,
    const Restriction<Exec>& restriction) const {
  return Operator<Scalar, Exec>(
      std::make_shared<const OperatorImpl<Scalar, Exec>>(exec, basis, restriction, *this));
}

}  // namespace detail

template <class Scalar, class Exec>
Description Operator<Scalar, Exec>::describe() const {
  return impl_->description();
}

template <class Scalar, class Exec>
void Operator<Scalar, Exec>::run(const Exec& exec, const detail::Array<const Scalar>& x,
                                 const detail::Array<Scalar>& y, Update update) const {
  impl_->apply(exec, x, y, update);
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                               \
  template void detail::run_simd_operator(                                              \
      const Exec&, const detail::OperatorBasis<Scalar>&, const detail::Signature&, int, \
      const detail::ElementData&, const detail::PackCallbacks<Scalar>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE
SUMFACT_INSTANTIATE_CLASS(detail::CompiledOperator)
SUMFACT_INSTANTIATE_CLASS(Operator)

}  // namespace sumfact
