import Ir.BasicBlock
import Proofs.BasicBlock.SimpSet

/-!
What it takes to move an action's checks in front of it, and that this survives sequencing and
choice. `slow` is the action with its checks, and `fast` the one without.
-/
namespace Proofs
open Evm Ir

abbrev height (machine : Machine) : Nat := machine.registers.stack.length

def addGas (machine : Machine) (amount : Nat) : Machine :=
  { machine with registers.gas := machine.registers.gas + amount }

@[simp] theorem addGas_zero (machine : Machine) : addGas machine 0 = machine := rfl

@[simp] theorem addGas_stack (machine : Machine) (amount : Nat) :
    (addGas machine amount).registers.stack = machine.registers.stack := rfl

def Fits (shape : Shape) (machine : Machine) : Prop :=
  shape.stackNeed ≤ height machine ∧ height machine + shape.stackGrowth ≤ 1024

def Admits (shape : Shape) (machine : Machine) : Prop :=
  Fits shape machine ∧ shape.baseGas ≤ machine.registers.gas

/-- `slow` faults unless the shape admits the machine, and otherwise does what the shape says. -/
def Demands {α : Type} (shape : Shape) (machine : Machine) : Outcome α → Prop
  | .ok _ after => Admits shape machine ∧ (shape.mayLeave = false →
      (height after : Int) = height machine + shape.stackChange ∧ height after ≤ 1024 ∧
      after.registers.gas + shape.baseGas ≤ machine.registers.gas)
  | .error exit _ => isFault exit ∨ (shape.mayLeave ∧ Admits shape machine)

/-- It has faulted, or will before it has paid `owed`. -/
def Doomed {α : Type} (owed : Nat) : Outcome α → Prop
  | .ok _ after => after.registers.gas < owed
  | .error exit _ => isFault exit

/-- How `slow` ends, given how `fast` did, when `fast` has paid `owed` for later instructions. -/
def Follows {α : Type} (owed : Nat) (slow : Outcome α) : Outcome α → Prop
  | .ok value after => slow = .ok value (addGas after owed)
  | .error exit after => (owed = 0 ∧ slow = .error exit after) ∨ (isFault exit ∧ Doomed owed slow)

structure Hoists {α : Type} (shape : Shape) (slow fast : Exec α) : Prop where
  same : shape.usesChecks = false → slow = fast
  demands : ∀ machine, height machine ≤ 1024 → Demands shape machine (slow machine)
  follows : ∀ machine owed, Fits shape machine → (shape.needsTrueGas → owed = 0) →
    Follows owed (slow (addGas machine (shape.baseGas + owed))) (fast machine)

theorem bind_apply {α β : Type} (first : Exec α) (rest : α → Exec β) (machine : Machine) :
    (first >>= rest) machine =
      match first machine with
      | .ok value after => rest value after
      | .error exit after => .error exit after := by
  simp only [bind, EStateM.bind]
  cases first machine <;> rfl

theorem ite_apply {α : Type} (condition : Prop) [Decidable condition] (yes no : Exec α)
    (machine : Machine) :
    (if condition then yes else no) machine = if condition then yes machine else no machine := by
  split <;> rfl

attribute [primitives] checked unchecked pop popMany push peek exchange gasLeft charge chargeBase
  programCounter immediate jumpTo openFrame getRegisters setStack modifyRegisters stackLimit
  ite_apply bind EStateM.bind pure EStateM.pure get getThe MonadStateOf.get EStateM.get modify
  modifyGet MonadStateOf.modifyGet EStateM.modifyGet throw throwThe MonadExceptOf.throw
  EStateM.throw

theorem follows_self {α : Type} (outcome : Outcome α) : Follows 0 outcome outcome := by
  cases outcome <;> simp [Follows]

section sequence
variable {α β : Type} {one two : Shape} {slow fast : Exec α} {slowRest fastRest : α → Exec β}

theorem demands_bind (first : Hoists one slow fast)
    (second : ∀ value, Hoists two (slowRest value) (fastRest value))
    (exact : (one.andThen two).isExact) (machine : Machine) (bounded : height machine ≤ 1024) :
    Demands (one.andThen two) machine ((slow >>= slowRest) machine) := by
  have ofFirst := first.demands machine bounded
  rw [bind_apply]
  cases outcome : slow machine with
  | error exit after =>
    simp only [outcome, Demands, Admits, Fits, Shape.andThen, Shape.needsTrueGas] at *
    grind
  | ok value after =>
    have ofSecond := (second value).demands after
    cases next : slowRest value after <;>
    · simp only [outcome, next, Demands, Admits, Fits, Shape.andThen, Shape.needsTrueGas] at *
      grind

