"""Arrow tables from verified replays of Ethereum blocks. The `assay` program does all the work."""

from assay.replay import AssayError, InputError, Replay, VerificationError, integers

__all__ = ["AssayError", "InputError", "Replay", "VerificationError", "integers"]
