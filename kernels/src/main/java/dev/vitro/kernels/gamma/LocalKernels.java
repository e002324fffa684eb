package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Parameters.ALLOWED;
import static dev.vitro.kernels.gamma.Parameters.BLOCKS;
import static dev.vitro.kernels.gamma.Parameters.COUNT;
import static dev.vitro.kernels.gamma.Parameters.END;
import static dev.vitro.kernels.gamma.Parameters.FIRST;
import static dev.vitro.kernels.gamma.Parameters.PROBES;
import static dev.vitro.kernels.gamma.Parameters.QUEUE_TURNS;
import static dev.vitro.kernels.gamma.Parameters.RECORDS;
import static dev.vitro.kernels.gamma.Parameters.REPORTS;
import static dev.vitro.kernels.gamma.Parameters.SEED;
import static dev.vitro.kernels.gamma.Parameters.SHARE;
import static dev.vitro.kernels.gamma.StoreCode.ALIVE;
import static dev.vitro.kernels.gamma.StoreCode.QUEUED;
import static dev.vitro.kernels.gamma.StoreCode.RANDOM;
import static dev.vitro.kernels.gamma.StoreCode.RECORD;
import static dev.vitro.kernels.gamma.StoreCode.RECORD_LENGTH;
import static dev.vitro.kernels.gamma.StoreCode.TABLE_TYPE;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;

import dev.vitro.kernels.gamma.ControlBlock.Entry;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.ControlBlock.Status;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.List;

/**
 * Writes the kernel in which each work item reads SHARE places of the source into its local block and lets them react,
 * and the one that flushes the outcome to the store. Until then the store is untouched.
 */
final class LocalKernels {
    private static final Variable ITEM = new Variable("item", LONG);
    private static final Variable FROM = new Variable("from", LONG);
    private static final Variable OWN_PLACES = new Variable("places", INT);
    private static final Variable REPORT = new Variable("report", INT.global());
    private static final Variable SOURCE = new Variable("source", TABLE_TYPE);
    private static final Variable READ = new Variable("places_read", INT);
    private static final Variable TAKEN = new Variable("taken", INT);

    private final GammaUnit unit;
    private final Block out;
    private final LocalBlock block;
    private final List<TableCode> tables;
    private final SerialLoop loop;

    private LocalKernels(GammaUnit unit, LocalBlock block) {
        this.unit = unit;
        this.block = block;
        out = unit.out;
        tables = block.tables().stream().map(unit::table).toList();
        loop = new SerialLoop(unit, tables);
    }

    static void write(GammaUnit unit, LocalBlock block) {
        LocalKernels kernels = new LocalKernels(unit, block);
        unit.kernel(EntryPoint.REACT_LOCALLY, kernels::writeReact);
        unit.kernel(EntryPoint.FLUSH, kernels::writeFlush);
    }

    private void writeReact() {
        writeShare();
        unit.declareStore();
        for (TableCode table : tables) {
            out.store(table.self.dereferenced(), inBlock(table));
            for (int index = 0; index < table.table.indexes().size(); index++) {
                CExpr heads = table.heads(index);
                out.count("i", ZERO, table.capacity(), i -> out.store(heads.at(i), C.of(-1)));
            }
        }
        block.roles().stream()
                .flatMap(role -> block.shared(role).stream())
                .distinct()
                .map(unit::table)
                .forEach(table -> out.store(table.self.dereferenced(), table.loaded()));
        out.store(RANDOM, StoreCode.scrambled(SEED.plus(ITEM)));
        CExpr firstRecord = unit.traced ? ITEM.times(ALLOWED.plus(C.of(1L))) : ITEM;
        out.store(RECORD, RECORDS.plus(firstRecord.times(RECORD_LENGTH)));
        out.let(READ, ZERO);
        out.let(TAKEN, ZERO);
        out.let(QUEUE_TURNS, PROBES.dividedBy(8));
        loop.write(REPORT, ZERO, READ.lt(OWN_PLACES), old -> out.when(old.and(READ.lt(OWN_PLACES)), this::writeRead));
        out.store(StoreCode.entry(REPORT, Entry.READ), READ);
        out.store(StoreCode.entry(REPORT, Entry.TAKEN), TAKEN);
    }