/-- An action that is owed more than it has cannot get through. -/
theorem doomed_of_poor {shape : Shape} {machine : Machine} {outcome : Outcome α} {owed : Nat}
    (demands : Demands shape machine outcome) (paid : shape.needsTrueGas → owed = 0)
    (poor : machine.registers.gas < shape.baseGas + owed) : Doomed owed outcome := by
  cases leaves : shape.mayLeave <;> cases outcome <;>
    simp_all [Demands, Doomed, Admits, Shape.needsTrueGas] <;> grind

theorem follows_bind (first : Hoists one slow fast)
    (second : ∀ value, Hoists two (slowRest value) (fastRest value))
    (exact : (one.andThen two).isExact) (machine : Machine) (owed : Nat)
    (fits : Fits (one.andThen two) machine) (paid : (one.andThen two).needsTrueGas → owed = 0) :
    Follows owed ((slow >>= slowRest) (addGas machine ((one.andThen two).baseGas + owed)))
      ((fast >>= fastRest) machine) := by
  have total : (one.andThen two).baseGas + owed = one.baseGas + (two.baseGas + owed) :=
    Nat.add_assoc ..
  rw [total, bind_apply, bind_apply]
  simp only [Fits, Shape.andThen, Shape.needsTrueGas] at exact fits paid
  have firstPaid : one.needsTrueGas → two.baseGas + owed = 0 := by grind [Shape.needsTrueGas]
  have secondPaid : two.needsTrueGas → owed = 0 := by grind [Shape.needsTrueGas]
  have follows := first.follows machine _ (by grind [Fits]) firstPaid
  have demands := first.demands (addGas machine (one.baseGas + (two.baseGas + owed)))
    (by simp only [height, addGas_stack] at *; omega)
  generalize slow (addGas machine _) = slowOutcome at follows demands
  cases outcome : fast machine with
  | ok value after =>
    simp only [outcome, Follows] at follows
    subst follows
    cases leaves : one.mayLeave with
    | true =>
      have nothingOwed := firstPaid (by simp [Shape.needsTrueGas, leaves])
      have : owed = 0 := by omega
      rw [nothingOwed, this]
      simp only [(second value).same (by grind), addGas_zero]
      exact follows_self _
    | false =>
      refine (second value).follows after owed ?_ secondPaid
      simp only [Demands, Fits, height, addGas_stack] at *
      grind
  | error exit after =>
    simp only [outcome, Follows] at follows
    rcases follows with ⟨nothingOwed, rfl⟩ | ⟨fault, doomed⟩
    · exact .inl ⟨by omega, rfl⟩
    · refine .inr ⟨fault, ?_⟩
      cases slowOutcome with
      | error => exact doomed
      | ok value middle =>
        have stays : one.mayLeave = false := by grind [Doomed, Shape.needsTrueGas]
        exact doomed_of_poor ((second value).demands middle (demands.2 stays).2.1) secondPaid doomed

theorem Hoists.bind (first : Hoists one slow fast)
    (second : ∀ value, Hoists two (slowRest value) (fastRest value))
    (exact : (one.andThen two).isExact) :
    Hoists (one.andThen two) (slow >>= slowRest) (fast >>= fastRest) where
  same unused := by
    simp only [Shape.andThen, Bool.or_eq_false_iff] at unused
    rw [first.same unused.1, funext fun value => (second value).same unused.2]
  demands := demands_bind first second exact
  follows := follows_bind first second exact

end sequence

/-- A shape may claim more than an action does, so long as its numbers are the same. -/
theorem Hoists.weaken {α : Type} {narrow wide : Shape} {slow fast : Exec α}
    (hoists : Hoists narrow slow fast)
    (numbers : wide.baseGas = narrow.baseGas ∧ wide.stackNeed = narrow.stackNeed ∧
      wide.stackGrowth = narrow.stackGrowth ∧ wide.stackChange = narrow.stackChange)
    (flags : (narrow.usesChecks → wide.usesChecks) ∧ (narrow.mayLeave → wide.mayLeave) ∧
      (narrow.readsGas → wide.readsGas)) : Hoists wide slow fast where
  same unused := hoists.same (by grind)
  demands machine bounded := by
    have demands := hoists.demands machine bounded
    cases outcome : slow machine <;> simp only [outcome, Demands, Admits, Fits] at * <;> grind
  follows machine owed fits paid := by
    rw [numbers.1]
    exact hoists.follows machine owed (by grind [Fits]) (by grind [Shape.needsTrueGas])

end Proofs
