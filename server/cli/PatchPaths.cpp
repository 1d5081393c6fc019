#include "server/cli/PatchPaths.h"

#include <filesystem>

using namespace llvm;
using std::filesystem::path;

namespace memlint::cli {

static path getRealPath(StringRef name) {
  std::error_code error;
  path absolute = std::filesystem::absolute(name.str(), error);
  path real = std::filesystem::weakly_canonical(absolute, error);
  return error ? absolute.lexically_normal() : real;
}

/// A name for a descriptor, such as `/dev/stdin`, is in no folder.
static bool isDescriptor(const Input &input) {
  return input.bytes &&
         (input.name.starts_with("/dev/") || input.name.starts_with("/proc/"));
}

static bool holds(const path &folder, const path &file) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

std::optional<std::string> findPatchRoot(ArrayRef<Input> inputs) {
  std::vector<path> files;
  for (const Input &input : inputs)
    if (!isDescriptor(input))
      files.push_back(getRealPath(input.name));
  auto holdsAll = [&](const path &folder) {
    return all_of(files, [&](const path &file) { return holds(folder, file); });
  };
  if (holdsAll(getRealPath(".")))
    return std::nullopt;

  path common = files.front().parent_path();
  while (common.has_relative_path() && !holdsAll(common))
    common = common.parent_path();
  for (path above = common; above.has_relative_path();
       above = above.parent_path())
    if (sys::fs::exists((above / ".git").string()))
      return above;
  return common;
}

std::string getPatchPath(const Input &input,
                         const std::optional<std::string> &root) {
  if (isDescriptor(input))
    return path(input.name).relative_path();
  return getRealPath(input.name)
      .lexically_relative(getRealPath(root.value_or(".")));
}

} // namespace memlint::cli
