// Tiled and masked kernels, as MLIR's own passes write them, at several levels.

// RUN: mlir-opt %s --transform-interpreter --canonicalize --lower-vector-mask \
// RUN:   --one-shot-bufferize=bufferize-function-boundaries --canonicalize --cse \
// RUN:   --canonicalize --buffer-deallocation-pipeline -o %t.vector
// RUN: grep -q vector.create_mask %t.vector
// RUN: mlir-memlint check - < %t.vector
// RUN: mlir-opt %t.vector --convert-vector-to-scf --expand-strided-metadata \
// RUN:   --lower-affine --scf-forall-to-parallel --scf-for-loop-peeling \
// RUN:   --canonicalize -o %t.peeled
// RUN: mlir-memlint check - < %t.peeled
// RUN: mlir-opt %t.peeled --convert-scf-to-openmp | mlir-memlint check -
// RUN: mlir-opt %t.peeled --async-parallel-for | mlir-memlint check -

func.func @static_rows(%a: tensor<37x?xf32>, %b: tensor<?x29xf32>) -> tensor<37x29xf32> {
  %z = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<37x29xf32>
  %f = linalg.fill ins(%z : f32) outs(%e : tensor<37x29xf32>) -> tensor<37x29xf32>
  %m = linalg.matmul ins(%a, %b : tensor<37x?xf32>, tensor<?x29xf32>) outs(%f : tensor<37x29xf32>) -> tensor<37x29xf32>
  %e2 = tensor.empty() : tensor<37x29xf32>
  %r = linalg.mul ins(%m, %m : tensor<37x29xf32>, tensor<37x29xf32>) outs(%e2 : tensor<37x29xf32>) -> tensor<37x29xf32>
  return %r : tensor<37x29xf32>
}
func.func @dynamic_rows(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %z = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %a, %c0 : tensor<?x?xf32>
  %k = tensor.dim %b, %c1 : tensor<?x?xf32>
  %e = tensor.empty(%n, %k) : tensor<?x?xf32>
  %f = linalg.fill ins(%z : f32) outs(%e : tensor<?x?xf32>) -> tensor<?x?xf32>
  %m = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%f : tensor<?x?xf32>) -> tensor<?x?xf32>
  %e2 = tensor.empty(%n, %k) : tensor<?x?xf32>
  %r = linalg.mul ins(%m, %m : tensor<?x?xf32>, tensor<?x?xf32>) outs(%e2 : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %t, %l:3 = transform.structured.tile_using_for %m tile_sizes [4, 8, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.structured.vectorize %t vector_sizes [4, 8, 2] : !transform.any_op
    %e = transform.structured.match ops{["linalg.fill", "linalg.mul"]} in %root : (!transform.any_op) -> !transform.any_op
    %u, %f = transform.structured.tile_using_forall %e tile_sizes [4, 8] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.structured.vectorize %u vector_sizes [4, 8] : !transform.any_op
    transform.yield
  }
}
