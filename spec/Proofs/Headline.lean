import Proofs.BasicBlock
import Proofs.BasicBlock.Laziness
import Proofs.BasicBlock.Window
import Proofs.Integers
import Proofs.Limbs.Arithmetic
import Proofs.Limbs.Shifts
import Proofs.Rewrites
import Proofs.Speculation

/-!
What is proved. `assay ledger` lists each theorem here, with its comment as the claim.

`Evm` is the specification, and `Ir.Of.f` the IR that the C++ of `Evm.f` is printed from. The rules
of the fork and the oracles are part of the machine, so an equation between two actions holds for
every fork and whatever the hashes and curves answer.
-/
namespace Headline
open Evm Ir Proofs

/-- Every instruction has an IR, which equals its specification on every fork. -/
theorem instructions_equal_spec :
    allHandlers.map (·.instruction) = Evm.instructions ∧
    ∀ handler ∈ allHandlers, handler.body.run insideFrame () = handler.instruction.run :=
  ⟨handlers_cover, fun _ => handler_refines⟩

/-- The IR of the gas formulas equals their specification. -/
theorem gas_formulas_equal_spec (rules : Rules) (tx : Transaction) (pricing : ModexpPricing)
    (m n : Nat) (x y z : Word) :
    Of.expansionCost.eval (n, x, y, ()) = expansionCost n x y ∧
    Of.copyCost.eval (x, ()) = copyCost x ∧
    Of.maxCallGas.eval (n, ()) = maxCallGas n ∧
    Of.storageCost.eval (rules, x, y, z, ()) = storageCost rules x y z ∧
    Of.storageRefundGain.eval (rules, x, y, z, ()) = storageRefundGain rules x y z ∧
    Of.storageRefundLoss.eval (rules, x, y, z, ()) = storageRefundLoss rules x y z ∧
    Of.intrinsicCost.eval (rules, tx, n, ()) = intrinsicCost rules tx n ∧
    Of.floorCost.eval (rules, tx, n, ()) = floorCost rules tx n ∧
    Of.Precompile.modexpCost.eval (pricing, m, n, x, ()) = Precompile.modexpCost pricing m n x := by
  refine ⟨?_, ?_, ?_, ?_, ?_, ?_, ?_, ?_, ?_⟩ <;> kernel_rfl

/-- The IR of the precompiles' gas, lengths and padding equals the specification, for any oracle. -/
theorem precompiles_equal_spec (address : Address) (input : Bytes) :
    Of.runPrecompile.run insideFrame (address, input, ()) = runPrecompile address input := by
  kernel_rfl

/-- The IR of entering and leaving calls and creations equals their specification. -/
theorem frames_equal_spec : Ir.semantics = Evm.semantics := semantics_refines

/-- Running the IR equals the specification over a whole transaction, fees and refunds included. -/
theorem transaction_equals_spec (tx : Transaction) :
    Of.processTransaction.run outsideFrame (tx, ()) = processTransaction tx :=
  transaction_refines tx

/-- The IR of the limits on a block's ommers, size and extra data equals their specification. -/
theorem block_limits_equal_spec (rules : Rules) (header ommer : Header) (ommers : List Header)
    (n : Nat) :
    Of.allowsOmmerCount.run insideFrame (ommers, ()) = allowsOmmerCount ommers ∧
    Of.allowsOmmerAge.run insideFrame (header, ommer, ()) = allowsOmmerAge header ommer ∧
    Of.allowsBlockSize.run insideFrame (rules, n, ()) = allowsBlockSize rules n ∧
    Of.allowsExtraData.run insideFrame (n, header, ()) = allowsExtraData n header := by
  refine ⟨?_, ?_, ?_, ?_⟩ <;> kernel_rfl

/-- Running the IR equals the specification over a block, with rewards, withdrawals and requests. -/
theorem block_equals_spec (chainId : Word) (deposits : Address) (isDao : Bool) (header : Header)
    (transactions : List Transaction) (ommers : List Header) (withdrawals : List Withdrawal) :
    Of.applyBody.run outsideFrame
        (chainId, deposits, isDao, header, transactions, ommers, withdrawals, ()) =
      applyBody chainId deposits isDao header transactions ommers withdrawals :=
  block_refines ..

/-- The IR of the rules for a header equals their specification. -/
theorem header_equals_spec (rules parentRules : Rules) (header parent : Header) :
    Of.validateHeader.run outsideFrame (rules, parentRules, header, parent, ()) =
      validateHeader rules parentRules header parent :=
  header_refines ..

