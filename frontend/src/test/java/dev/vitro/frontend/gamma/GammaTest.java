package dev.vitro.frontend.gamma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Fault;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.VitroException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GammaTest {
    private static Checked<Program> check(String text) {
        return Gamma.check(new Source("p.gamma", text), false);
    }

    private static Rule rule(String text) {
        return check(text).program().bind(Map.of()).rules().get(0);
    }

    private static List<Diagnostic> errors(String text) {
        return catchThrowableOfType(VitroException.class, () -> check(text)).diagnostics();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            when X then X -1 X-1 X - 1 a[X -1]      | when X then X -1 (X - 1) (X - 1) a[X - 1]
            when X if X -1 > 0 then abs (X) abs(X)  | when X if X - 1 > 0 then abs X (abs(X))
            when a!b !c X if X!=1 and a!=X          | when a!b !c X if X != 1 and a != X
            when "a" "A b" "if" été' r[] 3[-0.0]    | when a "A b" "if" été' r 3[0.0]
            when X if not X < 1 or X == 2 && X <> 3 | when X if (not (X < 1)) or ((X = 2) and (X != 3))
            when X then (X+1)[7 % 4] for in         | when X then (X + 1)[3] for in
            when -9223372036854775808 1e3 /* c */   | when -9223372036854775808 1000.0
            @rule r[P] when n[P]                    | when !rule[r, P] n[P]
            @packet p { @rule r when n }            | when !active[p] !rule[r] n
            @once @rule r when !n[X] then m         | @once when !rule[r] !n[X] then m
            when n[X] if not e[X+1, _] and (a or X[]) | when n[X] if not e[X + 1, _] and (a or X)
            @param $k = 2 when a[$k] then $k*2      | when a[2] then 4
            """)
    void readsRules(String text, String meaning) {
        assertThat(rule(text)).hasToString(meaning);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            when a[X] then b[Y]          | Y         | has no value
            when a[Count] then Cuont     | Cuont     | did you mean `Count`?
            when X then _                | _         | has no value
            when $m                      | $m        | is not declared
            when a[X + 1]                | X + 1     | only constants and variables
            when a[b[X]] then X          | b[X]      | do not nest
            when a [X]                   | [         | no space
            when a, b                    | ,         | not commas
            when X if 1 < X < 3          | 1 < X < 3 | do not chain
            when X if X                  | X         | expected a test
            when X then X < 1            | X < 1     | not a value
            when X then sqr(X)           | sqr       | did you mean `sqrt`?
            when X then f(X)             | f         | square brackets
            when X then min(X)           | min(X)    | two values
            when X then 1..X             | 1..X      | belongs in `@init`
            when X then 2x               | 2x        | not a number
            when 9223372036854775808     | 9223372036854775808 | too large
            @inti 1..5                   | @inti     | did you mean `@init`?
            @init a for i in 1..3        | i         | upper-case
            @param $a = 1 / 0            | $a        | division by zero
            @packet p { @packet q { } }  | @packet   | only rules
            @stage { @init a }           | @init     | only rules and packets
            @stage { @stage { } }        | @stage    | only rules and packets
            @repeat 2 { when a }         | when      | only stages
            @repeat 1.5 { @stage { } }   | 1.5       | cannot run 1.5 times
            @repeat N { @stage { } }     | N         | constants and parameters
            @sett a                      | @sett     | did you mean `@set`?
            @set a @least b, a           | a         | already declared with `@set`
            @once when a[X] then b       | a[X]      | keeps all its terms
            @once when !a @stage { }     | when !a   | must be inside one
            when a if not frozen         | frozen    | cannot look for
            when a[X] if b[c[X]]         | c[X]      | not a value
            wehn a then b                | wehn      | did you mean `when`?
            """)
    void explainsAMistakeOnce(String text, String marked, String explanation) {
        assertThat(errors(text)).singleElement().satisfies(error -> {
            assertThat(((Diagnostic.InSource) error.position()).span().text()).isEqualTo(marked);
            assertThat(error.render()).contains(explanation);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                     | when a[X] if not p[X]         | when b[X] then p[X, 1]     | produces `p[X, 1]`
                     | when a[X] if X > 1 or p[_]    | when p[3]                  | consumes `p[3]`
                     | when a[X] if not p[X]         | when b[R, X] then R[X]     | any relation
                     | when a[R, S] if not R[1]      | when b then c[1]           | produces `c[1]`
                     | @once when !a[X] then b       | when c then a[1]           | produces `a[1]`
                     | @once when !a[X, 1] then b    | when R[_, _]               | any relation
            @least d | @once when !d[X, 5] then b    | when c then d[1, 3]        | produces `d[1, 3]`
            @set s   | when s[X] then t              | when !a[X] then s[X, X]    | declared with `@set`
            @set s   | when R[_]                     | when a then s[1]           | declared with `@set`
            """)
    void refusesRulesThatNeedStagesOfTheirOwn(String declarations, String first, String second, String explanation) {
        String head = (declarations == null ? "" : declarations) + "\n";
        assertThat(errors(head + first + "\n" + second))
                .singleElement()
                .satisfies(error -> assertThat(error.render())
                        .contains("p.gamma:2:", "the rule at p.gamma:3:", explanation, "@stage"));
        assertThat(check(head + "@stage { " + first + " } @stage { " + second + " }")
                        .program()
                        .stages())
                .hasSize(2);
        assertThat(errors(head + "@stage { " + first + " } @stage { } " + second))
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @once when !a[1, X] then a[2, X]
            @packet p { @once when !a then active[q] }
            @set path @init path[1, 2] when X Y if X > Y and not path[X, Y] then X
            @set s when !s[X] then s[X mod 7] (X + 1)[0] when 3[_]
            """)
    void acceptsRulesThatCannotMeet(String text) {
        assertThat(check(text).program().stages()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @init 1 when X if X > 0 then yes else no | ordinary name
            @init h2 o2 when h2 o2 then 2 h2o        | two terms
            @init n[1] when n[X] then m[x + 1]       | upper-case
            @init n[a] n[b] when n[X] if X * 2 > 3   | `X` is a name
            @init left-right                         | quotes
            @init a[1] when !a[X] then b[X]          | `@set`, put `@once`
            @init a[1] edge[1] when a[X] if egde[X]  | did you mean `edge`?
            """)
    void warnsOfWhatIsProbablyMeantOtherwise(String text, String explanation) {
        assertThat(check(text).warnings())
                .singleElement()
                .satisfies(warning -> assertThat(warning.render()).contains(explanation));
    }

    @Test
    void doesNotWarnOfKeepingRulesThatEnd() {
        assertThat(check("@set s @init a[1] when !a[X] then s[X] @once when !a[X] then b[X]")
                        .warnings())
                .isEmpty();
    }

    @Test
    void bitOperatorsBindBetweenSumsAndComparisons() {
        assertThat(rule("when X if X | X ^ X & X << X + 1 > 0"))
                .hasToString("when X if X | (X ^ (X & (X << (X + 1)))) > 0");
        assertThat(rule("when X then 6 & 3 6 | 3 6 ^ 3 (-1 << 63) (-9 >> 1) (-9 >> 99) 0 << 99"))
                .hasToString("when X then 2 7 5 -9223372036854775808 -5 -1 0");
        assertThat(errors("@param $a = 1 << 63\n@param $b = 1 >> -1\n@param $c = 1.0 & 1"))
                .map(Diagnostic::render)
                .satisfiesExactly(
                        a -> assertThat(a).contains("overflows"),
                        b -> assertThat(b).contains("negative"),
                        c -> assertThat(c).contains("needs integers"));
    }

    @Test
    void reportsIndependentErrorsTogether() {
        assertThat(errors("when a then X\nwhen b\nwhen c then Y")).hasSize(2);
        assertThat(errors("when a[X then b\nwhen b\nwhen c if then d")).hasSize(2);
    }

    @Test
    void warnsOfARuleThatOnlyKeepsAndOfAFilterThatNothingFeeds() {
        String text = "@init edge[1, 2]\nwhen !edge[A, B] then A\nwhen egde[_, _] frozen X";
        assertThat(check(text).warnings().stream().map(Diagnostic::render))
                .satisfiesExactly(
                        first -> assertThat(first).contains("p.gamma:2:1", "for ever"),
                        second -> assertThat(second).contains("p.gamma:3:6", "did you mean `edge`?"));
        assertThat(Gamma.check(new Source("p.gamma", text), true).warnings()).hasSize(1);
    }

    @Test
    void parametersKeepTheirTypesAndFollowEarlierOnes() {
        Program program = check(
                        "@param $n = 3 @param $m = 2 * $n @param $x = 0.5 @param $who = me\n@init p[$n, $m, $x, $who]")
                .program();
        assertThat(program.bind(Map.of("n", "1e3", "x", "2", "who", "12")).made())
                .hasToString("[p[1000, 2000, 2.0, \"12\"]]");
        assertThatThrownBy(() -> program.bind(Map.of("n", "1.5"))).hasMessageContaining("expected a 64-bit integer");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -7 / 2 = -3 and -7 mod 2 = -1 and 7 div -2 = -3 | true
            1 = 1.0 and floor(-0.5) = -1 and pow(2, 3) = 8  | true
            9007199254740993 > 9007199254740992.0           | true
            a < b and "Z" < a and "\uFF21" < "\uD83D\uDE00" | true
            a != 1 and not a < 1 and not a >= 1             | true
            1 = 1 or 1 / 0 = 1                              | true
            1 / 0 = 1 or 1 = 1                              | false
            not a + 1 = 1                                   | false
            not sqrt(-1) = 1                                | false
            1.5 mod 2 != 7                                  | false
            """)
    void evaluatesTests(String test, boolean passes) {
        assertThat(rule("when X if " + test).passes(new Constant[1], sought -> false))
                .isEqualTo(passes);
    }

    @Test
    void anOverflowThatIsReachedIsAFault() {
        assertThatThrownBy(() -> rule("when X if 9223372036854775807 + 1 > 0").passes(new Constant[1], sought -> false))
                .isInstanceOf(Fault.class);
        assertThat(rule("when X if 1 > 2 and 9223372036854775807 + 1 > 0").passes(new Constant[1], sought -> false))
                .isFalse();
    }
}
