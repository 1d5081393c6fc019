// releases: 19 20 21 22
// reads as: memref.alloca
func.func @f() {
  %a = memref.alloca() {alignment = 64 : i64} : memref<4x4xf32>
  return
}
