// releases: main
// reads as: linalg.elementwise
func.func @f(%m: memref<4xf32>, %o: memref<4xf32>) {
  linalg.elementwise <exp> ins(%m : memref<4xf32>) outs(%o : memref<4xf32>)
  return
}
