package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.graph.Action;
import dev.vitro.kernels.caos.graph.AgentOp;
import dev.vitro.kernels.caos.graph.Conduct;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Section;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * A section that meets agents, as launches. If it changes how many agents there are, a first launch tallies, for each
 * work item, those that survive and those of each kind that are born. After a prefix sum the second launch knows where
 * to write them, so they stay in the order of their identities.
 *
 * @param number its position among the behaviours, or among the inits
 */
public record AgentPass(Section section, boolean isInit, int number, List<Symbol.Kind> born, boolean rewrites) {
    public static AgentPass of(Section section, boolean isInit, int number) {
        Set<Symbol.Kind> born = new TreeSet<>(Comparator.comparingInt(Symbol.Kind::number));
        mostBirths(section.flow(), born);
        boolean rewrites = section.conduct()
                .filter(conduct -> conduct.mayDie() || readsWhatItWrites(section.flow(), conduct))
                .isPresent();
        return new AgentPass(section, isInit, number, List.copyOf(born), rewrites);
    }

    public String kernel() {
        return (isInit ? "vitro_init_" : "vitro_behaviour_") + number;
    }

    public String tallyKernel() {
        return kernel() + "_tally";
    }

    public String awardKernel() {
        return kernel() + "_award";
    }

    public boolean kills() {
        return section.conduct().filter(Conduct::mayDie).isPresent();
    }

    /** The sums that are kept for each work item: the births of each kind, and then any survivors. */
    public int tallies() {
        return born.size() + (kills() ? 1 : 0);
    }

    /** The most children of one cell or agent. */
    public double mostBirths() {
        return mostBirths(section.flow(), new HashSet<>());
    }

    private static double mostBirths(Flow flow, Set<Symbol.Kind> kinds) {
        double births = 0;
        for (Action action : flow.actions()) {
            if (action instanceof Action.Loop loop) {
                births += (loop.turn().range().hi() + 1.0) * mostBirths(loop.body(), kinds);
            } else {
                kinds.add(((Action.Spawn) action).kind());
                births++;
            }
        }
        return births;
    }

    /** Whether agents read a value of their fellows that the section also assigns, which rules out an update in place. */
    private static boolean readsWhatItWrites(Flow flow, Conduct conduct) {
        return flow.nodes().stream()
                .anyMatch(node -> node.op() instanceof AgentOp.Member member
                        && member.kind() == conduct.kind()
                        && conduct.values().containsKey(member.value())
                        && !(node.operand(0).op() instanceof AgentOp.Self));
    }
}
