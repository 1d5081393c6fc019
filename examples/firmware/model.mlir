// Two dense layers on tensors. docs/firmware.md takes them to an object file.

func.func private @dense(%x: tensor<1x4xf32>, %weights: tensor<4x4xf32>) -> tensor<1x4xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1x4xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x4xf32>) -> tensor<1x4xf32>
  %product = linalg.matmul ins(%x, %weights : tensor<1x4xf32>, tensor<4x4xf32>)
      outs(%zeros : tensor<1x4xf32>) -> tensor<1x4xf32>
  %fresh = tensor.empty() : tensor<1x4xf32>
  %result = linalg.abs ins(%product : tensor<1x4xf32>) outs(%fresh : tensor<1x4xf32>) -> tensor<1x4xf32>
  return %result : tensor<1x4xf32>
}

func.func @predict(%input: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %weights = arith.constant dense<[[1.0, 0.0, 0.0, -1.0], [0.0, 2.0, 0.0, 0.0],
                                   [0.0, 0.0, -3.0, 0.0], [1.0, 0.0, 0.0, 0.0]]> : tensor<4x4xf32>
  %hidden = call @dense(%input, %weights) : (tensor<1x4xf32>, tensor<4x4xf32>) -> tensor<1x4xf32>
  %scores = call @dense(%hidden, %weights) : (tensor<1x4xf32>, tensor<4x4xf32>) -> tensor<1x4xf32>
  return %scores : tensor<1x4xf32>
}
