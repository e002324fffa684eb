package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UCHAR;
import static dev.vitro.kernels.ir.Scalar.UINT;

import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Variable;

/** The parameters of Gamma's kernels, by which the host binds them. {@link EntryPoint} says who takes which. */
public final class Parameters {
    public static final Variable CONTROL = new Variable("control", INT.global());
    public static final Variable RECORDS = new Variable("records", LONG.global());
    public static final Variable SEED = new Variable("seed", LONG);

    /** A launch deals with COUNT things from FIRST on, and each work item with a SHARE of them. */
    public static final Variable FIRST = new Variable("first", LONG);

    public static final Variable COUNT = new Variable("count", INT);
    public static final Variable SHARE = new Variable("share", INT);

    /** What one work item, or in a round one driver, may spend and fire. */
    public static final Variable PROBES = new Variable("probes", INT);

    public static final Variable ALLOWED = new Variable("allowed", INT);
    public static final Variable QUEUE_TURNS = new Variable("most_queue_turns", INT);
    public static final Variable PREFETCHES = new Variable("prefetches", INT);
    public static final Variable STRIDE = new Variable("stride", INT);
    public static final Variable SHIFT = new Variable("shift", INT);

    /** The buffer that holds the table that is maintained. */
    public static final Variable BUFFER = new Variable("buffer", UCHAR.global());

    public static final Variable CANDIDATES = new Variable("candidates", new CType.Named("Candidate").global());

    public static final Variable AFRESH = new Variable("afresh", INT);

    /** See Outputs in round.cl. */
    public static final Variable COUNTS = new Variable("counts", INT.global());

    public static final Variable ITEMS = new Variable("items", INT);
    public static final Variable WRITING = new Variable("writing", INT);

    /** The local blocks, a control block for each, and where their source ends. */
    public static final Variable BLOCKS = new Variable("blocks", UCHAR.global());

    public static final Variable REPORTS = new Variable("reports", INT.global());
    public static final Variable END = new Variable("end", LONG);

    /** See maintenance.cl. OFFSET and NEXT are where arrays start in the BUFFER. */
    public static final Variable OFFSET = new Variable("offset", LONG);

    public static final Variable NEXT = new Variable("next", LONG);
    public static final Variable BUCKETS = new Variable("buckets", UINT.global());
    public static final Variable ROWS = new Variable("rows", INT.global());
    public static final Variable PLACES = new Variable("places", INT.global());
    public static final Variable STAYS = new Variable("stays", UCHAR.global());
    public static final Variable FRONT = new Variable("front", INT);
    public static final Variable CAPACITY = new Variable("capacity", INT);
    public static final Variable KEYS = new Variable("keys", LONG.global());
    public static final Variable LEVEL = new Variable("level", INT);

    private static final Variable[] TABLE_BUFFERS = new Variable[Layout.MOST_BUFFERS];

    static {
        for (int buffer = 0; buffer < TABLE_BUFFERS.length; buffer++) {
            TABLE_BUFFERS[buffer] = new Variable("tables" + buffer, UCHAR.global());
        }
    }

    private Parameters() {}

    /** The buffer that holds a table. */
    public static Variable bufferOf(int table) {
        return TABLE_BUFFERS[table % TABLE_BUFFERS.length];
    }
}
