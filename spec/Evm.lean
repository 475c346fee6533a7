import Evm.Block
