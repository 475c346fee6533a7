import Ir.Reify.Basic

/-! Reads the specification's enumerations and records out of Lean's environment. -/
namespace Emit
open Lean Meta Ir

structure Enumeration where
  name : String
  doc : String
  cases : List String
  deriving ToExpr

structure Field where
  name : String
  doc : String
  type : Ty
  deriving ToExpr

structure Record where
  name : String
  doc : String
  fields : List Field
  deriving ToExpr

elab "enumeration% " type:ident : term => do
  let name ← realizeGlobalConstNoOverload type
  let cases := (← getConstInfoInduct name).ctors.map (·.getString!)
  return toExpr { name := name.getString!, doc := ← Reify.docOf name, cases : Enumeration }

def fieldsOf (record : Name) : MetaM (List Field) := do
  (getStructureFields (← getEnv) record).toList.mapM fun field => do
    let type ← Reify.reifyType (← getConstInfo (record ++ field)).type.bindingBody!
    return { name := toString field, doc := ← Reify.docOf (record ++ field), type }

elab "record% " type:ident : term => do
  let name ← realizeGlobalConstNoOverload type
  let fields ← fieldsOf name
  return toExpr { name := name.getString!, doc := ← Reify.docOf name, fields : Record }

structure FieldValue where
  name : String
  type : Ty
  value : type.Value

/-- The fields of a record, with their values. -/
elab "field_values% " record:term : term => do
  let record ← Elab.Term.elabTerm record none
  let name := (← whnf (← inferType record)).constName
  let values := (← fieldsOf name).map fun field =>
    mkApp3 (mkConst ``FieldValue.mk) (toExpr field.name) (toExpr field.type)
      (mkApp (mkConst (name.str field.name)) record)
  mkListLit (mkConst ``FieldValue) values

end Emit
