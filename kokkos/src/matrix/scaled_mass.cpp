#include "matrix/scaled_mass.hpp"

#include <bit>

#include <sumfact/detail/operator/compiled.hpp>

#include "operator/functors.hpp"

namespace sumfact::detail {

/// Finds the element and the component of an item, whose components count fastest. A GPU would take
/// longer to divide than to contract a line, so this multiplies. It is exact for any item below
/// 2^31.
class ItemNumbers {
 public:
  explicit ItemNumbers(int components)
      : components_(components),
        shift_(31 + std::bit_width<unsigned>(components - 1)),
        multiplier_(static_cast<unsigned>(divide_up(1ULL << shift_, 0ULL + components))) {}

  KOKKOS_FORCEINLINE_FUNCTION int element(int item) const {
    return static_cast<int>(1ULL * static_cast<unsigned>(item) * multiplier_ >> shift_);
  }
  KOKKOS_FORCEINLINE_FUNCTION int component(int item) const {
    return item - element(item) * components_;
  }

 private:
  int components_;
  int shift_;
  unsigned multiplier_;
};

/// A field of node_access.hpp whose elements are items.
template <class T>
struct ItemAccess : FieldAccess<T> {
  using Base = FieldAccess<T>;

  ItemNumbers numbers;

  KOKKOS_FORCEINLINE_FUNCTION Index position(int item, Index node) const {
    return Base::position(numbers.element(item), node);
  }

  KOKKOS_FORCEINLINE_FUNCTION int locate(int item, Index node) const {
    return this->indices[position(item, node)];
  }

  KOKKOS_FORCEINLINE_FUNCTION auto read(int item, int /*c*/, Index node, int index) const {
    return Base::read(numbers.element(item), numbers.component(item), node, index);
  }

  template <class Use>
  struct ByItem {
    const ItemNumbers& numbers;
    const Use& use;

    SUMFACT_CALLS_EITHER_SIDE
    template <class Write>
    KOKKOS_FORCEINLINE_FUNCTION void operator()(const Write& write) const {
      use([&](int item, int /*c*/, Index node, int index, T value) {
        write(numbers.element(item), numbers.component(item), node, index, value);
      });
    }
  };

  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void with_writer(const Use& use) const {
    Base::with_writer(ByItem<Use>{numbers, use});
  }
};

template <class Scalar>
using ItemAccesses = OneFieldAccess<ItemAccess<const Scalar>, ItemAccess<Scalar>>;

template <class Scalar, int Dim>
struct ScaleValues {
  using Point = Values<Scalar, Dim>;

  ItemNumbers numbers;
  const Scalar* of_element;
  const Scalar* of_point;
  Index pitch;
  Scalar factor;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int item, Index q, const Point& u, Point& v) const {
    const int e = numbers.element(item);
    v.value[0] = factor * of_element[e] * of_point[e * pitch + q] * u.value[0];
  }
};

template <class Scalar, class Exec>
void ScaledMass<Scalar, Exec>::with_term(
    const Exec& exec, int elements, int components, const FieldAccess<const Scalar>& x,
    const FieldAccess<Scalar>& y, const std::function<void(const Term<Scalar, Exec>&)>& use) const {
  const ItemNumbers numbers(components);
  const ItemAccesses<Scalar> access{{{x, numbers}}, {{y, numbers}}};
  const NodeFunctorsOf<Scalar, Exec, ItemAccesses<Scalar>> functors(access);
  Definition<Scalar, Exec> definition{};
  definition.functors = &functors;
  const auto add = [&]<int Dim>(const ScaleValues<Scalar, Dim>& function) {
    using Field = FieldsOf<Values<Scalar, Dim>>;
    using Wrapped = Physics<QuadratureDomain, Field, Field, ScaleValues<Scalar, Dim>>;
    using List = SizeList<std::conditional_t<Dim == 1, AnySizes, SizeRange<2, 9, 0>>>;
    definition.signature = Wrapped::signature;
    add_physics<SizeLists<List, List>>(definition, Wrapped{function}, access);
  };
  const int dim = basis->sizes().dim;
  dim == 1   ? add(ScaleValues<Scalar, 1>{numbers, of_element, of_point, pitch, factor})
  : dim == 2 ? add(ScaleValues<Scalar, 2>{numbers, of_element, of_point, pitch, factor})
             : add(ScaleValues<Scalar, 3>{numbers, of_element, of_point, pitch, factor});
  use(term_of_functors(exec, basis, Index{elements} * components, definition));
}

#define SUMFACT_INSTANTIATE(Scalar, Exec) template struct ScaledMass<Scalar, Exec>;
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
