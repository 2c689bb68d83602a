// The members of an Operator that give its diagonal and its matrix, and the checks of their
// arguments.
#include <algorithm>
#include <iomanip>

#include <sumfact/detail/kernels/team.hpp>

#include "labels.hpp"
#include "matrix/dependent_diagonal.hpp"
#include "matrix/dependent_entries.hpp"
#include "matrix/term_matrix.hpp"
#include "operator/impl.hpp"
#include "strips.hpp"

namespace sumfact {
namespace detail {

/// Its strips run along the unknowns, and its rows are the components.
template <class Scalar>
struct PutVector {
  const Scalar* from;
  Vector<Scalar> to;
  Update update;

  template <class AnyStrip>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const AnyStrip& strip) const {
    for (int i = 0; i < strip.count; ++i) {
      put(to(strip.start + i, static_cast<int>(strip.row)), from[strip.first + i], update);
    }
  }
};

namespace {

template <class Scalar, class Exec>
void check_has_matrix(const Exec& exec, const char* call, const OperatorImpl<Scalar, Exec>& whole) {
  whole.summands[0].term().check_device(call, exec);
  if (whole.output_kinds.empty() || !std::ranges::all_of(whole.output_kinds, is_field)) {
    refuse(call, "expected output fields, and no integral or maximum, got ", whole.sizes());
  }
}

/// The terms write to vectors of their own, since a later chunk may show that the physics is not
/// linear, and the user's must then be untouched.
template <class Scalar, class Exec>
void write_diagonal(const Exec& exec, const char* call, const OperatorImpl<Scalar, Exec>& whole,
                    const std::vector<DiagonalTarget<Scalar>>& targets, Update update) {
  check_update(call, update);
  std::vector<Kokkos::View<Scalar*, typename Exec::memory_space>> memory;
  std::vector<DiagonalTarget<Scalar>> found = targets;
  for (DiagonalTarget<Scalar>& target : found) {
    for (std::size_t k = 0; k < target.y.size(); ++k) {
      const VectorSize size = whole.output_sizes[k];
      memory.push_back(
          allocate<Scalar>(exec, "sumfact::diagonal", Index{size.unknowns} * size.components));
      target.y[k] = {memory.back().data(), 1, size.unknowns};
    }
  }
  for (const auto& summand : whole.summands) {
    summand.matrix->diagonal.get([&] { return TermDiagonal<Scalar, Exec>(exec, summand.term()); })
        .find(exec, call, found,
              &summand == whole.summands.data() ? Update::overwrite : Update::add);
    if (const auto& touching = summand.touching) {
      touching->matrix->with_dependents
          .get([&] {
            return DependentDiagonal<Scalar, Exec>(exec, touching->term(), *summand.side);
          })
          .add(exec, call, *touching->runner, found);
    }
  }
  for (std::size_t t = 0; t < targets.size(); ++t) {
    for (std::size_t k = 0; k < targets[t].y.size(); ++k) {
      launch_strips(exec, kernel_labels().matrix, whole.output_sizes[k].components,
                    whole.output_sizes[k].unknowns,
                    PutVector<Scalar>{found[t].y[k].data, targets[t].y[k], update});
    }
  }
  fence(exec, "sumfact::diagonal");
}

Index count_entries(const std::vector<VectorSize>& sizes) {
  Index count = 0;
  for (const VectorSize& size : sizes) {
    count += Index{size.unknowns} * size.components;
  }
  return count;
}

/// The matrix of a sum has the entries of one term after those of another. Those of elements that
/// touch a dependent come last.
template <class Scalar, class Exec>
class Assembler {
 public:
  static constexpr const char* call = "Operator::assemble";

