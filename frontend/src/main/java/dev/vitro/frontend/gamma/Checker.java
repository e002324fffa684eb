package dev.vitro.frontend.gamma;

import dev.vitro.frontend.gamma.GammaParser.TermContext;
import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Declaration;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Filter;
import dev.vitro.frontend.gamma.model.Init;
import dev.vitro.frontend.gamma.model.Operator;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.gamma.model.Step;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.frontend.syntax.Spans;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** Turns a parse tree into a program, gathering every error on the way. */
final class Checker {
    /** Each filter is a nested loop in the kernels. */
    private static final int MOST_FILTERS = 32;

    private final Spans spans;
    private final List<Diagnostic> errors = new ArrayList<>();
    private final Map<String, Constant> presets = new LinkedHashMap<>();
    private final List<Program.Parameter> parameters = new ArrayList<>();
    private final List<Init> inits = new ArrayList<>();
    private final List<Rule> rules = new ArrayList<>();
    private final Map<Constant, Declaration> declarations = new LinkedHashMap<>();

    Checker(Spans spans) {
        this.spans = spans;
    }

    Program check(GammaParser.ProgramContext tree) {
        List<Step> steps = steps(tree.item(), false);
        List<Integer> shared = new ArrayList<>(places(0));
        steps.stream().flatMap(Step::stages).forEach(stage -> shared.removeAll(stage.rules()));
        for (Rule rule : shared.stream().map(rules::get).toList()) {
            if (rule.once() && !steps.isEmpty()) {
                errors.add(Diagnostic.error(rule.span(), "in a program with stages, a `@once` rule must be inside one")
                        .withHelp("move it into the `@stage` in which it should fire"));
            }
        }
        Program program = new Program(
                List.copyOf(parameters),
                List.copyOf(inits),
                List.copyOf(rules),
                List.copyOf(declarations.values()),
                sharing(steps, shared));
        if (errors.isEmpty()) {
            errors.addAll(Stratification.errors(program));
        }
        if (!errors.isEmpty()) {
            throw VitroException.refused(Diagnostic.inSourceOrder(errors));
        }
        return program;
    }

    /** Gives each stage the rules that are outside any. */
    private static List<Step> sharing(List<Step> steps, List<Integer> shared) {
        List<Step> result = new ArrayList<>();
        for (Step step : steps) {
            if (step instanceof Step.Repeat repeat) {
                result.add(new Step.Repeat(repeat.span(), repeat.count(), sharing(repeat.body(), shared)));
            } else if (step instanceof Step.Stage stage) {
                result.add(new Step.Stage(
                        stage.span(),
                        Stream.concat(shared.stream(), stage.rules().stream())
                                .sorted()
                                .toList()));
            }
        }
        return List.copyOf(result);
    }

    /** Of the rules so far, from one on. */
    private List<Integer> places(int first) {
        return IntStream.range(first, rules.size()).boxed().toList();
    }

    /** Checks the items of the program or of a {@code @repeat}. */
    private List<Step> steps(List<GammaParser.ItemContext> items, boolean repeated) {
        List<Step> steps = new ArrayList<>();
        for (GammaParser.ItemContext item : items) {
            if (item instanceof GammaParser.StageContext stage) {
                int first = rules.size();
                stage.item().forEach(inner -> item(inner, List.of(), true));
                steps.add(new Step.Stage(spans.of(stage.start), places(first)));
            } else if (item instanceof GammaParser.RepeatContext repeat) {
                steps.add(repeat(repeat));
            } else if (repeated && !(item instanceof GammaParser.UnknownDirectiveContext)) {
                errors.add(Diagnostic.error(spans.of(item.start), "`@repeat` holds only stages and other repeats")
                        .withHelp("put rules in a `@stage { }`, and anything else outside the braces"));
            } else {
                item(item, List.of(), false);
            }
        }
        return steps;
    }

    private Step repeat(GammaParser.RepeatContext tree) {
        int earlierErrors = errors.size();
        Expr count = scope("the count of `@repeat` uses only constants and parameters")
                .value(tree.expr());
        Step.Repeat head = new Step.Repeat(spans.of(tree.expr()), count, List.of());
        if (errors.size() == earlierErrors) {
            try {
                head.replace(Program.substitution(presets)).times();
            } catch (VitroException refusal) {
                errors.addAll(refusal.diagnostics());
            }
        }
        if (tree.item().isEmpty()) {
            errors.add(Diagnostic.error(spans.of(tree.start), "this repeats nothing")
                    .withHelp("put a `@stage { }` in its braces"));
        }
        return new Step.Repeat(head.span(), count, steps(tree.item(), true));
    }

