package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Value;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The cells beyond static edges. They never change, so each is initialised when it is first read. */
final class BoundaryCells {
    private final Setup setup;
    private final GridShape grid;
    private final AgentStore agents;
    private final List<Value> globals;
    private final List<Program.Init> inits;
    private final Map<List<Integer>, double[]> cells = new HashMap<>();

    BoundaryCells(Setup setup, GridShape grid, AgentStore agents, List<Value> globals) {
        this.agents = agents;
        this.globals = globals;
        this.setup = setup;
        this.grid = grid;
        inits = setup.program().inits().stream()
                .filter(init -> !init.edges().isEmpty())
                .sorted(Comparator.comparingInt(init -> init.edges().size()))
                .toList();
    }

    /** After an init has changed the globals. */
    void forget() {
        cells.clear();
    }

    double value(int field, int[] position) {
        return inits.isEmpty()
                ? 0
                : cells.computeIfAbsent(Arrays.stream(position).boxed().toList(), key -> initialised(position))[field];
    }

    private double[] initialised(int[] position) {
        double[] values = new double[grid.fields()];
        CellInterpreter.Storage storage = new CellInterpreter.Storage() {
            @Override
            public double old(int field, int[] own) {
                return values[field];
            }

            @Override
            public double pending(int field, int[] own) {
                return values[field];
            }

            @Override
            public void assign(int field, int[] own, double value) {
                values[field] = value;
            }
        };
        CellInterpreter cell =
                new CellInterpreter(setup, grid, storage, agents, globals, 0, new RandomDraws(setup.seed(), 0, false));
        for (Program.Init init : inits) {
            if (init.edges().stream().allMatch(edge -> grid.isBeyond(position, edge))) {
                init.body().accept(cell.at(position));
            }
        }
        return values;
    }
}
