// Builds mlir-memlint with a project's own dialects:
//
//   int main(int argc, char **argv) {
//     mlir::DialectRegistry registry;
//     mlir::registerAllDialects(registry);
//     mlir::registerAllExtensions(registry);
//     registry.insert<my::MyDialect>();
//     return memlint::memlintMain(argc, argv, registry);
//   }

#ifndef MEMLINT_SERVER_MEMLINTMAIN_H
#define MEMLINT_SERVER_MEMLINTMAIN_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace memlint {

/// Runs the command that the arguments name, or the language server if they
/// name none, and returns the exit status. It forks its workers, so call it
/// before the process starts a thread.
int memlintMain(int argc, char **argv, const mlir::DialectRegistry &registry);

} // namespace memlint

#endif // MEMLINT_SERVER_MEMLINTMAIN_H
