import Ledger.Survey

/-! What is not proved: claims that a test or a runtime check backs, and those taken on trust. -/
namespace Ledger

/-- A claim with its evidence: `marker` must stand in `file`, or no ledger is printed. -/
structure Check where
  claim : String
  file : String
  marker : String

def checks : List Check := [
  ⟨"The committed C++ is, byte for byte, what the printer gives.", "dev", "check_drift"⟩,
  ⟨"The specification, run natively, passes Ethereum's state tests.",
   "tools/spec", "assay-spec statetest"⟩,
  ⟨"The specification agrees with EELS on random transactions and blocks.",
   "tools/spec", "compare eels"⟩,
  ⟨"The concrete EVM agrees with the specification on random transactions and blocks.",
   "tools/spec", "compare assay"⟩,
  ⟨"The concrete EVM, with block decoding, tries and chains, passes Ethereum's test vectors.",
   "tests/vectors/tools_test.cpp", "StateAndBlockchainSample"⟩,
  ⟨"A replayed block matches its header; this is checked on every run.",
   "tests/chain/mainnet_test.cpp", "EveryBlockMatches"⟩,
  ⟨"A counterexample fails on the concrete EVM; this is checked before each one is shown.",
   "src/check/confirm/confirm.hpp", "confirm"⟩,
  ⟨"A concrete run of a random program lies on one explored path, with the same outcome.",
   "tests/symbolic/differential_test.cpp", "FixedGas"⟩,
  ⟨"The symbolic domain, fed constants, gives the state that the state tests expect.",
   "tests/symbolic/state_vectors_test.cpp", "GiveTheSameStateFromConstants"⟩,
  ⟨"Real hashes satisfy every lemma that the prover states about Keccak.",
   "tests/symbolic/axioms_test.cpp", "RealHashesSatisfyEveryLemma"⟩,
  ⟨"Induction alone proves none of the false invariants among the test cases.",
   "tests/check/invariants_test.cpp", "ProvesNothingFalseWithoutTheSearchOrTheFuzzer"⟩,
  ⟨"No mutant of a token that fuzzing tells from the original is proved equivalent to it.",
   "tests/check/equiv_mutants_test.cpp", "ProvesNoMutantThatFuzzingTellsApart"⟩,
  ⟨"Each built-in property tells a sound contract from its broken twin.",
   "tests/check/audit_test.cpp", "EachPropertyTellsSoundFromBroken"⟩,
  ⟨"A statement put to Lean gives each operation the meaning that the prover does.",
   "tests/check/lean_test.cpp", "ReadsEveryOperationAsTheStoreDoes"⟩,
  ⟨"A Lean proof with `sorry`, a new axiom or another statement is refused.",
   "tests/check/lean_test.cpp", "RefusesWhatIsNoProof"⟩,
  ⟨"Clauses read storage as the compiler lays it out.",
   "tests/lang/clauses_test.cpp", "ReadStorageAsTheCompilerLaysItOut"⟩,
  ⟨"The threaded interpreter agrees with the one that steps, on random programs.",
   "tests/evm/loops_test.cpp", "AgreeOnRandomPrograms"⟩,
  ⟨"Each fused sequence, as compiled, agrees with stepping.",
   "tests/evm/loops_test.cpp", "AgreeOnEachFusedSequence"⟩,
  ⟨"Parallel execution agrees with running in order, on random blocks and schedules.",
   "tests/evm/parallel_test.cpp", "AgreesWithRunningInOrderOnRandomSchedules"⟩,
  ⟨"Word division and modular arithmetic agree with the compiler's wide integers.",
   "tests/base/word_test.cpp", "DivisionMatchesTheOracle"⟩,
  ⟨"Vectorised signature recovery agrees with libsecp256k1.",
   "tests/crypto/signatures_test.cpp", "RandomSignaturesMatchTheLibrary"⟩,
  ⟨"The C++ operations of terms agree with `spec/Term` on boundary values.",
   "tests/term/meaning_test.cpp", "OperationsAgreeWithLean"⟩,
  ⟨"Each rewrite rule, as printed and compiled, keeps the value of random terms.",
   "tests/term/rules_test.cpp", "EachKeepsTheValue"⟩,
  ⟨"On random terms the matcher keeps the value, and the ranges and known bits allow it.",
   "tests/term/rules_test.cpp", "KeepsValuesAndFactsOfAllOperations"⟩,
  ⟨"The ranges drawn from a random query allow its models.",
   "tests/solve/encode_test.cpp", "AdmitEveryModel"⟩,
  ⟨"Collecting like terms finds only true identities, on random sums.",
   "tests/solve/encode_test.cpp", "FindsOnlyTrueIdentities"⟩,
  ⟨"Rewriting a random query's conditions by each other keeps its models.",
   "tests/solve/encode_test.cpp", "KeepsTheSetOfModels"⟩,
  ⟨"The integer encoding, with its lemmas, admits the value of random terms.",
   "tests/solve/encode_test.cpp", "AdmitsTheValueOfEveryOperation"⟩,
  ⟨"Each operation means the same when its query is printed as SMT-LIB.",
   "tests/solve/externals_test.cpp", "EveryOperationMeansTheSameInPrint"⟩,
  ⟨"The bit-vector encoding gives the value of random terms.",
   "tests/solve/encode_test.cpp", "IsExactButForPowers"⟩,
  ⟨"The solver and its encodings agree with trying every value.",
   "tests/solve/solver_test.cpp", "AgreesWithTryingEveryValue"⟩]

