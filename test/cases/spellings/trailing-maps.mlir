// releases: 20
// reads as: linalg.matmul
// MLIR 20 prints this, though it cannot read it back.
#a = affine_map<(m, n, k) -> (k, m)>
#b = affine_map<(m, n, k) -> (k, n)>
#c = affine_map<(m, n, k) -> (m, n)>
func.func @f(%m: memref<4x4xf32>, %o: memref<4x4xf32>) {
  linalg.matmul ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%o : memref<4x4xf32>) indexing_maps = [#a, #b, #c]
  return
}
