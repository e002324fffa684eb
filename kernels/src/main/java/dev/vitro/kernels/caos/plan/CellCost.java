package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.circuit.Circuit;
import dev.vitro.kernels.caos.circuit.Gate;
import dev.vitro.kernels.caos.graph.Action;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Section;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a time step costs for each cell under a representation, in the behaviours that meet no agents.
 *
 * @param instructions vector ones on a CPU, or scalar ones on a GPU
 * @param bytesRead from the planes that they read
 * @param bytesWritten by all of them together
 * @param elementBytes of one element of every plane
 * @param registers of 32 bits, that those elements take
 * @param nodes in their graphs
 */
record CellCost(
        double instructions, double bytesRead, double bytesWritten, int elementBytes, int registers, int nodes) {
    /** Instructions for a block of Philox, and for a call of a maths function on one element. */
    private static final double PHILOX = 90;

    private static final double CALL = 30;
    private static final double DIVISION = 6;

    /** Agents miss the cache for each bit plane that they read: some 64 instructions, with an agent to 64 cells. */
    private static final double SCATTERED_READ = 1;

    static CellCost of(Dataflow dataflow, Representation representation, Circuits circuits, Target target) {
        int vectorBytes = target.threading().grain(target.vectorBytes(), 1);
        double instructions = 0;
        double written = 0;
        int nodes = 0;
        Set<Integer> read = new HashSet<>();
        List<Plane> planes = Plane.of(dataflow, representation);
        for (Section section : dataflow.behaviours()) {
            if (!section.isScheduled()) {
                instructions += SCATTERED_READ * furtherPlanes(planes, fieldsRead(section));
                continue;
            }
            instructions += representation == Representation.PLANES
                    ? instructions(circuits.of(section.flow()).orElseThrow()) / (Byte.SIZE * target.vectorBytes())
                    : instructions(section.flow(), vectorBytes);
            written += bytes(planes, section.fields());
            nodes += section.flow().nodes().size();
            read.addAll(fieldsRead(section));
        }
        int elementBytes = 0;
        int registers = 0;
        for (Plane plane : planes) {
            elementBytes += plane.element().bytes();
            registers += Math.max(1, plane.element().bytes() / Integer.BYTES);
        }
        return new CellCost(instructions, bytes(planes, read), written, elementBytes, registers, nodes);
    }

    private static Set<Integer> fieldsRead(Section section) {
        Set<Integer> fields = new HashSet<>();
        section.flow().loads().forEach(load -> fields.add(load.field()));
        return fields;
    }

    /** The planes of some fields, beyond one for each. */
    private static long furtherPlanes(List<Plane> planes, Set<Integer> fields) {
        return planes.stream().filter(plane -> fields.contains(plane.field())).count() - fields.size();
    }

    private static double bytes(List<Plane> planes, Collection<Integer> fields) {
        double bytes = 0;
        for (Plane plane : planes) {
            bytes += fields.contains(plane.field()) ? plane.cellBytes() : 0;
        }
        return bytes;
    }

    private static double instructions(Circuit circuit) {
        double instructions = circuit.outputs().size();
        for (Gate gate : circuit.gates()) {
            boolean shifted =
                    gate instanceof Gate.Stored stored && stored.load().offset().get(0) != 0;
            instructions += gate instanceof Gate.Digit ? PHILOX / 4 : shifted ? 2 : 0.7;
        }
        return instructions;
    }

    private static double instructions(Flow flow, int vectorBytes) {
        double instructions = 0;
        for (Action action : flow.actions()) {
            if (action instanceof Action.Loop loop) {
                instructions += loop.turn().range().hi() * instructions(loop.body(), vectorBytes);
            }
        }
        for (Node node : flow.nodes()) {
            Op op = node.op();
            Node widest = node.type() == Type.Basic.BOOL && !node.operands().isEmpty() ? node.operand(0) : node;
            double share = Math.min(1, (double) widest.narrowest().bytes() / vectorBytes);
            if (op instanceof Op.Draw) {
                instructions += vectorBytes == 1 ? 2 * PHILOX : 2 * PHILOX / Layout.LANES;
            } else {
                instructions += instructions(node) * (op instanceof Op.Lookup ? 1 : share);
            }
        }
        return instructions;
    }

    /** For one register of values. */
    static double instructions(Node node) {
        Op op = node.op();
        if (op instanceof Op.Call call) {
            return switch (call.function()) {
                case FABS, FMIN, FMAX, FLOOR, CEIL, TRUNC -> 2;
                case SQRT -> DIVISION;
                default -> CALL;
            };
        } else if (node.is(BinaryOp.DIVIDE) || node.is(BinaryOp.REMAINDER)) {
            return DIVISION;
        } else if (op == Op.Basic.SUM) {
            return node.operands().size() - 1;
        }
        return op instanceof Op.LinkedCall ? CALL : op instanceof Op.Lookup ? 3 : node.isConstant() ? 0 : 1;
    }
}
