package dev.vitro.runtime.golly;

/**
 * A rule that counts the live cells within a range.
 *
 * @param countsMiddle whether a cell counts itself
 */
record LargerThanLife(States states, int reach, Shape shape, boolean countsMiddle, Counts survival, Counts birth)
        implements TransitionRule {
    enum Shape {
        SQUARE,
        DIAMOND,
        DISC
    }

    record Counts(int least, int most) {
        private String condition() {
            return "n >= " + least + " && n <= " + most;
        }
    }

    @Override
    public String declarations() {
        return "const int range = " + reach + ";\n"
                + (shape == Shape.DISC
                        ? "bool inDisc(int x, int y) { return x * x + y * y <= range * range + range; }\n"
                        : "");
    }

    @Override
    public String statements() {
        String neighbours =
                switch (shape) {
                    case SQUARE -> "moore(range) | ";
                    case DIAMOND -> "neumann(range) | ";
                    case DISC -> "moore(range) | inDisc(offset(d, X), offset(d, Y)) && ";
                };
        return """
                int n = %s;
                foreach (dir d in %sstate[d] == alive) n++;
                bool lives = state == dead ? %s : %s;
                """.formatted(
                                countsMiddle ? "state == alive ? 1 : 0" : "0",
                                neighbours,
                                birth.condition(),
                                survival.condition())
                + states.liveOrAge();
    }
}
