#include <sumfact/operator.hpp>

#include <algorithm>
#include <limits>
#include <utility>

#include <sumfact/detail/arguments.hpp>

#include "fused/connectivity.hpp"
#include "host_copy.hpp"

namespace sumfact {
namespace detail {

/// Sets each unknown to the sum of its staged results, or to 0 if there are no `starts`.
template <class Scalar>
struct SumPlaces {
  const Index* starts;
  const Index* places;
  Vector<Scalar> staged;
  Vector<Scalar> y;
  int components;
  Update update;

  KOKKOS_FUNCTION void operator()(Index unknown) const {
    const Index first = starts == nullptr ? 0 : starts[unknown];
    const Index end = starts == nullptr ? 0 : starts[unknown + 1];
    for (int c = 0; c < components; ++c) {
      Scalar sum = 0;
      for (Index k = first; k < end; ++k) {
        sum += staged(places[k], c);
      }
      put(y(unknown, c), sum, update);
    }
  }
};

/// All that an Operator owns: the user's kernel, and what comes before and after it.
template <class Scalar, class Exec>
class Assembly {
 public:
  Assembly(const Exec& exec, const TensorBasis<Scalar, Exec>& basis,
           const Restriction<Exec>& restriction, FusedKernel<Scalar, Exec> kernel)
      : mesh_(*restriction.connectivity_), kernel_(std::move(kernel)) {
    fused_of(basis).check("make_operator", exec, kernel_.signature, mesh_.elements);
    check_device("make_operator", exec);
    if (mesh_.elements > 0 && mesh_.nodes != basis.num_nodes()) {
      refuse("make_operator", "expected the restriction to have the ", basis.num_nodes(),
             " nodes of the basis in each element, got ", mesh_.nodes);
    }
    if (mesh_.places.size() > 0) {
      staged_ = allocate<Scalar>(exec, "sumfact::staged",
                                 mesh_.places.size() * kernel_.signature.out.components);
      fence(exec, "sumfact::make_operator");
    }
  }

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

    IndexedAccess<Scalar> access{mesh_.indices.data(),
                                 mesh_.nodes,
                                 from,
                                 to,
                                 Delivery::atomic,
                                 {mesh_.fresh_starts.data(), mesh_.fresh_groups.data()}};
    if (staged_.size() > 0) {
      access.y = {staged_.data(), 1, static_cast<Index>(mesh_.places.size())};
      access.delivery = Delivery::staged;
      kernel_.launch(exec, access);
      sum(exec, access.y, to, update);
      return;
    }
    if (update == Update::overwrite && !mesh_.one_to_one) {
      clear(exec, y, to);
    }
    if (update == Update::overwrite && mesh_.one_to_one) {
      access.delivery = Delivery::stored;
    } else if (is_host<Exec> && exec.concurrency() == 1) {
      access.delivery = Delivery::alone;
    }
    kernel_.launch(exec, access);
  }

  const Description& description() const { return kernel_.description; }

 private:
  void check_device(const char* call, const Exec& exec) const {
    if (device_of(exec) != mesh_.device) {
      refuse(call, "expected exec to be on device ", mesh_.device,
             " like the restriction, got device ", device_of(exec));
    }
  }

  template <class T>
  Vector<T> match(const Argument& argument, const Array<T>& array, int components) const {
    const bool dropped = array.layout.rank == 1 && components == 1;
    const Dimension unknown{"unknown", mesh_.unknowns};
    const Dimension component{dropped ? nullptr : "comp", components};
    const auto strides = argument.match({unknown, component});
    if (strides[0] > std::numeric_limits<int>::max()) {
      refuse("Operator::apply", "expected unknowns less than 2^31 entries apart, got ", strides[0]);
    }
    return {array.data, static_cast<int>(strides[0]), strides[1]};
  }

  void clear(const Exec& exec, const Array<Scalar>& array, const Vector<Scalar>& y) const {
    const Index size = Index{mesh_.unknowns} * kernel_.signature.out.components;
    if (span_of(array.layout) != size || (is_host<Exec> && exec.concurrency() > 1)) {
      sum(exec, {}, y, Update::overwrite);
    } else if constexpr (is_host<Exec>) {
      std::fill_n(y.data, size, Scalar{});
    } else {
      // Kokkos makes this a memset, which no kernel beats on a GPU.
      Kokkos::deep_copy(exec, Borrowed<Scalar, typename Exec::memory_space>(y.data, size), 0);
    }
  }

  void sum(const Exec& exec, const Vector<Scalar>& staged, const Vector<Scalar>& y,
           Update update) const {
    Kokkos::parallel_for(
        sum_label_, Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(exec, 0, mesh_.unknowns),
        SumPlaces<Scalar>{mesh_.starts.data(), mesh_.places.data(), staged, y,
                          kernel_.signature.out.components, update});
  }

  Connectivity<Exec> mesh_;
  FusedKernel<Scalar, Exec> kernel_;
  Kokkos::View<Scalar*, typename Exec::memory_space> staged_;
  std::string sum_label_ = "sumfact::operator::sum";
};

template <class Scalar, class Exec>
Operator<Scalar, Exec> FusedKernel<Scalar, Exec>::finish(
    const Exec& exec, const TensorBasis<Scalar, Exec>& basis,
    const Restriction<Exec>& restriction) const {
  return Operator<Scalar, Exec>(
      std::make_shared<const Assembly<Scalar, Exec>>(exec, basis, restriction, *this));
}

}  // namespace detail

template <class Scalar, class Exec>
Description Operator<Scalar, Exec>::describe() const {
  return assembly_->description();
}

template <class Scalar, class Exec>
void Operator<Scalar, Exec>::run(const Exec& exec, const detail::Array<const Scalar>& x,
                                 const detail::Array<Scalar>& y, Update update) const {
  assembly_->apply(exec, x, y, update);
}

#define SUMFACT_INSTANTIATE(Exec)                   \
  template class detail::FusedKernel<float, Exec>;  \
  template class detail::FusedKernel<double, Exec>; \
  template class Operator<float, Exec>;             \
  template class Operator<double, Exec>;
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE)

}  // namespace sumfact
