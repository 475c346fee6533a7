import Proofs.BasicBlock.Programs
import Proofs.BasicBlock.Straight
import Proofs.Refinement

/-! Checking once for a block and then running its bare handlers equals stepping. -/
namespace Proofs
open Evm Ir

theorem handlers_exact : ∀ handler ∈ allHandlers, handler.body.shape.isExact := by decide +kernel

theorem handlers_cover : allHandlers.map (·.instruction) = Evm.instructions := by kernel_rfl

theorem handler_refines {handler : Handler} (known : handler ∈ allHandlers) :
    handler.body.run insideFrame () = handler.instruction.run := by
  have bodies : allHandlers.map (·.body.run insideFrame ()) = Ir.instructions.map (·.run) := by
    simp only [allHandlers, Ir.instructions, List.map_zipWith]
  rw [instructions_refine, ← handlers_cover, List.map_map] at bodies
  exact List.map_inj_left.mp bodies handler known

theorem fetch_congr {one other : Context} (same : fetchInputs one = fetchInputs other) (pc : Nat) :
    Evm.semantics.fetch one pc = Evm.semantics.fetch other pc := by
  obtain ⟨rules, code⟩ := Prod.mk.inj same
  simp only [Semantics.fetch, rules, code]

theorem runInstruction_eq {handler : Handler} {machine : Machine} (known : handler ∈ allHandlers)
    (found : Evm.semantics.fetch machine.context machine.registers.nextPc = handler.instruction) :
    Evm.semantics.runInstruction machine = handler.run insideFrame machine := by
  rw [Handler.run, handler_refines known]
  simp [Semantics.runInstruction, primitives, found]

/-- Stepping runs the block's handlers in order, each with its own checks. -/
theorem runInstructions_eq {context : Context} {pc : Nat} {block : List Handler}
    (lies : BlockAt context pc block) (machine : Machine)
    (same : fetchInputs machine.context = fetchInputs context)
    (here : machine.registers.nextPc = pc) :
    runInstructions block.length machine = runFused insideFrame block machine := by
  induction lies generalizing machine with
  | nil => rfl
  | @cons pc handler rest known found inner _ ofRest =>
    rw [List.length_cons, runInstructions, runFused, bind_apply, bind_apply,
      runInstruction_eq known (by rw [fetch_congr same, here, found])]
    cases outcome : handler.run insideFrame machine with
    | error => rfl
    | ok value after =>
      by_cases last : rest = []
      · subst last; rfl
      have plain := inner last
      have exact := handlers_exact handler known
      simp only [Shape.endsBlock, Shape.needsTrueGas] at plain
      have straight :=
        program_straight handler.body () (by grind) (probes_unchanged known) _ _ _ outcome
      exact ofRest after (straight.1.trans same) (straight.2.trans (by rw [← here]))

theorem handler_hoists {handler : Handler} (known : handler ∈ allHandlers) :
    Hoists handler.body.shape (handler.run insideFrame) (handler.run unchecked) := by
  have exact := handlers_exact handler known
  refine ((advance_hoists _).bind (fun _ => program_hoists handler.body () exact) ?_).weaken ?_ ?_
  all_goals simp [Shape.andThen, Shape.needsTrueGas, exact]

theorem block_hoists {context : Context} {pc : Nat} {block : List Handler}
    (lies : BlockAt context pc block) :
    (shapeOf block).isExact ∧
      Hoists (shapeOf block) (runFused insideFrame block) (runFused unchecked block) := by
  induction lies with
  | nil => exact ⟨rfl, pure_hoists ()⟩
  | @cons _ handler rest known _ inner _ ofRest =>
    have exact := handlers_exact handler known
    cases rest with
    | nil =>
      simp only [runFused, shapeOf, bind_pure_unit]
      exact ⟨exact, handler_hoists known⟩
    | cons next more =>
      have plain := inner (List.cons_ne_nil _ _)
      have joined : (handler.body.shape.andThen (shapeOf (next :: more))).isExact := by
        simp only [Shape.endsBlock, Shape.needsTrueGas, Shape.andThen] at plain ⊢
        grind
      exact ⟨joined, (handler_hoists known).bind (fun _ => ofRest.2) joined⟩

theorem checkBlock_admits {shape : Shape} {machine : Machine} (admits : Admits shape machine) :
    checkBlock shape machine =
      .ok () { machine with registers.gas := machine.registers.gas - shape.baseGas } := by
  simp [Admits, Fits, checkBlock, primitives] at admits ⊢
  grind

theorem checkBlock_refuses {shape : Shape} {machine : Machine} (refused : ¬Admits shape machine) :
    Faults (checkBlock shape machine) := by
  simp [Admits, Fits, height, checkBlock, primitives] at refused ⊢
  repeat' split
  all_goals first | exact rfl | omega

theorem hoisted_same {shape : Shape} {slow fast : Exec Unit} (hoists : Hoists shape slow fast)
    (machine : Machine) (bounded : height machine ≤ 1024) :
    SameUpToFault ((checkBlock shape >>= fun _ => fast) machine) (slow machine) := by
  rw [bind_apply]
  by_cases admits : Admits shape machine
  · rw [checkBlock_admits admits]
    generalize paid :
      { machine with registers.gas := machine.registers.gas - shape.baseGas } = start
    have restored : addGas start (shape.baseGas + 0) = machine := by
      simp only [← paid, addGas, Nat.add_zero, Nat.sub_add_cancel admits.2]
    have follows := hoists.follows start 0 (paid ▸ admits.1) (fun _ => rfl)
    rw [restored] at follows
    show SameUpToFault (fast start) _
    cases quick : fast start <;> cases careful : slow machine <;>
      simp_all [Follows, Doomed, SameUpToFault, Faults] <;> grind
  · have refused := checkBlock_refuses admits
    have demands := hoists.demands machine bounded
    refine .inr ?_
    cases check : checkBlock shape machine <;> cases careful : slow machine <;>
      simp_all [Demands, Faults]

theorem runFused_append (controller : Controller) (first second : List Handler) :
    runFused controller (first ++ second) =
      (do runFused controller first; runFused controller second) := by
  induction first with
  | nil => rfl
  | cons _ _ rest => simp only [List.cons_append, runFused, rest, bind_assoc]

/-- How a block is cut into fused sequences makes no difference. -/
theorem fusion_is_sequencing (controller : Controller) (sequences : List (List Handler)) :
    sequences.forM (runFused controller) = runFused controller sequences.flatten := by
  induction sequences with
  | nil => rfl
  | cons _ _ rest => rw [List.flatten_cons, runFused_append, ← rest]; rfl

theorem block_equals_stepping (sequences : List (List Handler)) (machine : Machine)
    (lies : BlockAt machine.context machine.registers.nextPc sequences.flatten)
    (bounded : machine.registers.stack.length ≤ stackLimit) :
    SameUpToFault (runBlock sequences machine)
      (runInstructions sequences.flatten.length machine) := by
  rw [runInstructions_eq lies machine rfl rfl, runBlock, fusion_is_sequencing]
  exact hoisted_same (block_hoists lies).2 machine bounded

end Proofs
