// The MLIR releases whose spelling we read.

#ifndef MEMLINT_ANALYSES_PARSE_MLIRRELEASE_H
#define MEMLINT_ANALYSES_PARSE_MLIRRELEASE_H

#include <cstdint>
#include <string>

namespace memlint {

/// Oldest first.
enum class MlirRelease : uint8_t { V19, V20, V21, V22, Main };

/// The one whose parser we link.
constexpr MlirRelease nativeRelease = MlirRelease::V22;

/// The releases from `first` to `last`. By default, all.
struct MlirReleases {
  MlirRelease first = MlirRelease::V19;
  MlirRelease last = MlirRelease::Main;

  bool contains(MlirRelease release) const {
    return first <= release && release <= last;
  }
  bool overlaps(MlirReleases other) const {
    return first <= other.last && other.first <= last;
  }
  /// Such as `MLIR 19 to 21`.
  std::string describe() const;

  bool operator==(const MlirReleases &) const = default;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_MLIRRELEASE_H
