package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UCHAR;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Variable;
import java.util.Locale;

/** The types, fields and constants of values.cl and store.cl, for generated code to use. */
final class StoreCode {
    static final CType VALUE = new CType.Named("Value");
    static final CType TABLE_TYPE = new CType.Named("Table");
    static final CType STORE_TYPE = new CType.Named("Store");
    static final Variable STORE = new Variable("s", STORE_TYPE.pointer());

    static final CExpr PROBES_LEFT = STORE.member("probes_left", INT);
    static final CExpr PROBE_FLOOR = STORE.member("probe_floor", INT);
    static final CExpr REACTIONS_LEFT = STORE.member("reactions_left", INT);
    static final CExpr STATUS = STORE.member("status", INT);
    static final CExpr RANDOM = STORE.member("random", ULONG);
    static final CExpr FIRED = STORE.member("fired", INT.pointer());
    static final CExpr PROBED = STORE.member("probes", INT.pointer());
    static final CExpr RECORD = STORE.member("record", LONG.global());
    static final CExpr RECORD_LENGTH = C.named(INT, "RECORD");
    static final CExpr ALIVE = C.named(INT, "ALIVE");
    static final CExpr QUEUED = C.named(INT, "QUEUED");
    static final CExpr WAITING = C.named(INT, "WAITING");
    static final CExpr LEADS = C.named(INT, "LEADS");
    static final CExpr DELEGATED = C.named(INT, "DELEGATED");
    static final CExpr IMPROVED = C.named(INT, "IMPROVED");
    static final CExpr TILE = C.named(INT, "TILE");
    static final CExpr ZERO = C.of(0);

    private StoreCode() {}

    /** A status, a kind, or the place of an entry or a field. */
    static CExpr constant(Enum<?> constant) {
        return C.named(INT, macro(constant));
    }

    static String macro(Enum<?> constant) {
        return (constant instanceof ControlBlock.Entry ? "C_" : constant instanceof ControlBlock.Field ? "F_" : "")
                + constant.name();
    }

    static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static CExpr entry(CExpr control, ControlBlock.Entry entry) {
        return control.at(constant(entry));
    }

    static CExpr field(CExpr table, ControlBlock.Field field) {
        return table.member(lowerCase(field), INT);
    }

    static CExpr state(CExpr table, CExpr row) {
        return C.call(UCHAR.global(), "STATE", table).at(row);
    }

    static CExpr randomBelow(long bound) {
        return C.call(INT, "random_below", STORE, ZERO.constant(bound));
    }

    static CExpr scrambled(CExpr seed) {
        return C.call(ULONG, "scramble", seed);
    }

    static CExpr runLength(CExpr level) {
        return C.call(LONG, "run_length", level);
    }
}