  /// Refuses a matrix that is too large.
  Assembler(const Exec& exec, const OperatorImpl<Scalar, Exec>& whole) : exec_(exec) {
    check_has_matrix(exec, call, whole);
    const auto assembly_of = [&](const OperatorSummand<Scalar, Exec>& summand) {
      return &summand.matrix->assembly.get(
          [&] { return TermAssembly<Scalar, Exec>(exec, summand.term()); });
    };
    double count = 0;
    for (const auto& summand : whole.summands) {
      count += terms_.emplace_back(assembly_of(summand))->entries();
      count += summand.touching ? assembly_of(*summand.touching)->entries() : 0;
    }
    const double bytes = count * (sizeof(Scalar) + 2 * sizeof(std::int64_t));
    if (bytes > memory_of(exec)) {
      refuse(call, std::fixed, std::setprecision(0), "expected a matrix that fits the memory, got ",
             count, " entries, which take ", std::setprecision(1), bytes / 1e9, " GB of ",
             memory_of(exec) / 1e9, " GB");
    }
    for (const auto& summand : whole.summands) {
      entries_ += static_cast<Index>(assembly_of(summand)->entries());
      if (summand.touching) {
        entries_ += dependents_
                        .emplace_back(exec, call, summand.term(), *summand.side,
                                      *assembly_of(*summand.touching))
                        .entries();
      }
    }
  }

  Index entries() const { return entries_; }

  // These two are as in TermAssembly.
  void check(const std::int64_t* rows, const std::int64_t* columns) const {
    Index first = 0;
    for (const TermAssembly<Scalar, Exec>* const term : terms_) {
      term->check(exec_, call, rows + first, columns + first);
      first += static_cast<Index>(term->entries());
    }
    for (const DependentEntries<Scalar, Exec>& own : dependents_) {
      own.check(exec_, call, rows + first, columns + first);
      first += own.entries();
    }
  }

  void write(Linearity linearity, Scalar* values, std::int64_t* rows, std::int64_t* columns) const {
    Index first = 0;
    for (const TermAssembly<Scalar, Exec>* const term : terms_) {
      const Index in_pattern = rows == nullptr ? 0 : first;
      term->write(exec_, call, linearity, values + first, rows + in_pattern, columns + in_pattern);
      first += static_cast<Index>(term->entries());
    }
    for (const DependentEntries<Scalar, Exec>& own : dependents_) {
      const Index in_pattern = rows == nullptr ? 0 : first;
      own.write(exec_, values + first, rows + in_pattern, columns + in_pattern);
      first += own.entries();
    }
  }

 private:
  const Exec& exec_;
  std::vector<const TermAssembly<Scalar, Exec>*> terms_;
  std::vector<DependentEntries<Scalar, Exec>> dependents_;
  Index entries_ = 0;
};

}  // namespace
}  // namespace detail

template <class Scalar, class Exec>
void Operator<Scalar, Exec>::find_diagonal(const Exec& exec,
                                           std::span<const detail::Array<Scalar>> d,
                                           Update update) const {
  const char* const call = "Operator::diagonal";
  detail::check_has_matrix(exec, call, *impl_);
  if (input_sizes() != output_sizes()) {
    detail::refuse(call, "expected inputs and outputs with the same unknowns x components, got ",
                   impl_->sizes());
  }
  if (d.size() != output_sizes().size()) {
    detail::refuse(call, "expected ", output_sizes().size(),
                   " vectors in d, one for each output, got ", d.size());
  }
  detail::DiagonalTarget<Scalar> target{detail::DiagonalTarget<Scalar>::own, {}};
  for (std::size_t k = 0; k < d.size(); ++k) {
    const std::string name = d.size() == 1 ? "d" : detail::text("d[", k, "]");
    const auto& field = impl_->summands[0].term().outputs[k];
    target.y.push_back(
        detail::checked_vector(call, name.c_str(), d[k], *field.restriction, field.components));
    const detail::Argument output(call, name.c_str(), d[k]);
    impl_->check_output(call, output);
    for (const detail::Array<Scalar>& earlier : d.first(k)) {
      output.check_apart_from(detail::Argument(call, "another vector of d", earlier));
    }
  }
  detail::write_diagonal(exec, call, *impl_, {target}, update);
}

