#include "restriction/gather_scatter.hpp"

#include <algorithm>

#include <sumfact/detail/kernels/line.hpp>
#include <sumfact/detail/kernels/team.hpp>
#include <sumfact/detail/team_style.hpp>

#include "host_copy.hpp"

namespace sumfact::detail {

// The next two kernels gather if the vector is const, and else scatter.

/// A host is bound by instructions, so it takes each element in a plain loop.
template <class InVector, class InNodes>
struct MoveElements {
  FieldAccess<InVector> field;
  NodalArray<InNodes> u;
  int first_element;
  int components;
  const InVector* divisors;

  void operator()(Index k) const {
    const int e = first_element + static_cast<int>(k);
    const auto each_node = [&](const auto& move) {
      for (int c = 0; c < components; ++c) {
        InNodes* const own = u.data + k * u.element + c * u.component;
        for (int node = 0; node < field.nodes; ++node) {
          move(c, node, field.locate(e, node), own[node * u.node]);
        }
      }
    };
    const auto scaled = [&](int c, int node, int index, auto value) {
      value = as_gathered(field, {e, node}, c, value);
      return divisors == nullptr ? value : value / divisors[field.unknown_of(index)];
    };
    if constexpr (std::is_const_v<InVector>) {
      each_node([&](int c, int node, int index, InNodes& value) {
        value = scaled(c, node, index, field.read(e, c, node, index));
      });
    } else {
      field.with_writer([&](const auto& put_in_y) {
        each_node([&](int c, int node, int index, InNodes value) {
          put_in_y(e, c, node, index, scaled(c, node, index, value));
        });
      });
    }
  }
};

/// A GPU's thread takes `Burst` element nodes that lie far apart, and loads all before it stores
/// any, so that enough loads are in flight.
template <int Burst, class InVector, class InNodes>
struct MoveNodes {
  FieldAccess<InVector> field;
  NodalArray<InNodes> u;
  int first_element;
  Index size;
  Index threads;
  int components;
  const InVector* divisors;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const auto nodes = [&](int k) {
      const bool exists = thread + k * threads < size;
      return ElementNode{first_element, exists ? thread + k * threads : thread, exists};
    };
    int indices[Burst];
    locate_nodes<Burst>(field, nodes, indices);
    for (int c = 0; c < components; ++c) {
      std::remove_const_t<InVector> values[Burst];
      if constexpr (std::is_const_v<InVector>) {
        gather_nodes<Burst>(field, nodes, indices, c, values);
        divide(indices, values);
        repeat<Burst>([&](int k) {
          if (nodes(k).exists) {
            u(nodes(k).node, c) = values[k];
          }
        });
      } else {
        repeat<Burst>([&](int k) { values[k] = u(nodes(k).node, c); });
        divide(indices, values);
        scatter_nodes<Burst>(field, nodes, indices, c, values);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void divide(const int* indices,
                                          std::remove_const_t<InVector>* values) const {
    if (divisors != nullptr) {
      repeat<Burst>([&](int k) { values[k] /= divisors[field.unknown_of(indices[k])]; });
    }
  }
};

/// A row lists the nodes, of all elements, that share one unknown (see RestrictionImpl). One thread
/// sums their values in that fixed order, so the sum has the same bits every time. If `starts` is
/// null, every sum is empty, which clears y.
template <class Scalar>
struct SumRows {
  const Index* starts;
  const Index* nodes;
  const int* unknowns;  ///< The unknown of each row, or null if row r is unknown r.
  NodalArray<const Scalar> u;
  FieldAccess<Scalar> y;
  int components;
  Update update;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const Index first = starts == nullptr ? 0 : starts[row];
    const Index end = starts == nullptr ? 0 : starts[row + 1];
    const Index unknown = unknowns == nullptr ? row : unknowns[row];
    for (int c = 0; c < components; ++c) {
      Scalar sum = 0;
      for (Index k = first; k < end; ++k) {
        sum += as_gathered(y, {0, nodes[k]}, c, u(nodes[k], c));
      }
      put(y.vector(unknown, c), sum, update);
    }
  }
};

namespace {

template <class Exec, class InVector, class InNodes>
void move_nodes(const Exec& exec, const std::string& label, const FieldAccess<InVector>& field,
                const NodalArray<InNodes>& u, ElementRange range, int components,
                std::add_const_t<InVector>* divisors) {
  if constexpr (is_host<Exec>) {
    launch_range(exec, label, range.count,
                 MoveElements<InVector, InNodes>{field, u, range.first, components, divisors});
  } else {
    constexpr int burst = 4;
    const Index size = Index{range.count} * field.nodes;
    const Index threads = divide_up<Index>(size, burst);
    // This bound keeps nvcc to 80 registers, past which an SM holds a sixth fewer threads.
    constexpr int most_threads = is_nvidia<Exec> && !std::is_const_v<InVector> ? 768 : 0;
    launch_range<most_threads>(exec, label, threads,
                               MoveNodes<burst, InVector, InNodes>{field, u, range.first, size,
                                                                   threads, components, divisors});
  }
}

}  // namespace

template <class Scalar, class Exec>
FieldAccess<Scalar> GatherScatter<Scalar, Exec>::begin_scatter(const Vector<Scalar>& y,
                                                               Update update,
                                                               Constraints constraints) const {
  if (restriction_.only_stores(update)) {
    return restriction_.access(y, ScatterMode::store, constraints);
  }
  // Additions take atomics, unless a single thread does all the work.
  const bool is_serial = is_host<Exec> && exec_.concurrency() == 1 && !style_of_hosts().gpu();
  FieldAccess<Scalar> access =
      restriction_.access(y, is_serial ? ScatterMode::serial : ScatterMode::atomic, constraints);
  if (update == Update::overwrite) {
    // A branch at each node pays only if it spares a good part of y the clearing and the atomics.
    const int unknowns = restriction_.unknowns;
    const bool stores = !is_serial && unknowns - restriction_.first_unshared > unknowns / 4;
    access.mode = stores ? ScatterMode::by_unknown : access.mode;
    access.first_stored = stores ? restriction_.first_unshared : unknowns;
    zero_vector(y, access.first_stored);
    if (stores && restriction_.unused.size() > 0) {
      zero_rows(y, restriction_.unused.extent_int(0), restriction_.unused.data());
    }
  }
  return access;
}

template <class Scalar, class Exec>
void GatherScatter<Scalar, Exec>::gather(const FieldAccess<const Scalar>& x, ElementRange range,
                                         const NodalArray<Scalar>& u,
                                         const Scalar* divisors) const {
  move_nodes(exec_, label_, x, u, range, components_, divisors);
}

template <class Scalar, class Exec>
void GatherScatter<Scalar, Exec>::scatter(const NodalArray<const Scalar>& u, ElementRange range,
                                          const FieldAccess<Scalar>& y,
                                          const Scalar* divisors) const {
  move_nodes(exec_, label_, y, u, range, components_, divisors);
}

template <class Scalar, class Exec>
void GatherScatter<Scalar, Exec>::sum_in_order(const NodalArray<const Scalar>& u,
                                               const FieldAccess<Scalar>& y, Update update) const {
  // The sum writes only the unknowns that have a row, so any others must be cleared first.
  const bool has_every_unknown = restriction_.row_unknowns.size() == 0;
  if (update == Update::overwrite && !has_every_unknown) {
    zero_vector(y.vector, restriction_.unknowns);
  }
  launch_range(exec_, label_, static_cast<Index>(restriction_.row_starts.size()) - 1,
               SumRows<Scalar>{restriction_.row_starts.data(), restriction_.row_nodes.data(),
                               has_every_unknown ? nullptr : restriction_.row_unknowns.data(), u, y,
                               components_, update});
}

/// That takes a kernel if y has gaps, or if several threads of a host can share the work.
template <class Scalar, class Exec>
void GatherScatter<Scalar, Exec>::zero_vector(const Vector<Scalar>& y, int unknowns) const {
  const Index size = Index{unknowns} * components_;
  const Layout layout{2, {unknowns, components_}, {y.unknown, y.component}};
  if (span_of(layout) != size || (is_host<Exec> && exec_.concurrency() > 1)) {
    zero_rows(y, unknowns, nullptr);
  } else {
    set_to_zero(exec_, y.data, size);
  }
}

template <class Scalar, class Exec>
void GatherScatter<Scalar, Exec>::zero_rows(const Vector<Scalar>& y, int count,
                                            const int* unknowns) const {
  launch_range(
      exec_, label_, count,
      SumRows<Scalar>{
          nullptr, nullptr, unknowns, {}, restriction_.access(y), components_, Update::overwrite});
}

SUMFACT_INSTANTIATE_CLASS(GatherScatter)

}  // namespace sumfact::detail
