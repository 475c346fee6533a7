import Term.Pattern

/-!
The notation of rules: `name: before => after if condition`. The operators are those of Solidity, on
words that wrap, except that `&&` and `||` are `&` and `|` for Booleans, and `^` is exclusive or.

`x`, `y`, `z` and `u` are any terms; `p`, `q` and `r` are Booleans; `c`, `d` and `e` are constants;
and `f`, `g`, `j`, `k`, `m` and `n` are constants up to 256.
-/
namespace Term.Rules
open Lean

export Hole (x y z u p q r c d e f g j k m n)
instance : Coe Hole Pattern := ⟨.hole⟩

declare_syntax_cat word_pattern
scoped syntax:max num : word_pattern
scoped syntax:max ident : word_pattern
scoped syntax:max ident noWs "(" word_pattern,+ ")" : word_pattern
scoped syntax:max "(" word_pattern ")" : word_pattern
scoped syntax:max "~" word_pattern:max : word_pattern
scoped syntax:max "-" word_pattern:max : word_pattern
scoped syntax:max "!" word_pattern:max : word_pattern
scoped syntax:70 word_pattern:70 " * " word_pattern:71 : word_pattern
scoped syntax:70 word_pattern:70 " / " word_pattern:71 : word_pattern
scoped syntax:70 word_pattern:70 " % " word_pattern:71 : word_pattern
scoped syntax:65 word_pattern:65 " + " word_pattern:66 : word_pattern
scoped syntax:65 word_pattern:65 " - " word_pattern:66 : word_pattern
scoped syntax:60 word_pattern:60 " << " word_pattern:61 : word_pattern
scoped syntax:60 word_pattern:60 " >> " word_pattern:61 : word_pattern
scoped syntax:55 word_pattern:56 " & " word_pattern:56 : word_pattern
scoped syntax:55 word_pattern:56 " | " word_pattern:56 : word_pattern
scoped syntax:55 word_pattern:56 " ^ " word_pattern:56 : word_pattern
scoped syntax:50 word_pattern:51 " == " word_pattern:51 : word_pattern
scoped syntax:50 word_pattern:51 " != " word_pattern:51 : word_pattern
scoped syntax:50 word_pattern:51 " < " word_pattern:51 : word_pattern
scoped syntax:50 word_pattern:51 " > " word_pattern:51 : word_pattern
scoped syntax:50 word_pattern:51 " <= " word_pattern:51 : word_pattern
scoped syntax:50 word_pattern:51 " >= " word_pattern:51 : word_pattern
scoped syntax:35 word_pattern:35 " && " word_pattern:36 : word_pattern
scoped syntax:30 word_pattern:30 " || " word_pattern:31 : word_pattern

scoped syntax "⟪" word_pattern "⟫" : term

macro_rules
  | `(⟪$number:num⟫) => `(Pattern.literal $number)
  | `(⟪$name:ident⟫) => `($name)
  | `(⟪$function:ident($operands,*)⟫) => do
    return Syntax.mkApp function (← operands.getElems.mapM fun operand => `(⟪$operand⟫))
  | `(⟪($a)⟫) => `(⟪$a⟫)
  | `(⟪~$a⟫) => `(Pattern.unary .not ⟪$a⟫)
  | `(⟪-$a⟫) => `(⟪0 - $a⟫)
  | `(⟪!$a⟫) => `(⟪$a == 0⟫)
  | `(⟪$a * $b⟫) => `(Pattern.binary .mul ⟪$a⟫ ⟪$b⟫)
  | `(⟪$a / $b⟫) => `(Pattern.binary .div ⟪$a⟫ ⟪$b⟫)
  | `(⟪$a % $b⟫) => `(Pattern.binary .mod ⟪$a⟫ ⟪$b⟫)
  | `(⟪$a + $b⟫) => `(Pattern.binary .add ⟪$a⟫ ⟪$b⟫)
  | `(⟪$a - $b⟫) => `(Pattern.binary .sub ⟪$a⟫ ⟪$b⟫)
  | `(⟪$a << $b⟫) => `(Pattern.binary .shl ⟪$a⟫ ⟪$b⟫)
  | `(⟪$a >> $b⟫) => `(Pattern.binary .shr ⟪$a⟫ ⟪$b⟫)
  | `(⟪$a & $b⟫) => `(Pattern.binary .and ⟪$a⟫ ⟪$b⟫)
  | `(⟪$a | $b⟫) => `(Pattern.binary .or ⟪$a⟫ ⟪$b⟫)
  | `(⟪$a ^ $b⟫) => `(Pattern.binary .xor ⟪$a⟫ ⟪$b⟫)
  | `(⟪$a == $b⟫) => `(Pattern.binary .eq ⟪$a⟫ ⟪$b⟫)
  | `(⟪$a != $b⟫) => `(⟪!($a == $b)⟫)
  | `(⟪$a < $b⟫) => `(Pattern.binary .lt ⟪$a⟫ ⟪$b⟫)
  | `(⟪$a <= $b⟫) => `(⟪!($b < $a)⟫)
  | `(⟪$a > $b⟫) => `(⟪$b < $a⟫)
  | `(⟪$a >= $b⟫) => `(⟪$b <= $a⟫)
  | `(⟪$a && $b⟫) => `(⟪$a & $b⟫)
  | `(⟪$a || $b⟫) => `(⟪$a | $b⟫)

syntax ruleLine := ident ": " word_pattern " => " word_pattern (" if " word_pattern)?

/-- Defines each rule under its name, and the list of them under `table`. -/
scoped macro "rule_table " table:ident " where " lines:ruleLine* : command => do
  let rules ← lines.mapM fun line => do
    let `(ruleLine| $name:ident: $before => $after $[if $condition]?) := line
      | Macro.throwUnsupported
    let condition := condition.getD (← `(word_pattern| 1))
    let text := quote name.getId.toString
    return (name, ← `(def $name : Rule := ⟨$text, ⟪$before⟫, ⟪$after⟫, ⟪$condition⟫⟩))
  let (names, definitions) := rules.unzip
  let list ← `(def $table : List Rule := [$names,*])
  return ⟨mkNullNode (definitions.push list)⟩

def ite := Pattern.ternary .ite
def slice := Pattern.ternary .slice
def concat := Pattern.ternary .concat
def signedLess := Pattern.binary .slt
def mulHigh := Pattern.binary .mulHigh
def sumWraps := Pattern.binary .addOverflows
def productWraps := Pattern.binary .mulOverflows

def min := Pattern.fact .min
def max := Pattern.fact .max
def must := Pattern.fact .must
def may := Pattern.fact .may
def bits := Pattern.query .bitLength
def zeros := Pattern.query .trailingZeros
def runs := Pattern.query .runs
def same := Pattern.query .same
def inverse := Pattern.query .inverse

def ones := ⟪~0⟫
def width (a : Hole) := ⟪bits(max(a))⟫
def mask (count : Pattern) := ⟪(1 << count) - 1⟫
def isPowerOfTwo (a : Pattern) := ⟪bits(a) == zeros(a) + 1⟫
def nonNegative (a : Hole) := ⟪width(a) < 256⟫
def sumFits (a b : Hole) := ⟪!sumWraps(max(a), max(b))⟫
def productFits (a b : Hole) := ⟪!productWraps(max(a), max(b))⟫

end Term.Rules
