import Proofs.BasicBlock.Hoisting

/-!
A fused sequence reaches only the top `stackNeed` words. So it may run on a copy of those in local
variables, where its pushes, pops and swaps cost nothing, and write back what it leaves.
-/
namespace Proofs
open Evm Ir

/-- Puts more words under the stack. -/
def onTopOf (below : List Word) (machine : Machine) : Machine :=
  { machine with registers.stack := machine.registers.stack ++ below }

def outcomeOnTopOf {α : Type} (below : List Word) : Outcome α → Outcome α
  | .ok value machine => .ok value (onTopOf below machine)
  | .error exit machine => .error exit (onTopOf below machine)

def Windowed {α : Type} (need : Nat) (change : Int) (action : Exec α) : Prop :=
  ∀ machine below, need ≤ height machine →
    action (onTopOf below machine) = outcomeOnTopOf below (action machine) ∧
    ∀ value after, action machine = .ok value after →
      (height after : Int) = height machine + change

/-- It is exact, and stays in its frame. -/
abbrev Stays (shape : Shape) : Prop := shape.isExact ∧ shape.mayLeave = false

theorem stays_parts {one two : Shape} (stays : Stays (one.andThen two)) :
    Stays one ∧ Stays two := by
  simp only [Stays, Shape.andThen] at *
  grind

theorem Windowed.bind {α β : Type} {one two : Shape} {first : Exec α} {rest : α → Exec β}
    (stays : Stays one) (ofFirst : Windowed one.stackNeed one.stackChange first)
    (ofRest : ∀ value, Windowed two.stackNeed two.stackChange (rest value)) :
    Windowed (one.andThen two).stackNeed (one.andThen two).stackChange (first >>= rest) := by
  intro machine below enough
  simp only [Shape.andThen, stays.2, Bool.false_eq_true, if_false] at enough ⊢
  obtain ⟨same, moved⟩ := ofFirst machine below (by omega)
  rw [bind_apply, bind_apply, same]
  cases outcome : first machine with
  | error => exact ⟨rfl, fun _ _ last => by cases last⟩
  | ok value middle =>
    have := moved value middle outcome
    obtain ⟨same, moved⟩ := ofRest value middle below (by omega)
    exact ⟨same, fun value after last => by have := moved value after last; omega⟩

theorem control_windowed {parameters : List Ty} {type : Ty} (operation : Control parameters type)
    (values : Values parameters) (stays : Stays operation.shape) :
    Windowed operation.shape.stackNeed operation.shape.stackChange
      (unchecked operation values) := by
  rintro ⟨⟨gas, stack, pc, nextPc⟩, context, waiting⟩ below enough
  cases operation with
  | pop =>
    cases stack
    · cases enough
    · refine ⟨rfl, ?_⟩
      rintro _ _ ⟨⟩
      simp [Control.shape, height]
      omega
  | popMany count =>
    have inside : count ≤ stack.length := enough
    refine ⟨?_, ?_⟩
    · simp [primitives, onTopOf, outcomeOnTopOf, List.take_append_of_le_length inside,
        List.drop_append_of_le_length inside]
    · rintro _ _ ⟨⟩
      simp [Control.shape, height]
      omega
  | peek depth | exchange depth =>
    have inside : depth < stack.length := enough
    have nonempty : 0 < stack.length := by omega
    refine ⟨?_, ?_⟩
    · simp [primitives, onTopOf, outcomeOnTopOf, List.getElem?_append_left, inside, nonempty]
    · rintro _ _ ⟨⟩
      simp [Control.shape, height]
  | charge | jumpTo =>
    simp [primitives, onTopOf, Control.shape, height]
    split <;> simp [outcomeOnTopOf, onTopOf] <;> grind
  | push | chargeBase | gasLeft | programCounter | immediate =>
    refine ⟨rfl, ?_⟩
    rintro _ _ ⟨⟩
    simp [Control.shape, height]
  | _ => simp [Stays, Control.shape] at stays

/-- For an action that plainly leaves the stack alone. -/
macro "ignores_stack" : tactic =>
  `(tactic| exact fun _ _ _ => ⟨rfl, by rintro _ _ ⟨⟩ <;> exact (Int.add_zero _).symm⟩)

theorem program_windowed {scope : List Ty} {type : Ty} (program : Program scope type)
    (values : Values scope) (stays : Stays program.shape) :
    Windowed program.shape.stackNeed program.shape.stackChange (program.run unchecked values) := by
  induction program with
  | result | exit | access => ignores_stack
  | control operation => exact control_windowed operation _ stays
  | define _ _ _ rest => exact rest _ stays
  | call _ _ _ body => exact body _ stays
  | forEach => cases stays.1
  | bind _ _ _ ofFirst ofRest =>
    have parts := stays_parts stays
    exact (ofFirst values parts.1).bind parts.1 fun _ => ofRest _ parts.2
  | branch condition yes no ofYes ofNo =>
    simp only [Stays, Program.shape, Shape.either, Bool.and_eq_true, beq_iff_eq] at stays
    show Windowed yes.shape.stackNeed yes.shape.stackChange
      (@ite _ _ (condition.eval values).procedure _ _)
    split
    · exact ofYes values (by grind)
    · rw [stays.1.1.1.2, stays.1.2]
      exact ofNo values (by grind)

theorem handler_windowed (handler : Handler) (stays : Stays handler.body.shape) :
    Windowed handler.body.shape.stackNeed handler.body.shape.stackChange (handler.run unchecked) :=
  fun machine below enough =>
    program_windowed handler.body () stays
      { machine with
        registers.pc := machine.registers.nextPc
        registers.nextPc := machine.registers.nextPc + 1 + handler.instruction.immediateSize }
      below enough

theorem sequence_windowed : (sequence : List Handler) → Stays (shapeOf sequence) →
    Windowed (shapeOf sequence).stackNeed (shapeOf sequence).stackChange
      (runFused unchecked sequence)
  | [], _ => by ignores_stack
  | [handler], stays => by
    simp only [runFused, shapeOf, bind_pure_unit]
    exact handler_windowed handler stays
  | handler :: next :: more, stays =>
    have parts := stays_parts stays
    (handler_windowed handler parts.1).bind parts.1 fun _ =>
      sequence_windowed (next :: more) parts.2

end Proofs
