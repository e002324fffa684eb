package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Fault;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** What a rule does with given values of its variables. */
public final class Firings {
    private Firings() {}

    /** The matched terms, each kept one after a {@code !}. */
    public static String support(Rule rule, Constant[] variables) {
        StringJoiner terms = new StringJoiner(" ");
        rule.filters()
                .forEach(filter ->
                        terms.add((filter.kept() ? "!" : "") + filter.pattern().evaluate(variables)));
        return terms.toString();
    }

    /** For a match that a device has made, and so has settled the tests that read the memory. */
    public static Optional<List<Term>> products(Rule rule, Constant[] variables) {
        List<Expr> local =
                rule.tests().stream().filter(test -> test.presences().isEmpty()).toList();
        return products(rule.withTests(local), variables, sought -> false);
    }

    /** The products of a match, or nothing if it fails the test. A fault stops the run. */
    static Optional<List<Term>> products(Rule rule, Constant[] variables, Predicate<Pattern> memory) {
        try {
            if (!rule.passes(variables, memory)) {
                return Optional.empty();
            }
            List<Term> products = new ArrayList<>();
            for (Pattern product : rule.products()) {
                products.add(product.evaluate(variables));
            }
            return Optional.of(products);
        } catch (Fault fault) {
            throw failure(rule, variables, fault.getMessage());
        }
    }

    /** Says why a match failed on a device. */
    public static VitroException explained(Rule rule, Constant[] variables) {
        try {
            products(rule, variables);
        } catch (VitroException explained) {
            return explained;
        }
        // The device's exp, log and pow may round differently from the host's.
        return failure(rule, variables, "a result is out of range");
    }

    public static VitroException failure(Rule rule, Constant[] variables, String cause) {
        return VitroException.failed(
                Diagnostic.error(rule.span(), "this rule matched `" + support(rule, variables) + "`, but " + cause));
    }
}
