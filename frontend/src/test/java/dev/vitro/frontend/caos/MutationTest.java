package dev.vitro.frontend.caos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.model.DatasetValues;
import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Damages a correct program in seeded ways. Whatever comes of it must be accepted or explained. */
@Timeout(120)
class MutationTest {
    private static final int MUTANTS = 2500;
    private static final String ORIGINAL = Samples.resource("everything.caos").replaceFirst("//.*", "");
    private static final List<MatchResult> TOKENS = Pattern.compile("\"[^\"]*\"|\\w+|<\\.>|\\S")
            .matcher(ORIGINAL)
            .results()
            .toList();
    private static final List<String> ODDITIES =
            List.of("0", "-1", "2147483647", "1e308", "/*", "\"", "\0", "😀", "\uD83D", "\n", "dir", "bool");

    @Test
    void everyMutantIsAcceptedOrExplained() {
        int accepted = 0;
        for (int seed = 0; seed < MUTANTS; seed++) {
            String mutant = mutant(new SplittableRandom(seed));
            try {
                Program program = Samples.check(mutant);
                Setup.of(program, Overrides.NONE, zeros(program));
                accepted++;
            } catch (VitroException refusal) {
                assertThat(refusal.getMessage())
                        .as("seed %d", seed)
                        .contains("error: ")
                        .doesNotContain("<EOF>", "viable", "mismatched", "null");
            } catch (RuntimeException crash) {
                throw new AssertionError("seed " + seed + " crashed on\n" + mutant, crash);
            }
        }
        assertThat(accepted).isBetween(MUTANTS / 100, MUTANTS / 2);
    }

    private static Map<Symbol.Dataset, DatasetValues> zeros(Program program) {
        Map<Symbol.Dataset, DatasetValues> tables = new HashMap<>();
        for (Symbol.Dataset table : program.datasets()) {
            int size = table.shape(table.rows().orElse(3)).stream().reduce(1, Math::multiplyExact);
            tables.put(table, new DatasetValues(table, new double[size]));
        }
        return tables;
    }

    @Test
    void aMissingSemicolonOrBracketMakesOneErrorOnItsLine() {
        for (MatchResult token : TOKENS) {
            boolean optional = ORIGINAL.startsWith("};", token.start() - 1);
            if (";])".contains(token.group()) && !optional) {
                String damaged = ORIGINAL.substring(0, token.start()) + " " + ORIGINAL.substring(token.end());
                int line = new Span(new Source("", ORIGINAL), token.start(), token.end()).line();

                assertThat(Samples.diagnostics(damaged))
                        .as(damaged)
                        .extracting(Diagnostic::render)
                        .singleElement()
                        .asString()
                        .startsWith("p.caos:" + line + ":");
            }
        }
    }

    /** Swapping a word for a word mostly keeps the syntax, and so reaches the checker. */
    private static String mutant(SplittableRandom random) {
        String text = ORIGINAL;
        int[] places = random.ints(random.nextInt(1, 4), 0, TOKENS.size())
                .distinct()
                .sorted()
                .toArray();
        boolean wordsOnly = random.nextBoolean();
        for (int i = places.length - 1; i >= 0; i--) {
            MatchResult token = TOKENS.get(places[i]);
            String other = TOKENS.get(random.nextInt(TOKENS.size())).group();
            while (wordsOnly && isWord(other) != isWord(token.group())) {
                other = TOKENS.get(random.nextInt(TOKENS.size())).group();
            }
            String replacement =
                    switch (wordsOnly ? 0 : random.nextInt(4)) {
                        case 0 -> wordsOnly && !isWord(other) ? token.group() : other;
                        case 1 -> "";
                        case 2 -> token.group() + " " + other;
                        default -> ODDITIES.get(random.nextInt(ODDITIES.size()));
                    };
            text = text.substring(0, token.start()) + replacement + text.substring(token.end());
        }
        return random.nextInt(20) == 0 ? text.substring(0, random.nextInt(text.length())) : text;
    }

    private static boolean isWord(String token) {
        return Character.isLetterOrDigit(token.charAt(0));
    }
}
