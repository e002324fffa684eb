package dev.vitro.runtime.gamma.terms;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Numbers names as they come, by their UTF-8. A large input looks most of them up outside the cache, so each has its
 * number and its bytes side by side: a lookup misses twice, where a map of strings would five times.
 */
public final class NameTable {
    private static final int HEADER = 2 * Integer.BYTES;
    private static final int MOST_BYTES = Integer.MAX_VALUE - 8;

    private final List<Constant.Name> names = new ArrayList<>();

    /** Open addressing. A slot has a hash in its high half and, in its low half, where its entry's text starts. */
    private long[] slots = new long[1 << 8];

    /** For each name its number, its length and its text. */
    private ByteBuffer entries = ByteBuffer.allocate(1 << 12);

    public List<Constant.Name> names() {
        return names;
    }

    /** -1 if it is new. */
    public int find(byte[] text, int length) {
        int hash = hash(text, length);
        for (int slot = hash & slots.length - 1; slots[slot] != 0; slot = slot + 1 & slots.length - 1) {
            int at = (int) slots[slot];
            if ((int) (slots[slot] >> Integer.SIZE) == hash
                    && Arrays.equals(entries.array(), at, at + entries.getInt(at - Integer.BYTES), text, 0, length)) {
                return entries.getInt(at - HEADER);
            }
        }
        return -1;
    }

    public int number(Constant.Name name) {
        byte[] text = name.text().getBytes(StandardCharsets.UTF_8);
        int known = find(text, text.length);
        if (known >= 0) {
            return known;
        }
        makeRoom(HEADER + text.length);
        entries.putInt(names.size()).putInt(text.length);
        place((long) hash(text, text.length) << Integer.SIZE | entries.position());
        entries.put(text);
        names.add(name);
        return names.size() - 1;
    }

    private void makeRoom(int bytes) {
        long needed = (long) entries.position() + bytes;
        if (needed > MOST_BYTES) {
            throw VitroException.refused(Diagnostic.error("the input's different names take more than 2 GB"));
        }
        if (needed > entries.capacity()) {
            entries =
                    ByteBuffer.allocate((int) Math.min(MOST_BYTES, 2 * needed)).put(entries.flip());
        }
        if (2 * names.size() >= slots.length) {
            long[] old = slots;
            slots = new long[2 * old.length];
            Arrays.stream(old).filter(slot -> slot != 0).forEach(this::place);
        }
    }

    private void place(long entry) {
        int slot = (int) (entry >> Integer.SIZE) & slots.length - 1;
        while (slots[slot] != 0) {
            slot = slot + 1 & slots.length - 1;
        }
        slots[slot] = entry;
    }

    private static int hash(byte[] text, int length) {
        long hash = 0;
        for (int at = 0; at < length; at++) {
            hash = (hash + text[at] + 256) * 0x9e3779b97f4a7c15L;
        }
        return (int) (hash >>> Integer.SIZE);
    }
}
