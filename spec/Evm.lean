import Evm.Block
import Evm.BlockLimits
