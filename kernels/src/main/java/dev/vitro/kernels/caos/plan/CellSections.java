package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The behaviours that a {@link Schedule} computes: the cells' that meet no agents, though they may count them.
 *
 * @param single a pass for each
 * @param runs a pass for each unbroken sequence of them
 * @param fused the runs, cut where fusing them would read a bin in a tile's margin, for which its halo is too shallow
 * @param withGlobals the whole time step, if it has global sections and nothing else but these
 */
record CellSections(List<Pass> single, List<Pass> runs, List<Pass> fused, Optional<Pass> withGlobals) {
    static CellSections of(Dataflow dataflow) {
        List<Section> all = dataflow.behaviours();
        CellSections sections = new CellSections(
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                Optional.of(new Pass(0, all)).filter(whole -> dataflow.changesGlobals() && !dataflow.interacts()));
        for (int first = 0, end = 0; first < all.size(); first = ++end) {
            while (end < all.size() && all.get(end).isScheduled()) {
                end++;
            }
            if (end > first) {
                sections.add(new Pass(first, all.subList(first, end)), dataflow);
            }
        }
        return sections;
    }

    /** The farthest that a change spreads in a fused pass, along each axis. */
    List<Integer> reach(int rank) {
        List<Integer> reach = new ArrayList<>();
        for (int axis = 0; axis < rank; axis++) {
            int farthest = 0;
            for (Pass pass : fused) {
                farthest = Math.max(farthest, pass.reach(axis));
            }
            reach.add(farthest);
        }
        return reach;
    }

    private void add(Pass run, Dataflow dataflow) {
        runs.add(run);
        single.addAll(run.split());
        int place = fused.size();
        int end = run.sections().size();
        for (int cut = end - 1; cut > 0 && dataflow.hasAgents(); cut--) {
            if (readsBin(run.sections().get(cut - 1), dataflow)
                    && run.part(cut, end).readsNeighbours()) {
                fused.add(place, run.part(cut, end));
                end = cut;
            }
        }
        fused.add(place, run.part(0, end));
    }

    private static boolean readsBin(Section section, Dataflow dataflow) {
        int declared = Field.of(dataflow.setup().program()).size();
        return section.flow().loads().stream().anyMatch(load -> load.field() >= declared);
    }
}
