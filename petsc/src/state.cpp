#include <sumfact/petsc/state.hpp>

#include "space.hpp"

namespace sumfact {
namespace detail {

class PlexState {
 public:
  explicit PlexState(const petsc::AnySpace& given)
      : space_(given), values_(space().local(given.options().components)) {}

  void set(Vec x) const {
    space().to_local("petsc::State::set", x, values_);
    for (const auto& [key, copy] : copies_) {
      copy.interpolation.apply(space().exec(), values_, copy.values);
    }
  }

  Rows<double> on(const PlexSpace& other) {
    if (&other.plex() != &space().plex()) {
      refuse_on_all("petsc::State::on", "expected a space on the mesh of the state");
    }
    if (key_of(other) == key_of(space())) {
      return values_;
    }
    auto known = copies_.find(key_of(other));
    if (known == copies_.end()) {
      const Copy made{other.interpolation_from(space(), false), other.local(values_.extent_int(1))};
      made.interpolation.apply(space().exec(), values_, made.values);
      known = copies_.emplace(key_of(other), made).first;
    }
    return known->second.values;
  }

 private:
  struct Copy {
    Transfer<double> interpolation;
    Rows<double> values;
  };

  /// What decides how a space numbers its unknowns.
  using Key = std::pair<int, petsc::Continuity>;

  static Key key_of(const PlexSpace& of) { return {of.options.degree, of.options.continuity}; }

  const PlexSpace& space() const { return PlexSpace::of(space_); }

  petsc::AnySpace space_;
  Rows<double> values_;
  std::map<Key, Copy> copies_;
};

}  // namespace detail

namespace petsc {

State::State(const AnySpace& space) : impl_(std::make_shared<detail::PlexState>(space)) {}

void State::set(Vec x) const { impl_->set(x); }

State::View State::on(const AnySpace& space) const {
  return impl_->on(detail::PlexSpace::of(space));
}

}  // namespace petsc
}  // namespace sumfact
