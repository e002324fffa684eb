package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.AgentStream;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The plain loop that defines a sequential section: its agents, or the cells, take turns in the order of their lots. */
record SequentialSection(
        Stmt.Sequential section, GridShape grid, AgentStore agents, RandomDraws draws, CellInterpreter interpreter) {
    private record Lot<T>(long bits, T actor) {}

    void run() {
        if (section.kind().isPresent()) {
            Symbol.Kind kind = section.kind().get();
            for (AgentState agent : inOrder(agents.of(kind).stream(), AgentState::identity)) {
                if (agents.isAlive(agent)) {
                    turn(new AgentDecision(kind, agent));
                }
            }
        } else {
            for (int cell : inOrder(IntStream.range(0, grid.cells()).boxed(), number -> number)) {
                section.accept(interpreter.at(grid.position(cell)));
                agents.admitSpawned(cell);
            }
        }
        agents.endTurns();
    }

    private <T> List<T> inOrder(Stream<T> actors, ToLongFunction<T> drawer) {
        return actors.map(actor -> new Lot<>(draws.lot(section.site(), drawer.applyAsLong(actor), 0), actor))
                .sorted((a, b) -> Long.compareUnsigned(a.bits, b.bits))
                .map(Lot::actor)
                .toList();
    }

    private void turn(AgentDecision decision) {
        AgentState agent = decision.agent;
        section.accept(interpreter.as(decision));
        agents.admitSpawned(agent.identity());
        if (decision.dies) {
            agents.remove(decision.kind, agent);
        }
        if (agents.isAlive(agent)) {
            int[] target = decision.claimsAny ? emptyCell(decision.kind, agent) : decision.position;
            if (grid.number(target) >= 0
                    && (!decision.claims || agents.at(decision.kind, target).isEmpty())) {
                agents.move(decision.kind, agent, target);
            }
        }
    }

    /** Uniformly drawn, or the agent's own if none is empty. */
    private int[] emptyCell(Symbol.Kind kind, AgentState agent) {
        int empty = grid.cells() - agents.occupiedCells(kind);
        if (empty == 0) {
            return agent.position();
        }
        for (int round = 1; round <= AgentStream.CLAIM_TRIES; round++) {
            int[] cell = grid.position(below(grid.cells(), agent, round));
            if (agents.at(kind, cell).isEmpty()) {
                return cell;
            }
        }
        int skipped = below(empty, agent, AgentStream.CLAIM_TRIES + 1);
        return grid.position(agents.emptyCells(kind).skip(skipped).findFirst().orElseThrow());
    }

    private int below(int count, AgentState agent, int round) {
        return (int) Math.multiplyHigh(draws.lot(section.site(), agent.identity(), round) >>> 1, 2L * count);
    }
}
