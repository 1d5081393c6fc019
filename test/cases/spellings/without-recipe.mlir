// releases: 19 20 21
// reads as: memlint.acc.private
func.func @f(%m: memref<f32>) {
  %p = acc.private varPtr(%m : memref<f32>) -> memref<f32>
  return
}
