// mlir-memlint inside a project's own `opt`:
//
//   memlint::registerMemlintPasses();
//   return mlir::asMainReturnCode(
//       mlir::MlirOptMain(argc, argv, "my-opt", registry));

#ifndef MEMLINT_SERVER_PASSES_PASSES_H
#define MEMLINT_SERVER_PASSES_PASSES_H

namespace memlint {

/// Registers `memlint-check` and `memlint-fix`, which run on a module.
void registerMemlintPasses();

} // namespace memlint

#endif // MEMLINT_SERVER_PASSES_PASSES_H
