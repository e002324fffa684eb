package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.UnaryOp;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Turns a read beyond a mirror into one within the grid. Storage and halos then treat the axis as static, and its
 * boundary cells are never chosen.
 */
record Mirrors(Setup setup, CellInputs cell, Graph graph, Choices choices) {
    /** The offset, from the cell being updated, of the cell that is seen at this one. */
    Lowered seen(DirectionTable offset, Span span) {
        List<Program.Axis> axes = setup.program().axes();
        List<Integer> crossed = IntStream.range(0, axes.size())
                .filter(axis -> axes.get(axis).boundary() == Program.Boundary.MIRROR)
                .filter(axis -> offset.options().stream().anyMatch(option -> option.along(axis) != 0))
                .boxed()
                .toList();
        if (crossed.isEmpty()) {
            return offset;
        } else if (offset.options().size() == 1) {
            Value.Direction direction = offset.options().get(0);
            Lowered seen = choices.constant(Type.Basic.DIR, direction);
            for (int axis : crossed) {
                seen = choices.sum(seen, correction(axis, direction.along(axis)), span);
            }
            return seen;
        }
        List<Node> offsets = new ArrayList<>();
        List<Range> ranges = new ArrayList<>();
        for (int axis = 0; axis < axes.size(); axis++) {
            Node along = choices.offset(offset, axis);
            long reach = along.range().magnitude();
            offsets.add(crossed.contains(axis) ? reflected(axis, along) : along);
            ranges.add(crossed.contains(axis) ? Range.between(-reach, reach) : along.range());
        }
        return choices.withOffsets(offsets, ranges, span);
    }

    /** What to add to a known offset: nothing, except in the few cells from which it leads past the edge. */
    private Lowered correction(int axis, int along) {
        int cells = setup.extents().get(axis);
        Value.Direction none = Value.Direction.here(setup.program().rank());
        Lowered correction = choices.constant(Type.Basic.DIR, none);
        for (int depth = 0; depth < Math.min(Math.abs(along), cells); depth++) {
            int position = along < 0 ? depth : cells - 1 - depth;
            List<Integer> offsets = new ArrayList<>(none.offsets());
            offsets.set(axis, setup.program().axes().get(axis).reflected(position + along, cells) - position - along);
            correction = choices.select(
                    graph.equal(cell.position(axis), position),
                    choices.constant(Type.Basic.DIR, new Value.Direction(offsets)),
                    correction);
        }
        return correction;
    }

    /** {@link Program.Axis#reflected}, for a computed offset. */
    private Node reflected(int axis, Node along) {
        long cells = setup.extents().get(axis);
        Node target = graph.binary(BinaryOp.ADD, cell.position(axis), along);
        Node folded =
                graph.select(graph.less(target, graph.integer(0)), graph.unary(UnaryOp.COMPLEMENT, target), target);
        if (along.range().magnitude() > cells) {
            folded = graph.binary(BinaryOp.REMAINDER, folded, graph.integer(2 * cells));
        }
        Node back = graph.binary(BinaryOp.SUBTRACT, graph.integer(2 * cells - 1), folded);
        return graph.binary(
                BinaryOp.SUBTRACT,
                graph.select(graph.less(folded, graph.integer(cells)), folded, back),
                cell.position(axis));
    }
}
