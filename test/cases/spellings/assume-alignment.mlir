// releases: 19 20
// reads as: memref.assume_alignment
func.func @f(%m: memref<4x4xf32>) {
  "memref.assume_alignment"(%m) <{alignment = 64 : i32}> : (memref<4x4xf32>) -> ()
  return
}
