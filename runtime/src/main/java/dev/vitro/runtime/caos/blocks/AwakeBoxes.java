package dev.vitro.runtime.caos.blocks;

import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.emit.TileMap;
import dev.vitro.kernels.caos.emit.Variables;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.QuietTiles;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import java.nio.ByteBuffer;
import java.util.List;

/** A block's map of {@link QuietTiles}, and the list of boxes that its device makes from it for the next launch. */
public final class AwakeBoxes {
    /** A sample takes one of so many tiles. A prime keeps them from lining up. */
    private static final int SPACING = 37;
    /** A work item surveys this many tiles side by side, so that it uses all of a cache line. */
    private static final int TILES_TOGETHER = 16;

    private final Plan plan;
    private final QuietTiles quiet;
    private final GridBlock block;
    private final KernelArguments arguments;
    private final TileMap layout;
    private final Buffer map;
    private final ByteBuffer number = Buffer.onHost(Integer.BYTES);

    AwakeBoxes(Plan plan, GridBlock block, KernelArguments arguments) {
        this.plan = plan;
        this.block = block;
        this.arguments = arguments;
        quiet = plan.quietTiles().orElseThrow();
        layout = TileMap.of(plan);
        map = block.workspace().queue().allocate(layout.bytes());
        map.fill(0, map.bytes(), 0);
        arguments.set(Variables.TILE_MAP, map).set(Variables.KEPT_AT, TileMap.UNKEPT);
        confine(false);
    }

    Buffer map() {
        return map;
    }

    /** Whether launches and surveys keep to the listed boxes from now on. */
    public void confine(boolean toList) {
        arguments.set(Variables.CONFINED, toList ? 1 : 0);
    }

    /** Lists the boxes anew, in the state that a launch has led to. The halos must be filled. */
    public void survey(LaunchState state) {
        survey(state, TILES_TOGETHER, 1);
    }

    /** Waits for an estimate of the share of all tiles in which cells stir. It spoils the list. */
    public double sample(LaunchState state) {
        survey(state, 1, SPACING);
        return (double) read(TileMap.STIRRED) / ((layout.tiles() - 1) / SPACING + 1);
    }

    /** Waits for the cost of the listed boxes, as a share of the whole block's. */
    public double work() {
        return (double) read(TileMap.WORK) / TileMap.ALL_WORK;
    }

    /** Launches an observer's kernel on the patches that have stirred since a time step, and gives its groups. */
    public int reduce(String kernel, int keptAt, LaunchState state) {
        arguments.set(Variables.KEPT_AT, keptAt);
        launch(kernel, quiet.totals().patch(), 1, state, 1);
        arguments.set(Variables.KEPT_AT, TileMap.UNKEPT);
        return plan.groups();
    }

    private void survey(LaunchState state, int together, int spacing) {
        launch(CaosKernels.SURVEY, quiet.tile(), together, state, spacing);
        block.workspace().kernel(CaosKernels.LIST).with(map).launch(1, 1);
    }

    private void launch(String kernel, List<Integer> sides, int together, LaunchState state, int steps) {
        int[] tile = sides.stream().mapToInt(Integer::intValue).toArray();
        tile[0] *= together;
        Workspace workspace = block.workspace();
        block.bind(block.box(), tile, workspace.scratch(), state, steps);
        block.launch(kernel, workspace.kernels().cells(), plan.groups());
    }

    private int read(int index) {
        map.read((long) index * Integer.BYTES, number.clear());
        return number.getInt(0);
    }
}
