package dev.vitro.frontend.gamma.model;

import dev.vitro.frontend.source.Span;
import java.util.List;
import java.util.function.UnaryOperator;

/** Initial terms, made once for each combination of the loops' values. Loop k, from the outermost, binds variable k. */
public record Init(Span span, List<Pattern> terms, List<Loop> loops) {
    /** Both ends are included, and may use the variables of outer loops. */
    public record Loop(Span span, Expr first, Expr last) {}

    public Init replace(UnaryOperator<Expr> leaves) {
        return new Init(
                span,
                terms.stream().map(term -> term.replace(leaves)).toList(),
                loops.stream()
                        .map(loop -> new Loop(loop.span, loop.first.replace(leaves), loop.last.replace(leaves)))
                        .toList());
    }
}
