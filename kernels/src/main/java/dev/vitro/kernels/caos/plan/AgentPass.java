package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.graph.Action;
import dev.vitro.kernels.caos.graph.AgentOp;
import dev.vitro.kernels.caos.graph.AgentUpdate;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Section;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * A section that meets agents, as launches.
 *
 * @param number its position among the behaviours, or among the inits
 * @param born the kinds that it spawns
 */
public record AgentPass(
        Section section, boolean isInit, int number, List<Symbol.Kind> born, Optional<Giving> giving, Mode mode) {
    /**
     * Where the agents that run it end up. A work item learns where to write from a prefix sum of all items' tallies.
     * Unless it is staged, a section that changes how many agents there are is first run for those tallies alone, and
     * its children go to the ends of their tables.
     */
    public enum Mode {
        /** They stay in their rows. */
        IN_PLACE,
        /** The survivors go to the spare table, which takes over. */
        REWRITTEN,
        /**
         * Each work item writes its survivors and their children to a range of the spare table that is sure to hold
         * them, and a second launch closes the gaps. The code runs once, and a child lies beside its parent, so
         * neighbours in the table stay neighbours on the grid. A child has the complement of its parent's identity
         * until it is numbered.
         */
        STAGED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    public static AgentPass of(Section section, boolean isInit, int number) {
        Set<Symbol.Kind> born = new TreeSet<>(Comparator.comparingInt(Symbol.Kind::number));
        for (Action action : section.flow().allActions()) {
            if (action instanceof Action.Spawn spawn) {
                born.add(spawn.kind());
            }
        }
        double births = most(section.flow(), Action.Spawn.class);
        Optional<Giving> giving = Giving.of(section.flow());
        Mode mode = Mode.IN_PLACE;
        if (section.agentUpdate().isPresent()) {
            AgentUpdate update = section.agentUpdate().get();
            // A gift finds its receiver by a row, which the section must know when it stores the agent.
            boolean needsRows =
                    giving.filter(gifts -> gifts.reaches(update.kind())).isPresent();
            if (!needsRows && (births == 0 ? update.mayDie() : births == 1 && born.contains(update.kind()))) {
                mode = Mode.STAGED;
            } else if (update.mayDie() || readsWhatItWrites(section.flow(), update)) {
                mode = Mode.REWRITTEN;
            }
        }
        return new AgentPass(section, isInit, number, List.copyOf(born), giving, mode);
    }

    /** The kind whose behaviour it is; absent if it is the cells'. */
    public Optional<Symbol.Kind> actor() {
        return section.agentUpdate().map(AgentUpdate::kind);
    }

    public boolean isStaged() {
        return mode == Mode.STAGED;
    }

    public boolean rewrites() {
        return mode != Mode.IN_PLACE;
    }

    public String gatherKernel() {
        return kernel() + "_gather";
    }

    public String kernel() {
        return Pass.kernel(isInit, number);
    }

    public String tallyKernel() {
        return kernel() + "_tally";
    }

    public String commitKernel() {
        return kernel() + "_commit";
    }

    public String awardKernel() {
        return kernel() + "_award";
    }

    public boolean kills() {
        return section.agentUpdate().filter(AgentUpdate::mayDie).isPresent();
    }

    /** The kinds whose numbers it may change, those that it spawns being first. */
    public List<Symbol.Kind> resized() {
        List<Symbol.Kind> kinds = new ArrayList<>(born);
        actor().filter(kind -> kills() && !born.contains(kind)).ifPresent(kinds::add);
        return kinds;
    }

    /** The sums that are kept for each work item: the births of each kind, and then any survivors, with their children if it is staged. */
    public int tallies() {
        return born.size() + (kills() || isStaged() ? 1 : 0);
    }

    public boolean givesTo(Symbol.Kind kind) {
        return giving.filter(gifts -> gifts.reaches(kind)).isPresent();
    }

    /** Whether it assigns a field of the cells or gives to it. */
    boolean changes(int field) {
        return section.fields().contains(field)
                || giving.filter(gifts -> gifts.reaches(field)).isPresent();
    }

    /** Whether it notes the row to which each agent goes, or 0 if it dies, for the gifts to follow. */
    public boolean forwardsRows() {
        return kills() && givesTo(actor().orElseThrow());
    }

    public boolean claimsAny() {
        return section.agentUpdate().filter(update -> !update.claimsAny().is(0)).isPresent();
    }

    /** The most actions of a type that one cell or agent performs. */
    static double most(Flow flow, Class<? extends Action> type) {
        double most = 0;
        for (Action action : flow.actions()) {
            if (action instanceof Action.Loop loop) {
                most += (loop.turn().range().hi() + 1.0) * most(loop.body(), type);
            } else if (type.isInstance(action)) {
                most++;
            }
        }
        return most;
    }

    /** Whether agents read a value of others of their kind that the section also assigns, which rules out an update in place. */
    private static boolean readsWhatItWrites(Flow flow, AgentUpdate update) {
        return flow.nodes().stream()
                .anyMatch(node -> node.op() instanceof AgentOp.Member member
                        && member.kind() == update.kind()
                        && update.values().containsKey(member.value())
                        && !(node.operand(0).op() == Op.Given.SELF));
    }
}
