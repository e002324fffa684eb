package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.TABLES;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.graph.UniformSlot;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.Variable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The values that all cells share, at the start of the tables' buffer. A kernel reads them once, as no compiler would move a load past its stores. */
final class Uniforms {
    private record Argument(Scalar type, Value value) {
        Argument(Node node) {
            this(Range.ANY.narrowest(node.type()), node.value());
        }
    }

    private final List<UniformSlot> slots;
    private final Scalar realTotal;

    /** By type and value; they follow the slots. */
    private final Map<Argument, Variable> arguments = new LinkedHashMap<>();

    private final List<Variable> variables = new ArrayList<>();

    Uniforms(Dataflow dataflow, Scalar realTotal) {
        this.realTotal = realTotal;
        slots = dataflow.slots();
        slots.forEach(slot -> variables.add(Variable.named(slot.name(), Range.ANY.narrowest(slot.type()))));
        argumentsOf(dataflow)
                .forEach((argument, node) -> arguments.put(argument, Body.variableFor(node, argument.type)));
    }

    private static Map<Argument, Node> argumentsOf(Dataflow dataflow) {
        Map<Argument, Node> found = new LinkedHashMap<>();
        dataflow.nodes().stream()
                .filter(node -> node.op() instanceof Op.Argument)
                .forEach(node -> found.putIfAbsent(new Argument(node), node));
        return found;
    }

    /** The buffer's first bytes. */
    static ByteBuffer contents(Dataflow dataflow) {
        Set<Argument> arguments = argumentsOf(dataflow).keySet();
        int slots = dataflow.slots().size();
        ByteBuffer bytes = ByteBuffer.allocate((slots + arguments.size()) * Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .position(slots * Long.BYTES);
        arguments.forEach(argument -> bytes.putLong(Library.bits(argument.type, argument.value)));
        return bytes;
    }

    void declare(Block code) {
        for (int slot = 0; slot < slots.size(); slot++) {
            code.let(variables.get(slot), load(slot, C.of(0)));
        }
        int slot = slots.size();
        for (Variable argument : arguments.values()) {
            Scalar type = argument.type().scalar();
            code.let(argument, place(C.of(slot++)).to(type.unsigned()).bitsAs(type));
        }
    }

    /** The value of an {@link Op.Argument}. */
    CExpr argument(Node node) {
        return Objects.requireNonNull(arguments.get(new Argument(node)));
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
