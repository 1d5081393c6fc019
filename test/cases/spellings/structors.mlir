// releases: 19 20
// reads as: llvm.func
llvm.mlir.global_ctors {ctors = [@start], priorities = [0 : i32]}
"llvm.mlir.global_dtors"() <{dtors = [@start], priorities = [0 : i32]}> : () -> ()
llvm.func @start() {
  llvm.return
}
