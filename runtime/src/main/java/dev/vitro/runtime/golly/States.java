package dev.vitro.runtime.golly;

import dev.vitro.frontend.caos.model.Colour;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The values of the program's enum, in the order of Golly's state numbers. */
record States(List<String> names, Map<Integer, Colour> colours) {
    static final String TYPE = "phase";

    /** For a rule whose states mean nothing to Vitro. */
    static States numbered(int count) {
        return new States(IntStream.range(0, count).mapToObj(i -> "s" + i).toList(), Map.of());
    }

    /** For a rule in which a cell that does not survive passes through all the later states. */
    static States ageing(int count) {
        return new States(
                IntStream.range(0, count)
                        .mapToObj(i -> i == 0 ? "dead" : i == 1 ? "alive" : "dying" + i)
                        .toList(),
                Map.of());
    }

    /** Each with its colour, if it has one. */
    List<String> declarations() {
        return IntStream.range(0, count())
                .mapToObj(i -> names.get(i) + (colours.containsKey(i) ? " " + colours.get(i) : ""))
                .toList();
    }

    int count() {
        return names.size();
    }

    String empty() {
        return names.get(0);
    }

    /** The statements that give a cell its next {@link #ageing} state, by the local {@code lives}. */
    String liveOrAge() {
        return count() == 2 ? "state = lives ? alive : dead;\n" : """
                if (lives && (state == dead || state == alive)) state = alive;
                else if (state != dead) state = (%s) ((state + 1) %% %s);
                """.formatted(TYPE, count());
    }
}
