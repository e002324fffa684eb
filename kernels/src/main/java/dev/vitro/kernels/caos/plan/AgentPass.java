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
public record AgentPass(Section section, boolean isInit, int number, List<Symbol.Kind> born, Mode mode) {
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
        double births = mostBirths(section.flow(), born);
        Mode mode = Mode.IN_PLACE;
        if (section.conduct().isPresent()) {
            AgentUpdate update = section.conduct().get();
            if (births == 0 ? update.mayDie() : births == 1 && born.contains(update.kind())) {
                mode = Mode.STAGED;
            } else if (update.mayDie() || readsWhatItWrites(section.flow(), update)) {
                mode = Mode.REWRITTEN;
            }
        }
        return new AgentPass(section, isInit, number, List.copyOf(born), mode);
    }

    /** The kind whose behaviour it is; absent if it is the cells'. */
    public Optional<Symbol.Kind> actor() {
        return section.conduct().map(AgentUpdate::kind);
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
        return section.conduct().filter(AgentUpdate::mayDie).isPresent();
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

    private static double mostBirths(Flow flow, Set<Symbol.Kind> kinds) {
        double births = 0;
        for (Action action : flow.actions()) {
            if (action instanceof Action.Loop loop) {
                births += (loop.turn().range().hi() + 1.0) * mostBirths(loop.body(), kinds);
            } else if (action instanceof Action.Spawn spawn) {
                kinds.add(spawn.kind());
                births++;
            }
        }
        return births;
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
