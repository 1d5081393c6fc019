#include "server/cli/ReplaceFile.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <map>
#include <sys/xattr.h>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace memlint::cli {

/// Writes from the start, cuts the file there, waits for the disk and closes.
static std::error_code writeAndClose(int descriptor, StringRef text) {
  raw_fd_ostream os(descriptor, /*shouldClose=*/true, /*unbuffered=*/true);
  os << text;
  std::error_code error = os.error();
  os.clear_error();
  if (!error)
    error = fs::resize_file(descriptor, text.size());
  if (!error && ::fsync(descriptor) != 0)
    error = errnoAsErrorCode();
  return error;
}

static std::error_code overwrite(StringRef path, StringRef text) {
  int descriptor = -1;
  if (std::error_code error =
          fs::openFileForWrite(path, descriptor, fs::CD_OpenExisting))
    return error;
  return writeAndClose(descriptor, text);
}

/// A file's extended attributes by name. Its access control list is one.
static std::map<std::string, std::string> readAttributes(const char *path) {
  // Linux allows no longer value, nor list of names.
  constexpr size_t maxBytes = 64 << 10;
  auto read = [](function_ref<ssize_t(char *)> call) {
    std::string bytes(maxBytes, '\0');
    bytes.resize(std::max<ssize_t>(call(bytes.data()), 0));
    return bytes;
  };
  std::string names =
      read([&](char *bytes) { return ::listxattr(path, bytes, maxBytes); });
  std::map<std::string, std::string> attributes;
  for (StringRef name : split(names, '\0'))
    if (!name.empty())
      attributes[name.str()] = read([&](char *bytes) {
        return ::getxattr(path, name.str().c_str(), bytes, maxBytes);
      });
  return attributes;
}

/// Says whether `to` now has just the extended attributes of `from`.
static bool copyAttributes(const char *from, const char *to) {
  std::map<std::string, std::string> wanted = readAttributes(from);
  for (const auto &[name, inherited] : readAttributes(to))
    if (!wanted.contains(name))
      ::removexattr(to, name.c_str());
  for (const auto &[name, value] : wanted)
    ::setxattr(to, name.c_str(), value.data(), value.size(), 0);
  return readAttributes(to) == wanted;
}

static bool hasChanged(StringRef path, const fs::file_status &before) {
  fs::file_status now;
  return fs::status(path, now) || !fs::equivalent(now, before) ||
         now.getSize() != before.getSize() ||
         now.getLastModificationTime() != before.getLastModificationTime();
}

Error replaceFile(StringRef path, StringRef text,
                  const fs::file_status &status) {
  SmallString<256> target, copy;
  if (std::error_code error = fs::real_path(path, target))
    return errorCodeToError(error);
  if (!fs::can_write(target) || !(status.permissions() & fs::all_write))
    return createStringError("it is read-only");

  // A signal that can wait does, so Ctrl-C leaves no stray file.
  sigset_t all, previous;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &previous);
  scope_exit unblock([&] { sigprocmask(SIG_SETMASK, &previous, nullptr); });

  // LLVM would fill in a `%` anywhere in the path, so only the name is a model.
  fs::createUniquePath(".mlir-memlint-%%%%%%%%.tmp", copy,
                       /*MakeAbsolute=*/false);
  copy = (sys::path::parent_path(target) + "/" + copy).str();
  int descriptor = -1;
  if (std::error_code error =
          fs::openFileForWrite(copy, descriptor, fs::CD_CreateNew, fs::OF_None,
                               fs::owner_read | fs::owner_write))
    return errorCodeToError(error);
  FileRemover remover(copy);

  // Only root may give a file away, so this may fail.
  std::ignore =
      fs::changeFileOwnership(descriptor, status.getUser(), status.getGroup());
  if (std::error_code error = writeAndClose(descriptor, text))
    return errorCodeToError(error);
  bool hasAttributes = copyAttributes(target.c_str(), copy.c_str());
  if (std::error_code error = fs::setPermissions(copy, status.permissions()))
    return errorCodeToError(error);

  if (hasChanged(target, status))
    return createStringError("it changed while it was being fixed");
  if (status.getLinkCount() == 1 && hasAttributes)
    return errorCodeToError(fs::rename(copy, target));
  if (std::error_code error = overwrite(target, text)) {
    remover.releaseFile();
    return createStringError(error.message() + "; its new text is in " + copy);
  }
  return Error::success();
}

} // namespace memlint::cli
