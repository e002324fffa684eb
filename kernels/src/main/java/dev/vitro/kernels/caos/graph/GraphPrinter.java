package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Prints a program's graphs: a line for each node and action, with what a loop does indented under it. */
final class GraphPrinter implements Action.Visitor {
    private final Dataflow dataflow;
    private final StringBuilder text = new StringBuilder();
    private final Map<Node, String> names = new HashMap<>();
    private String indent = "  ";
    private int count;

    private GraphPrinter(Dataflow dataflow) {
        this.dataflow = dataflow;
    }

    static String print(Dataflow dataflow) {
        GraphPrinter printer = new GraphPrinter(dataflow);
        printer.section("init", dataflow.init());
        dataflow.laterInits().forEach(section -> printer.section("init", section));
        dataflow.behaviours().forEach(section -> printer.section("behaviour", section));
        dataflow.measures().forEach(measure -> printer.flow("reductions", measure.flow(), measure.folds()));
        dataflow.entries()
                .forEach(entry -> printer.flow(
                        "snapshot entry", entry.flow(), List.of(entry.entry().name())));
        dataflow.listings().forEach(listing -> printer.flow("record of each agent", listing.flow(), List.of()));
        return printer.text.toString();
    }

    private void section(String title, Section section) {
        List<Field> fields =
                section.fields().stream().map(dataflow.fields()::get).toList();
        flow(
                title
                        + section.agentUpdate()
                                .map(update -> " of each " + update.kind().name())
                                .orElse("")
                        + section.global().map(update -> " of the globals").orElse("")
                        + section.turn()
                                .map(turn -> " of each "
                                        + turn.actor().map(Symbol.Kind::name).orElse("cell") + ", one at a time")
                                .orElse(""),
                section.flow(),
                fields);
    }

    private void flow(String title, Flow flow, List<?> results) {
        names.clear();
        count = 0;
        text.append(title).append('\n');
        flow.actions().forEach(action -> action.accept(this));
        flow.checks().forEach(check -> line("fail with " + check.fault().kind() + " if " + name(check.failed())));
        for (int i = 0; i < flow.results().size(); i++) {
            line((i < results.size() ? results.get(i) : "result " + i) + " <- "
                    + name(flow.results().get(i)));
        }
    }

    @Override
    public void visit(Action.Evaluate action) {
        name(action.node());
    }

    @Override
    public void visit(Action.Store store) {
        line(name(store.array()) + "[" + name(store.index()) + "] <- " + name(store.value()));
    }

    @Override
    public void visit(Action.Spawn spawn) {
        line("spawn " + spawn.kind().name()
                + spawn.values().stream().map(this::name).toList() + " if " + name(spawn.condition()));
    }

    @Override
    public void visit(Action.Give give) {
        line("give " + name(give.amount()) + " to " + name(give.slot()) + " at "
                + give.receiver().stream().map(this::name).toList() + " if " + name(give.condition()));
    }

    @Override
    public void visit(Action.Write write) {
        line(name(write.slot()) + " at " + name(write.owner()) + " <- " + name(write.value()) + " if "
                + name(write.condition()));
    }

    @Override
    public void visit(Action.Remove remove) {
        line("remove " + remove.kind().name() + " " + name(remove.row()) + " if " + name(remove.condition()));
    }

    private String name(Slot slot) {
        if (slot instanceof Slot.OfBin agents) {
            return dataflow.fields()
                    .get(agents.bin().field(dataflow.setup().program()))
                    .toString();
        }
        return slot instanceof Slot.OfAgent member
                ? member.kind().name() + "."
                        + Field.of(member.kind().attributes()).get(member.value())
                : dataflow.fields().get(((Slot.OfCell) slot).field()).toString();
    }

    @Override
    public void visit(Action.Loop loop) {
        loop.carried().forEach(carried -> line(name(carried.variable()) + " <- " + name(carried.initial())));
        line(
                loop.cursor().isPresent()
                        ? "for " + name(loop.cursor().get().row()) + " along the list from " + name(loop.start())
                        : "for " + name(loop.turn()) + " below " + name(loop.start()));
        loop.exit().ifPresent(exit -> line("  while " + name(exit.going())));
        Set<Node> outside = Set.copyOf(names.keySet());
        indent += "  ";
        loop.body().actions().forEach(action -> action.accept(this));
        List<String> next = loop.body().results().stream().map(this::name).toList();
        for (int i = 0; i < next.size(); i++) {
            line(name(loop.carried().get(i).variable()) + " <- " + next.get(i));
        }
        indent = indent.substring(2);
        names.keySet().retainAll(outside);
    }

    /** Prints whatever the node needs that is not printed yet. */
    private String name(Node root) {
        for (Node node : Node.cone(List.of(root), names::containsKey)) {
            if (node.isConstant()) {
                names.put(
                        node,
                        node.isReal()
                                ? "" + node.value().asDouble()
                                : "" + node.value().asLong());
            } else if (names.putIfAbsent(node, node.name().orElse("") + "%" + count) == null) {
                count++;
                String operands = node.operands().stream()
                        .map(operand -> " " + names.get(operand))
                        .collect(Collectors.joining());
                line(names.get(node) + ": " + (node.type() == Type.Basic.INT ? node.range() : node.type()) + " = "
                        + operation(node.op()) + operands);
            }
        }
        return names.get(root);
    }

    private String operation(Op op) {
        if (op instanceof Op.Load load) {
            return "load " + dataflow.fields().get(load.field()) + " at " + load.offset();
        } else if (op instanceof Op.Gather gather) {
            return "load " + dataflow.fields().get(gather.loads().get(0).field()) + " at one of "
                    + gather.loads().size() + " offsets, by";
        } else if (op instanceof TurnOp.Read read) {
            return "read " + name(read.slot()) + " at";
        } else if (op instanceof Op.Uniform uniform) {
            return dataflow.slots().get(uniform.slot()).name() + " in slot " + uniform.slot();
        } else if (op instanceof Op.Binary binary) {
            return binary.operator().symbol();
        } else if (op instanceof Op.Call call) {
            return call.function().spelling();
        } else if (op instanceof Op.Position position) {
            return "position along axis " + position.axis();
        }
        return (op instanceof Enum<?> constant ? constant.name() : op.getClass().getSimpleName())
                .toLowerCase(Locale.ROOT);
    }

    private void line(String line) {
        text.append(indent).append(line).append('\n');
    }
}