/--
Checking gas and the stack once for a basic block, then running its handlers unchecked and fused
into any sequences, equals stepping through the specification, up to the kind of fault.
-/
theorem basic_block_equals_stepping (sequences : List (List Handler)) (machine : Machine)
    (lies : BlockAt machine.context machine.registers.nextPc sequences.flatten)
    (bounded : machine.registers.stack.length ≤ stackLimit) :
    SameUpToFault (runBlock sequences machine) (runInstructions sequences.flatten.length machine) :=
  block_equals_stepping sequences machine lies bounded

open Term.Integers in
/--
Each lemma of the integer encoding holds for the true value of its operation, provided that what the
encoder has learnt from ranges is true.
-/
theorem integer_lemmas_hold (s : Setting) (truthful : s.Truthful) :
    (∀ number ∈ value s.op, number.Is s s.result.toNat) ∧
    (∀ stated ∈ test s.op, s.Holds stated.1 → stated.2.Is s s.result) ∧
    ∀ stated ∈ facts s.op ++ divisionFacts, s.Holds stated.1 → stated.2.IsTrue s :=
  ⟨Integers.value_is_result truthful, Integers.test_is_result truthful,
   List.forall_mem_append.2 ⟨Integers.facts_hold truthful, Integers.division_facts_hold truthful⟩⟩
/--
In a model of parallel execution, where a transaction is any program that reads, writes, adds to and
tests words: running each on any guessed values, and committing in order the runs that pass
validation, with credits as differences, gives the results and the state of running them in order.
-/
theorem validated_schedule_equals_order {Place Result : Type} [DecidableEq Place]
    (schedule : List (Speculation.Program Place Result × List (Speculation.State Place)))
    (state : Speculation.State Place) :
    Speculation.runSchedule schedule state = Speculation.runInOrder (schedule.map (·.1)) state :=
  Speculation.schedule_equals_order schedule state

/-- A fused sequence that stays in its frame may run on a copy of the top words that it needs. -/
theorem fused_sequence_runs_in_locals (sequence : List Handler) (window : Machine)
    (below : List Word) (stays : Stays (shapeOf sequence))
    (enough : (shapeOf sequence).stackNeed ≤ window.registers.stack.length) :
    runFused unchecked sequence (onTopOf below window) =
      outcomeOnTopOf below (runFused unchecked sequence window) :=
  (sequence_windowed sequence stays window below enough).1

/--
Analysis may be lazy and cached: a jump destination depends only on the code up to it, and an
instruction only on the code and the rules.
-/
theorem analysis_may_be_lazy (scanned later : Bytes) (one other : Context) (pc : Nat) :
    (pc < scanned.size →
      (findJumpDestinations (scanned ++ later))[pc]? = (findJumpDestinations scanned)[pc]?) ∧
    (fetchInputs one = fetchInputs other →
      Evm.semantics.fetch one pc = Evm.semantics.fetch other pc) :=
  ⟨destinations_prefix scanned later pc, (fetch_congr · pc)⟩

/-- Adding, subtracting, multiplying and comparing limbs equals doing so on `BitVec 256`. -/
theorem limb_arithmetic_is_exact (a b : Limbs) :
    (a.add b).toWord = a.toWord + b.toWord ∧ (a.sub b).toWord = a.toWord - b.toWord ∧
    (a.multiply b).toWord = a.toWord * b.toWord ∧
    a.less b = decide (a.toWord < b.toWord) ∧ a.equal b = (a.toWord == b.toWord) :=
  ⟨limbs_add a b, limbs_sub a b, limbs_multiply a b, limbs_less a b, limbs_equal a b⟩

/-- Shifting limbs equals shifting `BitVec 256`. -/
theorem limb_shifts_are_exact (a : Limbs) (count : Limb) (small : count.toNat < 256) :
    (a.shiftLeft count).toWord = a.toWord <<< count.toNat ∧
    (a.shiftRight count).toWord = a.toWord >>> count.toNat :=
  ⟨limbs_shiftLeft a count small, limbs_shiftRight a count small⟩

/--
Every printed rewrite rule keeps the value of its term, in either order of operands that commute,
and has the form that the matcher expects.
-/
theorem rewrite_rules_keep_values :
    (∀ rule ∈ Term.rules, rule.Sound ∧ rule.isWellFormed) ∧
    ∀ op : Term.Op, op.commutes → ∀ a b c, op.apply a b c = op.apply b a c :=
  ⟨fun rule printed => ⟨Rewrites.rules_sound rule printed, Rewrites.rules_wellFormed rule printed⟩,
    Rewrites.apply_swap⟩

end Headline
