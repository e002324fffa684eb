package dev.vitro.runtime.gamma.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.gamma.Engines;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.RunLoop;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Writes random programs, most of which do a good deal and then end. */
final class ProgramWriter {
    private enum Type {
        SMALL,
        SIGNED,
        WIDE,
        REAL,
        NAME,
        MIXED;

        boolean isInteger() {
            return compareTo(WIDE) <= 0;
        }
    }

    /** Without a name, its terms are bare values. */
    private record Relation(String name, List<Type> columns) {
        String term(List<String> parts) {
            return name.isEmpty() ? "(" + parts.get(0) + ")" : parts.isEmpty() ? name : name + parts;
        }
    }

    private static final List<String> COMPARISONS = List.of("<", "<=", ">", ">=", "=", "=", "!=");

    private final SplittableRandom random;
    private final List<Relation> relations = new ArrayList<>();
    private final Map<String, Type> variables = new LinkedHashMap<>();
    private final StringBuilder text = new StringBuilder();

    /** A set, a relation of best values and one that no rule changes; none in a program of the classical kind. */
    private final List<Relation> declared = new ArrayList<>();

    private ProgramWriter(long seed) {
        random = new SplittableRandom(seed);
    }

    /** The first of the seed's programs in which several rules fire often. A negative seed gives one with sets, absence and {@code @once}. */
    static String write(long seed) {
        SplittableRandom seeds = new SplittableRandom(seed);
        return Stream.generate(() -> new ProgramWriter(seeds.nextLong()).program(seed < 0))
                .filter(ProgramWriter::isLively)
                .findFirst()
                .orElseThrow();
    }

    private static boolean isLively(String program) {
        PreparedRun job;
        try {
            job = Replay.job(program, 0);
        } catch (VitroException unstratified) {
            assertThat(unstratified.getMessage()).as(program).contains("@stage");
            return false;
        }
        try (Engine engine = Engines.open(job, new Placement.Reference(), Optional.empty())) {
            RunLoop loop = new RunLoop(job, engine, Optional.empty());
            loop.run(3000, () -> loop.rounds() >= 40);
            return engine.reactions().values().stream()
                            .filter(fired -> fired > 10)
                            .count()
                    > 1;
        } catch (VitroException overflow) {
            return false;
        }
    }

    private String program(boolean declares) {
        for (String name : List.of(chance(4) ? "" : "a", "b", "c", "d")) {
            int arity = name.isEmpty() ? 1 : pick(List.of(0, 1, 1, 2, 2, 2, 3));
            List<Type> types = List.of(
                    Type.SMALL,
                    Type.SMALL,
                    Type.SIGNED,
                    Type.SIGNED,
                    Type.SIGNED,
                    Type.WIDE,
                    Type.REAL,
                    Type.NAME,
                    Type.MIXED);
            relations.add(new Relation(
                    name, Stream.generate(() -> pick(types)).limit(arity).toList()));
        }
        if (declares) {
            text.append("@set s\n" + pick(List.of("@least", "@greatest")) + " m\n" + (chance(2) ? "@set k\n" : ""));
            for (String name : List.of("s", "m", "k")) {
                List<Type> types = List.of(Type.SMALL, Type.SMALL, Type.SIGNED, pick(List.of(Type.values())));
                declared.add(new Relation(
                        name,
                        Stream.generate(() -> pick(types))
                                .limit(pick(List.of(1, 2, 2, 2, 3)))
                                .toList()));
            }
        }
        for (Relation relation :
                Stream.concat(relations.stream(), declared.stream()).toList()) {
            text.append("@init "
                    + relation.term(relation.columns.stream().map(this::initial).toList()) + " for I in 1.."
                    + pick(List.of(1, 3, 15, 60, 150, 400)) + "\n");
            if (relation.columns.contains(Type.MIXED) || relation.columns.contains(Type.NAME)) {
                for (int copy = 0; copy < 6; copy++) {
                    text.append("@init "
                            + relation.term(relation.columns.stream()
                                    .map(this::constant)
                                    .toList()) + "\n");
                }
            }
        }
        text.append("@init link[I, I * 5 mod 23] for I in 0..40\n");
        text.append("@init start\nwhen frozen start then active[late] rule[made, 3] rule[made, 4]\n");
        for (int rules = 3 + random.nextInt(4); rules > 0; rules--) {
            variables.clear();
            int kind = random.nextInt(8);
            if (kind == 0) {
                variables.put("P", Type.SMALL);
            }
            String rule = declares && !chance(3) ? derivation() : chance(3) ? rewrite() : rule();
            text.append(kind == 0 ? "@rule made[P] " + rule : kind == 1 ? "@packet late { " + rule + " }" : rule)
                    .append('\n');
        }
        return text.toString();
    }

