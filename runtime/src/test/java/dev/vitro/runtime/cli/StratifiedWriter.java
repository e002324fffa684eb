package dev.vitro.runtime.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Writes random Gamma programs with stages that have one possible result. Each stage defines a relation of pairs from earlier ones. */
final class StratifiedWriter {
    private final SplittableRandom random;
    private final StringBuilder text = new StringBuilder();
    private final List<String> earlier = new ArrayList<>(List.of("e", "f"));
    private final List<String> bound = new ArrayList<>();

    private StratifiedWriter(long seed) {
        random = new SplittableRandom(seed);
    }

    static String write(long seed, int relations) {
        StratifiedWriter writer = new StratifiedWriter(seed);
        writer.text.append(writer.any("", "@set e\n", "@least f\n", "@set e @greatest f\n"));
        for (String base : writer.earlier) {
            writer.text.append("@init %s[I * %d mod 7, (I * I + %d) mod 6] for I in 1..%d\n"
                    .formatted(
                            base,
                            1 + writer.random.nextInt(6),
                            writer.random.nextInt(6),
                            4 + writer.random.nextInt(12)));
        }
        for (int relation = 0; relation < relations; relation++) {
            writer.define("r" + relation);
            writer.earlier.add("r" + relation);
        }
        return writer.text.toString();
    }

    private void define(String own) {
        switch (random.nextInt(7)) {
            case 0, 1 -> {
                text.append("@set " + own + "\n");
                stage(
                        rule(own, earlier()),
                        rule(own, own, any(own, earlier())),
                        random.nextBoolean() ? "" : rule(own, earlier(), own, any(own, earlier())));
            }
            case 2 -> {
                boolean least = random.nextBoolean();
                text.append((least ? "@least " : "@greatest ") + own + "\n");
                stage(
                        any("", "@once ") + rule(own, earlier()),
                        "when !%s[A, D] !%s[A, B] then %s[B, %s]"
                                .formatted(
                                        own,
                                        earlier(),
                                        own,
                                        least ? any("D", "D + 1", "D + B mod 3") : any("D - 1", "min(D, B)")));
            }
            case 3 -> stage("@once " + rule(own, earlier(), earlier()), any("", merge(own)));
            case 4 -> stage("@once " + rule(own, earlier(), earlier(), earlier()), merge(own));
            case 5 -> {
                String consumed = earlier.remove(random.nextInt(earlier.size()));
                bound.clear();
                String rule = "when " + any("", "!frozen ") + filter(consumed) + rest(own);
                stage(rule, any("", merge(own)));
                earlier.add(consumed);
            }
            default -> {
                text.append("@init %s[0..5, 1]\n@repeat %d {\n".formatted(own, random.nextInt(4)));
                stage(
                        "@once when !%s[A, R] !%s[A, B] then next%s[B mod 6, R mod 50 + 1]"
                                .formatted(own, earlier(), own),
                        merge("next" + own));
                stage("when %s[_, _]".formatted(own));
                stage("when next%s[A, R] then %s[A, R]".formatted(own, own));
                text.append("}\n");
            }
        }
    }

    private void stage(String... rules) {
        text.append("@stage {\n  " + String.join("\n  ", rules).strip() + "\n}\n");
    }

    private String merge(String own) {
        return "when %s[K, X] %s[K, Y] then %s[K, %s]"
                .formatted(own, own, own, any("X + Y", "X + Y", "max(X, Y)", "X | Y"));
    }

    private String rule(String own, String... kept) {
        bound.clear();
        StringBuilder rule = new StringBuilder("when");
        for (String relation : kept) {
            rule.append(" !" + filter(relation));
        }
        return rule + rest(own);
    }

    /** The first argument is mostly a join. */
    private String filter(String relation) {
        String first = bound.isEmpty() || random.nextInt(8) == 0 ? fresh() : variable();
        int choice = random.nextInt(12);
        return relation + "[" + first + ", "
                + (choice == 0 ? "3" : choice == 1 ? "_" : choice == 2 ? variable() : fresh()) + "]";
    }

    private String rest(String own) {
        String absent = "not " + earlier()
                + any("[%s, _]", "[_, %s]", "[%s, %s]", "[%s + 1, %s]").formatted(variable(), variable());
        String unequal = variable() + any(" != ", " <= ") + value();
        return any("", "", " if " + unequal, " if " + absent, " if " + unequal + " or " + absent, " if not " + absent)
                + " then " + own + "[" + value() + ", " + value() + "]";
    }

    private String value() {
        return any("%s", "%s", "%s", "(%s + %s) mod 7", "(%s ^ %s) & 7", "%s >> 1", "2")
                .formatted(variable(), variable());
    }

    private String fresh() {
        bound.add("V" + bound.size());
        return bound.get(bound.size() - 1);
    }

    private String variable() {
        return bound.get(random.nextInt(bound.size()));
    }

    private String earlier() {
        return earlier.get(random.nextInt(earlier.size()));
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
