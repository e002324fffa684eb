package dev.vitro.runtime.caos.blocks;

import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.emit.TileMap;
import dev.vitro.kernels.caos.emit.Variables;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.QuietTiles;
import dev.vitro.kernels.caos.plan.SparsePhase;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import java.nio.ByteBuffer;

/** A block's map of {@link QuietTiles}, which its device keeps up to date, and the launches that use it. */
public final class AwakeTiles {
    private final Plan plan;
    private final QuietTiles quiet;
    private final GridBlock block;
    private final KernelArguments arguments;
    private final TileMap layout;
    private final Buffer map;
    private final ByteBuffer tallies;

    AwakeTiles(Plan plan, GridBlock block, KernelArguments arguments) {
        this.plan = plan;
        this.block = block;
        this.arguments = arguments;
        quiet = plan.quietTiles().orElseThrow();
        layout = TileMap.of(plan);
        map = block.workspace().queue().allocate(layout.bytes());
        map.fill(0, map.bytes(), 0);
        tallies = Buffer.onHost(Integer.BYTES * TileMap.TALLY * layout.bands());
        arguments.set(Variables.TILE_MAP, map).set(Variables.KEPT_AT, TileMap.VOID);
    }

    /** For the next two time steps, after which both copies of each plane hold what the map takes them to. */
    public void wakeAll() {
        map.fill(Integer.BYTES * layout.firstTally(), Integer.BYTES * (layout.firstList() - layout.firstTally()), -1);
    }

    /** Only a launch in lockstep may make several time steps. */
    public void advance(SparsePhase phase, LaunchState state, int steps) {
        int groups = plan.schedule().threading().grain(layout.bands(), groups(layout.tiles()));
        if (quiet.isInLockstep()) {
            map.fill(0, Integer.BYTES * layout.firstTally(), 0);
            groups = block.workspace().queue().waitingThreads(groups);
        }
        launch(phase.kernel(), state, steps, groups);
    }

    /** Waits for the share of all rows that the sparse time step before this state has swept. */
    public double swept(LaunchState state) {
        map.read(Integer.BYTES * layout.firstTally(state.timestep() - 1), tallies.clear());
        long rows = 0;
        for (int band = 0; band < layout.bands(); band++) {
            rows += Math.max(0, tallies.getInt(Integer.BYTES * (band * TileMap.TALLY + TileMap.SWEPT_ROWS)));
        }
        return (double) rows
                / layout.tiles()
                / quiet.tiles().sides().get(plan.dataflow().rowAxis());
    }

    /** Waits for an estimate of the share of all rows that the dense launch before this state has changed. */
    public double sample(LaunchState state) {
        map.fill(0, Integer.BYTES, 0);
        launch(
                CaosKernels.SAMPLE,
                state,
                1,
                groups((TileMap.SAMPLES - 1) / plan.schedule().groupSize() + 1));
        map.read(0, tallies.clear().limit(Integer.BYTES));
        return (double) tallies.getInt(0) / TileMap.SAMPLES;
    }

    /** Reduces for an observer the patches that have stirred since a time step, and gives the number of groups. */
    public int reduce(int measure, int keptAt, LaunchState state) {
        arguments.set(Variables.KEPT_AT, keptAt);
        launch(CaosKernels.keptMeasure(measure), state, 1, groups(layout.patches()));
        return groups(layout.patches());
    }

    private int groups(long wanted) {
        return (int) Math.min(wanted, plan.groups());
    }

    private void launch(String kernel, LaunchState state, int steps, int groups) {
        int[] tile = quiet.tiles().sides().stream().mapToInt(side -> side).toArray();
        block.bind(block.box(), tile, block.workspace().scratch(), state, steps);
        block.launch(kernel, block.workspace().kernels().cells(), groups);
    }
}
