package dev.vitro.runtime.gamma.device;

import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.Layout;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.runtime.gamma.terms.Column;
import dev.vitro.runtime.gamma.terms.Terms;
import dev.vitro.runtime.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;

/** Copies terms between the host and a table. */
final class Transfers {
    private static final int BATCH = 1 << 16;

    private final Store store;
    private final HostMemory staging = new HostMemory();

    Transfers(Store store) {
        this.store = store;
    }

    void append(int table, Terms terms) {
        List<Domain> domains = store.plan.tables().get(table).columns();
        int rows = terms.size();
        for (int column = 0; column < domains.size(); column++) {
            Domain needed = domains.get(column).join(terms.column(column).domain());
            if (!needed.equals(domains.get(column))) {
                throw new IllegalArgumentException("the plan does not allow for " + needed + " in table " + table);
            }
        }
        store.reserve(table, rows);
        int first = store.get(table, Field.ROWS);
        int mark = store.get(table, Field.BULK_STATE);
        write(table, Layout.STATE, 1, first, rows, row -> mark);
        for (int column = 0; column < domains.size(); column++) {
            Column values = terms.column(column);
            Layout layout = store.layout(table);
            write(table, layout.cells(column), domains.get(column).width(), first, rows, values::bits);
            write(
                    table,
                    layout.tags(column),
                    domains.get(column).isMixed() ? 1 : 0,
                    first,
                    rows,
                    row -> values.kind(row).ordinal());
        }
        store.appended(table, rows);
    }

    void stream(int table, Consumer<Terms> sink) {
        List<Domain> domains = store.plan.tables().get(table).columns();
        for (int first = 0; first < store.get(table, Field.ROWS); first += BATCH) {
            int rows = Math.min(BATCH, store.get(table, Field.ROWS) - first);
            byte[] states = store.states(table, first, rows);
            Terms terms = new Terms(domains.size() - 1);
            for (int column = 0; column < domains.size(); column++) {
                readColumn(table, column, first, states, terms.column(column));
            }
            for (byte state : states) {
                terms.added(state & Layout.ALIVE);
            }
            sink.accept(terms);
        }
    }

    private void readColumn(int table, int column, int first, byte[] states, Column into) {
        Domain domain = store.plan.tables().get(table).columns().get(column);
        byte[] tags = new byte[domain.isMixed() ? states.length : 0];
        read(table, store.layout(table).tags(column), 1, first, tags.length).get(tags);
        int width = domain.width();
        Kind kind = domain.kind();
        long only = domain.bits().least();
        ByteBuffer cells = read(table, store.layout(table).cells(column), width, first, states.length);
        into.reserve(states.length);
        for (int row = 0; row < states.length; row++) {
            if ((states[row] & Layout.ALIVE) != 0) {
                long bits = width == 0
                        ? only
                        : width == Integer.BYTES ? cells.getInt(row * width) : cells.getLong(row * width);
                into.add(tags.length == 0 ? kind : Kind.ofTag(tags[row]), bits);
            }
        }
    }

    private ByteBuffer read(int table, int place, int width, int first, int rows) {
        ByteBuffer cells = staging.of(rows * width);
        store.buffer(table).read(store.offset(table, place) + (long) first * width, cells);
        return cells;
    }

    private void write(int table, int place, int width, int first, int rows, IntToLongFunction values) {
        for (int from = 0; from < rows && width > 0; from += BATCH) {
            int count = Math.min(BATCH, rows - from);
            ByteBuffer cells = staging.of(count * width);
            for (int row = 0; row < count; row++) {
                long value = values.applyAsLong(from + row);
                switch (width) {
                    case 1 -> cells.put(row, (byte) value);
                    case Integer.BYTES -> cells.putInt(row * width, (int) value);
                    default -> cells.putLong(row * width, value);
                }
            }
            store.buffer(table).write(store.offset(table, place) + ((long) first + from) * width, cells);
        }
    }
}
