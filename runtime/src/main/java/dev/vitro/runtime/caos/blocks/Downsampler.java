package dev.vitro.runtime.caos.blocks;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.ViewKernel;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Threading;
import dev.vitro.runtime.caos.picture.Pooling;
import dev.vitro.runtime.caos.picture.Raster;
import dev.vitro.runtime.caos.picture.Region;
import dev.vitro.runtime.opencl.HostMemory;
import dev.vitro.runtime.opencl.Kernel;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reduces a field to a picture's resolution on the devices, so that only the pixels leave them. */
public final class Downsampler {
    /** The cells of a row that a CPU's work item takes. */
    private static final int CPU_SPAN = 8192;

    private record Key(Workspace workspace, ViewKernel kernel) {}

    private final Plan plan;
    private final Map<Key, Kernel> kernels = new HashMap<>();
    private final HostMemory onHost = new HostMemory();

    public Downsampler(Plan plan) {
        this.plan = plan;
    }

    /** Of a field that is stored. */
    Raster view(List<GridBlock> blocks, int field, int parity, Region region) {
        Type type = plan.dataflow().fields().get(field).type();
        List<GridBlock> met = blocks.stream()
                .filter(block -> block.box().meet(region.box()).isPresent())
                .toList();
        if (met.size() == 1) {
            ViewKernel.Result result =
                    Pooling.takesGreatest(type) ? ViewKernel.Result.GREATEST : ViewKernel.Result.POOLED;
            launch(met.get(0), field, parity, region, result);
            float[] values = new float[region.width() * region.height()];
            fetch(met.get(0), values.length).get(values);
            return new Raster(region, FloatBuffer.wrap(values));
        }
        Pooling pooling = new Pooling(region);
        for (GridBlock block : met) {
            Region part = launch(block, field, parity, region, ViewKernel.Result.PARTS);
            FloatBuffer values = fetch(block, 3 * part.width() * part.height());
            int left = part.box().start(0) - region.box().start(0) >> region.shift();
            int top = part.box().start(1) - region.box().start(1) >> region.shift();
            int width = part.width();
            for (int y = 0; y < part.height(); y++) {
                int row = (top + y) * region.width() + left;
                for (int x = 0; x < width; x++) {
                    pooling.add(row + x, values.get(), values.get(), values.get());
                }
            }
        }
        return pooling.finish(type);
    }

    /** Gives the pixels that the block has a part in. */
    private Region launch(GridBlock block, int field, int parity, Region region, ViewKernel.Result result) {
        Box box = region.box().meet(block.box()).orElseThrow();
        Region part = Region.around(box, region.shift());
        ViewKernel view = ViewKernel.of(plan, field);
        Layout layout = plan.layout();
        List<Plane> planes = layout.planesOf(field);
        Plane first = planes.get(0);
        Threading threading = plan.schedule().threading();
        int span = Math.max(1 << region.shift(), threading.grain(CPU_SPAN, view.chunk()));
        Range range = plan.dataflow().ranges().get(field);
        long floats = (long) part.width() * part.height() * (result == ViewKernel.Result.PARTS ? 3 : 1);
        Kernel kernel = kernels.computeIfAbsent(
                new Key(block.workspace(), view),
                unused -> block.workspace().queue().build(view.source(), "").kernel(ViewKernel.NAME));
        kernel.with(block.cells())
                .with(block.workspace().staging(floats * Float.BYTES))
                .with(StoredCells.byteOf(
                        plan, block, first, parity, box.along(0, 0, 1).along(1, 0, 1)))
                .with(layout.pitch(1) * first.element().bytes())
                .with(planes.size() > 1 ? layout.offset(planes.get(1), parity, 0) - layout.offset(first, parity, 0) : 0)
                .with(box.start(0))
                .with(box.end(0))
                .with(box.start(1))
                .with(box.end(1))
                .with(region.shift())
                .with(span)
                .with((int) range.lo())
                .with(1L << range.shift())
                .with(result.ordinal());
        long spans = (box.end(0) - 1) / span - box.start(0) / span + 1;
        kernel.launchUpTo(spans * part.height(), plan.schedule().groupSize());
        return part;
    }

    private FloatBuffer fetch(GridBlock block, int floats) {
        int bytes = floats * Float.BYTES;
        ByteBuffer fetched = onHost.of(bytes);
        block.workspace().staging(bytes).read(0, fetched);
        return fetched.asFloatBuffer();
    }
}
