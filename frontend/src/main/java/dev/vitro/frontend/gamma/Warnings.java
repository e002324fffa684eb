package dev.vitro.frontend.gamma;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Filter;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds what is legal but unlikely to be meant. */
final class Warnings {
    private Warnings() {}

    static List<Diagnostic> of(Program program, boolean hasInput) {
        Set<Diagnostic> warnings = new LinkedHashSet<>();
        List<Pattern> made = program.made();
        for (Rule rule : program.rules()) {
            if (rule.filters().stream().allMatch(Filter::kept)) {
                warnings.add(Diagnostic.warning(
                                rule.span(),
                                "this rule keeps all its terms, so it fires for ever unless another stops it")
                        .withHelp("remove a `!`, so that the rule consumes something"));
            }
            for (Filter filter : rule.filters()) {
                Pattern wanted = filter.pattern();
                if (!hasInput && !wanted.isFrozen() && made.stream().noneMatch(term -> mayMatch(wanted, term))) {
                    warnings.add(unmatched(filter, made));
                }
            }
        }
        return List.copyOf(warnings);
    }

    private static boolean mayMatch(Pattern filter, Pattern made) {
        boolean possible = filter.arity() == made.arity() && !made.isFrozen();
        for (int part = 0; possible && part <= filter.arity(); part++) {
            possible = !(filter.parts().get(part) instanceof Constant wanted
                    && made.parts().get(part) instanceof Constant given
                    && !wanted.equals(given));
        }
        return possible;
    }

    private static Diagnostic unmatched(Filter filter, List<Pattern> made) {
        Pattern wanted = filter.pattern();
        Diagnostic warning = Diagnostic.warning(filter.span(), "nothing produces a term that matches `" + wanted + "`")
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
