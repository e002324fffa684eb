package dev.vitro.runtime.golly;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A rule of range 1 that sees each cell as alive or not: those of Golly's QuickLife and Generations.
 *
 * @param maps the map of every step, or those of the even and the odd steps
 * @param complemented whether the program shows cells inverted in some or all steps, to keep empty space empty
 */
record LifeLike(States states, List<LifeMap> maps, boolean complemented) implements TransitionRule {
    /**
     * Golly runs a rule with B0 on the complement of the pattern whenever the background would be alive.
     *
     * @param oddStart whether the pattern was saved at an odd generation
     */
    static LifeLike of(int states, LifeMap map, boolean oddStart) {
        List<LifeMap> maps;
        if (!map.fillsEmptySpace()) {
            maps = List.of(map);
        } else if (map.keepsFullSpace()) {
            maps = List.of(map.invertedInput().invertedOutput());
        } else if (oddStart) {
            maps = List.of(map.invertedInput(), map.invertedOutput());
        } else {
            maps = List.of(map.invertedOutput(), map.invertedInput());
        }
        return new LifeLike(States.ageing(states), maps, map.fillsEmptySpace());
    }

    @Override
    public boolean isHexagonal() {
        return maps.get(0).neighbourhood() == Neighbourhood.HEXAGONAL;
    }

    @Override
    public String declarations() {
        if (maps.get(0).isTotalistic()) {
            return "";
        }
        return CaosText.comment(
                        "1 where the cell lives. An index has a bit for each cell of the neighbourhood, in reading order.")
                + IntStream.range(0, maps.size())
                        .mapToObj(step -> maps.get(step).table(tableName(step)))
                        .collect(Collectors.joining());
    }

    @Override
    public String statements() {
        Neighbourhood neighbourhood = maps.get(0).neighbourhood();
        String gather = maps.get(0).isTotalistic()
                ? "int n = 0;\nforeach (dir d in " + neighbourhood.set() + " | state[d] == alive) n++;\n"
                : "int index = 0;\nforeach (dir d in " + Compass.set(neighbourhood.cells())
                        + ")\n  index = 2 * index + (state[d] == alive ? 1 : 0);\n";
        String note = complemented
                ? CaosText.comment(
                        "The rule has B0. As in Golly, cells are inverted whenever the background would be alive.")
                : "";
        String lives =
                maps.size() == 1 ? lives(0) : "timestep % 2 == 0\n  ? (" + lives(0) + ")\n  : (" + lives(1) + ")";
        return gather + note + "bool lives = " + lives + ";\n" + states.liveOrAge();
    }

    private String lives(int step) {
        return maps.get(step).isTotalistic() ? maps.get(step).condition() : tableName(step) + "[index] == 1";
    }

    private String tableName(int step) {
        return maps.size() == 1 ? "map" : step == 0 ? "evenMap" : "oddMap";
    }
}
