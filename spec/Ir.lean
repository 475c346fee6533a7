import Ir.BasicBlock
import Ir.Limbs
