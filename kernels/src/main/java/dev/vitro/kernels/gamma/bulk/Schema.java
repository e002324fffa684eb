package dev.vitro.kernels.gamma.bulk;

import dev.vitro.frontend.gamma.model.Declaration;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Step;
import dev.vitro.kernels.gamma.Expressions;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.ir.TranslationUnit;
import java.util.Optional;
import java.util.stream.IntStream;

/** A program's tables as the bulk engine stores them, for all its stages. */
public record Schema(Plan plan, Program program) {
    public int tables() {
        return plan.tables().size();
    }

    public RowFormat format(int table) {
        return new RowFormat(plan.tables().get(table).columns());
    }

    /** What the table's {@code @set}, {@code @least} or {@code @greatest} says. */
    public Optional<Keying> declared(int table) {
        Catalog.Shape shape = plan.tables().get(table).shape();
        return plan.catalog().declaration(table).map(declaration -> {
            int parts = declaration.keyParts(shape.arity());
            return new Keying(
                    format(table),
                    IntStream.range(0, parts).boxed().toList(),
                    parts > shape.arity()
                            ? new Keying.Distinct()
                            : new Keying.Best(declaration.kind() == Declaration.Kind.GREATEST));
        });
    }

    public boolean isSet(int table) {
        return declared(table).filter(Keying::isDistinct).isPresent();
    }

    /** Whether the program has a stage for the bulk engine, in which some rule keeps all its terms. */
    public boolean suitsBulk() {
        return program.stages().stream()
                .filter(rules -> rules.stream().anyMatch(rule -> rule.consumed().isEmpty()))
                .anyMatch(rules -> Strata.of(this, program.stage(rules)).isPresent());
    }

    /** Whether an index of the table is likely to be used many times. */
    boolean outlastsRepeats(int table) {
        return program.steps().stream().anyMatch(Step.Repeat.class::isInstance)
                && plan.reactions().stream()
                        .noneMatch(reaction -> reaction.growth(table) != 0
                                || JoinKernel.targets(reaction).contains(table));
    }

    int table(Pattern pattern) {
        return plan.catalog().table(pattern.relation(), pattern.arity());
    }

    /** A new program, with the definitions that all kernels share. */
    TranslationUnit unit() {
        TranslationUnit code = new TranslationUnit();
        Expressions.include(code, plan.usesDouble());
        code.include(Schema.class, "hashing.cl");
        return code;
    }

    /** For values that test no presence. */
    Expressions expressions() {
        return new Expressions(plan.names(), (presence, variables) -> {
            throw new IllegalArgumentException(presence + " reads the memory");
        });
    }
}
