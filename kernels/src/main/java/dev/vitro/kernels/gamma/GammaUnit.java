package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Parameters.CONTROL;
import static dev.vitro.kernels.gamma.Parameters.COUNT;
import static dev.vitro.kernels.gamma.Parameters.SHARE;
import static dev.vitro.kernels.gamma.StoreCode.ALIVE;
import static dev.vitro.kernels.gamma.StoreCode.STORE;
import static dev.vitro.kernels.gamma.StoreCode.STORE_TYPE;
import static dev.vitro.kernels.gamma.StoreCode.TABLE_TYPE;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.INT;

import dev.vitro.kernels.gamma.ControlBlock.Entry;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.ControlBlock.Status;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.kernels.gamma.plan.Table;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CFunction;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.TranslationUnit;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** One OpenCL program under construction. It opens with the definitions and table functions that all kernels share. */
final class GammaUnit {
    /**
     * Inlining keeps the store in registers, but takes a CPU's compiler a time like the tables times the steps of all
     * searches. Beyond this product the store would not fit the registers anyway, and the larger functions stay calls.
     */
    private static final int MOST_INLINED = 400;

    /** The macro of store.cl that declares such a function. */
    static final String MAY_BE_CALLED = "CALLABLE";

    final TranslationUnit code = new TranslationUnit();
    final Block out = code.body();
    final Plan plan;
    final Schedule schedule;
    final boolean traced;

    /** Whether its tables are a local block's, and so too small for summaries, vectors or prefetching to pay. */
    final boolean local;

    /** The roles that it may search in. */
    final List<Role> roles;

    final List<TableCode> tables = new ArrayList<>();
    final Lookups lookups = new Lookups(this);
    private final List<TableFunctions> functions = new ArrayList<>();

    GammaUnit(GammaKernels kernels, List<Role> roles, boolean local) {
        plan = kernels.plan();
        schedule = kernels.schedule();
        traced = kernels.traced();
        this.local = local;
        this.roles = roles;
        writeDefinitions(kernels);
        Expressions.include(code, plan.usesDouble());
        code.include(GammaUnit.class, "store.cl");

        for (Table table : plan.tables()) {
            TableCode access = new TableCode(table, !rolesOf(table.number()).isEmpty(), !local);
            tables.add(access);
            functions.add(TableFunctions.write(this, access));
        }
    }

    static void defineStates(TranslationUnit code) {
        code.define("ALIVE", Layout.ALIVE);
        code.define("QUEUED", Layout.QUEUED);
        code.define("WAITING", Layout.WAITING);
        code.define("LEADS", Layout.LEADS);
        code.define("DELEGATED", Layout.DELEGATED);
        code.define("IMPROVED", Layout.IMPROVED);
    }

    /** A kernel whose work items each call the function {@code NAME_item} of a {@code .cl} file. */
    static void fixedKernel(TranslationUnit code, EntryPoint entry, int tables) {
        List<CExpr> arguments = new ArrayList<>(List.of(C.GLOBAL_ID));
        arguments.addAll(entry.ownParameters());
        code.kernel(
                entry.kernelName(),
                entry.signature(tables),
                () -> code.body().evaluate(C.call(CType.VOID, entry.kernelName() + "_item", arguments)));
    }

    List<Role> rolesOf(int table) {
        return roles.stream().filter(role -> role.table() == table).toList();
    }

    int number(Role role) {
        return plan.roles().indexOf(role);
    }

    TableCode table(int number) {
        return tables.get(number);
    }

    TableFunctions functions(TableCode table) {
        return functions.get(table.number());
    }

    TableCode table(Role role, int step) {
        return table(role.slot(role.steps().get(step)).table());
    }

    /** A new variable for the row of each step, named after its relation. */
    List<Variable> rows(Role role) {
        return role.steps().stream()
                .map(step -> Variable.named(table(role.slot(step).table()).relation() + "_row", INT))
                .toList();
    }

    Expressions expressions() {
        return new Expressions(plan.names(), lookups);
    }

    /** For the keys of indexes, in which variables stand for a row's columns. */
    Expressions columns(TableCode table, CExpr row) {
        Expressions columns = expressions();
        for (int column = 0; column < table.table.columns().size(); column++) {
            columns.bind(Table.column(column), table.read(column, row));
        }
        return columns;
    }

