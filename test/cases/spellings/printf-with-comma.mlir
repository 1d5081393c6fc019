// releases: 20 21 22 main
// reads as: gpu.printf
func.func @f(%x: f32) {
  gpu.printf "%f", %x : f32
  return
}
