// What the copies of a Geometry share.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include <sumfact/geometry.hpp>

#include "geometry/maps.hpp"

namespace sumfact::detail {

/// What keeps arrays of its own that depend on the shape of a mesh.
template <class Exec>
class MeshFollower {
 public:
  /// Finds them for the present shape, which it must not refuse. Fences `exec`.
  virtual void follow(const Exec& exec) = 0;

 protected:
  ~MeshFollower() = default;
};

enum class SiteQuantity { position, measure };

/// It owns the coordinates and the maps of the cells, and knows the maps of all faces that are
/// still in use, so that those can follow a move. Nothing of it that grows with the mesh is on the
/// host.
template <class Scalar, class Exec>
class GeometryImpl {
  template <class T>
  using View = Kokkos::View<T*, typename Exec::memory_space>;

 public:
  using FaceMaps = std::shared_ptr<ElementMaps<Scalar, Exec>>;

  // These two take the arguments of Geometry's, and throw as those do.
  GeometryImpl(const Exec& exec, int dim, const BasisPointer<Scalar, Exec>& shape,
               const Array<const Scalar>& coordinates, bool on_host);
  void move(const Exec& exec, const Array<const Scalar>& coordinates, bool on_host) const;

  const BasisImpl<Scalar, Exec>& shape() const { return *shape_; }
  const ElementMaps<Scalar, Exec>& cells() const { return *cells_; }
  const MeshShape<Scalar>& present_shape() const { return present_; }

  /// Writes one of them for each point of each cell. The work is queued on `exec`.
  void write_sites(const Exec& exec, const PointField<Scalar>& out, SiteQuantity quantity) const;

  /// The coordinates as a check reads them. Fences `exec`.
  std::shared_ptr<const HostArray<Scalar>> coordinates_on_host(const Exec& exec) const;

  /// The rest is for one set-up at a time, which holds this lock.
  [[nodiscard]] std::unique_lock<std::mutex> lock() const { return std::unique_lock(mutex_); }

  /// Has the maps of some faces follow each move for as long as they live.
  void keep_moving(const FaceMaps& faces) const;

  /// The same for what is found from the maps, after a move has been accepted.
  void keep_following(const std::shared_ptr<MeshFollower<Exec>>& follower) const;

  signed char* orientations() const { return orientations_.data(); }

  /// Where kernels keep the least number of a DefectReport.
  Index* clear_report(const Exec& exec) const;

  /// Fences `exec`.
  std::optional<DefectReport> read_report(const Exec& exec) const;

  int elements;

 private:
  /// Describes a user's array where it lies. Throws std::invalid_argument for wrong extents.
  MeshShape<Scalar> checked(const Exec& exec, const char* call,
                            const Array<const Scalar>& coordinates) const;

  /// Makes these the present coordinates. Fences `exec`.
  void copy_in(const Exec& exec, const MeshShape<Scalar>& given, const Layout& layout,
               bool on_host) const;

  BasisPointer<Scalar, Exec> shape_;
  Uploads<Exec> tables_;
  View<Scalar> coordinates_;
  View<signed char> orientations_;
  View<Index> report_;
  std::unique_ptr<ElementMaps<Scalar, Exec>> cells_;

  mutable std::mutex mutex_;
  mutable MeshShape<Scalar> present_{};
  mutable std::vector<std::weak_ptr<ElementMaps<Scalar, Exec>>> faces_;
  mutable std::vector<std::weak_ptr<MeshFollower<Exec>>> followers_;
};

}  // namespace sumfact::detail
