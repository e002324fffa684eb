package example;

import dev.vitro.runtime.api.CaosProgram;
import dev.vitro.runtime.api.GammaProgram;
import dev.vitro.runtime.api.Settings;
import dev.vitro.runtime.api.Simulation;
import dev.vitro.runtime.api.Solution;
import dev.vitro.runtime.api.Term;
import java.nio.file.Path;
import java.util.List;

/** Flies a glider across the Game of Life, then sieves primes. */
public final class Tour {
    private static final int SIDE = 8;

    private Tour() {}

    public static void main(String[] arguments) {
        CaosProgram life = CaosProgram.compile(Path.of("../life.caos"));
        try (Simulation grid = life.open(new Settings().parameter("n", SIDE).timesteps(12))) {
            double[] glider = new double[SIDE * SIDE];
            for (int cell : new int[] {1, SIDE + 2, 2 * SIDE, 2 * SIDE + 1, 2 * SIDE + 2}) {
                glider[cell] = 1;
            }
            grid.write("state", glider);
            grid.onObservation(row -> System.out.println("step " + row.timestep() + ": " + row.value("alive") + " alive"));
            grid.run();
            double[] state = grid.read("state");
            for (int cell = 0; cell < state.length; cell++) {
                System.out.print((state[cell] == 1 ? "#" : ".") + (cell % SIDE == SIDE - 1 ? "\n" : ""));
            }
        }

        GammaProgram primes = GammaProgram.compile(Path.of("../gamma/primes.gamma"));
        try (Solution solution = primes.open(new Settings().parameter("n", 30), List.of(Term.of(91), Term.of(97)))) {
            solution.run();
            System.out.println(solution.read() + " after " + solution.reactions() + " reactions");
        }
    }
}
