// Finds the elements and the reference coordinates of points in physical space.
#include <bit>

#include <sumfact/detail/basis/interval.hpp>
#include <sumfact/detail/points/polynomials.hpp>

#include "geometry/impl.hpp"
#include "geometry/locate_kernels.hpp"
#include "points/verbs.hpp"
#include "sorting.hpp"

namespace sumfact::detail {

/// Finds where the points of each element start, among all in their order.
struct FindOffsets {
  const std::uint64_t* elements;
  const Index* order;
  Index rows;
  std::int64_t* offsets;

  KOKKOS_FUNCTION void operator()(Index e) const {
    Index low = 0;
    for (Index high = rows; low < high;) {
      const Index middle = (low + high) / 2;
      static_cast<Index>(elements[order[middle]]) < e ? low = middle + 1 : high = middle;
    }
    offsets[e] = low;
  }
};

template <class Scalar>
struct KeepFound {
  const Index* order;
  const double* points;
  int dim;
  std::int64_t* rows;
  Scalar* x;

  KOKKOS_FUNCTION void operator()(Index k) const {
    rows[k] = order[k];
    for (int i = 0; i < dim; ++i) {
      x[k * dim + i] = static_cast<Scalar>(points[order[k] * dim + i]);
    }
  }
};

namespace {

constexpr const char* locating = "Geometry::locate";

template <class Scalar>
AnyCoordinates any_coordinates(const Scalar* data, Index row, Index direction, Index node) {
  AnyCoordinates any{nullptr, nullptr, {row, direction, node}};
  std::get<const Scalar*&>(std::tie(any.narrow, any.wide)) = data;
  return any;
}

/// Column k has the coefficients in Bernstein's form of the Lagrange polynomial of node k. That is
/// a product of linear factors, each of which raises the degree by one.
std::vector<double> bernstein_table(const std::vector<double>& nodes, const Interval& on) {
  const std::size_t count = nodes.size();
  std::vector<double> table(count * count);
  for (std::size_t k = 0; k < count; ++k) {
    std::vector<long double> product{1};
    for (std::size_t other = 0; other < count; ++other) {
      if (other != k) {
        const auto degree = static_cast<long double>(product.size());
        const long double scale = 1 / (degree * (nodes[k] - nodes[other]));
        product.push_back(0);
        for (std::size_t j = product.size(); j-- > 0;) {
          product[j] = scale * ((degree - j) * (on.lower - nodes[other]) * product[j] +
                                (j == 0 ? 0 : j * (on.upper - nodes[other]) * product[j - 1]));
        }
      }
    }
    for (std::size_t j = 0; j < count; ++j) {
      table[j * count + k] = static_cast<double>(product[j]);
    }
  }
  return table;
}

/// The shape of a mesh by Lagrange polynomials, whatever the functions of its basis.
template <class Scalar, class Exec>
class LagrangeMesh {
 public:
  LagrangeMesh(const Exec& exec, const GeometryImpl<Scalar, Exec>& mesh)
      : elements_(mesh.elements) {
    std::vector<Basis1D> to_nodes;
    bool has_nodes = true;
    for (const Basis1D& axis : mesh.shape().axes()) {
      to_nodes.push_back(add_axis(exec, axis));
      has_nodes = has_nodes && !axis.nodes().empty();
    }
    const MeshShape<Scalar>& shape = mesh.present_shape();
    given_ = any_coordinates(shape.coordinates, shape.element_stride, shape.direction_stride,
                             shape.node_stride);
    if (!has_nodes) {
      const Index dim = std::ssize(axes_);
      resampled_ = allocate<Scalar>(exec, kernel_labels().locate, elements_ * dim * nodes_);
      make_basis<Scalar>(exec, to_nodes, {.path = Path::portable})
          ->apply(exec, Op::interp,
                  {shape.coordinates,
                   {3,
                    {elements_, dim, shape.tables.nodes},
                    {given_.strides[0], given_.strides[1], given_.strides[2]}}},
                  {resampled_.data(), {3, {elements_, dim, nodes_}, {dim * nodes_, nodes_, 1}}},
                  Update::overwrite);
      fence(exec, kernel_labels().locate);
      given_ = any_coordinates(resampled_.data(), dim * nodes_, nodes_, 1);
    }
  }

  /// Writes the element of each row, or the number of elements, and its reference coordinates.
  void search(const Exec& exec, const AnyCoordinates& xyz, Index rows, std::uint64_t* elements,
              double* points) const {
    constexpr int usual_nodes = 4;
    const bool is_usual = std::ranges::all_of(
        axes_, [](const LagrangeAxis& axis) { return axis.count <= usual_nodes; });
    with_dim(static_cast<int>(axes_.size()), [&](auto dim) {
      constexpr int most_nodes = dim() == 1 ? 256 : max_axis_size;
      is_usual ? this->template search_with<dim(), usual_nodes>(exec, xyz, rows, elements, points)
               : this->template search_with<dim(), most_nodes>(exec, xyz, rows, elements, points);
    });
  }

 private:
  /// Returns the basis that gives the values of the axis's functions at the new nodes.
  Basis1D add_axis(const Exec& exec, const Basis1D& axis) {
    const Polynomials own = polynomials_of(axis).value_or(Polynomials{});
    const auto [lower, upper] = interval_of(axis).value_or(Interval{own.lower, own.upper});
    const int count = own.num_terms();
    const double scale = 4 / (upper - lower);
    const LagrangePolynomials lagrange(own.nodes);
    std::vector<double> weights;
    std::vector<double> table;
    for (int k = 0; k < count; ++k) {
      weights.push_back(static_cast<double>(lagrange.weight(k, scale)));
      for (int i = 0; i < own.num_functions(); ++i) {
        table.push_back(own.values[i * count + k]);
      }
    }
    const std::vector<double> to_bernstein = bernstein_table(own.nodes, {lower, upper});
    bernstein_gain_ *= count * largest_magnitude(to_bernstein);
    axes_.push_back({tables_.add(exec, own.nodes), tables_.add(exec, weights),
                     tables_.add(exec, to_bernstein), count, lower, upper, scale});
    nodes_ *= count;
    // That constant is found from a few samples, and so gets a margin.
    const Basis1D whole = lagrange_on(own.nodes, {{lower, upper}, {1, 1}});
    gain_ *= 1 + 1.25 * (lebesgue_constant(polynomials_of(whole).value_or(own)) - 1);
    return Basis1D::from_tables(table, std::vector<double>(table.size()),
                                {own.nodes, std::vector<double>(count, 1)});
  }

  template <int Dim, int Capacity>
  void search_with(const Exec& exec, const AnyCoordinates& xyz, Index rows, std::uint64_t* elements,
                   double* points) const {
    const std::string& label = kernel_labels().locate;
    const auto coordinates = allocate<double>(exec, label, elements_ * nodes_ * Dim);
    const auto work = allocate<double>(exec, label, 2 * coordinates.size());
    const auto bounds = allocate<ElementBounds<Dim>>(exec, label, elements_);
    const auto boxes = allocate<Box>(exec, label, elements_);
    ElementShapes<Dim, Capacity> shapes{{}, coordinates.data(), nodes_};
    std::ranges::copy(axes_, shapes.axes);
    launch_range<set_up_threads>(
        exec, label, elements_,
        BoundElements<Dim, Capacity>{shapes, given_, gain_, bernstein_gain_, epsilon_of<Scalar>,
                                     coordinates.data(), work.data(), bounds.data(), boxes.data()});
    const auto count = static_cast<int>(elements_);
    const BoxTree<Exec> tree(exec, Dim, boxes.data(), count);
    launch_range<set_up_threads>(exec, label, rows,
                                 FindPoints<Dim, Capacity>{shapes, tree.access(), bounds.data(),
                                                           xyz, count, elements, points});
    fence(exec, label);
  }

  Index elements_;
  std::vector<LagrangeAxis> axes_;
  int nodes_ = 1;
  double gain_ = 1;
  double bernstein_gain_ = 1;
  AnyCoordinates given_{};
  Uploads<Exec> tables_;
  Kokkos::View<Scalar*, typename Exec::memory_space> resampled_;
};

}  // namespace

template <class Scalar, class Exec>
Located<Scalar, Exec> locate_points(const Exec& exec, const GeometryImpl<Scalar, Exec>& mesh,
                                    const Array<const Scalar>& xyz, bool on_host) {
  const BasisImpl<Scalar, Exec>& shape = mesh.shape();
  if (shape.at_points() == nullptr) {
    refuse(locating,
           "expected a TensorBasis as the shape, since a DenseBasis has no values at arbitrary "
           "points");
  }
  if (const std::string& why = shape.at_points()->refusal(); !why.empty()) {
    refuse(locating, "the shape basis cannot be evaluated at arbitrary points: ", why);
  }
  shape.dispatcher().check_device(locating, "exec", device_of(exec));
  const int dim = shape.sizes().dim;
  const Index rows = xyz.layout.extents[0];
  const auto strides =
      Argument(locating, "xyz", xyz)
          .match({{"row", rows}, {xyz.layout.rank == 1 && dim == 1 ? nullptr : "dir", dim}});
  const DeviceArray<Scalar, Exec> source(exec, xyz, on_host);

  const std::string& label = kernel_labels().locate;
  const auto elements = allocate<std::uint64_t>(exec, label, rows);
  const auto points = allocate<double>(exec, label, rows * dim);
  LagrangeMesh<Scalar, Exec>(exec, mesh)
      .search(exec, any_coordinates(source.data(), strides[0], strides[1], 0), rows,
              elements.data(), points.data());

  const auto bits = static_cast<int>(std::bit_width<unsigned>(mesh.elements));
  const auto order = sorted_order(exec, label, elements.data(), rows, bits);
  const auto offsets = allocate<std::int64_t>(exec, "sumfact::offsets", mesh.elements + Index{1});
  launch_range(exec, label, std::ssize(offsets),
               FindOffsets{elements.data(), order.data(), rows, offsets.data()});
  const Index found = to_host(exec, offsets.data() + mesh.elements, 1)[0];
  const auto own_rows = allocate<std::int64_t>(exec, "sumfact::rows", found);
  const decltype(Located<Scalar, Exec>::x) x(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, "sumfact::points"), found, dim);
  launch_range(exec, label, found,
               KeepFound<Scalar>{order.data(), points.data(), dim, own_rows.data(), x.data()});
  return {Points<Scalar, Exec>(exec, x, offsets), own_rows, x, offsets};
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                                      \
  template Located<Scalar, Exec> locate_points(const Exec&, const GeometryImpl<Scalar, Exec>&, \
                                               const Array<const Scalar>&, bool);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
