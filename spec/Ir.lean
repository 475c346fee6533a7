import Ir.BasicBlock
