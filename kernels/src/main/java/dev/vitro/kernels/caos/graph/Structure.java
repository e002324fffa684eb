package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Reads;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All of a dataflow that its plan and its kernels depend on. Two runs of one program that have equal structures differ
 * only in their seeds, their first globals and the values of their {@link Op.Argument}s.
 *
 * @param timing the values of the parameters that say when observers fire
 */
public record Structure(
        Shape shape,
        int timesteps,
        List<Value> timing,
        List<Range> ranges,
        Set<Integer> loaded,
        List<List<Integer>> written,
        List<Entry> nodes,
        List<Code> flows) {
    /** A node, with its operands by their positions. An argument has the number of its value in place of that. */
    record Entry(Op op, Type.Basic type, Range range, List<Integer> operands) {}

    /** The roots of a flow by their positions, with what its checks report and what its actions are. */
    record Code(List<Integer> roots, List<Fault> faults, List<Class<? extends Action>> actions) {}

    /** Absent if sections meet agents or run one at a time: they keep more than their flows. */
    public static Optional<Structure> of(Dataflow dataflow) {
        if (dataflow.interacts()) {
            return Optional.empty();
        }
        Map<Node, Integer> positions = new HashMap<>();
        Map<Value, Value> arguments = new HashMap<>();
        List<Entry> nodes = new ArrayList<>();
        for (Node node : dataflow.nodes()) {
            Op op = node.op() instanceof Op.Argument argument
                    ? new Op.Argument(
                            arguments.computeIfAbsent(argument.value(), value -> new Value.Int(arguments.size())))
                    : node.op();
            positions.put(node, nodes.size());
            nodes.add(new Entry(
                    op,
                    node.type(),
                    node.range(),
                    node.operands().stream().map(positions::get).toList()));
        }
        Setup setup = dataflow.setup();
        return Optional.of(new Structure(
                dataflow.shape(),
                setup.timesteps(),
                timing(setup),
                dataflow.ranges(),
                dataflow.loaders().keySet(),
                Stream.concat(dataflow.laterInits().stream(), dataflow.behaviours().stream())
                        .map(Section::fields)
                        .toList(),
                nodes,
                Stream.concat(Stream.of(dataflow.init().flow()), dataflow.readers().stream())
                        .map(flow -> code(flow, positions))
                        .toList()));
    }

    private static Code code(Flow flow, Map<Node, Integer> positions) {
        List<Fault> faults =
                new ArrayList<>(flow.checks().stream().map(Check::fault).toList());
        List<Class<? extends Action>> actions = new ArrayList<>();
        for (Action action : flow.allActions()) {
            actions.add(action.getClass());
            if (action instanceof Action.Loop loop) {
                loop.exit().ifPresent(exit -> faults.add(exit.fault()));
            }
        }
        return new Code(flow.roots().stream().map(positions::get).toList(), faults, actions);
    }

    private static List<Value> timing(Setup setup) {
        Reads reads = new Reads();
        for (Observer observer : setup.program().observers()) {
            if (!(observer instanceof Observer.Until)) {
                reads.add(observer.children().get(0));
            }
        }
        return reads.all(Expr.ParameterValue.class).stream()
                .map(setup::constant)
                .toList();
    }
}
