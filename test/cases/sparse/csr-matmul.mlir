// A CSR matrix times a dense one, before the sparsifier. @main gives the digits
// of the product, which is [[11, 14], [21, 24], [19, 28]], in base 31.
#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>

func.func @multiply(%a: tensor<3x4xi32, #CSR>, %b: tensor<4x2xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %base = arith.constant 31 : i32
  %empty = tensor.empty() : tensor<3x2xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : tensor<3x2xi32>) -> tensor<3x2xi32>
  %product = linalg.matmul ins(%a, %b : tensor<3x4xi32, #CSR>, tensor<4x2xi32>)
                           outs(%zeros : tensor<3x2xi32>) -> tensor<3x2xi32>
  %digits = scf.for %row = %c0 to %c3 step %c1 iter_args(%sum = %zero) -> i32 {
    %left = tensor.extract %product[%row, %c0] : tensor<3x2xi32>
    %right = tensor.extract %product[%row, %c1] : tensor<3x2xi32>
    %0 = arith.muli %sum, %base : i32
    %1 = arith.addi %0, %left : i32
    %2 = arith.muli %1, %base : i32
    %3 = arith.addi %2, %right : i32
    scf.yield %3 : i32
  }
  bufferization.dealloc_tensor %product : tensor<3x2xi32>
  return %digits : i32
}

func.func @main() -> i32 {
  %dense = arith.constant dense<[[1, 0, 2, 0], [0, 0, 0, 3], [4, 5, 0, 0]]> : tensor<3x4xi32>
  %b = arith.constant dense<[[1, 2], [3, 4], [5, 6], [7, 8]]> : tensor<4x2xi32>
  %a = sparse_tensor.convert %dense : tensor<3x4xi32> to tensor<3x4xi32, #CSR>
  %digits = call @multiply(%a, %b) : (tensor<3x4xi32, #CSR>, tensor<4x2xi32>) -> i32
  bufferization.dealloc_tensor %a : tensor<3x4xi32, #CSR>
  return %digits : i32
}