def trusted : List Entry := [
  ("The specification says what EELS and the EIPs say. Tests compare them; nothing proves it.",
   "spec/Evm"),
  ("The printer writes C++ that means what the IR, the rewrite rules and the lemmas mean.",
   "spec/Emit"),
  ("Each domain's hand-written primitives mean what their Lean namesakes do.",
   ", ".intercalate survey.primitives),
  ("The hand-written loops follow `Step.lean` and `BasicBlock.lean`: decoding, dispatch, and the \
    stack held in locals during a fused sequence.", "src/evm, src/symbolic"),
  ("Parallel execution follows its model, which is not derived from the specification: a run \
    notes all that it reads of the state, only the printed checks read the block's totals, and \
    the locks keep commits apart.", "src/evm/parallel, src/evm/balance.hpp"),
  ("A concrete natural number saturates at 2^64 - 1. That is exact for all gas below 2^55, which \
    is more than a machine has the memory or time to spend.", "src/base/natural.hpp"),
  ("The carry primitives under the limb arithmetic, and division.",
   "src/base/carry.hpp, src/base/division.cpp"),
  ("Hashes and curves are right: libsecp256k1, blst, OpenSSL, GMP and src/crypto.",
   ", ".intercalate survey.oracles),
  ("Terms are built, matched and evaluated as `spec/Term` says, and the ranges and known bits \
    that the rules' conditions read are true. This is hand-written, and only tested.",
   "src/term: facts, meaning, model, rewrite, store, walk"),
  ("Slicing, narrowing, simplifying, splitting and encoding a query lose none of its models. But \
    for the integer lemmas, this is hand-written, and only tested.",
   "src/solve: bounds, circuit, encode_bit_vectors, encode_integers, enumerate, \
    integer_arithmetic, linear, portfolio, race, simplify, smt, smtlib, solver"),
  ("The explorer drops no path unnoticed, and its merging, its inductions over loops and calls, \
    and the cheatcodes are sound. This is hand-written, and only tested.",
   "src/symbolic, src/check"),
  ("The model of unknown code covers all that such code can do, re-entry included, and induction \
    over a contract's functions, with its ghost sums, is sound. This is hand-written, and only \
    tested.", "src/symbolic/strangers.cpp, src/check/contract"),
  ("For clauses and properties, time, the block number and a loop's turns stay below 2^64, and the \
    contract's own address makes no difference.", "docs/clauses.md"),
  ("Two contracts that are compared are given the same inputs and answers, and all that the \
    definition observes is compared. This is hand-written, and only tested.", "src/check/equiv"),
  ("A clause is parsed, attached and turned into terms as it reads, and the compiler's syntax \
    trees, storage layout and source maps say where its names lie.",
   "src/lang, src/check/clauses, solc"),
  ("A built-in property binds its roles as the contract's author meant them. Each result prints \
    its claim and those names.", "src/check/audit"),
  ("A result that is marked as cached was proved by the same build on the same code, claim and \
    options, and only assay writes to the user's cache.", "src/check/cache"),
  ("A statement put to Lean is the query that was left open.", "src/check/lean"),
  ("A proof that starts from a chain's state takes the node's word for that state.",
   "src/chain/rpc/node_state.cpp, src/symbolic/forked.cpp, src/check/machine/forked_chain.cpp, \
    src/tools/scan"),
  ("Gas is ample, sizes are below 2^32 and Keccak does not collide, for every proof.",
   "docs/prove.md"),
  ("A query that the solver calls unsatisfiable is so.", "Z3, and any given by `--solver`"),
  ("The C++ compiler, its libraries and the processor.", "Clang"),
  ("Lean's kernel, with these axioms.", ", ".intercalate survey.axioms)
].map fun (claim, evidence) => { status := .trusted, claim, evidence }

def entries : List Entry :=
  survey.theorems
    ++ checks.map (fun check => ⟨.checked, check.claim, s!"{check.file}: {check.marker}"⟩)
    ++ trusted

end Ledger
