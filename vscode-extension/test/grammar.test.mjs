// Tokenises lines with the engine that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (url) => readFileSync(new URL(url));
await oniguruma.loadWASM(read(import.meta.resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () =>
    JSON.parse(read(import.meta.resolve("../syntaxes/mlir.tmLanguage.json"))),
}).loadGrammar("source.mlir");

/** The pieces of the text whose innermost scope starts with `scope`. */
function scoped(text, scope) {
  let state = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens
      .filter(({ scopes }) => scopes.at(-1).startsWith(scope))
      .map(({ startIndex, endIndex }) => line.slice(startIndex, endIndex).trim());
  });
}

const operation = "support.function.operation";
const cases = [
  ["an op with results", "%a, %b:2 = my.op %c#1 : i32", operation, ["my.op"]],
  [
    "an op with no dialect prefix",
    "%r = call @f() : () -> i1\n  return %r : i1",
    operation,
    ["call", "return"],
  ],
  [
    "generic ops",
    '%0 = "a.b"() : () -> i1\n"c.d"(%0) {k = "v"} : (i1) -> ()',
    operation,
    ['"a.b"', '"c.d"'],
  ],
  [
    "a dotted attribute name is no op",
    "func.func @f() attributes {llvm.bare = 1}",
    operation,
    ["func.func"],
  ],
  ["a loop's bounds are no op", "scf.for %i = %c0 to %n step %c1 {", operation, ["scf.for"]],
  ["values", "%a, %0:2 = x.y %r#1, %arg-0", "variable.other.value", ["%a", "%0", "%r#1", "%arg-0"]],
  ["symbols", 'call @a.b(), @"with space"', "entity.name.function", ["@a.b", '@"with space"']],
  ["blocks", "cf.br ^bb1(%a : i1)", "entity.name.label", ["^bb1"]],
  ["dimensions", "memref<0x4x?xf32>, tensor<*xi8>", "constant.numeric", ["0", "4", "?", "*"]],
  [
    "element types",
    "memref<4xvector<[8]xbf16>>, f8E4M3FN",
    "support.type",
    ["memref", "vector", "bf16", "f8E4M3FN"],
  ],
  ["a word that ends like a type", "prefix_i32 myindex", "support.type", []],
  ["dialect types", "memref<4x!my.type<1>>", "entity.name.type", ["!my.type"]],
  ["attribute aliases", "#map = affine_map<(d0) -> (d0)>", "variable.other.constant", ["#map"]],
  ["numbers", "dense<[-1, 2.5e-3, 0xFF]> d0", "constant.numeric", ["-1", "2.5e-3", "0xFF"]],
  ["slashes in a string", 'loc("a//b") // c', "comment", ["//", "c"]],
  [
    "an open string ends with its line",
    '{k = "open\nmemref.dealloc %a',
    operation,
    ["memref.dealloc"],
  ],
  [
    "directives",
    "// memlint: ignore[double-free]\n// CHECK-NEXT: x",
    "keyword",
    ["memlint: ignore", "CHECK-NEXT:"],
  ],
];
for (const [name, text, scope, expected] of cases) {
  test(`grammar: ${name}`, () => assert.deepEqual(scoped(text, scope), expected));
}
