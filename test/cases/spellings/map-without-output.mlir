// releases: 19 20 21
// reads as: linalg.map
func.func @f(%m: memref<4x4xf32>, %n: memref<4x4xi32>, %x: f32) {
  linalg.map outs(%m : memref<4x4xf32>)
    () {
      linalg.yield %x : f32
    }
  linalg.map ins(%m : memref<4x4xf32>) outs(%n : memref<4x4xi32>)
    (%in: f32) {
      %i = arith.fptosi %in : f32 to i32
      linalg.yield %i : i32
    }
  linalg.map { arith.addf } ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  "linalg.map"(%m) ({
    linalg.yield %x : f32
  }) : (memref<4x4xf32>) -> ()
  "linalg.map"(%n, %m) ({
  ^bb0(%in: i32):
    linalg.yield %x : f32
  }) : (memref<4x4xi32>, memref<4x4xf32>) -> ()
  return
}
