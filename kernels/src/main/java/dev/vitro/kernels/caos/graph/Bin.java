package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;

/**
 * A field that no program declares, through which cells know their agents. Code reads it as any other field, so it has
 * halos, and a cell's behaviour that only counts agents is vector code like any other. These fields follow the cell's own.
 *
 * @param lists whether it holds the row that starts the cell's list of agents, or else their number
 */
public record Bin(Symbol.Kind kind, boolean lists) {
    static final Range ANY = Range.between(0, Integer.MAX_VALUE);

    public static List<Bin> of(Program program) {
        List<Bin> bins = new ArrayList<>();
        for (Symbol.Kind kind : program.kinds()) {
            bins.addAll(List.of(new Bin(kind, false), new Bin(kind, true)));
        }
        return bins;
    }

    /** The cell's fields and then the bins. */
    static List<Field> allFields(Program program) {
        List<Field> fields = Field.of(program);
        for (Bin bin : of(program)) {
            String name = (bin.lists ? "first(" : "count(") + bin.kind.name() + ")";
            fields.add(new Field(new Symbol.Attribute(name, Type.Basic.INT, OptionalInt.empty(), bin.kind.span()), 0));
        }
        return fields;
    }

    public int field(Program program) {
        return program.attributes().stream()
                        .mapToInt(Symbol.Attribute::elements)
                        .sum()
                + 2 * kind.number()
                + (lists ? 1 : 0);
    }

    /**
     * What the field must tell apart. If nothing reads it, it is not kept at all; a count that is only compared with
     * zero is a byte that needs no atomic operation.
     */
    Range needed(Dataflow dataflow) {
        int field = field(dataflow.setup().program());
        Predicate<Node> isRead = node -> node.loads().stream().anyMatch(load -> load.field() == field);
        boolean tested = !lists
                && dataflow.behaviours().stream()
                        .flatMap(section -> section.agentUpdate().stream())
                        .anyMatch(update -> update.kind() == kind
                                && (update.claimsFar() || !update.claimsAny().is(0)));
        for (Flow flow : dataflow.readers()) {
            if (flow.roots().stream().anyMatch(isRead)) {
                return ANY;
            }
            for (Node node : flow.nodes()) {
                if (node.operands().stream().anyMatch(isRead)) {
                    if (lists || !testsForZero(node)) {
                        return ANY;
                    }
                    tested = true;
                }
            }
        }
        return lists && dataflow.claims(kind) ? ANY : tested ? Range.TRUTH : Range.exactly(0);
    }

    private static boolean testsForZero(Node node) {
        return node.is(BinaryOp.EQUAL) && node.operand(1).is(0)
                || node.is(BinaryOp.LESS)
                        && (node.operand(0).is(0) || node.operand(1).is(1));
    }
}