    private void item(GammaParser.ItemContext item, List<Filter> switches, boolean inStage) {
        if (item instanceof GammaParser.PlainRuleContext rule) {
            rule(rule, switches);
        } else if (item instanceof GammaParser.UnknownDirectiveContext) {
            errors.add(Suggestions.offer(
                    Diagnostic.error(spans.of(item.start), "unknown word `" + item.start.getText() + "`"),
                    item.start.getText(),
                    List.of(
                            "@init",
                            "@param",
                            "@packet",
                            "@rule",
                            "@stage",
                            "@repeat",
                            "@set",
                            "@least",
                            "@greatest",
                            "@once")));
        } else if (item instanceof GammaParser.PacketContext packet && switches.isEmpty()) {
            List<Filter> own = new ArrayList<>();
            for (GammaParser.NameContext name : packet.name()) {
                Pattern active = new Pattern(List.of(new Constant.Name("active"), RuleScope.name(name.start)));
                own.add(new Filter(active, true, spans.of(name)));
            }
            packet.item().forEach(inner -> item(inner, own, inStage));
        } else if (inStage || !switches.isEmpty()) {
            errors.add(Diagnostic.error(
                            spans.of(item.start),
                            switches.isEmpty() ? "a stage holds only rules and packets" : "a packet holds only rules")
                    .withHelp("move this `" + item.start.getText() + "` outside the braces"));
        } else if (item instanceof GammaParser.ParameterContext parameter) {
            parameter(parameter);
        } else if (item instanceof GammaParser.InitContext init) {
            init(init);
        } else if (item instanceof GammaParser.DeclarationContext declaration) {
            declaration(declaration);
        }
    }

    private void declaration(GammaParser.DeclarationContext tree) {
        Declaration.Kind kind = tree.SET() != null
                ? Declaration.Kind.SET
                : tree.LEAST() != null ? Declaration.Kind.LEAST : Declaration.Kind.GREATEST;
        for (GammaParser.NameContext name : tree.name()) {
            Constant relation = RuleScope.name(name.start);
            Declaration earlier = declarations.putIfAbsent(relation, new Declaration(relation, kind, spans.of(name)));
            if (relation.equals(Constant.FROZEN)) {
                errors.add(error(name, "`frozen` cannot be declared").withHelp("give the relation another name"));
            } else if (earlier != null && earlier.kind() != kind) {
                errors.add(error(
                                name,
                                "`" + relation + "` is already declared with `" + earlier.kind() + "` at "
                                        + earlier.span())
                        .withHelp("keep one of the two"));
            }
        }
    }

    private void parameter(GammaParser.ParameterContext tree) {
        String name = tree.PARAMETER().getText().substring(1);
        Span span = spans.of(tree.PARAMETER());
        int earlierErrors = errors.size();
        Expr formula = scope("a parameter's default uses only constants and earlier parameters")
                .value(tree.expr());
        String description = tree.TEXT() == null
                ? ""
                : RuleScope.name(tree.TEXT().getSymbol()).text();
        Constant preset = RuleScope.MISTAKE;
        if (presets.containsKey(name)) {
            errors.add(Diagnostic.error(span, "`$" + name + "` is declared twice"));
        } else if (errors.size() == earlierErrors) {
            try {
                preset = new Program.Parameter(name, description, span, formula, preset).compute(presets);
            } catch (VitroException refusal) {
                errors.addAll(refusal.diagnostics());
            }
        }
        presets.put(name, preset);
        parameters.add(new Program.Parameter(name, description, span, formula, preset));
    }

    private void init(GammaParser.InitContext tree) {
        RuleScope scope = scope("in `@init`, a variable comes from a loop such as `for I in 1..10`");
        List<Init.Loop> loops = new ArrayList<>();
        for (GammaParser.LoopContext loop : tree.loop()) {
            loops.add(new Init.Loop(spans.of(loop), scope.value(loop.expr(0)), scope.value(loop.expr(1))));
            if (loop.VARIABLE() == null) {
                errors.add(error(loop.name(), "a loop's variable starts with an upper-case letter"));
            } else if (scope.declare(loop.start).index() < loops.size() - 1) {
                errors.add(Diagnostic.error(spans.of(loop.start), "two loops use `" + loop.start.getText() + "`"));
            }
        }
        refuseCommas(tree.terms().commas);
        List<Pattern> plain = new ArrayList<>();
        for (TermContext term : tree.terms().term()) {
            // A range is one more loop, for its term alone.
            List<Init.Loop> own = new ArrayList<>(loops);
            Pattern pattern = pattern(term, scope, part -> {
                Expr first = scope.value(part.expr(0));
                if (part.expr(1) == null) {
                    return first;
                }
                own.add(new Init.Loop(spans.of(part), first, scope.value(part.expr(1))));
                return new Expr.Variable(own.size() - 1, "_");
            });
            if (own.size() == loops.size()) {
                plain.add(pattern);
            } else {
                addInit(tree, plain, loops);
                plain.clear();
                addInit(term, List.of(pattern), own);
            }
        }
        addInit(tree, plain, loops);
    }

