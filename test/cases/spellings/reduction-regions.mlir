// releases: 19 20 21
// reads as: acc.reduction.recipe
"acc.reduction.recipe"() <{reductionOperator = #acc.reduction_operator<add>, sym_name = "sum", type = f32}> ({
^bb0(%a: f32):
  "acc.yield"(%a) : (f32) -> ()
}, {
^bb0(%a: f32, %b: f32):
  "acc.yield"(%b) : (f32) -> ()
}) : () -> ()
