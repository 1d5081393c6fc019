// releases: 19 20
// reads as: linalg.elementwise
func.func @f(%m: memref<4x4xf32>, %o: memref<4x4xf32>, %x: f32) {
  linalg.elemwise_unary {fun = #linalg.unary_fn<log>} ins(%m : memref<4x4xf32>) outs(%o : memref<4x4xf32>)
  linalg.elemwise_binary {fun = #linalg.binary_fn<max_signed>} ins(%m, %x : memref<4x4xf32>, f32) outs(%o : memref<4x4xf32>)
  return
}
