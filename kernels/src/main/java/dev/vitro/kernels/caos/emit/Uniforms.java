package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.TABLES;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.graph.UniformSlot;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.Variable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The values that all cells share, at the start of the tables' buffer. A kernel reads them once, as no compiler would move a load past its stores. */
final class Uniforms {
    private final List<UniformSlot> slots;
    private final Scalar realTotal;
    private final List<Variable> variables = new ArrayList<>();

    Uniforms(Dataflow dataflow, Scalar realTotal) {
        this.realTotal = realTotal;
        slots = dataflow.slots();
        slots.forEach(slot -> variables.add(Variable.named(slot.name(), Range.ANY.narrowest(slot.type()))));
    }

    /** The buffer's first bytes. */
    ByteBuffer contents() {
        return ByteBuffer.allocate(slots.size() * Long.BYTES).position(slots.size() * Long.BYTES);
    }

    void declare(Block code) {
        for (int slot = 0; slot < slots.size(); slot++) {
            code.let(variables.get(slot), load(slot, C.of(0)));
        }
    }

    CExpr read(int slot) {
        return variables.get(slot);
    }

    /** Of a slot that lies so many after one of the same type. */
    CExpr load(int first, CExpr index) {
        Scalar type = variables.get(first).type().scalar();
        Scalar stored = slots.get(first).isTotal() && type.isReal() ? realTotal : type;
        return place(index.plus(first)).to(stored.unsigned()).bitsAs(stored).to(type);
    }

    /** A slot's bits, to read or to assign. */
    static CExpr place(CExpr slot) {
        return TABLES.to(ULONG.global()).at(slot);
    }
}