    private void writeRead() {
        CExpr place = FROM.plus(READ);
        if (block.source() instanceof LocalBlock.Stored stored) {
            TableCode table = unit.table(stored.table());
            out.when(isDriver(place), () -> {
                writeRoomCheck(table, 1);
                writeCopy(table, SOURCE, place);
                writeTaken(table);
            });
        } else {
            generator().generator().termsByTable().forEach((table, terms) -> writeRoomCheck(unit.table(table), terms));
            // The flush will meet a fault again, and report it.
            generator().write(place, () -> loop.end(StoreCode.constant(Status.FULL)), this::writeTaken);
        }
        out.evaluate(READ.incremented());
    }

    private void writeRoomCheck(TableCode table, int rows) {
        out.when(table.lacksRoomFor(rows), () -> loop.end(C.call(INT, "why_no_room", table.self)));
    }

    private void writeCopy(TableCode table, Variable from, CExpr row) {
        out.evaluate(unit.functions(table).copy.call(table.self, table.get(Field.ROWS), from.address(), row));
    }

    private void writeTaken(TableCode table) {
        out.evaluate(unit.functions(table).added.call(table.self));
        out.evaluate(TAKEN.incremented());
    }

    /** As each table's offset in a report, the host has put the row of the store at which that block's terms start. */
    private void writeFlush() {
        writeShare();
        unit.loadStore();
        for (TableCode table : tables) {
            Variable own = out.let(Variable.named("local_" + table.relation(), TABLE_TYPE), inBlock(table));
            CExpr fields = C.call(INT.global(), "FIELDS_OF", REPORT, C.of(table.number()));
            out.store(table.get(Field.ROWS), fields.at(StoreCode.constant(Field.OFFSET)));
            out.count("row", ZERO, fields.at(StoreCode.constant(Field.ROWS)), row -> {
                out.when(StoreCode.state(own.address(), row).bitAnd(ALIVE).not(), out::continueLoop);
                writeCopy(table, own, row);
                out.call("add_in_bulk", table.self);
            });
        }
        CExpr unread = FROM.plus(StoreCode.entry(REPORT, Entry.READ));
        if (block.source() instanceof LocalBlock.Stored) {
            out.count(
                    "row",
                    FROM,
                    unread,
                    row -> out.when(
                            isDriver(row),
                            () -> out.update(StoreCode.state(SOURCE.address(), row), Operator.BIT_AND, QUEUED)));
        } else {
            out.count(
                    "place",
                    unread,
                    FROM.plus(OWN_PLACES),
                    place -> generator().writeInBulk(place, place.minus(FIRST)));
        }
    }

    private void writeShare() {
        out.let(ITEM, C.GLOBAL_ID);
        out.when(ITEM.ge(COUNT), out::returns);
        out.let(FROM, FIRST.plus(ITEM.times(SHARE)));
        out.let(OWN_PLACES, C.max(ZERO, C.min(SHARE, END.minus(FROM))));
        out.let(REPORT, REPORTS.plus(ITEM.times(new ControlBlock(unit.plan).size())));
        if (block.source() instanceof LocalBlock.Stored stored) {
            out.let(SOURCE, unit.table(stored.table()).loaded());
        }
    }

    private GenerateKernel generator() {
        return new GenerateKernel(unit, ((LocalBlock.Generated) block.source()).generator());
    }

    private static CExpr isDriver(CExpr row) {
        return C.call(BOOL, "is_driver", SOURCE.address(), row);
    }

    /** An empty table at its place in this work item's block. */
    private CExpr inBlock(TableCode table) {
        CExpr memory = BLOCKS.plus(ITEM.times(block.bytes(unit.plan, unit.schedule)))
                .plus(block.bytes(unit.plan, unit.schedule, tables.indexOf(table)));
        return C.call(TABLE_TYPE, "empty_table", memory, C.of(unit.schedule.blockBits()));
    }
}
