package dev.vitro.viewer.play;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Reads;
import dev.vitro.runtime.caos.picture.Pooling;
import dev.vitro.runtime.caos.picture.Swatch;
import dev.vitro.runtime.plot.Colours;
import java.util.List;
import java.util.OptionalInt;

/** Finds the colour that the grid gives to what an {@code observe} entry measures: one kind of agent, or one state. */
final class EntryColour {
    private EntryColour() {}

    static OptionalInt of(Observer.Series table, Observer.Entry entry) {
        if (table.kind().isPresent()) {
            return of(Swatch.of(table.kind().get()));
        }
        List<OptionalInt> colours = new Reads()
                .add(entry.value()).all(Expr.Total.class).stream()
                        .map(total ->
                                of(table.reductions().get(total.reduction()).operand()))
                        .distinct()
                        .toList();
        return colours.size() == 1 ? colours.get(0) : OptionalInt.empty();
    }

    private static OptionalInt of(Swatch swatch) {
        return OptionalInt.of(Colours.legible(swatch.colour()));
    }

    private static OptionalInt of(Expr operand) {
        // By default the first state is as dark as the chart's background.
        if (operand instanceof Expr.Binary test
                && test.op() == BinaryOp.EQUAL
                && test.right() instanceof Expr.Literal state
                && (Swatch.declared(state.type())
                                .containsKey((int) state.value().asLong())
                        || Pooling.takesGreatest(state.type()) && state.value().asLong() > 0)) {
            return of(Swatch.ofStates(state.type()).get((int) state.value().asLong()));
        }
        Reads reads = new Reads().add(operand);
        List<Expr.Count> counts =
                reads.all(Expr.Count.class).stream().distinct().toList();
        return counts.size() == 1 && reads.all(Expr.AttributeValue.class).isEmpty()
                ? of(Swatch.of(counts.get(0).kind()))
                : OptionalInt.empty();
    }
}
