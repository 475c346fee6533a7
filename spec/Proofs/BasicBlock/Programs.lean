import Proofs.BasicBlock.Hoisting

/-! The checks of any program whose shape is exact can be hoisted. -/
namespace Proofs
open Evm Ir

attribute [local simp] Control.shape Shape.needsTrueGas addGas Fits Admits height isFault keepsGas

theorem control_demands {parameters : List Ty} {type : Ty} (operation : Control parameters type)
    (values : Values parameters) (exact : operation.shape.isExact) (machine : Machine)
    (bounded : height machine ≤ 1024) :
    Demands operation.shape machine (insideFrame operation values machine) := by
  obtain ⟨⟨gas, stack, pc, nextPc⟩, context, waiting⟩ := machine
  cases operation with
  | pop => cases stack <;> simp_all [primitives, Demands] <;> omega
  | peek depth => cases found : stack[depth]? <;> simp_all [primitives, Demands] <;> grind
  | exchange depth =>
    cases top : stack[0]? <;> cases found : stack[depth]? <;>
      simp [primitives, Demands, top, found] <;> grind
  | popMany | push | charge | chargeBase | jumpTo =>
    simp [primitives] at bounded ⊢
    split <;> simp [Demands] <;> omega
  | _ => simp_all [primitives, Demands]

theorem control_follows {parameters : List Ty} {type : Ty} (operation : Control parameters type)
    (values : Values parameters) (exact : operation.shape.isExact) (machine : Machine) (owed : Nat)
    (fits : Fits operation.shape machine) (paid : operation.shape.needsTrueGas → owed = 0) :
    Follows owed (insideFrame operation values (addGas machine (operation.shape.baseGas + owed)))
      (unchecked operation values machine) := by
  obtain ⟨⟨gas, stack, pc, nextPc⟩, context, waiting⟩ := machine
  cases operation with
  | pop => cases stack <;> simp_all [primitives, Follows]
  | peek depth =>
    have inside : depth < stack.length := fits.1
    simp [primitives, Follows, inside]
  | exchange depth =>
    have inside : depth < stack.length := fits.1
    have nonempty : 0 < stack.length := by omega
    simp [primitives, Follows, inside, nonempty]
  | popMany | push | chargeBase =>
    simp [primitives, Follows] at fits ⊢
    grind
  | charge | jumpTo =>
    simp [primitives]
    repeat' split
    all_goals simp [Follows, Doomed] <;> omega
  | _ => simp_all [primitives, Follows]

theorem control_hoists {parameters : List Ty} {type : Ty} (operation : Control parameters type)
    (values : Values parameters) (exact : operation.shape.isExact) :
    Hoists operation.shape (insideFrame operation values) (unchecked operation values) where
  same unused := by cases operation <;> first | rfl | cases unused
  demands := control_demands operation values exact
  follows := control_follows operation values exact

theorem access_hoists {α : Type} (action : Access α) : Hoists {} action.toExec action.toExec where
  same _ := rfl
  demands machine bounded := by
    show Demands _ _ (.ok _ ⟨machine.registers, _, _⟩)
    simpa [Demands] using bounded
  follows machine owed _ _ := by
    rw [Nat.zero_add]
    exact rfl

theorem pure_hoists {α : Type} (value : α) : Hoists {} (pure value) (pure value) :=
  access_hoists (pure value)

theorem advance_hoists (size : Nat) :
    let advance := modifyRegisters fun registers =>
      { registers with pc := registers.nextPc, nextPc := registers.nextPc + 1 + size }
    Hoists {} advance advance where
  same _ := rfl
  demands machine bounded := by simpa [primitives, Demands] using bounded
  follows machine owed _ _ := by simp [primitives, Follows]

theorem isFault_eval {scope : List Ty} (reason : Expr scope .exit) (values : Values scope)
    (fault : reason.isFault) : isFault (reason.eval values) := by
  cases reason <;> first | exact fault | cases fault

theorem exit_hoists {α : Type} (exit : Exit) (knownFault : Bool)
    (fault : knownFault → isFault exit) :
    Hoists (α := α) { returns := false, mayExit := true, mayLeave := !knownFault } (throw exit)
      (throw exit) where
  same _ := rfl
  demands machine bounded := by
    cases knownFault
    · exact .inr (by simpa using bounded)
    · exact .inl (fault rfl)
  follows machine owed _ paid := by
    cases knownFault
    · cases paid rfl
      exact .inl ⟨rfl, rfl⟩
    · exact .inr ⟨fault rfl, fault rfl⟩

theorem program_hoists {scope : List Ty} {type : Ty} (program : Program scope type)
    (values : Values scope) (exact : program.shape.isExact) :
    Hoists program.shape (program.run insideFrame values) (program.run unchecked values) := by
  induction program with
  | result => exact pure_hoists _
  | exit reason => exact exit_hoists _ _ (isFault_eval reason values)
  | access => exact access_hoists _
  | control operation => exact control_hoists operation _ exact
  | define _ _ _ rest => exact rest _ exact
  | call _ _ _ body => exact body _ exact
  | forEach => cases exact
  | bind _ first rest ofFirst ofRest =>
    have parts : first.shape.isExact ∧ rest.shape.isExact := by
      simp only [Program.shape, Shape.andThen] at exact
      grind
    exact (ofFirst values parts.1).bind (fun _ => ofRest _ parts.2) exact
  | branch condition yes no ofYes ofNo =>
    simp only [Program.shape, Shape.either, Bool.and_eq_true, beq_iff_eq] at exact
    show Hoists (yes.shape.either no.shape) (@ite _ _ (condition.eval values).procedure _ _)
      (@ite _ _ (condition.eval values).procedure _ _)
    split
    · exact (ofYes values (by grind)).weaken (by simp [Shape.either]) (by grind [Shape.either])
    · exact (ofNo values (by grind)).weaken (by grind [Shape.either]) (by grind [Shape.either])

end Proofs
