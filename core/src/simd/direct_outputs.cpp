// It is among the SIMD kernels so that its loops get their vector instructions.
#include <sumfact/detail/operator/direct_outputs.hpp>

namespace sumfact::detail {
namespace {

template <ArgumentKind kind, class Scalar>
void add_row(const Scalar* row, int points, PartialTotal* __restrict__ partials) {
  for (int q = 0; q < points; ++q) {
    partials[q].add(kind, row[q]);
  }
}

}  // namespace

template <class Scalar>
void write_direct_rows(std::span<const DirectTarget<Scalar>> targets, const Signature& signature,
                       const PointRows<Scalar>& rows, const Maps<Scalar>& maps, int worker) {
  constexpr int length = PointRows<Scalar>::row_length;
  for (int k = 0; k < rows.elements; ++k) {
    const int listed = maps.listed(rows.first_element + k);
    const int element = maps.faces == nullptr ? listed : maps.faces[listed].row;
    const Scalar* row =
        rows.data + (k * signature.planes_with_direct() + signature.out.planes()) * length;
    for (const auto& [kind, entries, array, partials, slots] : targets) {
      for (int entry = 0; entry < entries; ++entry, row += length) {
        const Index own = Index{entry} * slots + worker * length;
        if (kind == ArgumentKind::integral) {
          add_row<ArgumentKind::integral>(row, rows.points, partials + own);
        } else if (kind == ArgumentKind::maximum) {
          add_row<ArgumentKind::maximum>(row, rows.points, partials + own);
        } else {
          for (int q = 0; q < rows.points; ++q) {
            array(element, entry, 0, rows.first_point + q) = row[q];
          }
        }
      }
    }
  }
}

#define SUMFACT_INSTANTIATE(Scalar)                                                        \
  template void write_direct_rows(std::span<const DirectTarget<Scalar>>, const Signature&, \
                                  const PointRows<Scalar>&, const Maps<Scalar>&, int);
SUMFACT_INSTANTIATE(float)
SUMFACT_INSTANTIATE(double)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
