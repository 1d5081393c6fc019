// releases: 19 20 21
// reads as: memlint.acc.parallel
acc.private.recipe @own : memref<f32> init {
^bb0(%m: memref<f32>):
  acc.yield %m : memref<f32>
}
func.func @f(%m: memref<f32>) {
  %p = acc.private varPtr(%m : memref<f32>) -> memref<f32>
  acc.parallel private(@own -> %p : memref<f32>) {
    acc.yield
  }
  return
}