template <class Scalar, class Exec>
void Operator<Scalar, Exec>::find_blocks(const Exec& exec, const detail::Array<Scalar>& blocks,
                                         Update update) const {
  const char* const call = "Operator::block_diagonal";
  detail::check_has_matrix(exec, call, *impl_);
  if (input_sizes() != output_sizes() || output_sizes().size() != 1) {
    detail::refuse(call,
                   "expected one input and one output, with the same unknowns x components, got ",
                   impl_->sizes());
  }
  const VectorSize size = output_sizes()[0];
  const detail::Argument output(call, "blocks", blocks);
  const auto strides = output.match(
      {{"unknown", size.unknowns}, {"row", size.components}, {"column", size.components}});
  impl_->check_output(call, output);
  std::vector<detail::DiagonalTarget<Scalar>> targets;
  for (int c = 0; c < size.components; ++c) {
    const detail::Array<Scalar> column{blocks.data + c * strides[2],
                                       {2, {size.unknowns, size.components}, strides}};
    const auto& restriction = *impl_->summands[0].term().outputs[0].restriction;
    targets.push_back(
        {c, {detail::checked_vector(call, "blocks", column, restriction, size.components)}});
  }
  detail::write_diagonal(exec, call, *impl_, targets, update);
}

template <class Scalar, class Exec>
Coo<Scalar, Exec> Operator<Scalar, Exec>::assemble(const Exec& exec) const {
  const detail::Assembler<Scalar, Exec> assembler(exec, *impl_);
  Coo<Scalar, Exec> matrix{
      detail::allocate<std::int64_t>(exec, "sumfact::rows", assembler.entries()),
      detail::allocate<std::int64_t>(exec, "sumfact::columns", assembler.entries()),
      detail::allocate<Scalar>(exec, "sumfact::values", assembler.entries()),
      detail::count_entries(output_sizes()), detail::count_entries(input_sizes())};
  assembler.write(detail::Linearity::to_be_tested, matrix.values.data(), matrix.rows.data(),
                  matrix.columns.data());
  return matrix;
}

template <class Scalar, class Exec>
void Operator<Scalar, Exec>::assemble(const Exec& exec, const Coo<Scalar, Exec>& matrix) const {
  const detail::Assembler<Scalar, Exec> assembler(exec, *impl_);
  const detail::Index rows = detail::count_entries(output_sizes());
  const detail::Index columns = detail::count_entries(input_sizes());
  if (matrix.num_rows != rows || matrix.num_columns != columns ||
      std::ssize(matrix.values) != assembler.entries() ||
      matrix.rows.size() != matrix.values.size() || matrix.columns.size() != matrix.values.size()) {
    detail::refuse(assembler.call, "expected this operator's matrix of ", rows, " x ", columns,
                   " with ", assembler.entries(), " values, got one of ", matrix.num_rows, " x ",
                   matrix.num_columns, " with ", matrix.values.size(), " values, ",
                   matrix.rows.size(), " rows and ", matrix.columns.size(), " columns");
  }
  const auto values = detail::array_of<Scalar, Exec>(matrix.values);
  const detail::Argument output(assembler.call, "the values", values);
  impl_->check_output(assembler.call, output);
  for (const auto* numbers : {&matrix.rows, &matrix.columns}) {
    const auto array = detail::array_of<const std::int64_t, Exec>(*numbers);
    output.check_apart_from(detail::Argument(assembler.call, "the pattern", array));
  }
  assembler.check(matrix.rows.data(), matrix.columns.data());
  assembler.write(detail::Linearity::known, values.data, nullptr, nullptr);
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                                      \
  template void Operator<Scalar, Exec>::find_diagonal(                                         \
      const Exec&, std::span<const detail::Array<Scalar>>, Update) const;                      \
  template void Operator<Scalar, Exec>::find_blocks(const Exec&, const detail::Array<Scalar>&, \
                                                    Update) const;                             \
  template Coo<Scalar, Exec> Operator<Scalar, Exec>::assemble(const Exec&) const;              \
  template void Operator<Scalar, Exec>::assemble(const Exec&, const Coo<Scalar, Exec>&) const;
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact
