#include "analyses/parse/MlirMessages.h"

#include "analyses/parse/Contexts.h"
#include "analyses/parse/UpstreamDialects.h"
#include "analyses/syntax/Lexer.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"

#include <gmock/gmock.h>

namespace memlint {
namespace {

using llvm::StringRef;

/// For each fragment, ops about which MLIR says it.
const std::map<StringRef, StringRef> samples = {
    {"unexpected character", "`"},
    {"expected", "%b = memref.alloc()"},
    {"expected operation name in quotes", ")"},
    {"expected '=' after SSA name", "%b"},
    {"' is unknown", "memref.allok"},
    {"not found for custom op", "my.op"},
    {"identified type already used with a different body",
     R"("my.op"() {a = !llvm.struct<"s", (i1)>, b = !llvm.struct<"s", (i8)>} : () -> ())"},
    {"Available dialects: ", "my.op"},
    {"unregistered operation '", R"("memref.allok"() : () -> ())"},
    {"custom op", "%b = memref.load %t[%n] : !my.t"},
    {"invalid kind of", "%b = memref.load %t[%n] : !my.t"},
    {"use of undeclared SSA value name", "%b = arith.negf %no : f32"},
    {"reference to an undefined block", "cf.br ^no"},
    {"location alias was never defined",
     "memref.dealloc %a : memref<4xf32> loc(#no)"},
    {"different type", "%b = arith.negf %x : f64"},
    {"multiple memory spaces", "%b = memref.alloc() : memref<4xi8, 1, 2>"},
    {"memory space to be last",
     "%b = memref.alloc() : memref<4xi8, 1, strided<[1]>>"},
    {"expected string token", "%b = arith.constant dense<0> : tensor<4x!my.t>"},
    {"dialect '", R"(return } {-# dialect_resources: {my: {a: "0x04"}} #-})"},
    {"attribute", "%b = spirv.Constant dense_resource<__elided__> : "
                  "tensor<4xf32> : !spirv.array<4xf32>"},
    {"dense", "%b = spirv.Constant dense_resource<__elided__> : tensor<4xf32> "
              ": !spirv.array<4xf32>"},
    {"dimension", "scf.for %i = %n to %n step %n { %v = affine.load %a[%i] : "
                  "memref<4xf32> }"},
    {"symbol", "scf.for %i = %n to %n step %n { affine.for %j = 0 to %i {} }"},
    {"must be the last operation", R"(return "my.op"() : () -> ())"},
    {"parent", "%i = linalg.index 0 : index"},
    {"enclosing", "omp.wsloop { omp.loop_nest (%i) : index = (%n) to (%n) step "
                  "(%n) { omp.ordered.region { omp.terminator } omp.yield } }"},
    {"nested", "omp.parallel { omp.teams { omp.terminator } omp.terminator }"},
    {"inside", "omp.parallel { omp.teams { omp.terminator } omp.terminator }"},
    {"within", "pdl.pattern : benefit(1) { %o = pdl.operation pdl.rewrite %o { "
               "%r = pdl.attribute } }"},
    {"surrounding",
     "gpu.launch_func @k::@f blocks in (%n, %n, %n) threads in (%n, %n, %n)"},
    {"terminat",
     R"(scf.while : () -> () { "my.op"() : () -> () } do { scf.yield })"},
    {"yield",
     R"(scf.while : () -> () { scf.condition(%c) } do { "my.op"() : () -> () })"},
    {"to end with",
     R"("scf.if"(%c) ({ "my.op"() : () -> () }, {}) : (i1) -> ())"},
    {"only",
     R"(scf.forall (%i) in (4) { scf.forall.in_parallel { "my.op"() : () -> () } })"},
    {"contain", R"(spirv.module Logical GLSL450 { "my.op"() : () -> () })"},
    {"children",
     R"(transform.sequence failures(propagate) { ^b(%z: !transform.any_op): transform.apply_patterns to %z { "my.op"() : () -> () } : !transform.any_op })"},
    {"must be", "%b = arith.addf %t, %t : !my.t"},
    {"space", "%b = memref.view %m[%n][] : memref<4xi8> to memref<1xf32, 1>"},
    {"layout",
     "%b = memref.subview %a[1][2][1] : memref<4xf32> to memref<2xf32>"},
    {"strid", "%b = memref.reinterpret_cast %a to offset: [0], sizes: [4], "
              "strides: [2] : memref<4xf32> to memref<4xf32>"},
    {"incompatible", "%b = memref.cast %a : memref<4xf32> to memref<4xf32, 1>"},
    {"element", "memref.copy %a, %m : memref<4xf32> to memref<4xi8>"},
    {"constraint", "%b = memref.alloc() {alignment = #my.a} : memref<f32>"},
    {"unsupported",
     "%b = memref.view %m[%n][] : memref<4xi8> to memref<1xf32, strided<[2]>>"},
    {"type mismatch", "cf.br ^b(%x : f32) ^b(%y: i1):"},
    {"same type",
     R"(%b = "arith.select"(%c, %t, %x) : (i1, !my.t, f32) -> f32)"},
};

TEST(MlirMessages, MlirStillSaysEachFragment) {
  mlir::DialectRegistry registry;
  registerUpstreamDialects(registry);
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  std::string message, note;
  context.getDiagEngine().registerHandler([&](mlir::Diagnostic &error) {
    if (!message.empty())
      return;
    message = error.str();
    for (mlir::Diagnostic &each : error.getNotes())
      note = each.str();
  });

  for (const MessageFragment &fragment : getMessageFragments()) {
    SCOPED_TRACE(fragment.text.str());
    ASSERT_TRUE(samples.contains(fragment.text));
    message.clear();
    mlir::parseSourceString<mlir::ModuleOp>(
        "func.func @f(%a: memref<4xf32>, %m: memref<4xi8>, %n: index, %c: i1, "
        "%x: f32, %t: !my.t) {\n" +
            samples.at(fragment.text).str() + "\nreturn }",
        &context);
    if (fragment.complaint == Complaint::DialectList)
      message = note;
    EXPECT_THAT(message, testing::HasSubstr(fragment.text.str()));
    EXPECT_TRUE(says(message, fragment.complaint)) << message;
  }
}

TEST(UpstreamDialects, AreAllKnownToTheSyntaxTree) {
  mlir::DialectRegistry registry;
  registerUpstreamDialects(registry);
  for (StringRef name : registry.getDialectNames())
    EXPECT_TRUE(isUpstreamDialect(name)) << name.str();
}

} // namespace
} // namespace memlint
