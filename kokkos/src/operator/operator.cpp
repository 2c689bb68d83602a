// The members of an Operator, and the checks of the vectors that it is applied to.
#include <sumfact/operator.hpp>

#include <map>
#include <utility>

#include "operator/impl.hpp"
#include "operator/point_arguments.hpp"
#include "restriction/gather_scatter.hpp"

namespace sumfact {
namespace detail {
namespace {

constexpr const char* applying = "Operator::apply";

std::vector<std::string> names_of(const char* tuple, std::size_t count) {
  std::vector<std::string> names(count);
  for (std::size_t k = 0; k < count; ++k) {
    names[k] = count == 1 ? tuple : text(tuple, "[", k, "]");
  }
  return names;
}

/// As in "(81 x 2, an integral of 3)". `kinds` may be empty.
std::string list_of(const std::vector<VectorSize>& sizes, const std::vector<ArgumentKind>& kinds) {
  std::string joined;
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    joined += k == 0 ? "" : ", ";
    joined += kinds.empty() || is_field(kinds[k])
                  ? text(sizes[k].unknowns, " x ", sizes[k].components)
                  : text(kinds[k] == ArgumentKind::integral ? "an integral of " : "a maximum of ",
                         sizes[k].unknowns);
  }
  return text("(", joined, ")");
}

}  // namespace

template <class Scalar, class Exec>
OperatorImpl<Scalar, Exec>::OperatorImpl(std::vector<Summand> all) : summands(std::move(all)) {
  const Term<Scalar, Exec>& term = summands.front().term();
  for (const TermField<Scalar, Exec>& field : term.inputs) {
    if (!field.is_frozen()) {
      input_sizes.push_back({field.restriction->unknowns, field.components});
    }
  }
  std::map<int, std::pair<ArgumentKind, VectorSize>> by_position;
  for (const TermField<Scalar, Exec>& field : term.outputs) {
    by_position[field.position] = {ArgumentKind::field,
                                   {field.restriction->unknowns, field.components}};
  }
  for (const AnyPointArgument<Scalar>& output : term.direct) {
    if (output.kind != ArgumentKind::point_data) {
      by_position[output.position] = {output.kind, {output.entries, 1}};
    }
  }
  for (const auto& [position, output] : by_position) {
    (is_field(output.first) ? field_places_ : total_places_).push_back(output_sizes.size());
    output_kinds.push_back(output.first);
    output_sizes.push_back(output.second);
  }
  x_names_ = names_of("x", input_sizes.size());
  y_names_ = names_of("y", output_sizes.size());
}

template <class Scalar, class Exec>
void OperatorImpl<Scalar, Exec>::check_apart(std::span<const Array<const Scalar>> x,
                                             std::span<const Array<Scalar>> y) const {
  for (std::size_t k = 0; k < y.size(); ++k) {
    const Argument output(applying, y_names_[k].c_str(), y[k]);
    check_output(applying, output);
    for (std::size_t other = 0; other < x.size(); ++other) {
      output.check_apart_from(Argument(applying, x_names_[other].c_str(), x[other]));
    }
    for (std::size_t other = 0; other < k; ++other) {
      output.check_apart_from(Argument(applying, y_names_[other].c_str(), y[other]));
    }
  }
  for (const Summand& summand : summands) {
    for (const AnyPointArgument<Scalar>& written : summand.term().direct) {
      for (std::size_t k = 0; k < x.size(); ++k) {
        Argument(applying, "the point data of an output", written.view)
            .check_apart_from(Argument(applying, x_names_[k].c_str(), x[k]));
      }
    }
  }
}

template <class Scalar, class Exec>
void OperatorImpl<Scalar, Exec>::check_additions(std::span<const Array<Scalar>> y,
                                                 Update update) const {
  for (const Summand& summand : summands) {
    for (const Subfield<Scalar, Exec>& output : summand.term().out) {
      const std::size_t place = field_places_[output.field];
      output.restriction->check_additions(applying, y_names_[place].c_str(), y[place], update);
    }
    update = Update::add;
  }
}

template <class Scalar, class Exec>
void OperatorImpl<Scalar, Exec>::check_output(const char* call, const Argument& output) const {
  output.check_distinct();
  for (const Summand& summand : summands) {
    check_apart_from_bound(call, output, summand.term());
  }
}

template <class Scalar, class Exec>
void OperatorImpl<Scalar, Exec>::find_direct(const Term<Scalar, Exec>& term,
                                             std::span<const Array<Scalar>> y,
                                             PointField<Scalar>* direct) const {
  auto place = total_places_.begin();
  for (const AnyPointArgument<Scalar>& output : term.direct) {
    if (const PointField<const Scalar>& own = output.array;
        output.kind == ArgumentKind::point_data) {
      *direct++ = {const_cast<Scalar*>(own.data), own.element, own.component, 0, own.point};
    } else {
      const Index entries = output.entries;
      const char* const column = y[*place].layout.rank == 1 ? nullptr : "comp";
      const auto strides = Argument(applying, y_names_[*place].c_str(), y[*place])
                               .match({{"entry", entries}, {column, 1}});
      *direct++ = {y[*place++].data, 0, strides[0], 0, 0};
    }
  }
}

template <class Scalar, class Exec>
std::vector<const Term<Scalar, Exec>*> OperatorImpl<Scalar, Exec>::all_terms() const {
  std::vector<const Term<Scalar, Exec>*> terms;
  for (const Summand& summand : summands) {
    terms.push_back(&summand.term());
    if (summand.touching) {
      terms.push_back(&summand.touching->term());
    }
  }
  return terms;
}

template <class Scalar, class Exec>
std::string OperatorImpl<Scalar, Exec>::sizes() const {
  return text(list_of(input_sizes, {}), " -> ", list_of(output_sizes, output_kinds));
}

template <class Scalar, class Exec>
void OperatorImpl<Scalar, Exec>::apply(const Exec& exec, std::span<const Array<const Scalar>> x,
                                       std::span<const Array<Scalar>> y, Update update) const {
  if (x.size() != input_sizes.size() || y.size() != output_sizes.size()) {
    refuse(applying, "expected ", input_sizes.size(),
           " vectors in x, one for each input field that is ", "not frozen, and ",
           output_sizes.size(), " in y, got ", x.size(), " and ", y.size());
  }
  check_update(applying, update);
  // All terms take the same vectors, so any that do not match are refused before the first runs.
  for (const Summand& summand : summands) {
    const Term<Scalar, Exec>& term = summand.term();
    const auto vector = [&](const TermField<Scalar, Exec>& field, const std::string& name,
                            const auto& array) {
      return checked_vector(applying, name.c_str(), array, *field.restriction, field.components);
    };
    Vector<const Scalar> from[most_fields];
    Vector<Scalar> to[most_fields];
    for (std::size_t k = 0, given = 0; k < term.inputs.size(); ++k) {
      const TermField<Scalar, Exec>& field = term.inputs[k];
      from[k] = field.is_frozen() ? vector(field, field.name, field.state)
                                  : vector(field, x_names_[given], x[given]);
      given += field.is_frozen() ? 0 : 1;
    }
    for (std::size_t k = 0; k < term.outputs.size(); ++k) {
      to[k] = vector(term.outputs[k], y_names_[field_places_[k]], y[field_places_[k]]);
    }
    PointField<Scalar> direct[most_fields];
    find_direct(term, y, direct);
    if (&summand == summands.data()) {
      check_apart(x, y);
      term.check_device(applying, exec);
      check_additions(y, update);
    }
    const TermVectors<Scalar> vectors{
        {from, term.inputs.size()}, {to, term.outputs.size()}, {direct, term.direct.size()}};
    summand.apply(exec, vectors, update);
    update = Update::add;
  }
}

}  // namespace detail

