#include <sumfact/detail/basis/dense_tables.hpp>

#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/detail/processor.hpp>

namespace sumfact::detail {
namespace {

constexpr const char* dense_call = "DenseBasis";

/// Kernels index a matrix with ints.
constexpr std::size_t max_entries = std::size_t{1} << 26;

/// Every wave reads the whole matrix, which pays only while the second level of cache holds it.
constexpr std::size_t max_entries_in_blocks = std::size_t{1} << 18;

ElementSizes checked_sizes(int dim, const std::vector<double>& interp,
                           const std::vector<double>& grad, const std::vector<double>& weights) {
  check_processor();
  if (dim < 1 || dim > max_dim) {
    refuse(dense_call, "expected a dim from 1 to 3, got ", dim);
  }
  if (weights.empty()) {
    refuse(dense_call, "expected weights for at least one point, got none");
  }
  if (interp.empty() || interp.size() % weights.size() != 0) {
    refuse(dense_call, "expected interp to have ", weights.size(),
           " rows, one for each weight, got ", interp.size(), " entries");
  }
  if (grad.size() != dim * interp.size()) {
    refuse(dense_call, "expected grad to have ", dim * interp.size(),
           " entries, (dir, point, node), got ", grad.size());
  }
  if (grad.size() > max_entries) {
    refuse(dense_call, "expected at most ", max_entries, " entries in grad, got ", grad.size());
  }
  check_finite(dense_call, "interp", interp);
  check_finite(dense_call, "grad", grad);
  check_finite(dense_call, "weights", weights);
  return {dim, static_cast<int>(interp.size() / weights.size()), static_cast<int>(weights.size())};
}

/// Uploads a row-major table with these columns in column-major order. With one column, that is
/// the table as it is.
template <class Scalar>
const Scalar* upload_by_columns(const std::vector<double>& table, std::size_t columns,
                                const UploadInParts<Scalar>& upload) {
  const std::size_t rows = table.size() / columns;
  return upload(table.size(), [&](std::size_t first, std::span<Scalar> part) {
    for (std::size_t k = first; k < first + part.size(); ++k) {
      part[k - first] = static_cast<Scalar>(table[k % rows * columns + k / rows]);
    }
  });
}

/// Uploads the matrix of a verb in MatrixBlocks, given its row-major table.
template <class Scalar>
const Scalar* upload_in_blocks(const std::vector<double>& table, ElementSizes sizes, Op op,
                               const UploadInParts<Scalar>& upload) {
  const auto [in, out] = sides_of(sizes, op);
  const MatrixBlocks blocks{out.size(), in.size()};
  std::vector<Scalar> entries(blocks.size());
  for (int k = 0; k < std::ssize(table); ++k) {
    const int point = k / sizes.nodes;
    const int node = k % sizes.nodes;
    entries[flow_of(op) == Flow::forward ? blocks.offset(point, node)
                                         : blocks.offset(node, point)] =
        static_cast<Scalar>(table[k]);
  }
  return upload(entries.size(), [&](std::size_t first, std::span<Scalar> part) {
    std::copy_n(&entries[first], part.size(), part.begin());
  });
}

}  // namespace

DenseSides sides_of(ElementSizes sizes, Op op) {
  const DenseSide nodes{1, sizes.nodes};
  const DenseSide points{differentiates(op) ? sizes.dim : 1, sizes.points};
  return flow_of(op) == Flow::forward ? DenseSides{nodes, points} : DenseSides{points, nodes};
}

std::string name_of(const DensePlan& plan) {
  return text("dense ", plan.out.size(), " x ", plan.in.size(), " in tiles of ", plan.columns,
              " columns, ", plan.items(), " items on ", plan.threads, " lanes, ",
              name_of(plan.order));
}

template <class Scalar>
DenseTables<Scalar>::DenseTables(int dim, const std::vector<double>& interp,
                                 const std::vector<double>& grad,
                                 const std::vector<double>& weights,
                                 const UploadInParts<Scalar>& upload)
    : sizes_(checked_sizes(dim, interp, grad, weights)) {
  for (const std::vector<double>* table : {&interp, &grad, &weights}) {
    check_fits<Scalar>(dense_call, *table);
  }
  for (const Op op : contractions) {
    // A row-major table is its own transpose in column-major order.
    matrices_[index_of(op)] =
        upload_by_columns(differentiates(op) ? grad : interp,
                          flow_of(op) == Flow::forward ? sizes_.nodes : 1, upload);
    if (sizeof(Scalar) == sizeof(double) && grad.size() <= max_entries_in_blocks) {
      in_blocks_[index_of(op)] =
          upload_in_blocks(differentiates(op) ? grad : interp, sizes_, op, upload);
    }
  }
  point_weights_ = upload_by_columns(weights, 1, upload);
}

template class DenseTables<float>;
template class DenseTables<double>;

}  // namespace sumfact::detail
