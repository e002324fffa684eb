package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Field;
import java.util.List;
import java.util.stream.IntStream;

/** The cells and agents as a {@link Turn} finds them: each read is made where it stands, after the writes before it. */
final class LiveState implements CellInputs {
    private final Program program;
    private final CellInputs old;
    private final SymbolicState state;
    private final Graph graph;
    private final int declared;

    /** The old cells give the fields' types and ranges. */
    LiveState(Program program, CellInputs old, SymbolicState state) {
        this.program = program;
        this.old = old;
        this.state = state;
        graph = state.graph;
        declared = Field.of(program).size();
    }

    @Override
    public Node read(int field, DirectionTable offset) {
        if (field >= declared) {
            return read(new Slot.OfBin(Bin.of(program).get(field - declared)), cell(offset), Type.Basic.INT, Bin.ANY);
        }
        Node like = old.read(field, offset);
        return read(new Slot.OfCell(field), cell(offset), like.type(), like.range());
    }

    @Override
    public Node position(int axis) {
        return old.position(axis);
    }

    @Override
    public Node timestep() {
        return old.timestep();
    }

    /** The index of the cell in a direction. */
    Node cell(Lowered direction) {
        List<Node> offsets = IntStream.range(0, program.rank())
                .mapToObj(axis -> state.choices.offset(direction, axis))
                .toList();
        return graph.opaque(new TurnOp.Cell(state.choices.possible(direction)), Type.Basic.INT, offsets, Bin.ANY);
    }

    Node read(Slot slot, Node owner, Type.Basic type, Range range) {
        return now(graph.opaque(new TurnOp.Read(slot, state.version), type, List.of(owner), range));
    }

    Node count(Symbol.Kind kind, Node cell) {
        return read(new Slot.OfBin(new Bin(kind, false)), cell, Type.Basic.INT, Bin.ANY);
    }

    /** Where the branch is not taken it is the first, which costs no search. */
    Node nth(Symbol.Kind kind, Node cell, Node skipped) {
        Node wanted = graph.select(state.taken(), skipped, graph.integer(0));
        return now(graph.opaque(new TurnOp.Nth(kind, state.version), Type.Basic.INT, List.of(cell, wanted), Bin.ANY));
    }

    void write(Node condition, Slot slot, Node owner, Node value) {
        change(
                condition,
                new Action.Write(condition, slot, owner, value, new Assumption(condition, true).rangeOf(value)));
    }

    void remove(Symbol.Kind kind, Node row) {
        change(state.taken(), new Action.Remove(state.taken(), kind, row));
    }

    private void change(Node condition, Action action) {
        if (!condition.is(0)) {
            state.actions.add(action);
            state.version++;
        }
    }

    private Node now(Node read) {
        if (!read.isConstant()) {
            state.actions.add(new Action.Evaluate(read));
        }
        return read;
    }
}
