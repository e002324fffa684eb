package dev.vitro.kernels.gamma.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.gamma.Gamma;
import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Evaluator;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Fault;
import dev.vitro.frontend.gamma.model.Operator;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Source;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PlanTest {
    /** Every {@code @init} must have a loop. */
    private static Plan plan(String text) {
        Program program =
                Gamma.check(new Source("p.gamma", text), true).program().bind(Map.of());
        Catalog catalog = new Catalog(program, List.of());
        List<TableStatistics> nothing = catalog.shapes().stream()
                .map(shape -> new TableStatistics(0, Collections.nCopies(shape.arity() + 1, Domain.NONE)))
                .toList();
        return Plan.of(program, program.inits(), new Names(program, List.of()), catalog, nothing);
    }

    @Example
    void columnsAreAsNarrowAsTheirValuesAllow() {
        Plan plan = plan("@init c[I, 0, t] for I in 1..9\nwhen c[I, S, T] if I < 1000 then c[I + 1, S + I, T]");
        assertThat(plan.tables().get(1).columns()).extracting(Domain::width).containsExactly(0, 4, 8, 0);
        assertThat(plan.tables().get(1).columns()).noneMatch(Domain::isMixed);
    }

    @Example
    void equationsBecomeIndexesFromEitherSide() {
        Plan plan =
                plan("@init p[1..99] f[1..99]\nwhen p[I] f[J] if J = (I + 1) mod 99\nwhen f[X] f[Y] if X + Y = 100");
        assertThat(plan.tables().get(1).indexes()).hasToString("[[(c1 + 1) mod 99]]");
        assertThat(plan.tables().get(2).indexes()).hasToString("[[c1]]");
        assertThat(plan.roles()).hasSize(3).allMatch(role -> role.scans() == 0);
    }

    @Example
    void anExchangeInOrderGetsSummariesAndStridedPasses() {
        Plan plan = plan(
                "@init at[I, I * I mod 97] for I in 1..999\nwhen at[I, X] at[J, Y] if X < Y and J > I then at[I, Y] at[J, X]");
        assertThat(plan.exchanges()).hasSize(1);
        assertThat(plan.tables().get(1).summarised()).containsExactly(1, 2);
        assertThat(plan.tables().get(1).order()).containsExactly(1);
    }

    @Example
    void aKeyWithFewValuesIsJoinedLastInWhateverOrderTheFiltersStand() {
        for (String filters : List.of("!e[A, B] !c[A, C] c[B, C]", "c[B, C] !c[A, C] !e[A, B]")) {
            Plan plan = plan(
                    "@init c[I, 0] e[I, I + 1] e[I, I + 2] for I in 1..9999\nwhen " + filters + " then c[B, C + 1]");
            assertThat(plan.tables().get(1).indexes())
                    .map(List::toString)
                    .isNotEmpty()
                    .doesNotContain("[c2]");
        }
    }

    @Example
    void termsThatOnlyPassThroughAreJoinedFirst() {
        Plan plan = plan("""
                @init big[1..9999] next[1..1]
                when next[I] if I < 9999 then left[I] right[I + 1]
                when big[A] big[B] left[A] right[B] then next[B]
                """);
        assertThat(plan.roles())
                .flatMap(role -> role.steps().stream()
                        .filter(step -> step.access() instanceof Role.Scan)
                        .map(role::slot)
                        .toList())
                .isNotEmpty()
                .noneMatch(slot -> slot.toString().startsWith("big"));
    }

    @Example
    void boundedDifferencesBecomeIndexesOnCells() {
        Map.of(
                        "abs(X - U) + abs(Y - V) = 1", "[[c1, c2]]",
                        "max(abs(U - X), abs(Y - V)) < 3", "[[c1 div 4, c2 div 4]]",
                        "Y = V and X < U and U <= X + 9", "[[c2, c1 div 8]]",
                        "abs(X - U) > 1 and Y < V", "[]",
                        "abs(X - U) <= 1.5", "[]")
                .forEach((test, indexes) -> assertThat(
                                plan("@init p[X, Y] for X in 1..999, Y in 1..999\nwhen !p[X, Y] p[U, V] if " + test)
                                        .tables()
                                        .get(1)
                                        .indexes())
                        .as(test)
                        .hasToString(indexes));
    }

    @Example
    void aRuleThatCanNeverMatchIsDropped() {
        assertThat(plan("@init a[1..9]\nwhen a[10]\nwhen b[X] then a[X]\nwhen a[3]")
                        .reactions())
                .hasSize(1);
    }

    @Property(seed = "1")
    void anImageHoldsEveryResult(
            @ForAll Operator operator, @ForAll long a, @ForAll long b, @ForAll long c, @ForAll long d) {
        if (operator.isTest() || operator.isReal()) {
            return;
        }
        Range left = new Range(Math.min(a, b), Math.max(a, b));
        Range.Image image = Range.image(operator, left, new Range(Math.min(c, d), Math.max(c, d)));
        Constant x = new Constant.Int(a / 2 + b / 2 + (a % 2 + b % 2) / 2);
        for (Constant first :
                List.of(new Constant.Int(a), left.contains(((Constant.Int) x).value()) ? x : new Constant.Int(b))) {
            Expr expr = operator.arity() == 1
                    ? new Expr.Apply(operator, first)
                    : new Expr.Apply(operator, first, new Constant.Int(c));
            try {
                assertThat(((Constant.Int) Evaluator.value(expr, new Constant[0])).value())
                        .isBetween(image.range().least(), image.range().most());
            } catch (Fault fault) {
                assertThat(!fault.isOverflow() || image.overflows())
                        .as(expr.toString())
                        .isTrue();
            }
        }
    }
}
