import Proofs.Refinement
