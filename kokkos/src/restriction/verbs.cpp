// The members of a Restriction that take vectors.
#include <sumfact/detail/basis/arguments.hpp>
#include <sumfact/restriction.hpp>

#include "labels.hpp"
#include "restriction/dependents.hpp"
#include "restriction/gather_scatter.hpp"

namespace sumfact::detail {

/// A thread for each entry of RestrictionImpl::constrained.
template <class Scalar>
struct SetConstrained {
  const Index* entries;
  int mask_components;
  int components;
  Vector<const Scalar> x;  ///< Null if `value` is written.
  Scalar value;
  Vector<Scalar> y;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const Index unknown = entries[k] / larger(1, mask_components);
    const auto first = static_cast<int>(entries[k] % larger(1, mask_components));
    for (int c = first; c < (mask_components == 0 ? components : first + 1); ++c) {
      y(unknown, c) = x.data == nullptr ? value : x(unknown, c);
    }
  }
};

/// Adds 1 for each element node. Such sums are exact in any order.
template <class Scalar>
struct CountNodes {
  FieldAccess<Scalar> m;

  KOKKOS_FUNCTION void operator()(Index node) const {
    m.with_writer([&](const auto& write) { write(0, 0, node, m.locate(0, node), Scalar{1}); });
  }
};

namespace {

template <class Exec, class T>
NodalArray<T> checked_nodes(const char* call, const Array<T>& u,
                            const RestrictionImpl<Exec>& restriction, int components) {
  const Dimension element{"elem", restriction.elements};
  const Dimension component{u.layout.rank == 3 ? "comp" : nullptr, components};
  const Dimension node{"node", restriction.nodes};
  const auto strides = Argument(call, "u", u).match({element, component, node});
  return {u.data, strides[0], strides[1], strides[2], restriction.nodes};
}

void check_output(const Argument& output, const Argument& input) {
  output.check_distinct();
  output.check_apart_from(input);
}

}  // namespace

template <class Scalar, class Exec>
void RestrictionVerbs<Scalar, Exec>::gather(const Array<const Scalar>& x,
                                            const Array<Scalar>& u) const {
  const char* const call = "Restriction::gather";
  const int components = components_of(call, x.layout);
  const Vector<const Scalar> from = checked_vector(call, "x", x, restriction_, components);
  const NodalArray<Scalar> to = checked_nodes(call, u, restriction_, components);
  check_output(Argument(call, "u", u), Argument(call, "x", x));
  restriction_.check_device(call, exec_);
  const GatherScatter<Scalar, Exec> mover(exec_, kernel_labels().gather, restriction_, components);
  mover.gather(restriction_.access(from), {0, restriction_.elements}, to);
  if (restriction_.dependents) {
    restriction_.dependents->to_nodes.multiply(exec_, from, to, components, Update::overwrite);
  }
}

template <class Scalar, class Exec>
void RestrictionVerbs<Scalar, Exec>::scatter(const Array<const Scalar>& u, const Array<Scalar>& y,
                                             Update update) const {
  const char* const call = "Restriction::scatter";
  const int components = components_of(call, y.layout);
  const Vector<Scalar> to = checked_vector(call, "y", y, restriction_, components);
  const NodalArray<const Scalar> from = checked_nodes(call, u, restriction_, components);
  check_output(Argument(call, "y", y), Argument(call, "u", u));
  check_update(call, update);
  restriction_.check_additions(call, "y", y, update);
  restriction_.check_device(call, exec_);
  const RestrictionImpl<Exec>& direct = *with_dependents_constrained(&restriction_);
  const GatherScatter<Scalar, Exec> mover(exec_, kernel_labels().scatter, direct, components);
  if (direct.sums_in_order()) {
    mover.sum_in_order(from, direct.access(to), update);
  } else {
    mover.scatter(from, {0, direct.elements}, mover.begin_scatter(to, update));
  }
  if (restriction_.dependents) {
    restriction_.dependents->from_nodes.multiply(exec_, from, to, components, Update::add);
  }
}

template <class Scalar, class Exec>
void RestrictionVerbs<Scalar, Exec>::distribute(const Array<Scalar>& x) const {
  const char* const call = "Restriction::distribute";
  const int components = components_of(call, x.layout);
  const Vector<Scalar> own = checked_vector(call, "x", x, restriction_, components);
  Argument(call, "x", x).check_distinct();
  restriction_.check_device(call, exec_);
  if (restriction_.dependents) {  // No dependent is among the columns, so this works in place.
    restriction_.dependents->distribution.multiply(exec_, own, own, components, Update::overwrite);
  }
}

template <class Scalar, class Exec>
void RestrictionVerbs<Scalar, Exec>::multiplicity(const Array<Scalar>& m) const {
  const char* const call = "Restriction::multiplicity";
  RestrictionImpl<Exec> plain = restriction_.without_signs();
  const Vector<Scalar> to = checked_vector(call, "m", m, plain, 1);
  Argument(call, "m", m).check_distinct();
  plain.check_device(call, exec_);
  plain.row_nodes = {};  // It is counted with atomics, whatever the kind of scatter.
  plain.check_additions(call, "m", m, Update::overwrite);
  const GatherScatter<Scalar, Exec> mover(exec_, kernel_labels().multiplicity, plain, 1);
  launch_range(exec_, kernel_labels().multiplicity, static_cast<Index>(plain.indices.size()),
               CountNodes<Scalar>{mover.begin_scatter(to, Update::overwrite)});
}

template <class Scalar, class Exec>
void RestrictionVerbs<Scalar, Exec>::set_constrained(const Array<const Scalar>& x, Scalar value,
                                                     const Array<Scalar>& y) const {
  const bool copies = x.layout.rank > 0;
  const char* const call =
      copies ? "Restriction::copy_constrained" : "Restriction::fill_constrained";
  const int components = components_of(call, y.layout);
  const Vector<Scalar> to = checked_vector(call, "y", y, restriction_, components);
  const Vector<const Scalar> from =
      copies ? checked_vector(call, "x", x, restriction_, components) : Vector<const Scalar>{};
  check_output(Argument(call, "y", y), Argument(call, "x", x));
  restriction_.check_device(call, exec_);
  const auto& entries = with_dependents_constrained(&restriction_)->constrained;
  launch_range(exec_, kernel_labels().constrained, std::ssize(entries),
               SetConstrained<Scalar>{entries.data(), restriction_.mask_components, components,
                                      from, value, to});
}

SUMFACT_INSTANTIATE_CLASS(RestrictionVerbs)

}  // namespace sumfact::detail
