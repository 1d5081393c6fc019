#include "server/lsp/protocol/Protocol.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace memlint::lsp {

Error makeError(ErrorCode code, const Twine &message) {
  return make_error<llvm::lsp::LSPError>(message.str(), code);
}

const json::Value &lookUp(const json::Value &root, StringRef path) {
  static const json::Value missing = nullptr;
  const json::Value *value = &root;
  for (StringRef key : split(path, '.')) {
    const json::Array *array = value->getAsArray();
    size_t index = 0;
    if (const json::Object *object = value->getAsObject())
      value = object->get(key);
    else if (array && to_integer(key, index) && index < array->size())
      value = &(*array)[index];
    else
      value = nullptr;
    if (!value)
      return missing;
  }
  return *value;
}

std::optional<std::string> getLocalPath(StringRef uri) {
  // LLVM's extension opens bytecode under this scheme.
  for (StringRef scheme : {"file:", "mlir.bytecode-mlir:"}) {
    if (!uri.consume_front(scheme))
      continue;
    if (uri.starts_with_insensitive("//localhost/"))
      uri = uri.drop_front(StringRef("//localhost").size());
    if (auto parsed = expectedToOptional(
            llvm::lsp::URIForFile::fromURI(("file:" + uri).str())))
      return parsed->file().str();
    break;
  }
  return std::nullopt;
}

std::optional<std::string> getUri(StringRef path) {
  auto uri = expectedToOptional(llvm::lsp::URIForFile::fromFile(path));
  return uri ? std::optional(uri->uri().str()) : std::nullopt;
}

Error checkFileSize(uint64_t bytes) {
  if (bytes <= maxFileBytes)
    return Error::success();
  return createStringError(
      formatv("the file has {0} bytes, and the limit is {1} GiB", bytes,
              maxFileBytes >> 30));
}

} // namespace memlint::lsp
