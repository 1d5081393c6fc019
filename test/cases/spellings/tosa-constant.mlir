// releases: main
// reads as: tosa.const
func.func @f() {
  %a = tosa.const values(dense<1> : tensor<4xi32>) : () -> tensor<4xi32>
  %b = tosa.const {values = dense<1> : tensor<4xi32>} : () -> tensor<4xi32>
  return
}
