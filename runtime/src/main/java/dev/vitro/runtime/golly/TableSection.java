package dev.vitro.runtime.golly;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the {@code @TABLE} section of a rule file. */
final class TableSection {
    private static final Pattern SETTING = Pattern.compile("(?i)(n_states|neighborhood|symmetries)\\s*+:\\s*+(.*)");
    private static final Pattern SEPARATORS = Pattern.compile("[\\s,={}]+");
    private static final int MOST_TRANSITIONS = 500_000;

    private final Map<String, List<Integer>> variables = new HashMap<>();
    private final List<Transition> transitions = new ArrayList<>();

    /** Equal sets are shared, since a large table has millions. */
    private final Map<List<Integer>, BitSet> sets = new HashMap<>();

    private int states;
    private Neighbourhood neighbourhood;
    private Line symmetries;
    private boolean begun;

    private TableSection() {}

    static RuleTree read(Line heading, List<Line> lines) {
        TableSection reader = new TableSection();
        lines.forEach(reader::statement);
        reader.begin(heading);
        return new TreeBuilder(reader.states, reader.neighbourhood, reader.symmetry(), heading)
                .build(reader.transitions)
                .withSource(lines);
    }

    private void statement(Line line) {
        Matcher setting = SETTING.matcher(line.text());
        if (setting.matches()) {
            set(setting.group(1), new Line(line.file(), line.number(), setting.group(2)));
            return;
        }
        begin(line);
        List<String> words = SEPARATORS
                .splitAsStream(line.text())
                .filter(word -> !word.isEmpty())
                .toList();
        if (!words.isEmpty() && words.get(0).equalsIgnoreCase("var")) {
            variable(words, line);
        } else {
            // With few states and no variables, the commas may be left out.
            transition(words.size() == 1 && states <= 10 ? List.of(words.get(0).split("")) : words, line);
        }
    }

    private void set(String name, Line value) {
        if (begun) {
            throw value.error(name + " belongs before the variables and transitions");
        }
        if (name.equalsIgnoreCase("n_states")) {
            states = value.number(value.text(), 2, TransitionRule.MOST_STATES, name);
        } else if (name.equalsIgnoreCase("neighborhood")) {
            neighbourhood =
                    oneOf(Arrays.asList(Neighbourhood.values()), Neighbourhood::keyword, value, "a neighbourhood");
        } else {
            symmetries = value;
        }
    }

    private void begin(Line line) {
        if (states == 0 || neighbourhood == null || symmetries == null) {
            throw line.error("a table starts with n_states, neighborhood and symmetries");
        }
        begun = true;
    }

    private RingSymmetry symmetry() {
        return oneOf(
                RingSymmetry.of(neighbourhood),
                RingSymmetry::keyword,
                symmetries,
                "a symmetry of " + neighbourhood.keyword());
    }

    private static <T> T oneOf(List<T> choices, Function<T, String> keyword, Line value, String what) {
        return choices.stream()
                .filter(choice -> keyword.apply(choice).equalsIgnoreCase(value.text()))
                .findFirst()
                .orElseThrow(() -> value.error(
                        RulePosition.quoted(value.text()) + " is not " + what,
                        "write one of " + choices.stream().map(keyword).collect(Collectors.joining(", "))));
    }

    private void variable(List<String> words, Line line) {
        if (words.size() < 3) {
            throw line.error("a variable needs a name and its states", "write it as in var a={0,1}");
        }
        variables.put(
                words.get(1),
                words.stream()
                        .skip(2)
                        .flatMap(word -> values(word, line).stream())
                        .distinct()
                        .toList());
    }

    private List<Integer> values(String word, Line line) {
        if (variables.containsKey(word)) {
            return variables.get(word);
        }
        if (!Character.isDigit(word.charAt(0))) {
            throw line.error(RulePosition.quoted(word) + " is not a state or an earlier variable");
        }
        return List.of(line.number(word, 0, states - 1, "a state"));
    }

    private void transition(List<String> words, Line line) {
        int inputs = neighbourhood.ring().size() + 1;
        if (words.size() < inputs + 1) {
            throw line.error("a transition has " + (inputs + 1) + " entries, but this one has " + words.size());
        }
        // Golly ignores what follows the new state, and some tables keep remarks there.
        List<String> entries = words.subList(0, inputs + 1);
        String output = entries.get(inputs);
        List<String> bound = entries.stream()
                .filter(word -> variables.containsKey(word) && Collections.frequency(entries, word) > 1)
                .distinct()
                .sorted(Collections.reverseOrder())
                .toList();
        if (!bound.contains(output) && values(output, line).size() > 1) {
            throw line.error(
                    "the new state " + RulePosition.quoted(output) + " is a variable that is not among the inputs");
        }
        expand(entries, bound, new HashMap<>(), line);
    }

    /**
     * Adds a transition for each choice of states for the variables that occur twice. Under a symmetry two choices may
     * match the same cells, so their order is Golly's: the first variable in the alphabet changes fastest.
     */
    private void expand(List<String> entries, List<String> bound, Map<String, List<Integer>> chosen, Line line) {
        if (!bound.isEmpty()) {
            for (int state : variables.get(bound.get(0))) {
                chosen.put(bound.get(0), List.of(state));
                expand(entries, bound.subList(1, bound.size()), chosen, line);
            }
            return;
        }
        if (transitions.size() == MOST_TRANSITIONS) {
            throw line.error("with its repeated variables written out, the table has more than " + MOST_TRANSITIONS
                    + " transitions");
        }
        List<BitSet> matched = entries.stream()
                .map(word -> sets.computeIfAbsent(
                        chosen.containsKey(word) ? chosen.get(word) : values(word, line), TableSection::set))
                .toList();
        int last = matched.size() - 1;
        transitions.add(new Transition(
                matched.get(0), matched.subList(1, last), matched.get(last).nextSetBit(0)));
    }

    private static BitSet set(List<Integer> values) {
        BitSet set = new BitSet();
        values.forEach(set::set);
        return set;
    }
}
