package dev.vitro.runtime.caos.blocks;

import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.runtime.caos.picture.Cells;
import dev.vitro.runtime.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Copies a field's planes to the host, and widens the values there to the field's own type. It needs no kernel. */
final class FieldReader {
    /** Bit planes are decoded a byte at a time, from two, and a row's last byte may be the buffer's. */
    private static final int SLACK = 1;

    private final Plan plan;
    private final List<Plane> planes;
    private final Range range;
    private final int size;
    private final int parity;
    private final HostMemory onHost;
    private final ByteBuffer codes = ByteBuffer.allocate(Cells.RUN).order(ByteOrder.LITTLE_ENDIAN);
    private final int[] values = new int[Cells.RUN];

    FieldReader(Plan plan, int field, int parity, HostMemory onHost) {
        this.plan = plan;
        this.parity = parity;
        this.onHost = onHost;
        planes = plan.layout().planesOf(field);
        range = plan.dataflow().ranges().get(field);
        size = plan.dataflow().fields().get(field).type().bytes();
    }

    /** Writes the values of the part of a box that lies in a block, at their places among the box's. */
    void read(GridBlock block, Box part, Box box, ByteBuffer into) {
        Box last = part;
        for (int axis = 0; axis < part.rank(); axis++) {
            last = last.along(axis, part.end(axis) - 1, 1);
        }
        long span = planes.isEmpty()
                ? 0
                : distance(block, part, last) + planes.get(0).element().bytes() + SLACK;
        if (span * planes.size() > Staging.BYTES) {
            part.slabs((part.cells() + 1) / 2).forEach(slab -> read(block, slab, box, into));
            return;
        }
        ByteBuffer stored = onHost.of((int) span * planes.size());
        for (int i = 0; i < planes.size(); i++) {
            long first = StoredCells.byteOf(plan, block, planes.get(i), parity, part);
            block.cells().read(first, stored.slice(i * (int) span, (int) span));
        }
        for (Box run : Cells.runs(part)) {
            int from = planes.isEmpty() ? 0 : (int) distance(block, part, run);
            ByteBuffer target = into.slice((int) box.cellsBefore(run) * size, run.extent(0) * size)
                    .order(ByteOrder.LITTLE_ENDIAN);
            if (!planes.isEmpty() && planes.get(0).representation() == Representation.ARRAYS) {
                widen(stored, from, target);
            } else {
                decode(stored, (int) span, (long) from * Byte.SIZE + run.start(0) % Integer.SIZE, target);
            }
        }
    }

    /** The bytes from the element with one box's first cell to that with another's. */
    private long distance(GridBlock block, Box from, Box to) {
        return StoredCells.byteOf(plan, block, planes.get(0), parity, to)
                - StoredCells.byteOf(plan, block, planes.get(0), parity, from);
    }

    private void widen(ByteBuffer stored, int from, ByteBuffer target) {
        Scalar element = planes.get(0).element();
        if (element.bytes() == size) {
            target.put(0, stored, from, target.capacity());
            return;
        }
        int count = target.capacity() / size;
        int mask = element == Scalar.UCHAR ? 0xFF : element == Scalar.USHORT ? 0xFFFF : -1;
        for (int i = 0; i < count; i++) {
            values[i] = mask & (element.bytes() == 1 ? stored.get(from + i) : stored.getShort(from + 2 * i));
        }
        target.asIntBuffer().put(values, 0, count);
    }

    /** Gathers eight planes at a time into a byte for each cell. A field of one value has no planes. */
    private void decode(ByteBuffer stored, int span, long firstBit, ByteBuffer target) {
        int count = target.capacity() / size;
        if (size == 1) {
            gather(stored, span, firstBit, 0, count, range.lo());
            target.put(0, codes, 0, count);
            return;
        }
        Arrays.fill(values, 0, count, (int) range.lo());
        for (int low = 0; low < planes.size(); low += Byte.SIZE) {
            gather(stored, span, firstBit, low, count, 0);
            for (int i = 0; i < count; i++) {
                values[i] += (codes.get(i) & 0xFF) << low + range.shift();
            }
        }
        target.asIntBuffer().put(values, 0, count);
    }

    private void gather(ByteBuffer stored, int span, long firstBit, int low, int count, long least) {
        long ones = 0x0101010101010101L;
        int high = Math.min(planes.size(), low + Byte.SIZE);
        for (int cell = 0; cell < count; cell += Byte.SIZE) {
            long eight = least * ones;
            for (int plane = low; plane < high; plane++) {
                long bits = stored.getShort(plane * span + (int) (firstBit + cell >> 3)) >> (firstBit & 7) & 0xFF;
                // Byte k keeps bit k of its copy, and the sum carries that to the byte's top.
                eight |= ((bits * ones & 0x8040201008040201L) + 0x7F * ones >> 7 & ones) << plane - low;
            }
            codes.putLong(cell, eight);
        }
    }
}