    /** Defines a function that takes the store and then its own parameters. */
    CFunction function(CType result, String name, List<Variable> own, Runnable body) {
        List<Variable> parameters = new ArrayList<>(List.of(STORE));
        parameters.addAll(own);
        return code.function(MAY_BE_CALLED, result, name, parameters, () -> {
            nameTables();
            body.run();
        });
    }

    void kernel(EntryPoint entry, Runnable body, int... numbers) {
        code.kernel(entry.kernelName(numbers), entry.signature(tables.size()), body);
    }

    /** Ends a work item that has no share; else loads the store, and gives where the share starts. */
    Variable beginShare() {
        Variable from = out.let("from", C.GLOBAL_ID.to(INT).times(SHARE));
        out.when(from.ge(COUNT), out::returns);
        loadStore();
        return from;
    }

    void forShare(Variable from, Consumer<Variable> body) {
        out.count("i", from, C.min(from.plus(SHARE), COUNT), body);
    }

    /** Declares the store, with its tables still to be set. */
    void declareStore() {
        out.let(STORE, out.let("store", C.compound(STORE_TYPE, List.of(ZERO))).address());
        nameTables();
    }

    void loadStore() {
        declareStore();
        tables.forEach(table -> out.store(table.self.dereferenced(), table.loaded()));
    }

    /** Has one work item link the rows that were added in bulk. A suspended search may stand on a dropped duplicate. */
    void indexNewRows() {
        for (TableCode table : tables) {
            out.count(
                    "row",
                    table.get(Field.INDEXED),
                    table.get(Field.ROWS),
                    row -> out.when(
                            table.table.declaration().isPresent()
                                    ? C.TRUE
                                    : table.state(row).bitAnd(ALIVE),
                            () -> out.evaluate(functions(table).link.call(table.self, row))));
        }
    }

    void reportFault(CExpr place) {
        out.call("atomic_min", StoreCode.entry(CONTROL, Entry.FIRST_FAULT).address(), place.to(INT));
    }

    /** Adds a work item's count to one in the control block. */
    void report(CExpr total, CExpr count) {
        out.when(count, () -> out.call("atomic_add", total.address(), count));
    }

    /** Does what a switch would, for the one item whose key equals the selector. */
    <T> void select(CExpr selector, List<T> items, ToIntFunction<T> key, Consumer<T> body) {
        if (!items.isEmpty()) {
            out.branch(
                    selector.eq(key.applyAsInt(items.get(0))),
                    () -> body.accept(items.get(0)),
                    () -> select(selector, items.subList(1, items.size()), key, body));
        }
    }

    private void nameTables() {
        CExpr all = STORE.member("table", TABLE_TYPE.array(tables.size()));
        tables.forEach(table -> out.let(table.self, all.at(table.number()).address()));
    }

    private void writeDefinitions(GammaKernels kernels) {
        ControlBlock control = new ControlBlock(plan);
        code.define("TABLES", plan.tables().size());
        code.define("REACTIONS", Math.max(1, plan.reactions().size()));
        code.define("SLOTS", kernels.slots());
        code.define("KEYED_PRODUCTS", kernels.keyedProducts());
        code.define("RECORD", kernels.recordLength());
        code.define("CHAIN_SAMPLE", schedule.isCpu() ? 8 : 64);
        int steps = roles.stream().mapToInt(role -> role.steps().size()).sum();
        code.define("MAKES_CALLS", schedule.isCpu() && plan.tables().size() * steps > MOST_INLINED);
        code.define("USES_DOUBLE", plan.usesDouble());
        code.define("TILE", Layout.TILE);
        code.define("FAN_BITS", Layout.FAN_BITS);
        code.define("PADDING", Layout.PADDING);
        code.define("STATE_PLACE", Layout.STATE);
        code.define("RING_PLACE", Layout.RING);
        code.define("CLAIMS_PLACE", Layout.CLAIMS);
        code.define("TABLE_FIELDS", control.field(0, Field.OFFSET));
        code.define("FIELDS", ControlBlock.FIELDS);
        code.define("FIRINGS", control.fired(0));
        code.define("ROW_OUTPUTS", control.rowOutput(0));
        code.define("DRIVER_OUTPUTS", control.driverOutput(0));
        code.define("REMOVAL_OUTPUTS", control.removalOutput(0));
        code.define("OUTPUTS", control.outputs());
        defineStates(code);
        for (Enum<?>[] constants :
                List.of(Status.values(), ControlBlock.Phase.values(), Entry.values(), Field.values())) {
            for (Enum<?> constant : constants) {
                code.define(StoreCode.macro(constant), constant.ordinal());
            }
        }
    }
}
