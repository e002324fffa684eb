package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The cells beyond static edges. They never change, so each is initialised when it is first read. */
final class Boundary {
    private final Setup setup;
    private final Grid grid;
    private final List<Program.Init> inits;
    private final Map<List<Integer>, double[]> cells = new HashMap<>();

    Boundary(Setup setup, Grid grid) {
        this.setup = setup;
        this.grid = grid;
        inits = setup.program().inits().stream()
                .filter(init -> !init.edges().isEmpty())
                .sorted(Comparator.comparingInt(init -> init.edges().size()))
                .toList();
    }

    double value(int field, int[] position) {
        return inits.isEmpty()
                ? 0
                : cells.computeIfAbsent(Arrays.stream(position).boxed().toList(), key -> initialised(position))[field];
    }

    private double[] initialised(int[] position) {
        double[] values = new double[grid.fields()];
        Cell.Storage storage = new Cell.Storage() {
            @Override
            public double load(int field, int[] own) {
                return values[field];
            }

            @Override
            public int count(Symbol.Kind kind, int[] own) {
                return 0;
            }

            @Override
            public void save(int field, int[] own, double value) {
                values[field] = value;
            }
        };
        Cell cell = new Cell(setup, grid, storage, 0);
        for (Program.Init init : inits) {
            if (init.edges().stream().allMatch(edge -> grid.isBeyond(position, edge))) {
                cell.execute(init.body(), position);
            }
        }
        return values;
    }
}
