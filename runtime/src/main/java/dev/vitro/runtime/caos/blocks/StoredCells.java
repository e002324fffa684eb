package dev.vitro.runtime.caos.blocks;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.caos.plan.Scalar;
import dev.vitro.runtime.caos.picture.LiveCells;
import dev.vitro.runtime.caos.picture.Raster;
import dev.vitro.runtime.caos.picture.Region;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * A field as the blocks store it. A few cells are read or painted by moving their bytes, which needs no kernel.
 *
 * @param painted refills the halos
 */
public record StoredCells(
        Plan plan, List<GridBlock> blocks, Downsampler downsampler, int field, int parity, Runnable painted)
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

    @Override
    public void read(Box run, double[] into) {
        Arrays.fill(into, 0, run.extent(0), range().lo());
        for (RowCopy copy : copies(run)) {
            for (int x = copy.box.start(0); x < copy.box.end(0); x++) {
                int at = x - run.start(0);
                into[at] = isSliced() ? into[at] + (copy.bit(x) << copy.nth + range().shift()) : copy.value(x);
            }
        }
    }

    @Override
    public void paint(List<Box> runs, double value) {
        long code = (long) value - range().lo() >> range().shift();
        for (Box run : runs) {
            for (RowCopy copy : copies(run)) {
                for (int x = copy.box.start(0); x < copy.box.end(0); x++) {
                    if (isSliced()) {
                        copy.setBit(x, code >> copy.nth & 1);
                    } else {
                        copy.setValue(x, value);
                    }
                }
                copy.block.cells().write(copy.offset, copy.bytes);
            }
        }
        painted.run();
    }

    @Override
    public Range range() {
        return plan.dataflow().ranges().get(field);
    }

    private boolean isSliced() {
        return plan.schedule().representation() == Representation.PLANES;
    }

    private List<RowCopy> copies(Box run) {
        int shift = plan.schedule().representation().shift();
        List<Plane> planes = plan.layout().planesOf(field);
        List<RowCopy> copies = new ArrayList<>();
        for (GridBlock block : blocks) {
            Optional<Box> part = run.meet(block.box());
            for (int nth = 0; part.isPresent() && nth < planes.size(); nth++) {
                Plane plane = planes.get(nth);
                int elements = (part.get().end(0) - 1 >> shift) - (part.get().start(0) >> shift) + 1;
                ByteBuffer bytes =
                        ByteBuffer.allocate(elements * plane.element().bytes()).order(ByteOrder.LITTLE_ENDIAN);
                long offset = byteOf(plan, block, plane, parity, part.get());
                block.cells().read(offset, bytes);
                copies.add(new RowCopy(block, part.get(), nth, plane.element(), offset, bytes));
            }
        }
        return copies;
    }

    /** A copy of the elements of the field's nth plane that hold a part of a row. */
    private record RowCopy(GridBlock block, Box box, int nth, Scalar element, long offset, ByteBuffer bytes) {
        long bit(int x) {
            return bytes.get(byteWith(x)) >> x % Byte.SIZE & 1;
        }

        void setBit(int x, long bit) {
            bytes.put(byteWith(x), (byte) (bytes.get(byteWith(x)) ^ (bit(x) ^ bit) << x % Byte.SIZE));
        }

        private int byteWith(int x) {
            return (x - (box.start(0) & -Integer.SIZE)) / Byte.SIZE;
        }

        double value(int x) {
            int at = (x - box.start(0)) * element.bytes();
            return switch (element) {
                case CHAR -> bytes.get(at);
                case UCHAR -> Byte.toUnsignedInt(bytes.get(at));
                case SHORT -> bytes.getShort(at);
                case USHORT -> bytes.getChar(at);
                case FLOAT -> bytes.getFloat(at);
                case DOUBLE -> bytes.getDouble(at);
                default -> bytes.getInt(at);
            };
        }

        void setValue(int x, double value) {
            int at = (x - box.start(0)) * element.bytes();
            switch (element) {
                case CHAR, UCHAR -> bytes.put(at, (byte) value);
                case SHORT, USHORT -> bytes.putShort(at, (short) value);
                case FLOAT -> bytes.putFloat(at, (float) value);
                case DOUBLE -> bytes.putDouble(at, value);
                default -> bytes.putInt(at, (int) value);
            }
        }
    }
}
