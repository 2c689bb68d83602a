// A basis on a route, against the dense reference.
#pragma once

#include <cmath>
#include <map>

#include <sumfact/detail/check/reference.hpp>
#include <sumfact/detail/kernels/shape.hpp>

#include "support/checks.hpp"
#include "support/subject.hpp"

namespace sumfact::tests {

struct Case {
  std::string name;
  std::vector<Basis1D> axes;
  bool single = false;
  std::optional<detail::DenseData> dense{};  ///< In place of the axes.

  bool runs_on(const Route& route) const {
    const Mapping mapping = route.options.mapping;
    return dense ? mapping == Mapping::automatic || mapping == Mapping::team
                 : route.serves(axes, single);
  }
};

inline Case dense_case(const std::string& name, int dim, int nodes, int points,
                       bool single = false) {
  const auto size = static_cast<std::size_t>(nodes) * points;
  return {name,
          {},
          single,
          {{dim, random_values(size, 1), random_values(dim * size, 2), random_values(points, 3)}}};
}

inline std::ostream& operator<<(std::ostream& out, const Case& c) { return out << c.name; }

inline Basis1D standard(int p, int q) { return lagrange({.nodes = p, .points = q}); }

/// B is the identity, and G anything.
inline Basis1D random_collocated(int p) {
  std::vector<double> identity(static_cast<std::size_t>(p) * p);
  for (int i = 0; i < p; ++i) {
    identity[i * p + i] = 1;
  }
  return Basis1D::from_tables(identity, random_values(identity.size(), 7), gauss(p));
}

/// Checks one case at a time against its reference.
class AnyCase : public testing::Test {
 protected:
  void use(const Route& route, const Case& c) {
    case_ = c;
    subject_ =
        c.dense ? Subject::make(route, *c.dense, c.single) : Subject::make(route, c.axes, c.single);
  }

  const Case& basis() const { return case_; }
  const Subject& subject() const { return *subject_; }

  double epsilon() const {
    return basis().single ? std::numeric_limits<float>::epsilon()
                          : std::numeric_limits<double>::epsilon();
  }

  /// A dense product for each item would take too long. So every item is one random vector times
  /// its own factor, a power of two with a sign, which rounds nothing.
  static double factor(int item) { return std::ldexp(item % 2 == 0 ? 1 : -1, item % 11 - 5); }

  Storage make_input(Op op, int elements, int components, const Arrangement& arrangement) const {
    Storage in(subject().input_of(op, elements, components), arrangement);
    const std::vector<double> base = random_values(in.item_size(), 11);
    in.fill([&](int item, int value) { return factor(item) * base[value]; });
    return in;
  }

  /// Routes share these.
  const detail::Reference& reference(Op op) const {
    static std::map<std::pair<std::string, Op>, detail::Reference> known;
    const auto [entry, is_new] = known.try_emplace({basis().name, op});
    if (is_new) {
      const Extents extents = subject().input_of(op, 1, 1);
      const auto base = random_values(static_cast<std::size_t>(extents[2]) * extents[3], 11);
      const std::vector<long double> input(base.begin(), base.end());
      const Case& c = basis();
      entry->second = c.dense ? detail::evaluate_reference(*c.dense, op, input)
                              : detail::evaluate_reference(c.axes, op, input);
    }
    return entry->second;
  }

  /// Checks every word of the output, those between its entries too.
  Description check(Op op, int elements, int components, const Arrangement& from,
                    const Arrangement& to, Update update) const {
    SCOPED_TRACE(detail::text(op, " of ", elements, " x ", components, " from ", from.name, " to ",
                              to.name, update == Update::add ? ", add" : ""));
    const auto scale = [&](int item) { return op == Op::weights ? 1 : factor(item); };
    const auto before = [&](int item, int value) {
      return update == Update::add ? scale(item) * (value % 5 - 2) : 0.0;
    };
    Storage out(subject().output_of(op, elements, components), to);
    if (update == Update::add) {
      out.fill(before);
    }
    Description ran = subject().apply(op, make_input(op, elements, components, from), out, update);

    const detail::Reference& expected = reference(op);
    const long double tolerance = 24 * epsilon() * (expected.magnitude + (update == Update::add));
    int wrong = 0;
    out.fill([&](int item, int value) {
      const long double error =
          (out(item, value) - before(item, value)) / scale(item) - expected.values[value];
      if (!(std::abs(error) <= tolerance) && wrong++ == 0) {
        ADD_FAILURE() << ran << ": item " << item << ", value " << value << " is off by " << error;
      }
      return Storage::nan;
    });
    EXPECT_THAT(out.words, testing::Each(testing::IsNan())) << ran << " wrote between entries";
    return ran;
  }

 private:
  Case case_;
  std::unique_ptr<Subject> subject_;
};

}  // namespace sumfact::tests
