// Upstream frees this with pointer tests and @dealloc_helper. In one arena it needs no malloc.
!t = tensor<64x64xf32>
func.func private @dense(%x: !t, %w: !t) -> !t {
  %z = arith.constant 0.0 : f32
  %e = tensor.empty() : !t
  %f = linalg.fill ins(%z : f32) outs(%e : !t) -> !t
  %m = linalg.matmul ins(%x, %w : !t, !t) outs(%f : !t) -> !t
  %e2 = tensor.empty() : !t
  %r = linalg.abs ins(%m : !t) outs(%e2 : !t) -> !t
  return %r : !t
}
func.func private @block(%x: !t, %w: !t) -> !t {
  %a = call @dense(%x, %w) : (!t, !t) -> !t
  %b = call @dense(%a, %w) : (!t, !t) -> !t
  return %b : !t
}
func.func @net(%x: !t, %w: !t) -> f32 {
  %c0 = arith.constant 0 : index
  %a = call @block(%x, %w) : (!t, !t) -> !t
  %b = call @block(%a, %w) : (!t, !t) -> !t
  %c = call @dense(%b, %w) : (!t, !t) -> !t
  %v = tensor.extract %c[%c0, %c0] : !t
  return %v : f32
}
