package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.AgentStream;
import dev.vitro.kernels.caos.RandomStream;
import java.util.ArrayList;
import java.util.List;

/** The random draws of one section at one time step, for each cell or agent in turn. */
final class RandomDraws {
    private static final int SCALE = 1 << RandomStream.DIGITS;

    private final RandomStream cellStream;
    private final int timestep;
    private final boolean usesAgentStream;

    /** The turn of each enclosing loop, outermost first, apart from those in the salt. */
    private final List<Integer> turns = new ArrayList<>();

    private int salt;
    private int[] cell;
    private long drawer;

    /** A section that involves agents draws from the {@link AgentStream}, even for its cells. */
    RandomDraws(long seed, int timestep, boolean usesAgentStream) {
        cellStream = new RandomStream(seed);
        this.timestep = timestep;
        this.usesAgentStream = usesAgentStream;
    }

    void forCell(int[] position) {
        cell = position;
        drawer = AgentStream.drawerAt(position);
    }

    void forAgent(AgentState agent) {
        drawer = agent.identity();
    }

    /** Runs a turn of a loop whose turns are part of a draw's place. */
    void inTurn(int turn, Runnable body) {
        turns.add(turn);
        body.run();
        turns.remove(turns.size() - 1);
    }

    /** Runs a turn of a loop over agents, or of one that spawns them. */
    void inSaltedTurn(int turn, Runnable body) {
        int outer = salt;
        salt = outer * AgentStream.SALT_MULTIPLIER + turn + 1;
        body.run();
        salt = outer;
    }

    boolean chance(int site, double probability) {
        return usesAgentStream
                ? digits(site) < (int) (probability * SCALE)
                : cellStream.chance(place(site), cell, timestep, probability);
    }

    int pick(int site, int count) {
        return usesAgentStream
                ? (int) ((long) digits(site) * count >> RandomStream.DIGITS)
                : cellStream.pick(place(site), cell, timestep, count);
    }

    double sample(Expr.Sample sample) {
        long place = place(sample.site());
        Type type = sample.type();
        return switch (sample.distribution()) {
            case UNIFORM ->
                usesAgentStream ? agentStream().uniform(place, type) : cellStream.uniform(place, cell, timestep, type);
            case NORMAL ->
                usesAgentStream ? agentStream().normal(place, type) : cellStream.normal(place, cell, timestep, type);
        };
    }

    /** Bits that differ for every drawer: an agent's identity, or a cell's number. */
    long lot(int site, long of, int round) {
        return new AgentStream(cellStream.key(), of, timestep, round).bits(place(site));
    }

    /** A {@code pick} takes the cells with the least. */
    long lot(int site, int[] position) {
        forCell(position);
        return agentStream().bits(place(site));
    }

    private int digits(int site) {
        return agentStream().digits(place(site));
    }

    private AgentStream agentStream() {
        return new AgentStream(cellStream.key(), drawer, timestep, salt);
    }

    private long place(int site) {
        return RandomStream.place(site, turns);
    }
}
