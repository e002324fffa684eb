package dev.vitro.runtime.gamma.bulk;

import dev.vitro.kernels.gamma.bulk.RowFormat;
import dev.vitro.runtime.opencl.Buffer;
import java.util.Arrays;

/** Rows on the device, in segments that work items have filled. */
record Batch(RowFormat format, Buffer buffer, int[] firsts, int[] counts) {
    /** In one segment. */
    Batch(RowFormat format, Buffer buffer, int first, int count) {
        this(format, buffer, new int[] {first}, new int[] {count});
    }

    int size() {
        return Arrays.stream(counts).sum();
    }

    /** The same rows in one segment, which may lie in scratch memory. */
    Batch joined(BulkDevice device, BulkDevice.Scratch use) {
        if (counts.length == 1) {
            return this;
        }
        Buffer joined = device.scratch(use, format.bytes(size()));
        copy(device, joined, 0);
        return new Batch(format, joined, 0, size());
    }

    void copy(BulkDevice device, Buffer target, int first) {
        if (counts.length == 1 || size() == 0) {
            buffer.copy(format.bytes(firsts[0]), target, format.bytes(first), format.bytes(size()));
            return;
        }
        int[] segments = new int[2 * counts.length + 2];
        for (int segment = 0; segment < counts.length; segment++) {
            segments[2 * segment] = firsts[segment];
            segments[2 * segment + 3] = segments[2 * segment + 1] + counts[segment];
        }
        device.shared()
                .kernel("join_segments")
                .with(buffer)
                .with(device.write(BulkDevice.Scratch.COUNTS, segments))
                .with(counts.length)
                .with(format.width())
                .with(target)
                .with(first)
                .launchUpTo(counts.length, device.schedule.shareGroup());
    }
}
