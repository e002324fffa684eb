package dev.vitro.frontend.gamma;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Filter;
import dev.vitro.frontend.gamma.model.Init;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.Suggestions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds what is legal but unlikely to be meant. */
final class Warnings {
    private static final Constant ELSE = new Constant.Name("else");

    private final Program program;
    private final boolean hasInput;
    private final List<Pattern> made;
    private final Set<Diagnostic> warnings = new LinkedHashSet<>();

    private Warnings(Program program, boolean hasInput) {
        this.program = program;
        this.hasInput = hasInput;
        made = program.made();
    }

    static List<Diagnostic> of(Program program, boolean hasInput) {
        Warnings found = new Warnings(program, hasInput);
        for (Init init : program.inits()) {
            init.terms().forEach(term -> term.parts().forEach(part -> found.arithmetic(part, init.span(), Set.of())));
        }
        program.rules().forEach(found::rule);
        return List.copyOf(found.warnings);
    }

    private void rule(Rule rule) {
        if (rule.consumed().isEmpty() && !rule.once() && !program.onlyFillsSets(rule)) {
            warn(
                    rule.span(),
                    "this rule keeps all its terms, so it fires for ever unless another stops it",
                    "declare what it makes with `@set`, put `@once` before it, or remove a `!` so that it consumes something");
        }
        rule.filters().forEach(filter -> unmatched(filter.pattern(), filter.span()));
        rule.presences().forEach(sought -> unmatched(sought, rule.span()));
        products(rule);
        Set<Expr> names = alwaysNames(rule);
        rule.tests().forEach(test -> arithmetic(test, rule.span(), names));
        rule.products().forEach(product -> product.parts().forEach(part -> arithmetic(part, rule.span(), names)));
    }

    private void products(Rule rule) {
        Pattern previous = null;
        for (Pattern product : rule.products()) {
            if (product.relation().equals(ELSE)) {
                warn(
                        rule.span(),
                        "`else` is an ordinary name, so this rule produces it as a term",
                        "write a second rule with the opposite test");
            } else if (previous != null
                    && previous.arity() == 0
                    && previous.relation() instanceof Constant.Int count
                    && count.value() > 1
                    && product.relation() instanceof Constant.Name) {
                warn(
                        rule.span(),
                        "`" + count + " " + product + "` is two terms, the number " + count + " and one `" + product
                                + "`",
                        "write the term once for each copy; if the number is meant as a term, put it last");
            }
            previous = product;
        }
    }

    /** The variables that a filter can bind only to names. */
    private Set<Expr> alwaysNames(Rule rule) {
        Set<Expr> names = new HashSet<>();
        for (Filter filter : hasInput ? List.<Filter>of() : rule.filters()) {
            List<Pattern> sources =
                    made.stream().filter(filter.pattern()::overlaps).toList();
            IntStream.rangeClosed(0, filter.pattern().arity())
                    .filter(part -> !sources.isEmpty()
                            && sources.stream()
                                    .allMatch(source -> isName(source.parts().get(part))))
                    .forEach(part -> names.add(filter.pattern().parts().get(part)));
        }
        return names;
    }

    private boolean isName(Expr expr) {
        return expr instanceof Constant.Name
                || expr instanceof Expr.Parameter used
                        && program.parameters().stream()
                                .anyMatch(parameter ->
                                        parameter.name().equals(used.name()) && isName(parameter.preset()));
    }

    private void arithmetic(Expr expr, Span span, Set<Expr> names) {
        if (expr instanceof Expr.Presence presence) {
            presence.pattern().parts().forEach(part -> arithmetic(part, span, names));
        } else if (expr instanceof Expr.Apply apply) {
            for (Expr operand : apply.operands()) {
                if (!apply.operator().isTest() && (isName(operand) || names.contains(operand))) {
                    warn(
                            span,
                            "`" + apply + "` never has a value, because `" + operand + "` is a name",
                            operand instanceof Constant
                                    ? "a variable starts with an upper-case letter, and a name with a `-` in it needs quotes"
                                    : "arithmetic needs numbers");
                    return;
                }
                arithmetic(operand, span, names);
            }
        }
    }

    private void warn(Span span, String message, String help) {
        warnings.add(Diagnostic.warning(span, message).withHelp(help));
    }

    private void unmatched(Pattern wanted, Span span) {
        if (!hasInput && !wanted.isFrozen() && made.stream().noneMatch(wanted::overlaps)) {
            warnings.add(explained(wanted, span));
        }
    }

    private Diagnostic explained(Pattern wanted, Span span) {
        Diagnostic warning = Diagnostic.warning(span, "nothing produces a term that matches `" + wanted + "`")
                .withHelp("add one with `@init`, or read terms with --infile");
        List<String> relations = new ArrayList<>();
        for (Pattern term : made) {
            if (term.relation().equals(wanted.relation()) && term.relation() instanceof Constant) {
                return warning.withHelp("the program makes `" + term + "`");
            }
            if (term.relation() instanceof Constant.Name name && term.arity() == wanted.arity()) {
                relations.add(name.toString());
            }
        }
        return wanted.relation() instanceof Constant.Name name && name.text().length() > 1
                ? Suggestions.offer(warning, name.toString(), relations)
                : warning;
    }
}
