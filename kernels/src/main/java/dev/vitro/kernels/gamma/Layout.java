package dev.vitro.kernels.gamma;

import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Table;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a table's arrays lie. Each starts at its place times the pitch, which is a little more than the capacity, so
 * that one row's entries do not compete for a cache set.
 */
public final class Layout {
    /** Tables share buffers only beyond this many, as kernels take a limited number of arguments. */
    public static final int MOST_BUFFERS = 16;

    public static final int PADDING = 64;
    public static final int LEAST_CAPACITY_BITS = 8;

    /** The rows of one vector test, and of one leaf of a summary. */
    public static final int TILE = 16;

    /** A node of a summary has 2 to this power children. */
    public static final int FAN_BITS = 3;

    /** The places of the rows' states, of the ring buffer of queued drivers, and of the claims of a round. */
    public static final int STATE = 0;

    public static final int RING = 1;
    public static final int CLAIMS = 5;

    /** The bits of a row's state. A driver is QUEUED or WAITING; if it LEADS too, it need only try the leading roles. */
    public static final int ALIVE = 1;

    public static final int QUEUED = 2;
    public static final int WAITING = 4;
    public static final int LEADS = 8;

    /** A queued row that need not try the roles in its table's {@link ControlBlock.Field#DELEGATED_ROLES}. */
    public static final int DELEGATED = 16;

    /** A queued row that has only been improved since it was at rest; see {@code Relaxation}. */
    public static final int IMPROVED = 32;

    /** An array with an entry of {@code width} bytes for each row. */
    public record Array(int place, int width) {}

    private final Table table;
    private final int[] cells;
    private final int[] tags;
    private final int indexes;
    private final int summaries;

    public Layout(Table table) {
        this.table = table;
        cells = new int[table.columns().size()];
        tags = new int[cells.length];
        int place = CLAIMS + Integer.BYTES;
        for (int column = 0; column < cells.length; column++) {
            Domain domain = table.columns().get(column);
            cells[column] = place;
            tags[column] = place + domain.width();
            place = tags[column] + (domain.isMixed() ? 1 : 0);
        }
        indexes = place;
        summaries = heads(table.indexes().size());
    }

    public static long pitch(int capacityBits) {
        return (1L << capacityBits) + PADDING;
    }

    public long bytes(int capacityBits) {
        return pitch(capacityBits) * (summaries + 2 * table.summarised().size());
    }

    public int cells(int column) {
        return cells[column];
    }

    /** Only a mixed column has tags. */
    public int tags(int column) {
        return tags[column];
    }

    public int heads(int index) {
        return indexes + 2 * Integer.BYTES * index;
    }

    public int next(int index) {
        return heads(index) + Integer.BYTES;
    }

    int summary(int column) {
        return summaries + 2 * table.summarised().indexOf(column);
    }

    /** The arrays that move when a row does: the states and the {@link #values}. */
    public List<Array> rows() {
        List<Array> arrays = values();
        arrays.add(new Array(STATE, 1));
        return arrays;
    }

    /** The arrays that hold the terms themselves. */
    public List<Array> values() {
        List<Array> arrays = new ArrayList<>();
        for (int column = 0; column < cells.length; column++) {
            Domain domain = table.columns().get(column);
            if (domain.width() > 0) {
                arrays.add(new Array(cells[column], domain.width()));
            }
            if (domain.isMixed()) {
                arrays.add(new Array(tags[column], 1));
            }
        }
        return arrays;
    }
}
