package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.circuit.Circuit;
import dev.vitro.kernels.caos.circuit.Gate;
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
 * What one time step costs for each cell under a representation.
 *
 * @param operations vector instructions on a CPU, or scalar ones on a GPU
 * @param bytesRead from the planes that behaviours read
 * @param bytesWritten by all the sections together
 */
record StepCost(double operations, double bytesRead, double bytesWritten) {
    /** Instructions for a block of Philox, and for a call of a maths function on one element. */
    private static final double PHILOX = 90;

    private static final double CALL = 30;

    static StepCost of(Dataflow dataflow, Representation representation, Circuits circuits, int vectorBytes) {
        double operations = 0;
        double written = 0;
        Set<Integer> read = new HashSet<>();
        List<Plane> planes = Plane.of(dataflow, representation);
        for (Section section : dataflow.behaviours()) {
            operations += representation == Representation.PLANES
                    ? operations(circuits.of(section.flow()).orElseThrow())
                            / (Byte.SIZE * Math.max(vectorBytes, Integer.BYTES))
                    : operations(section.flow(), vectorBytes);
            written += bytes(planes, section.fields(), representation);
            section.flow().loads().forEach(load -> read.add(load.field()));
        }
        return new StepCost(operations, bytes(planes, read, representation), written);
    }

    private static double bytes(List<Plane> planes, Collection<Integer> fields, Representation representation) {
        double bytes = 0;
        for (Plane plane : planes) {
            bytes += fields.contains(plane.field()) ? plane.element().bytes() : 0;
        }
        return bytes / representation.cellsPerElement();
    }

    private static double operations(Circuit circuit) {
        double operations = circuit.outputs().size();
        for (Gate gate : circuit.gates()) {
            boolean shifted =
                    gate instanceof Gate.Stored stored && stored.load().offset().get(0) != 0;
            operations += gate instanceof Gate.Digit ? PHILOX / 4 : shifted ? 2 : 0.7;
        }
        return operations;
    }

    private static double operations(Flow flow, int vectorBytes) {
        double operations = 0;
        for (Node node : flow.nodes()) {
            Op op = node.op();
            Node widest = node.type() == Type.Basic.BOOL && !node.operands().isEmpty() ? node.operand(0) : node;
            double share = Math.min(
                    1, (double) Scalar.holding(widest.type(), widest.range()).bytes() / vectorBytes);
            if (op instanceof Op.Draw) {
                operations += vectorBytes == 1 ? 2 * PHILOX : 2 * PHILOX / Layout.LANES;
            } else if (op instanceof Op.Call || op instanceof Op.LinkedCall) {
                operations += CALL * share;
            } else if (op instanceof Op.Lookup) {
                operations += 3;
            } else if (!node.isConstant()) {
                operations += share
                        * (op instanceof Op.Sum
                                ? node.operands().size() - 1
                                : node.is(BinaryOp.DIVIDE) || node.is(BinaryOp.REMAINDER) ? 6 : 1);
            }
        }
        return operations;
    }
}
