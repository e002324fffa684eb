package dev.vitro.frontend.gamma.model;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A checked Gamma program.
 *
 * @param rules those of all stages, each once
 * @param steps none, if it has no {@code @stage}
 */
public record Program(
        List<Parameter> parameters,
        List<Init> inits,
        List<Rule> rules,
        List<Declaration> declarations,
        List<Step> steps) {
    public static final Program EMPTY = new Program(List.of(), List.of(), List.of(), List.of(), List.of());

    /**
     * @param formula the default, which may use earlier parameters
     * @param preset the formula's value when no parameter is set; it fixes the type
     */
    public record Parameter(String name, String description, Span span, Expr formula, Constant preset) {
        public String type() {
            return preset instanceof Constant.Int ? "integer" : preset instanceof Constant.Real ? "double" : "name";
        }

        private Constant read(String text) {
            if (preset instanceof Constant.Name) {
                return new Constant.Name(text);
            }
            Constant number = Constant.number(text.strip()).orElse(null);
            if (number instanceof Constant.Int whole && preset instanceof Constant.Real) {
                return new Constant.Real(whole.value());
            }
            if (number instanceof Constant.Real real && preset instanceof Constant.Int) {
                boolean whole = real.value() == Math.rint(real.value()) && Math.abs(real.value()) <= 0x1p53;
                number = whole ? new Constant.Int((long) real.value()) : null;
            }
            if (number == null) {
                throw VitroException.refused(Diagnostic.error("the parameter `" + name + "` cannot be `" + text
                        + "`: expected " + (preset instanceof Constant.Int ? "a 64-bit integer" : "a finite number")));
            }
            return number;
        }

        /** The default, given the values of the earlier parameters. */
        public Constant compute(Map<String, Constant> earlier) {
            try {
                return Evaluator.value(formula.replace(substitution(earlier)), new Constant[0]);
            } catch (Fault fault) {
                throw VitroException.refused(
                        Diagnostic.error(span, "`$" + name + "` has no value: " + fault.getMessage()));
            }
        }
    }

    /** The program without parameters: each is replaced by the text given for it, or else by its default. */
    public Program bind(Map<String, String> given) {
        Map<String, Constant> values = new HashMap<>();
        for (Parameter parameter : parameters) {
            String text = given.get(parameter.name);
            values.put(parameter.name, text == null ? parameter.compute(values) : parameter.read(text));
        }
        UnaryOperator<Expr> leaves = substitution(values);
        return new Program(
                List.of(),
                inits.stream().map(init -> init.replace(leaves)).toList(),
                rules.stream().map(rule -> rule.replace(leaves)).toList(),
                declarations,
                steps.stream().map(step -> step.replace(leaves)).toList());
    }

    /** The rules of each stage, in the order of the text. */
    public List<List<Rule>> stages() {
        return steps.isEmpty()
                ? List.of(rules)
                : steps.stream().flatMap(Step::stages).map(this::rulesOf).toList();
    }

    public List<Rule> rulesOf(Step.Stage stage) {
        return stage.rules().stream().map(rules::get).toList();
    }

    /** The same program with no {@code @init}. */
    public Program withoutInits() {
        return new Program(parameters, List.of(), rules, declarations, steps);
    }

    /** A program of one stage, with these rules and the same declarations. */
    public Program stage(List<Rule> ofStage) {
        return new Program(parameters, List.of(), ofStage, declarations, List.of());
    }

    public Optional<Declaration> declarationOf(Expr relation) {
        for (Declaration declaration : declarations) {
            if (declaration.relation().equals(relation)) {
                return Optional.of(declaration);
            }
        }
        return Optional.empty();
    }

    /** Whether a rule keeps all its terms and makes only those of declared relations, as a rule of Datalog does. */
    public boolean onlyFillsSets(Rule rule) {
        return rule.consumed().isEmpty()
                && !rule.products().isEmpty()
                && rule.products().stream()
                        .allMatch(product -> declarationOf(product.relation()).isPresent());
    }

    /** Whether some filter names {@code frozen}; only then is it ever added. */
    public boolean awaitsFrozen() {
        return rules.stream().anyMatch(Rule::awaitsFrozen);
    }

    /** What {@code @init} and the rules can put in memory. */
    public List<Pattern> made() {
        List<Pattern> made = new ArrayList<>();
        inits.forEach(init -> made.addAll(init.terms()));
        rules.forEach(rule -> made.addAll(rule.products()));
        return made;
    }

    /** What it makes, matches and looks for. */
    public List<Pattern> patterns() {
        List<Pattern> patterns = made();
        rules.forEach(rule -> rule.filters().forEach(filter -> patterns.add(filter.pattern())));
        rules.forEach(rule -> patterns.addAll(rule.presences()));
        return patterns;
    }

    /** Replaces each parameter by its value. */
    public static UnaryOperator<Expr> substitution(Map<String, Constant> values) {
        return leaf -> leaf instanceof Expr.Parameter parameter ? values.get(parameter.name()) : leaf;
    }
}
