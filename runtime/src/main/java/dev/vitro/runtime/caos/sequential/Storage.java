package dev.vitro.runtime.caos.sequential;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.runtime.caos.agents.GrowingBuffer;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;

/** A buffer that grows as a window needs it to, and loses its contents when it does. Other sections may use it too. */
final class Storage {
    private final GrowingBuffer memory;
    private final long most;
    private final Span section;
    private List<Integer> held = List.of();

    /** The span is where a need for more than the most is reported. */
    Storage(GrowingBuffer memory, long most, Span section) {
        this.memory = memory;
        this.most = most;
        this.section = section;
    }

    static VitroException tooLarge(Span section, String need) {
        return VitroException.failed(
                Diagnostic.error(section, "this sequential section needs " + need + " for one part of the grid")
                        .withHelp(
                                "cut the grid into more parts with --psizes, which helps if its reach is bounded, or make the model smaller"));
    }

    Buffer buffer() {
        return memory.of(0);
    }

    Buffer reserve(long bytes) {
        if (bytes > most) {
            throw tooLarge(
                    section,
                    String.format(Locale.ROOT, "%,d MB in one piece, more than the device allows,", bytes / 1_000_000));
        }
        return memory.of(bytes);
    }

    /** At least so many bytes, each with this value. */
    Buffer filled(long bytes, int value) {
        long whole = Layout.roundUp(bytes, Integer.BYTES);
        reserve(whole).fill(0, whole, value * 0x01010101);
        return buffer();
    }

    /** Holds some ints that no kernel changes. The device is waited for only if they are new. */
    Buffer holding(List<Integer> ints) {
        if (!held.equals(ints)) {
            ByteBuffer bytes = ByteBuffer.allocate(ints.size() * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            ints.forEach(bytes::putInt);
            reserve(bytes.capacity()).write(0, bytes.flip());
            held = ints;
        }
        return buffer();
    }
}
