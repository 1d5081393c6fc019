#include "server/lsp/handlers/Handlers.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace memlint::lsp {

Error handleToBytecode(Request &request, const FileRef &) {
  if (Error error = request.expectWork(request.getText().size()))
    return error;
  const WorkerFile &file = *request.file;
  Expected<std::string> bytecode = request.parser.convertToBytecode(
      request.getText().str(), file.path.empty() ? file.uri : file.path);
  if (!bytecode)
    return bytecode.takeError();
  request.out.value(json::Object{{"output", encodeBase64(*bytecode)}});
  return Error::success();
}

Error handleFromBytecode(Request &request, const DiskFileParams &params) {
  std::optional<std::string> path = getLocalPath(params.uri);
  if (!path)
    return makeError(ErrorCode::InvalidParams,
                     params.uri + " is not a local file");

  uint64_t size = 0;
  if (std::error_code code = sys::fs::file_size(*path, size))
    return createFileError(*path, code);
  if (Error error = checkFileSize(size))
    return createFileError(*path, std::move(error));
  auto bytecode = MemoryBuffer::getFile(*path);
  if (!bytecode)
    return createFileError(*path, bytecode.getError());

  Expected<std::string> text =
      request.parser.convertFromBytecode((*bytecode)->getBuffer());
  if (!text)
    return createFileError(*path, text.takeError());
  request.out.value(json::Object{{"output", std::move(*text)}});
  return Error::success();
}

} // namespace memlint::lsp
