// RUN: not mlir-memlint check %s | FileCheck %s

// The paths that need no way round the cycle are still checked.
// CHECK: more than one way in [not-analysed]
func.func @two_ways_in(%c: i1, %x: memref<4xf32>) {
  cf.cond_br %c, ^left, ^right
^left:
  cf.br ^right
^right:
  cf.cond_br %c, ^done, ^left
^done:
  memref.dealloc %x : memref<4xf32>
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  memref.dealloc %x : memref<4xf32>
  return
}
