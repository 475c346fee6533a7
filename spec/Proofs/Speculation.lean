import Evm.Primitive.Word

/-!
A model of `src/evm/parallel`: transactions run on guessed values, and commit in order if the true
state agrees with all that they relied on.

A transaction is any program over words at places. It stands for the printed transaction code, but
is not derived from it. Nor are threads modelled. All that they decide is which guesses a run makes,
and the theorem holds for any guesses, even ones that no state ever held together.
-/
namespace Proofs.Speculation
open Evm (Word)

/-- A place is a slot, a field of an account, or one of the block's totals. -/
abbrev State (Place : Type) := Place → Word

inductive Program (Place Result : Type)
  | done (result : Result)
  | read (place : Place) (next : Word → Program Place Result)
  | write (place : Place) (value : Word) (next : Program Place Result)
  /-- A credit or a debit, such as the coinbase's fee. It learns nothing of the word. -/
  | add (place : Place) (amount : Word) (next : Program Place Result)
  /-- Learns only whether the word passes a test, such as that funds cover a payment. -/
  | test (place : Place) (passes : Word → Bool) (next : Bool → Program Place Result)

variable {Place Result : Type}

/-- A run saw a word at a place, and would have gone the same way with any that is `acceptable`. -/
structure Reliance (Place : Type) where
  place : Place
  seen : Word
  acceptable : Word → Bool

def Reliance.holdsAfter (reliance : Reliance Place) (shift : State Place) : Bool :=
  reliance.acceptable (reliance.seen + shift reliance.place)

def State.plus (state shift : State Place) : State Place := fun place => state place + shift place

variable [DecidableEq Place]

def State.set (state : State Place) (place : Place) (value : Word) : State Place :=
  fun other => if other = place then value else state other

def Program.run : Program Place Result → State Place → Result × State Place
  | .done result, state => (result, state)
  | .read place next, state => (next (state place)).run state
  | .write place value next, state => next.run (state.set place value)
  | .add place amount next, state => next.run (state.set place (state place + amount))
  | .test place passes next, state => (next (passes (state place))).run state

/-- What a run from this state notes. An `add` notes nothing: that is lazy credit. -/
def Program.reliances : Program Place Result → State Place → List (Reliance Place)
  | .done _, _ => []
  | .read place next, state =>
    ⟨place, state place, (· == state place)⟩ :: (next (state place)).reliances state
  | .write place value next, state =>
    ⟨place, state place, (· == state place)⟩ :: next.reliances (state.set place value)
  | .add place amount next, state => next.reliances (state.set place (state place + amount))
  | .test place passes next, state =>
    ⟨place, state place, (passes · == passes (state place))⟩ ::
      (next (passes (state place))).reliances state

/-- Takes the first guess that passes validation, or else runs directly. -/
def commit (program : Program Place Result) (truth : State Place) :
    List (State Place) → Result × State Place
  | [] => program.run truth
  | guess :: later =>
    let shift := fun place => truth place - guess place
    if (program.reliances guess).all (·.holdsAfter shift) then
      ((program.run guess).1, (program.run guess).2.plus shift)
    else commit program truth later

def runInOrder : List (Program Place Result) → State Place → List Result × State Place
  | [], state => ([], state)
  | program :: rest, state =>
    let first := program.run state
    let others := runInOrder rest first.2
    (first.1 :: others.1, others.2)

/-- Each transaction comes with the guesses that it was run on. -/
def runSchedule :
    List (Program Place Result × List (State Place)) → State Place → List Result × State Place
  | [], state => ([], state)
  | (program, guesses) :: rest, state =>
    let first := commit program state guesses
    let others := runSchedule rest first.2
    (first.1 :: others.1, others.2)

theorem set_plus (state shift : State Place) (place : Place) (value : Word) :
    (state.plus shift).set place (value + shift place) = (state.set place value).plus shift := by
  funext other
  by_cases same : other = place <;> simp only [State.set, State.plus, same, if_true, if_false]

/-- A shift that a run's reliances allow passes through it, and changes nothing else. -/
theorem run_shifted (program : Program Place Result) (state shift : State Place)
    (valid : (program.reliances state).all (·.holdsAfter shift) = true) :
    program.run (state.plus shift) = ((program.run state).1, (program.run state).2.plus shift) := by
  have at_place (state : State Place) (place) :
    state.plus shift place = state place + shift place := rfl
  induction program generalizing state with
  | done => rfl
  | read place next rest =>
    rw [Program.reliances, List.all_cons, Bool.and_eq_true] at valid
    have same : state place + shift place = state place := eq_of_beq valid.1
    simp only [Program.run, at_place, same, rest _ _ valid.2]
  | write place value next rest =>
    rw [Program.reliances, List.all_cons, Bool.and_eq_true] at valid
    have same : state place + shift place = state place := eq_of_beq valid.1
    have none : shift place = 0#256 :=
      (BitVec.add_right_inj (state place)).mp (same.trans (BitVec.add_zero _).symm)
    simp only [Program.run]
    rw [← rest _ valid.2, ← set_plus, none, BitVec.add_zero]
  | add place amount next rest =>
    simp only [Program.run, at_place]
    rw [← rest _ valid, ← set_plus, BitVec.add_assoc, BitVec.add_comm (shift place),
      ← BitVec.add_assoc]
  | test place passes next rest =>
    rw [Program.reliances, List.all_cons, Bool.and_eq_true] at valid
    have same : passes (state place + shift place) = passes (state place) := eq_of_beq valid.1
    simp only [Program.run, at_place, same, rest _ _ valid.2]

theorem commit_equals_run (program : Program Place Result) (truth : State Place)
    (guesses : List (State Place)) : commit program truth guesses = program.run truth := by
  induction guesses with
  | nil => rfl
  | cons guess later rest =>
    simp only [commit]
    split
    next valid =>
      rw [← run_shifted program guess _ valid]
      congr 1
      funext place
      rw [State.plus, BitVec.add_comm, BitVec.sub_add_cancel]
    next => exact rest

theorem schedule_equals_order (schedule : List (Program Place Result × List (State Place)))
    (state : State Place) :
    runSchedule schedule state = runInOrder (schedule.map (·.1)) state := by
  induction schedule generalizing state with
  | nil => rfl
  | cons first others rest =>
    simp only [runSchedule, List.map_cons, runInOrder, commit_equals_run, rest]

/-- Validation is not vacuous: a credit passes it whatever balance was guessed. -/
example (coinbase : Place) (fee : Word) (guess : State Place) :
    (Program.add coinbase fee (.done ())).reliances guess = [] := rfl

end Proofs.Speculation
