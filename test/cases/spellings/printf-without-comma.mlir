// releases: 19
// reads as: gpu.printf
func.func @f(%x: f32) {
  gpu.printf "%f" %x : f32
  return
}