    /** Its products are fewer than the terms it consumes, or belong to later relations. */
    private String rule() {
        StringBuilder rule = new StringBuilder("when");
        int filters = pick(List.of(1, 2, 2, 2, 2, 3, 3));
        int consumed = 0;
        int latest = 0;
        Relation relation = pick(relations);
        for (int filter = 0; filter < filters; filter++) {
            relation = chance(2) ? relation : pick(relations);
            boolean kept = chance(3) && (consumed > 0 || filter < filters - 1);
            consumed += kept ? 0 : 1;
            latest = Math.max(latest, relations.indexOf(relation));
            List<String> parts = relation.columns.stream().map(this::matcher).toList();
            String pattern = relation.name.isEmpty() ? parts.get(0) : relation.term(parts);
            rule.append(kept ? " !" : " ")
                    .append(chance(12) && !parts.isEmpty() && !relation.name.isEmpty() ? "_" + parts : pattern);
        }
        StringJoiner tests = new StringJoiner(" and ", " if ", "").setEmptyValue("");
        Stream.generate(this::test)
                .limit(variables.isEmpty() ? 0 : pick(List.of(0, 1, 1, 1, 2, 2, 3)))
                .forEach(tests::add);
        rule.append(tests).append(" then");
        boolean onward = latest < relations.size() - 1 && chance(2);
        for (int products = random.nextInt(onward || chance(12) ? 3 : consumed); products > 0; products--) {
            Relation made = pick(relations.subList(onward ? latest + 1 : 0, relations.size()));
            rule.append(' ')
                    .append(made.term(made.columns.stream().map(this::product).toList()));
        }
        return rule.toString();
    }

    /** It reads and adds to the declared relations, and may fire once for each match or consume a term. */
    private String derivation() {
        boolean once = chance(4) && variables.isEmpty();
        StringBuilder rule = new StringBuilder(once ? "@once when" : "when");
        List<Relation> made = new ArrayList<>();
        for (int filters = pick(List.of(1, 2, 2, once ? 2 : 3)); filters > 0; filters--) {
            Relation relation = once ? declared.get(2) : pick(declared);
            List<String> parts = relation.columns.stream().map(this::matcher).toList();
            rule.append(" !" + (chance(16) ? "_" + parts : relation.term(parts)));
        }
        if (once || chance(3)) {
            Relation relation = pick(relations);
            if (!once) {
                List<String> parts =
                        relation.columns.stream().map(this::matcher).toList();
                rule.append(" " + (relation.name.isEmpty() ? parts.get(0) : relation.term(parts)));
            }

            if (chance(2)) {
                made.add(relation);
            }
        }
        if (!variables.isEmpty() && !chance(3)) {
            Relation sought = declared.get(2);
            String presence = sought.term(sought.columns.stream()
                    .map(type -> chance(3) ? "_" : product(type))
                    .toList());
            rule.append(" if " + pick(List.of(test(), "not " + presence, presence + " or " + test())));
        }
        Stream.generate(() -> declared.get(random.nextInt(2)))
                .limit(pick(List.of(1, 1, 2, 3)))
                .forEach(made::add);
        rule.append(" then");
        made.forEach(relation -> rule.append(
                " " + relation.term(relation.columns.stream().map(this::product).toList())));
        return rule.toString();
    }

