#include "analyses/parse/ParserImpl.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace memlint {

bool isBytecode(StringRef bytes) {
  return mlir::isBytecode(llvm::MemoryBufferRef(bytes, ""));
}

llvm::Expected<std::string> Parser::convertFromBytecode(StringRef bytecode,
                                                        bool elideConstants) {
  if (!isBytecode(bytecode))
    return llvm::createStringError("the file is not MLIR bytecode");
  std::shared_ptr<MLIRContext> context = impl->contexts.create();
  FirstError error;
  // Resources in bytecode are aligned, relative to the start of the buffer.
  constexpr llvm::Align alignment = llvm::Align::Constant<4096>();
  auto buffer = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      bytecode.size(), "bytecode", alignment);
  llvm::copy(bytecode, buffer->getBufferStart());

  llvm::SourceMgr sourceManager;
  sourceManager.AddNewSourceBuffer(std::move(buffer), SMLoc());

  FallbackAsmResourceMap resources;
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(
      sourceManager,
      ParserConfig(context.get(), /*verifyAfterParse=*/false, &resources));
  if (!module)
    return error.take();
  OpPrintingFlags flags;
  flags.enableDebugInfo();
  if (elideConstants)
    flags.elideLargeElementsAttrs(1024).elideLargeResourceString(1024);
  std::string text;
  llvm::raw_string_ostream out(text);
  AsmState state(*module, flags, nullptr, &resources);
  module->print(out, state);
  return text;
}

llvm::Expected<std::string> Parser::convertToBytecode(StringRef text,
                                                      StringRef name) {
  text.consume_front(byteOrderMark);
  SourceFile file(text.str());
  if (file.getSections().size() > 1)
    return llvm::createStringError(
        "a file with several sections cannot be converted to bytecode");
  std::shared_ptr<MLIRContext> context = impl->contexts.create();
  FirstError error;
  FallbackAsmResourceMap resources;
  OwningOpRef<ModuleOp> op = parseSourceString<ModuleOp>(
      file.getText().share({0, file.getText().size()}).text,
      ParserConfig(context.get(), /*verifyAfterParse=*/true, &resources), name);
  std::string bytecode;
  llvm::raw_string_ostream out(bytecode);
  if (!op ||
      failed(writeBytecodeToFile(*op, out, BytecodeWriterConfig(resources))))
    return error.take();
  return bytecode;
}

} // namespace memlint
