import Emit.Text
import Ir.Limbs
import Ir.Reify.Basic

/-! Prints the limb arithmetic straight from its Lean definitions, which are straight-line code. -/
namespace Emit.Limbs
open Lean Meta

def symbols : List (Name × String) := [
  (``HAdd.hAdd, "+"), (``HMul.hMul, "*"), (``HMod.hMod, "%"), (``HAnd.hAnd, "&"), (``HOr.hOr, "|"),
  (``HXor.hXor, "^"), (``HShiftLeft.hShiftLeft, "<<"), (``HShiftRight.hShiftRight, ">>"),
  (``BEq.beq, "=="), (``bne, "!=")]

def limbFields : List Name := [``Ir.Limbs.l0, ``Ir.Limbs.l1, ``Ir.Limbs.l2, ``Ir.Limbs.l3]

def printType (type : Expr) : MetaM String := do
  if ← isDefEq type (mkConst ``Ir.Limb) then return "uint64_t"
  if type.isConstOf ``Bool then return "bool"
  if type.isConstOf ``Ir.Limbs || type.isConstOf ``Ir.Carried then return type.constName.getString!
  throwError "cannot print the type {type}"

/-- `within` is the operator that the value is an operand of, on its left if that matters. -/
partial def printValue (value : Expr) (within : Option String := none) : MetaM String := do
  if value.isFVar then return toString (← value.fvarId!.getUserName)
  if let some number := value.nat? then return toString number
  let name := value.getAppFn.constName
  let (_, args) ← Ir.Reify.splitCall value
  if let (some symbol, [left, right]) := (symbols.lookup name, args) then
    let text := s!"{← printValue left symbol} {symbol} {← printValue right ""}"
    return if within.all (· == symbol) then text else s!"({text})"
  match name, ← args.mapM printValue with
  | ``cond, [test, yes, no] =>
    return if within.isSome then s!"({test} ? {yes} : {no})" else s!"{test} ? {yes} : {no}"
  | ``Ir.Limbs.mk, limbs => return "{" ++ ", ".intercalate limbs ++ "}"
  | ``Ir.Carried.value, [pair] | ``Ir.Carried.carry, [pair] => return s!"{pair}.{name.getString!}"
  | _, texts =>
    if let (some index, [limbs]) := (limbFields.idxOf? name, texts) then return s!"{limbs}[{index}]"
    unless (← Ir.Reify.moduleOf name) == `Ir.Limbs.Carry do throwError "cannot print {value}"
    return s!"{snakeCase name.getString!}({", ".intercalate texts})"

partial def printBody : Expr → MetaM String
  | .letE name type value body _ =>
    withLocalDeclD name type fun var =>
      return s!"    const {← printType type} {name} = {← printValue value};\n"
        ++ (← printBody (body.instantiate1 var))
  | result => return s!"    return {← printValue result};\n"

def printFunction (name : Name) : MetaM String := do
  lambdaTelescope (← getConstInfo name).value! fun parameters body => do
    let declared ← parameters.toList.mapM fun parameter => do
      let type ← printType (← inferType parameter)
      return s!"{if type == "Limbs" then "const Limbs&" else type} {← printValue parameter}"
    return (comment (← Ir.Reify.docOf name)).pretty ++
      s!"[[gnu::always_inline]] constexpr {← printType (← inferType body)} \
        {snakeCase name.getString!}({", ".intercalate declared}) \{\n{← printBody body}}\n\n"

elab "limb_functions% " "[" names:ident,* "]" : term => do
  let texts ← names.getElems.toList.mapM fun (name : Ident) => do
    printFunction (← realizeGlobalConstNoOverload name)
  return toExpr (String.join texts)

open Ir.Limbs in
def header : String := "\
// Printed from spec/Ir/Limbs.lean by ./dev generate. Do not edit.
#pragma once

#include \"base/carry.hpp\"

namespace assay::limb {

" ++ limb_functions% [add, sub, less, equal, shiftLeft, shiftRight, multiply] ++
"}  // namespace assay::limb\n"

end Emit.Limbs
