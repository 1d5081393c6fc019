#include "analyses/parse/ParserImpl.h"
#include "analyses/syntax/Lexer.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace memlint {

bool isBytecode(StringRef bytes) {
  return mlir::isBytecode(llvm::MemoryBufferRef(bytes, ""));
}

/// The release that wrote the bytecode, if it says so and that is not ours.
static std::optional<unsigned> findOtherProducer(StringRef bytecode) {
  // The magic number and the format's version come first.
  constexpr size_t producerOffset = 5;
  StringRef producer = bytecode.substr(producerOffset);
  unsigned release = 0;
  if (!producer.consume_front("MLIR") || producer.consumeInteger(10, release) ||
      release == LLVM_VERSION_MAJOR)
    return std::nullopt;
  return release;
}

/// Only an op's own definition can decode its properties.
static bool hasUndecodedOp(ModuleOp module) {
  return module
      ->walk([](Operation *op) {
        return !op->isRegistered() && op->getPropertiesAsAttribute() &&
                       isUpstreamDialect(op->getName().getDialectNamespace())
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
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
  if (std::optional<unsigned> release = findOtherProducer(bytecode);
      release && (!module || hasUndecodedOp(*module)))
    return llvm::createStringError(
        "MLIR %u wrote this bytecode, and MLIR %d cannot read it; print it as "
        "text with the mlir-opt of MLIR %u",
        *release, LLVM_VERSION_MAJOR, *release);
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
