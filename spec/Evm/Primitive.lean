import Evm.Primitive.Block
import Evm.Primitive.Control
import Evm.Primitive.Frame
import Evm.Primitive.Oracle
import Evm.Primitive.World
