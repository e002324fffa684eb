package dev.vitro.frontend.gamma.model;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A part of a program that runs to its end before the next begins. */
public sealed interface Step {
    Step replace(UnaryOperator<Expr> leaves);

    /** In the order of the text, each once. */
    Stream<Stage> stages();

    /** @param rules the places among the program's rules of its own, and of those outside any stage */
    record Stage(Span span, List<Integer> rules) implements Step {
        @Override
        public Stage replace(UnaryOperator<Expr> leaves) {
            return this;
        }

        @Override
        public Stream<Stage> stages() {
            return Stream.of(this);
        }
    }

    /** @param span that of the count */
    record Repeat(Span span, Expr count, List<Step> body) implements Step {
        /** Refuses a count that is no natural number. The parameters must be bound. */
        public long times() {
            if (count instanceof Constant.Int whole && whole.value() >= 0) {
                return whole.value();
            }
            throw VitroException.refused(Diagnostic.error(span, "`@repeat` cannot run " + count + " times")
                    .withHelp("the count is an integer, 0 or more"));
        }

        @Override
        public Repeat replace(UnaryOperator<Expr> leaves) {
            return new Repeat(
                    span,
                    count.replace(leaves),
                    body.stream().map(step -> step.replace(leaves)).toList());
        }

        @Override
        public Stream<Stage> stages() {
            return body.stream().flatMap(Step::stages);
        }
    }
}
