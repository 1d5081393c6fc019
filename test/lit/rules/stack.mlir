// RUN: echo '{"stackBudget": "1KiB"}' > %t.json
// RUN: not mlir-memlint check --config %t.json %s | FileCheck %s --implicit-check-not=warning:

func.func private @leaf() {
  %a = memref.alloca() : memref<600xi8>
  return
}

func.func @one_call_after_another() {
  affine.for %i = 0 to 100 {
    func.call @leaf() : () -> ()
    memref.alloca_scope {
      %a = memref.alloca() : memref<1024xi8>
    }
  }
  return
}

func.func @with_callee() {
  // CHECK: :[[#@LINE+2]]:{{.*}} warning: %a takes the stack to 1.2 KiB, over the budget of 1 KiB
  // CHECK: note: the budget is passed here, where @leaf takes 600 B
  %a = memref.alloca() : memref<600xi8>
  call @leaf() : () -> ()
  return
}

func.func @not_sure(%n: index, %c: i1) {
  affine.for %i = 0 to %n {
    %a = memref.alloca() : memref<8xi8>
  }
  scf.if %c {
    %a = memref.alloca() : memref<600xi8>
  } else {
    %a = memref.alloca() : memref<600xi8>
  }
  return
}

func.func @restored(%z: f32) {
  affine.for %i = 0 to 100000 {
    %s = llvm.intr.stacksave : !llvm.ptr
    %a = memref.alloca() : memref<1000xf32>
    linalg.fill ins(%z : f32) outs(%a : memref<1000xf32>)
    llvm.intr.stackrestore %s : !llvm.ptr
  }
  return
}
