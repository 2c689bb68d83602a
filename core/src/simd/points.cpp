#include "simd/points.hpp"

#include <sumfact/detail/message.hpp>

namespace sumfact::detail::simd {
namespace {

template <class Scalar, int... Lane>
SUMFACT_INLINE Pack<Scalar> read_lanes(const Scalar* first, Index step, int count, Scalar rest,
                                       std::integer_sequence<int, Lane...> /*lanes*/) {
  return Pack<Scalar>{(Lane < count ? first[Lane * step] : rest)...};
}

/// The first element of a worker. Workers get equal shares of the points and elements together.
template <class Scalar>
Index first_element(const Cloud<Scalar>& cloud, const Worker& worker, int ahead) {
  if (cloud.padded()) {
    return worker.first(cloud.elements, ahead);
  }
  const Index start = worker.first(cloud.size + cloud.elements, ahead);
  const auto before = [&](const Index& offset) {
    return offset + (&offset - cloud.bounds) < start;
  };
  return std::partition_point(cloud.bounds, cloud.bounds + cloud.elements, before) - cloud.bounds;
}

template <class Scalar>
void fill_ones(const PointWork<Scalar>& work, const Worker& worker) {
  for (Index index = worker.first(work.cloud.size); index < worker.end(work.cloud.size); ++index) {
    if (const auto at = work.cloud.locate(index); at.exists) {
      work.values(at.row, 0, 0, at.point) = 1;
    }
  }
}

template <class Scalar, int Dim>
PointLoops<Scalar> any_size_loops() {
  return PointLoops<Scalar>::template of<RunTimeFunctions<Scalar, Dim, Pack<Scalar>>>();
}

}  // namespace

template <class Scalar>
Pack<Scalar> read_points(const Scalar* first, Index step, int count, Scalar rest) {
  constexpr auto all = std::make_integer_sequence<int, lanes<Scalar>>();
  return count == lanes<Scalar> ? read_lanes(first, step, lanes<Scalar>, rest, all)
                                : read_lanes(first, step, count, rest, all);
}

template <class Scalar>
void write_points(Pack<Scalar> pack, Scalar* first, Index step, int count, Update update) {
  for (int lane = 0; lane < count; ++lane) {
    put<Scalar>(first[lane * step], pack[lane], update);
  }
}

template <class Scalar>
void write_sums(const Pack<Scalar>* packs, int nodes, const ItemArray<Scalar>& u, Update update) {
  constexpr int width = lanes<Scalar>;
  for (int first = 0; first < nodes; first += width) {
    Pack<Scalar> square[width];
    copy_line<width>(packs + first, square);
    transpose<width>(square);
    SUMFACT_UNROLL
    for (int lane = 1; lane < width; ++lane) {
      square[0] += square[lane];
    }
    write_points(square[0], u.data + first * u.entry, u.entry, smaller(width, nodes - first),
                 update);
  }
}

template <class Scalar>
Kernel<PointWork<Scalar>> make_kernel(const PointTables<Scalar>& tables, Op op) {
  if (op == Op::weights) {
    return {"fill", 0, fill_ones<Scalar>};
  }
  const Shape& shape = tables.shape;
  const auto* const listed = listed_points().exactly_for<PointLoops<Scalar>>(shape);
  const PointLoops<Scalar> all = listed != nullptr ? listed->kernels
                                 : shape.dim == 1  ? any_size_loops<Scalar, 1>()
                                 : shape.dim == 2  ? any_size_loops<Scalar, 2>()
                                                   : any_size_loops<Scalar, 3>();
  const int sums = flow_of(op) == Flow::forward ? 0 : round_up(shape.num_points(), lanes<Scalar>);
  return {text("simd", listed != nullptr ? "" : " with run-time sizes", ", points in packs of ",
               lanes<Scalar>),
          sums * sizeof(Pack<Scalar>),
          [&tables, loop = all.loops[point_kernel_of(op).number()]](const PointWork<Scalar>& work,
                                                                    const Worker& worker) {
            loop(tables, work, first_element(work.cloud, worker, 0),
                 first_element(work.cloud, worker, 1), static_cast<Pack<Scalar>*>(worker.scratch));
          }};
}

#define SUMFACT_INSTANTIATE(Scalar)                                                     \
  template Pack<Scalar> read_points(const Scalar*, Index, int, Scalar);                 \
  template void write_points(Pack<Scalar>, Scalar*, Index, int, Update);                \
  template void write_sums(const Pack<Scalar>*, int, const ItemArray<Scalar>&, Update); \
  template Kernel<PointWork<Scalar>> make_kernel(const PointTables<Scalar>&, Op);
SUMFACT_INSTANTIATE(float)
SUMFACT_INSTANTIATE(double)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail::simd
