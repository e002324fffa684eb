package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.caos.graph.VisitOrder;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** How the {@link Bin}s of a program are kept. */
public final class Binning {
    /** On no more cores than this, it is cheaper for each to read every agent's position than to use atomic operations. */
    private static final int MOST_SLICES = 16;

    private final Set<Bin> kept = new LinkedHashSet<>();
    private final Set<Bin> sliced = new HashSet<>();
    private final Set<Bin> mirrored = new HashSet<>();
    private final Set<Integer> splitFields = new HashSet<>();
    private final Set<Symbol.Kind> countedByLists = new HashSet<>();
    private final Set<Symbol.Kind> sorted = new HashSet<>();
    private final Set<Symbol.Kind> ringed = new HashSet<>();

    private final boolean slicesRows;

    Binning(Dataflow dataflow, Target target, boolean isWhole) {
        boolean slices = target.threading() == Threading.CPU && target.device().computeUnits() <= MOST_SLICES;
        Program program = dataflow.setup().program();
        Shape shape = dataflow.shape();
        slicesRows = program.rank() > 1;
        for (Bin bin : Bin.of(program)) {
            long most = dataflow.ranges().get(bin.field(program)).hi();
            if (most > 0) {
                kept.add(bin);
            }
            if (most > 1 && slices) {
                sliced.add(bin);
                if (!bin.lists()) {
                    splitFields.add(bin.field(program));
                }
            }
            if (isWhole
                    && IntStream.range(0, shape.rank())
                            .anyMatch(axis -> shape.isCyclic(axis) && dataflow.reach(bin, axis) > 0)) {
                mirrored.add(bin);
            }
        }
        for (Symbol.Kind kind : program.kinds()) {
            int lists = new Bin(kind, true).field(program);
            boolean counted =
                    dataflow.ranges().get(new Bin(kind, false).field(program)).hi() > 1
                            && dataflow.readers().stream()
                                    .flatMap(flow -> flow.loads().stream())
                                    .anyMatch(load -> load.field() == lists);
            if (counted) {
                countedByLists.add(kind);
            }
            if (counted && !slices || VisitOrder.matters(dataflow, kind)) {
                sorted.add(kind);
            } else if (slices && visitOnlyTheirOwnCell(dataflow, kind)) {
                ringed.add(kind);
            }
        }
    }

    private static boolean visitOnlyTheirOwnCell(Dataflow dataflow, Symbol.Kind kind) {
        int lists = new Bin(kind, true).field(dataflow.setup().program());
        List<Flow> own = dataflow.behaviours().stream()
                .filter(section -> section.agentUpdate()
                        .filter(agentUpdate -> agentUpdate.kind() == kind)
                        .isPresent())
                .map(Section::flow)
                .toList();
        return dataflow.readers().stream()
                .allMatch(flow -> flow.loads().stream()
                        .filter(load -> load.field() == lists)
                        .allMatch(load ->
                                own.contains(flow) && load.offset().stream().allMatch(along -> along == 0)));
    }

    /** Those that are kept at all. */
    public List<Bin> bins() {
        return List.copyOf(kept);
    }

    /** Whether each core fills a slice of the block, without atomic operations. */
    public boolean isSliced(Bin bin) {
        return sliced.contains(bin);
    }

    /** Whether each slice of a count can be wiped by the work item that fills it, in the same launch. */
    public boolean wipesItself(Bin bin) {
        return slicesRows && !bin.lists() && isSliced(bin) && !isMirrored(bin);
    }

    /** Whether the bin's own kernels fill its halos. */
    public boolean isMirrored(Bin bin) {
        return mirrored.contains(bin);
    }

    /**
     * The counts that are the sum of two planes: the lowest byte, and the rest. Nothing touches the rest until some
     * cell of the block has held 256 agents, which spares most programs three quarters of the traffic.
     */
    public Set<Integer> splitFields() {
        return splitFields;
    }

    /** Whether the kernels that fill a kind's lists also count them, which spares a pass or an atomic operation. */
    public boolean countsByLists(Symbol.Kind kind) {
        return countedByLists.contains(kind);
    }

    /**
     * Whether a kind's lists are rings. Its agents are then the only ones to read them, on their own cells and in any
     * order, so each can start from itself and spare the cache miss for the head.
     */
    public boolean hasRings(Symbol.Kind kind) {
        return ringed.contains(kind);
    }

    /** Whether a kind's lists are put in order of identity. Unless they are sliced, that is also where they are counted. */
    public boolean sorts(Symbol.Kind kind) {
        return sorted.contains(kind);
    }
}
