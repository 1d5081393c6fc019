// releases: 19 20
// reads as: llvm.getelementptr llvm.call
!pointers = !llvm.vec<4 x ptr>
llvm.func @g(!llvm.struct<(vec<4 x ptr<1>>)>)
llvm.func @scalable(!llvm.vec<? x 4 x ptr>)
llvm.func @f(%p: !llvm.ptr, %i: vector<4xi32>, %a: !llvm.struct<(vec<4 x ptr<1>>)>) {
  %v = llvm.getelementptr %p[%i] : (!llvm.ptr, vector<4xi32>) -> !llvm.vec<4 x ptr>, f32
  llvm.br ^next(%v : !pointers)
^next(%w: !llvm.vec<4 x ptr>):
  llvm.call @g(%a) : (!llvm.struct<(vec<4 x ptr<1>>)>) -> ()
  llvm.return
}