template <class Scalar, class Exec>
Description Operator<Scalar, Exec>::describe() const {
  const auto described = [&](std::size_t k) {
    const auto& own = impl_->summands[k];
    const auto& runner = *(own.touching ? *own.touching : own).runner;
    Description found = runner.term()->describe(runner.kind());
    if (own.touching) {
      found.reason += detail::text("; ", runner.term()->elements, " of its ",
                                   runner.term()->elements + own.term().elements,
                                   " elements touch a dependent, and take a second launch");
    }
    return found;
  };
  if (impl_->summands.size() == 1) {
    return described(0);
  }
  Description whole{Path::hip, "", ""};  // A sum is on the HIP path if all its terms are.
  for (std::size_t k = 0; k < impl_->summands.size(); ++k) {
    const Description own = described(k);
    whole.path = own.path == Path::hip ? whole.path : own.path;
    whole.kernel += detail::text(k == 0 ? "" : " + ", "[", own.path, ": ", own.kernel, "]");
    whole.reason += detail::text(k == 0 ? "" : "; ", "term ", k, ": ", own.reason);
  }
  return whole;
}

template <class Scalar, class Exec>
Operator<Scalar, Exec> Operator<Scalar, Exec>::unfused() const {
  auto summands = impl_->summands;
  for (auto& summand : summands) {
    summand = summand.unfused();
  }
  return impl_->sum_of(std::move(summands));
}

template <class Scalar, class Exec>
Operator<Scalar, Exec> Operator<Scalar, Exec>::operator+(const Operator& other) const {
  const char* const call = "Operator::operator+";
  if (input_sizes() != other.input_sizes() || output_sizes() != other.output_sizes() ||
      impl_->output_kinds != other.impl_->output_kinds) {
    detail::refuse(call, "expected terms with the same unknowns x components in each field, got ",
                   impl_->sizes(), " and ", other.impl_->sizes());
  }
  auto summands = impl_->summands;
  summands[0].term().check_device(call, other.impl_->summands[0].term().instance());
  for (const auto* const own : impl_->all_terms()) {
    for (const auto* const added : other.impl_->all_terms()) {
      detail::check_written_data(call, *own, *added);
      detail::check_written_data(call, *added, *own);
    }
  }
  summands.insert(summands.end(), other.impl_->summands.begin(), other.impl_->summands.end());
  return impl_->sum_of(std::move(summands));
}

template <class Scalar, class Exec>
const std::vector<VectorSize>& Operator<Scalar, Exec>::input_sizes() const {
  return impl_->input_sizes;
}

template <class Scalar, class Exec>
const std::vector<VectorSize>& Operator<Scalar, Exec>::output_sizes() const {
  return impl_->output_sizes;
}

template <class Scalar, class Exec>
void Operator<Scalar, Exec>::run(const Exec& exec, std::span<const detail::Array<const Scalar>> x,
                                 std::span<const detail::Array<Scalar>> y, Update update) const {
  impl_->apply(exec, x, y, update);
}

SUMFACT_INSTANTIATE_CLASS(detail::OperatorImpl)
SUMFACT_INSTANTIATE_CLASS(Operator)

}  // namespace sumfact
