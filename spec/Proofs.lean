import Proofs.Headline
