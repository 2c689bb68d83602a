// Makes a set of arbitrary points: it checks and copies the user's offsets or counts, and for
// ragged points finds the element of each. Both run on the set's execution space.
#include <sumfact/points.hpp>

#include <sumfact/detail/message.hpp>
#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

template <class Exec>
using Indices = Kokkos::View<Index*, typename Exec::memory_space>;

template <class Exec>
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;

/// Copies the offsets or counts, and finds the index of the first that is invalid. A count must lie
/// from 0 to `ceiling`. The first offset must be 0, and each later one must lie between the one
/// before it and `ceiling`.
template <class Integer>
struct CopyBounds {
  const Integer* given;
  Index stride;
  Index* copy;
  Index ceiling;
  bool offsets;  ///< Whether they are offsets. Otherwise they are counts.

  KOKKOS_FUNCTION void operator()(Index k, Index& first_bad) const {
    const Index value = copy[k] = given[k * stride];
    const Index floor = offsets && k > 0 ? given[(k - 1) * stride] : 0;
    if (value < floor || value > (offsets && k == 0 ? 0 : ceiling)) {
      first_bad = smaller(first_bad, k);
    }
  }
};

/// Finds the element of each ragged point, by binary search in the offsets. With a thread for each
/// point, and not for each element, the work is balanced however the points are distributed.
struct FindOwners {
  const Index* offsets;
  Index elements;
  int* owners;

  KOKKOS_FUNCTION void operator()(Index point) const {
    Index low = 0;
    Index high = elements;
    while (high - low > 1) {
      const Index middle = low + (high - low) / 2;
      (offsets[middle] <= point ? low : high) = middle;
    }
    owners[point] = static_cast<int>(low);
  }
};

namespace {

/// Copies one offset or count to the host, and fences `exec`.
template <class Exec>
Index read_bound(const Exec& exec, const Indices<Exec>& indices, Index k) {
  Index value = 0;
  Kokkos::deep_copy(exec, Kokkos::View<Index, Kokkos::HostSpace>(&value),
                    Kokkos::subview(indices, k));
  fence(exec, "sumfact::points");
  return value;
}

/// Throws std::invalid_argument with a message that explains why offset or count `k` is invalid.
template <class Exec>
[[noreturn]] void refuse_bound(const Exec& exec, const Indices<Exec>& bounds, Index k,
                               Index ceiling, bool offsets) {
  const Index value = read_bound(exec, bounds, k);
  if (!offsets) {
    refuse("PaddedPoints", "expected element ", k, " to have a count from 0 to its ", ceiling,
           " slots, got ", value);
  }
  if (k == 0) {
    refuse("Points", "expected the offsets of element 0 to start at 0, got ", value);
  }
  refuse("Points", "expected the offsets of element ", k - 1, " not to fall, nor to pass the ",
         ceiling, " points of x, got ", read_bound(exec, bounds, k - 1), " then ", value);
}

/// Returns a contiguous 64-bit copy of the offsets or counts, or throws std::invalid_argument for
/// the first invalid one. `ceiling` is the number of points in a ragged x, or of slots in a padded
/// one.
template <class Exec, class Integer>
Indices<Exec> checked_bounds(const Exec& exec, const Array<const Integer>& given, Index ceiling,
                             bool offsets) {
  const Index size = given.layout.extents[0];
  Argument(offsets ? "Points" : "PaddedPoints", offsets ? "offsets" : "counts", given)
      .match({{"elem", size}});
  const auto copy = allocate<Index>(exec, "sumfact::bounds", size);
  Index first_bad = 0;
  const auto lock = lock_reduction<Exec>();
  Kokkos::parallel_reduce(
      "sumfact::check_bounds", Range<Exec>(exec, 0, size),
      CopyBounds<Integer>{given.data, given.layout.strides[0], copy.data(), ceiling, offsets},
      Kokkos::Min<Index>(first_bad));
  if (first_bad < size) {
    refuse_bound(exec, copy, first_bad, ceiling, offsets);
  }
  return copy;
}

}  // namespace

template <class Scalar, class Exec>
PointSet<Scalar, Exec>::PointSet(const Exec& exec, const Array<const Scalar>& coordinates,
                                 std::shared_ptr<const void> owner, const Integers& bounds)
    : x(coordinates), cloud{}, device(device_of(exec)), owners{std::move(owner)} {
  const bool ragged = x.layout.rank == 2;
  const auto& extents = x.layout.extents;
  const auto& strides = x.layout.strides;
  const bool narrow = bounds.narrow.layout.rank == 1;
  const Index count = (narrow ? bounds.narrow.layout : bounds.wide.layout).extents[0];
  if (ragged && count == 0) {
    refuse("Points", "expected one offset more than there are elements, got none");
  }
  if (!ragged && count != extents[0]) {
    refuse("PaddedPoints", "expected ", extents[0], " counts, one for each element of x, got ",
           count);
  }

  if (count - (ragged ? 1 : 0) > max_cloud_elements) {
    refuse(ragged ? "Points" : "PaddedPoints", "expected at most ", max_cloud_elements,
           " elements, got ", count - (ragged ? 1 : 0));
  }

  const Index ceiling = extents[ragged ? 0 : 2];
  const Indices<Exec> copy = narrow ? checked_bounds(exec, bounds.narrow, ceiling, ragged)
                                    : checked_bounds(exec, bounds.wide, ceiling, ragged);
  owners[1] = std::make_shared<Indices<Exec>>(copy);
  if (!ragged) {
    cloud = {{x.data, strides[0], 0, strides[1], strides[2]},
             count,
             count * ceiling,
             ceiling,
             copy.data(),
             nullptr};
    return;
  }

  // The last offset is the number of points in use. The coordinates may have more rows.
  const Index points = read_bound(exec, copy, count - 1);
  const auto elements = allocate<int>(exec, "sumfact::owners", points);
  const auto lock = lock_reduction<Exec>();
  Kokkos::parallel_for("sumfact::find_owners", Range<Exec>(exec, 0, points),
                       FindOwners{copy.data(), count - 1, elements.data()});
  fence(exec, "sumfact::points");
  owners[2] = std::make_shared<decltype(elements)>(elements);
  cloud = {
      {x.data, 0, 0, strides[1], strides[0]}, count - 1, points, -1, copy.data(), elements.data()};
}

SUMFACT_INSTANTIATE_CLASS(PointSet)

}  // namespace sumfact::detail