    private void addInit(ParserRuleContext tree, List<Pattern> terms, List<Init.Loop> loops) {
        if (!terms.isEmpty()) {
            inits.add(new Init(spans.of(tree), List.copyOf(terms), List.copyOf(loops)));
        }
    }

    private void rule(GammaParser.PlainRuleContext tree, List<Filter> switches) {
        GammaParser.ReactionContext reaction = tree.reaction();
        RuleScope scope = scope("every variable of a test or a product must appear in a filter after `when`");
        List<Filter> filters = new ArrayList<>();
        if (tree.template != null) {
            List<Expr> parts = new ArrayList<>(filter(tree.template, scope).parts());
            if (!(parts.get(0) instanceof Constant.Name)) {
                errors.add(error(tree.template.expr(0), "a template's name starts with a lower-case letter"));
            }
            parts.add(0, new Constant.Name("rule"));
            filters.add(new Filter(new Pattern(List.copyOf(parts)), true, spans.of(tree.template)));
        }
        refuseCommas(reaction.commas);
        for (GammaParser.FilterContext filter : reaction.filter()) {
            filters.add(new Filter(filter(filter.term(), scope), filter.kept != null, spans.of(filter)));
            if (tree.ONCE() != null && filter.kept == null) {
                errors.add(error(filter, "a `@once` rule keeps all its terms")
                        .withHelp("put a `!` before this filter, and consume the terms in a later `@stage`"));
            }
        }
        if (reaction.filter().size() > MOST_FILTERS) {
            errors.add(error(reaction.filter(MOST_FILTERS), "a rule may have at most " + MOST_FILTERS + " filters"));
        }
        List<Expr> tests = new ArrayList<>();
        if (reaction.expr() != null) {
            split(scope.test(reaction.expr()), tests);
        }
        List<Pattern> products = new ArrayList<>();
        if (reaction.terms() != null) {
            refuseCommas(reaction.terms().commas);
            for (TermContext term : reaction.terms().term()) {
                products.add(pattern(term, scope, part -> scope.value(single(part))));
            }
        }
        for (int packet = 0; packet < Math.max(1, switches.size()); packet++) {
            List<Filter> all = new ArrayList<>(switches.isEmpty() ? List.of() : List.of(switches.get(packet)));
            all.addAll(filters);
            rules.add(new Rule(
                    spans.of(reaction),
                    List.copyOf(all),
                    List.copyOf(tests),
                    List.copyOf(products),
                    scope.size(),
                    tree.ONCE() != null));
        }
    }

    private static void split(Expr test, List<Expr> conjuncts) {
        if (test instanceof Expr.Apply apply && apply.operator() == Operator.AND) {
            apply.operands().forEach(operand -> split(operand, conjuncts));
        } else {
            conjuncts.add(test);
        }
    }

    private Pattern filter(TermContext term, RuleScope scope) {
        return pattern(term, scope, part -> scope.matcher(single(part)));
    }

    /** The reader is given the term itself for its relation, and then each argument. */
    private Pattern pattern(TermContext term, RuleScope scope, Function<TermContext, Expr> reader) {
        List<Expr> parts = new ArrayList<>(List.of(reader.apply(term)));
        if (term.bracket != null) {
            scope.checkArguments(term.expr(term.expr().size() - 1).stop, term.bracket, term.term());
        }
        for (TermContext argument : term.term()) {
            if (argument.bracket != null) {
                errors.add(error(argument, "terms do not nest: an argument is a number or a name")
                        .withHelp("make it a term of its own, and link the two by a shared number"));
                argument.term().forEach(reader::apply);
            }
            parts.add(reader.apply(argument));
        }
        return new Pattern(List.copyOf(parts));
    }

    private GammaParser.ExprContext single(TermContext part) {
        if (part.expr(1) != null) {
            errors.add(error(part, "a range belongs in `@init`"));
        }
        return part.expr(0);
    }

    private void refuseCommas(List<Token> commas) {
        if (!commas.isEmpty()) {
            errors.add(Diagnostic.error(spans.of(commas.get(0)), "terms are separated by spaces, not commas"));
        }
    }

    private RuleScope scope(String adviceOnUnknownVariables) {
        return new RuleScope(spans, errors, presets.keySet(), adviceOnUnknownVariables);
    }

    private Diagnostic error(ParserRuleContext tree, String message) {
        return Diagnostic.error(spans.of(tree), message);
    }
}
