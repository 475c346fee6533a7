import Ir.Semantics
import Ir.Shape
