package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UCHAR;
import static dev.vitro.kernels.ir.Scalar.UINT;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Variable;
import java.util.List;

/** The variables that a program's kernels have in common. The public ones are parameters, which the host binds. */
public final class Variables {
    /** A block's planes. */
    public static final Variable GRID = new Variable("grid", UCHAR.global());

    /** Memory whose use each kernel states: a wavefront's rings, or values that enter or leave. */
    public static final Variable SPARE = new Variable("spare", UCHAR.global());

    public static final Variable PARTIALS = new Variable("partials", ULONG.global());
    public static final Variable FAULTS = new Variable("faults", INT.global());

    /** Holds {@link CaosKernels#tables}. */
    public static final Variable TABLES = new Variable("tables", UCHAR.global());

    /** Laid out as {@link TileMap} says. */
    public static final Variable TILE_MAP = new Variable("tile_map", INT.global());

    /** The time step at which an observer's kept totals were reduced. */
    public static final Variable KEPT_AT = new Variable("kept_at", INT);

    public static final Variable SEED = new Variable("seed", ULONG);

    /** What draws add to the time step. */
    public static final Variable STREAM_OFFSET = new Variable("stream_offset", UINT);

    /** Which copy of each plane holds its values. */
    public static final Variable PARITY = new Variable("parity", INT);

    /** The time step at which the launch begins. */
    public static final Variable NOW = new Variable("now", INT);

    public static final Variable TIMESTEPS = new Variable("timesteps", INT);

    /** The launch's first {@link #STAGE}. */
    public static final Variable ORDER = new Variable("order", INT);

    /** The time steps that the launch makes. Some of the agents' kernels take another number here. */
    public static final Variable STEPS = new Variable("steps", INT);

    public static final Variable SCRATCH = new Variable("scratch", INT.global());

    /** Laid out as {@link Census} says. */
    public static final Variable CENSUS = new Variable("census", LONG.global());

    /** The work is {@link #COUNT} agents from this row, or that many cells. */
    public static final Variable FIRST = new Variable("first", INT);

    /** The count is this many, and the number of the census that has the index {@link #COUNTED}. */
    public static final Variable GIVEN = new Variable("given", LONG);

    public static final Variable COUNTED = new Variable("counted", INT);

    /** The parts that a CPU cuts the work into, unless they would be too small or too large. */
    public static final Variable SHARES = new Variable("shares", INT);

    /** No count that the tables have room for gives more {@link #ITEMS}. */
    public static final Variable MOST_ITEMS = new Variable("most_items", LONG);

    static final Variable COUNT = new Variable("count", LONG);

    /** The agents or cells that a work item takes. */
    static final Variable SHARE = new Variable("share", INT);

    /** The time step within the launch, and within the run. */
    static final Variable STEP = new Variable("step", INT);

    static final Variable T = new Variable("t", INT);
    static final Variable STEPS_LEFT = new Variable("steps_left", INT);

    /** Orders the faults of a launch. */
    static final Variable STAGE = new Variable("stage", INT);

    /** The index of the element in a row at which a body begins, and the position of its first cell. */
    static final Variable I = new Variable("i", LONG);

    static final Variable X = new Variable("x", INT);

    /** The tiles, and the present one, start along the first axis at these aligned positions. */
    static final Variable FIRST_X = new Variable("first_x", INT);

    static final Variable BASE_X = new Variable("base_x", INT);

    /** Whether a cell of the block has ever held more agents than a byte counts. */
    static final Variable CROWDED = new Variable("crowded", INT);

    /** An agent's row, the index of its cell, and the number by which it or the cell draws. */
    static final Variable SELF = new Variable("self", LONG);

    static final Variable CELL = new Variable("cell", LONG);
    static final Variable DRAWER = new Variable("drawer", ULONG);

    /** A work item's number among so many, and its part of the work. */
    static final Variable ITEM = new Variable("item", LONG);

    static final Variable ITEMS = new Variable("items", LONG);
    static final Variable BEGIN = new Variable("begin", LONG);
    static final Variable END = new Variable("end", LONG);

    private static final Axis[] AXES = new Axis[Limits.RANK];
    private static final Table[] KINDS = new Table[Limits.KINDS];

    static {
        for (int axis = 0; axis < AXES.length; axis++) {
            AXES[axis] = new Axis(axis);
        }
        for (int kind = 0; kind < KINDS.length; kind++) {
            KINDS[kind] = new Table("k" + kind + "_");
        }
    }

    private Variables() {}

    public static Axis axis(int axis) {
        return AXES[axis];
    }

    public static Table table(Symbol.Kind kind) {
        return KINDS[kind.number()];
    }

    /** Positions along one axis. */
    public static final class Axis {
        /** The block's first stored cell. */
        public final Variable origin;

        /** A launch covers the cells from here up to {@link #end}, in tiles of the length {@link #tile}. */
        public final Variable start;

        public final Variable end;
        public final Variable tile;

        final Variable position;
        final Variable tiles;

        /** The work item answers for the cells from here up to {@link #hi}. */
        final Variable lo;

        final Variable hi;

        private Axis(int axis) {
            position = axis == 0 ? X : new Variable(axis < 3 ? "xyz".substring(axis, axis + 1) : "p" + axis, INT);
            origin = named("origin");
            start = named("start");
            end = named("end");
            tile = named("tile");
            tiles = named("tiles");
            lo = named("lo");
            hi = named("hi");
        }

        /** A new variable for this axis. */
        Variable named(String role) {
            return new Variable(role + "_" + position.name(), INT);
        }

        CExpr length() {
            return end.minus(start);
        }
    }

    /** The agents of one kind. They are read from the source and written to the target, which may be the same. */
    public static final class Table {
        public final Variable source;
        public final Variable target;
        public final Variable links;

        /** The rows that each has room for. */
        public final Variable room;

        public final Variable targetRoom;

        /** Is added to the row that starts a list, so that earlier lists need no wiping. */
        public final Variable epoch;

        /** The row of the block's first own agent, and how many it may have. */
        public final Variable first;

        public final Variable capacity;

        private Table(String prefix) {
            source = new Variable(prefix + "source", UCHAR.global());
            target = new Variable(prefix + "target", UCHAR.global());
            links = new Variable(prefix + "links", INT.global());
            room = new Variable(prefix + "room", UINT);
            targetRoom = new Variable(prefix + "target_room", UINT);
            epoch = new Variable(prefix + "epoch", INT);
            first = new Variable(prefix + "first", INT);
            capacity = new Variable(prefix + "capacity", INT);
        }

        List<Variable> parameters() {
            return List.of(source, target, links, room, targetRoom, epoch, first, capacity);
        }

        /** The row after one in its cell's list. */
        CExpr next(CExpr row) {
            return C.call(INT, "NEXT", links, row);
        }

        /** The row that arrived on the cell before one. */
        CExpr earlier(CExpr row) {
            return C.call(INT, "EARLIER", links, row);
        }

        /** The row that an element of the kind's lists stands for. */
        CExpr head(CExpr element) {
            return C.call(INT, "vitro_head_row", element, epoch);
        }
    }
}