    /** An exchange of two terms' values, or the improving of one. */
    private String rewrite() {
        Relation relation = pick(relations);
        if (relation.columns.size() < 2) {
            return rule();
        }
        String key = relation.columns.size() > 2 ? ", K]" : "]";
        String first = relation.name + "[A, X" + key;
        String second = relation.name + "[B, Y" + key;
        String link = pick(List.of("A < B", "B = A + 1", "A mod 5 = B mod 5", "A < B and B < A + 9"));
        String improved = " then " + relation.name + "[B, X" + key;
        return switch (random.nextInt(3)) {
            case 0 ->
                "when " + first + " " + second + " if X < Y and A < B" + improved + " " + relation.name + "[A, Y" + key;
            case 1 ->
                "when !" + first + " " + second + " if " + link + " and " + pick(List.of("X < Y", "X > Y")) + improved;
            default -> "when !link[A, B] !" + first + " " + second + " if Y > X" + improved;
        };
    }

    private String matcher(Type type) {
        List<String> alike = variablesOf(type::equals);
        if (chance(10)) {
            return constant(type);
        }
        if (!alike.isEmpty() && chance(3)) {
            return pick(alike);
        }
        String name = "V" + variables.size();
        variables.put(name, type);
        return name;
    }

    private String test() {
        if (chance(6)) {
            return pick(List.of("(" + test() + " or " + test() + ")", "not (" + test() + " and " + test() + ")"));
        }
        return value(2) + " " + pick(COMPARISONS) + " " + (chance(4) ? constant(Type.SMALL) : value(1));
    }

    private String value(int depth) {
        String variable = pick(List.copyOf(variables.keySet()));
        if (depth == 0 || chance(2)) {
            return variable;
        }
        String operand = chance(3) ? "(" + constant(chance(5) ? Type.REAL : Type.SIGNED) + ")" : value(depth - 1);
        return switch (random.nextInt(8)) {
            case 0 -> pick(List.of("min", "max")) + "(" + variable + ", " + operand + ")";
            case 1 -> pick(List.of("abs(", "-(", "floor(", "sqrt(")) + variable + " - " + operand + ")";
            case 2 ->
                chance(2) ? "pow(" + variable + " - " + operand + ", 2)" : "(" + variable + " * " + variable + ")";
            default ->
                "(" + value(depth - 1) + " " + pick(List.of("+", "+", "-", "-", "*", "/", "mod", "mod", "div")) + " "
                        + operand + ")";
        };
    }

    /** It cannot fail. */
    private String product(Type type) {
        List<String> alike = variablesOf(other -> other == type || type == Type.MIXED);
        List<String> integers = variablesOf(Type::isInteger);
        if (type != Type.NAME && !integers.isEmpty() && chance(2)) {
            String sum = "(" + pick(integers) + " " + pick(List.of("+", "-")) + " " + pick(integers) + ")";
            return type == Type.REAL ? sum + " / 4.0" : type == Type.SMALL ? "abs" + sum + " mod 8" : sum + " / 2";
        }
        return alike.isEmpty() ? constant(type) : pick(alike);
    }

    private String initial(Type type) {
        String scrambled = "I * " + (3 + random.nextInt(90)) + (chance(2) ? " * I" : "");
        return switch (type) {
            case SMALL -> scrambled + " mod " + (2 + random.nextInt(7));
            case SIGNED -> chance(3) ? "I" : scrambled + " mod 211 - 60";
            case WIDE -> "(" + scrambled + " mod 31 - 9) * " + pick(List.of(3_000_001L, 5_000_000_000L));
            case REAL -> "(" + scrambled + " mod 101 - 30) / 4.0";
            case NAME -> constant(type);
            case MIXED -> initial(chance(2) ? Type.SIGNED : Type.REAL);
        };
    }

    private String constant(Type type) {
        return switch (type) {
            case SMALL, WIDE -> Integer.toString(random.nextInt(4));
            case SIGNED -> Integer.toString(random.nextInt(-5, 12));
            case REAL -> Double.toString(random.nextInt(-4, 9) / 2.0);
            case NAME -> pick(List.of("p", "q", "r", "été", "\"P q\"", "frozen"));
            case MIXED -> constant(pick(List.of(Type.SIGNED, Type.REAL, Type.NAME)));
        };
    }

    private List<String> variablesOf(Predicate<Type> wanted) {
        return variables.keySet().stream()
                .filter(name -> wanted.test(variables.get(name)))
                .toList();
    }

    private boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
