// The names that a HIP or CUDA kernel written for 0.1.0 relies on. Other tests run the functions.
// The header needs no Kokkos, so this file includes none.
#include <type_traits>

#include <gtest/gtest.h>

#include <sumfact/hip/element.hpp>

namespace release {

using sumfact::hip::Axis, sumfact::hip::Flat, sumfact::hip::Slab;

static_assert(Axis<2, 5>::nodes == 2 && Axis<2, 5>::points == 5);

// The axes differ, so that no two constants can be swapped unseen.
using Columns = Slab<double, Axis<2, 4>, Axis<5, 3>, Axis<6, 7>>;
using Entries = Flat<float, Axis<2, 4>, Axis<5, 3>>;

static_assert(Columns::dim == 3 && Columns::threads == 20);
static_assert(Columns::node_threads == 10 && Columns::node_slots == 6);
static_assert(Columns::point_threads == 12 && Columns::point_slots == 7);
static_assert(std::is_same_v<Columns::Nodes, double[6]>);
static_assert(std::is_same_v<Columns::Points, double[7]>);
static_assert(std::is_same_v<Columns::Gradients, double[3][7]>);

static_assert(Entries::dim == 2 && Entries::threads == 20);
static_assert(Entries::node_threads == 10 && Entries::node_slots == 1);
static_assert(Entries::point_threads == 12 && Entries::point_slots == 1);
static_assert(std::is_same_v<Entries::Nodes, float[1]>);
static_assert(std::is_same_v<Entries::Points, float[1]>);
static_assert(std::is_same_v<Entries::Gradients, float[2][1]>);

/// Each function takes a const input first and its output last, on a const element.
template <class Element, class Scalar>
concept HasEveryFunction = requires(const sumfact::DeviceTables<Scalar>& tables, Scalar* shared,
                                    const Element& basis, const typename Element::Nodes& u,
                                    const typename Element::Points& uq,
                                    const typename Element::Gradients& du,
                                    typename Element::Nodes& v, typename Element::Points& vq,
                                    typename Element::Gradients& dv) {
  Element(tables, shared, 0);
  basis.interp(u, vq);
  basis.grad(u, dv);
  basis.interp_transpose(uq, v);
  basis.grad_transpose(du, v);
  basis.collocated_interp(u, vq);
  basis.collocated_interp_transpose(uq, v);
  basis.collocated_grad(uq, dv);
  basis.collocated_grad_transpose(du, vq);
  basis.weights(vq);
};

static_assert(HasEveryFunction<Slab<double, Axis<2, 2>, Axis<2, 2>, Axis<3, 3>>, double>);
static_assert(HasEveryFunction<Flat<float, Axis<2, 2>>, float>);

// Kernels size their shared arrays and their launches with these.
TEST(Release, SharedMemoryOfDeviceFunctions) {
  EXPECT_EQ(Columns::shared_size, 20);
  EXPECT_EQ(Columns::shared_bytes, 160);
  EXPECT_EQ(Entries::shared_size, 20);
  EXPECT_EQ(Entries::shared_bytes, 80);
}

}  // namespace release
