import Proofs.BasicBlock.Hoisting
import Proofs.KernelRfl

/-! An instruction that does not end its block leaves the way to the next one as it was. -/
namespace Proofs
open Evm Ir

/-- All that `Semantics.fetch` reads. -/
def fetchInputs (context : Context) : Rules × Bytes := (context.rules, context.frame.code)

/-- A function of an access primitive's arguments and of the context before it. -/
abbrev Probe := (parameters : List Ty) × (Values parameters → Context → Rules × Bytes)

/-- For each access primitive in a program, the `fetchInputs` after it. -/
abbrev probes {scope : List Ty} {type : Ty} : Program scope type → List Probe
  | .access (parameters := parameters) _ action _ =>
    [⟨parameters, fun values context => fetchInputs (action.apply values context).2⟩]
  | .result _ | .exit _ | .control .. => []
  | .define _ _ body | .forEach _ _ body | .call _ body _ => probes body
  | .bind _ first second | .branch _ first second => probes first ++ probes second

def unchangedProbe (probe : Probe) : Probe := ⟨probe.1, fun _ context => fetchInputs context⟩

def allProbes : List Probe := allHandlers.flatMap (probes ·.body)

theorem allProbes_unchanged : allProbes.map unchangedProbe = allProbes := by kernel_rfl

theorem probes_unchanged {handler : Handler} (known : handler ∈ allHandlers) :
    ∀ probe ∈ probes handler.body, unchangedProbe probe = probe := fun probe member =>
  List.map_inj_left.mp (allProbes_unchanged.trans (List.map_id _).symm) probe
    (List.mem_flatMap.mpr ⟨handler, known, member⟩)

def Straight {α : Type} (action : Exec α) : Prop :=
  ∀ machine value after, action machine = .ok value after →
    fetchInputs after.context = fetchInputs machine.context ∧
    after.registers.nextPc = machine.registers.nextPc

theorem control_straight {parameters : List Ty} {type : Ty} (operation : Control parameters type)
    (values : Values parameters)
    (plain : operation.shape.isExact ∧ !operation.shape.jumps ∧ !operation.shape.mayLeave) :
    Straight (insideFrame operation values) := by
  rintro ⟨⟨gas, stack, pc, nextPc⟩, context, waiting⟩ value after outcome
  cases operation with
  | pop => cases stack <;> cases outcome <;> exact ⟨rfl, rfl⟩
  | peek depth => cases found : stack[depth]? <;> simp [primitives, found] at outcome <;> grind
  | exchange depth =>
    cases top : stack[0]? <;> cases found : stack[depth]? <;>
      simp [primitives, top, found] at outcome <;> grind
  | popMany | push | charge | chargeBase => simp [primitives] at outcome; grind
  | gasLeft | programCounter | immediate => cases outcome; exact ⟨rfl, rfl⟩
  | _ => simp [Control.shape] at plain

theorem program_straight {scope : List Ty} {type : Ty} (program : Program scope type)
    (values : Values scope)
    (plain : program.shape.isExact ∧ !program.shape.jumps ∧ !program.shape.mayLeave)
    (unchanged : ∀ probe ∈ probes program, unchangedProbe probe = probe) :
    Straight (program.run insideFrame values) := by
  induction program with
  | result => rintro _ _ _ ⟨⟩; exact ⟨rfl, rfl⟩
  | exit => rintro _ _ _ ⟨⟩
  | access _ action args =>
    rintro machine _ _ ⟨⟩
    have same := eq_of_heq (Sigma.mk.inj (unchanged _ (List.mem_singleton_self _))).2
    exact ⟨(congrFun (congrFun same (args.eval values)) machine.context).symm, rfl⟩
  | control operation => exact control_straight operation _ plain
  | define _ _ _ rest => exact rest _ plain unchanged
  | call _ _ _ body => exact body _ plain unchanged
  | forEach => cases plain.1
  | bind _ first rest ofFirst ofRest =>
    simp only [Program.shape, Shape.andThen] at plain
    intro machine value after outcome
    rw [Program.run, bind_apply] at outcome
    split at outcome
    next middle between step =>
      have one := ofFirst values (by grind) (unchanged · <| List.mem_append_left _ ·) _ _ _ step
      have two := ofRest _ (by grind) (unchanged · <| List.mem_append_right _ ·) _ _ _ outcome
      exact ⟨two.1.trans one.1, two.2.trans one.2⟩
    next => cases outcome
  | branch condition yes no ofYes ofNo =>
    simp only [Program.shape, Shape.either] at plain
    show Straight (@ite _ _ (condition.eval values).procedure _ _)
    split
    · exact ofYes values (by grind) (unchanged · <| List.mem_append_left _ ·)
    · exact ofNo values (by grind) (unchanged · <| List.mem_append_right _ ·)

end Proofs
