package dev.vitro.runtime.caos.blocks;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.runtime.caos.picture.LiveCells;
import dev.vitro.runtime.caos.picture.Raster;
import dev.vitro.runtime.caos.picture.Region;
import dev.vitro.runtime.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * A field as the blocks store it. Cells are read or painted by moving their bytes, which needs no kernel.
 *
 * @param painted refills the halos
 */
public record StoredCells(
        Plan plan,
        List<GridBlock> blocks,
        Downsampler downsampler,
        HostMemory onHost,
        int field,
        int parity,
        Runnable painted)
        implements LiveCells {

    /** The byte at which the element with a box's first cell lies. */
    public static long byteOf(Plan plan, GridBlock block, Plane plane, int parity, Box box) {
        int shift = plan.schedule().representation().shift();
        long element = (box.start(0) >> shift) - (block.origin(0) >> shift);
        for (int axis = 1; axis < box.rank(); axis++) {
            element += (box.start(axis) - block.origin(axis)) * plan.layout().pitch(axis);
        }
        return plan.layout().offset(plane, parity, 0)
                + element * plane.element().bytes();
    }

    @Override
    public Type type() {
        return plan.dataflow().fields().get(field).type();
    }

    @Override
    public Raster view(Region region) {
        if (!plan.layout().planesOf(field).isEmpty()) {
            return downsampler.view(blocks, field, parity, region);
        }
        float[] constant = new float[region.width() * region.height()];
        Arrays.fill(constant, range().lo());
        return new Raster(region, FloatBuffer.wrap(constant));
    }

    /** Appends the values of a box's cells, in the size of the field's type. */
    public void read(Box box, ByteBuffer into) {
        FieldReader reader = new FieldReader(plan, field, parity, onHost);
        for (GridBlock block : blocks) {
            box.meet(block.box()).ifPresent(part -> reader.read(block, part, box, into.slice()));
        }
        into.position(into.position() + (int) box.cells() * type().bytes());
    }

    @Override
    public void read(Box run, double[] into) {
        ByteBuffer values = ByteBuffer.allocate(run.extent(0) * type().bytes()).order(ByteOrder.LITTLE_ENDIAN);
        read(run, values);
        values.flip();
        Scalar held = Range.external(type());
        for (int i = 0; i < run.extent(0); i++) {
            into[i] = switch (held) {
                case DOUBLE -> values.getDouble();
                case FLOAT -> values.getFloat();
                case INT -> values.getInt();
                default -> values.get();
            };
        }
    }

    @Override
    public void paint(List<Box> runs, double value) {
        List<Plane> planes = plan.layout().planesOf(field);
        for (Box run : runs) {
            for (GridBlock block : blocks) {
                Optional<Box> part = run.meet(block.box());
                for (int nth = 0; part.isPresent() && nth < planes.size(); nth++) {
                    paint(block, part.get(), planes.get(nth), nth, value);
                }
            }
        }
        painted.run();
    }

    @Override
    public Range range() {
        return plan.dataflow().ranges().get(field);
    }

    /** Rewrites the elements of the field's nth plane that hold a part of a row. */
    private void paint(GridBlock block, Box part, Plane plane, int nth, double value) {
        int shift = plane.representation().shift();
        int first = part.start(0) >> shift << shift;
        int elements = plane.representation().elements(part.end(0) - first);
        ByteBuffer bytes =
                ByteBuffer.allocate(elements * plane.element().bytes()).order(ByteOrder.LITTLE_ENDIAN);
        long offset = byteOf(plan, block, plane, parity, part);
        block.cells().read(offset, bytes);
        long bit = (long) value - range().lo() >> range().shift() + nth & 1;
        for (int x = part.start(0) - first; x < part.end(0) - first; x++) {
            if (plane.representation() == Representation.PLANES) {
                int at = x / Byte.SIZE;
                bytes.put(at, (byte) (bytes.get(at) & ~(1 << x % Byte.SIZE) | bit << x % Byte.SIZE));
            } else {
                int at = x * plane.element().bytes();
                switch (plane.element()) {
                    case CHAR, UCHAR -> bytes.put(at, (byte) value);
                    case SHORT, USHORT -> bytes.putShort(at, (short) value);
                    case FLOAT -> bytes.putFloat(at, (float) value);
                    case DOUBLE -> bytes.putDouble(at, value);
                    default -> bytes.putInt(at, (int) value);
                }
            }
        }
        block.cells().write(offset, bytes);
    }
}
