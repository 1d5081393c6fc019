// releases: 19 20
// reads as: tosa.const
func.func @f() {
  %c = "tosa.const"() <{value = dense<1> : tensor<4xi32>}> : () -> tensor<4xi32>
  return
}
