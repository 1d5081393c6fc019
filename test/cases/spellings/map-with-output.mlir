// releases: 22 main
// reads as: linalg.map
func.func @f(%m: memref<4x4xf32>, %x: f32) {
  linalg.map outs(%m : memref<4x4xf32>)
    (%out: f32) {
      linalg.yield %x : f32
    }
  return
}
