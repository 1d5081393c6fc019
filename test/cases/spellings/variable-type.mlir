// releases: 19
// reads as: acc.copyin acc.copyout
func.func @f(%m: memref<8xf32>) {
  %d = "acc.copyin"(%m) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (memref<8xf32>) -> memref<8xf32>
  "acc.copyout"(%d, %m) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>}> : (memref<8xf32>, memref<8xf32>) -> ()
  return
}
