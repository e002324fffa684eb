package dev.vitro.kernels.gamma;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.kernels.gamma.plan.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** One OpenCL program under construction. It opens with the definitions and table functions that all kernels share. */
final class Unit {
    final Code out = new Code();
    final Plan plan;
    final Schedule schedule;
    final boolean traced;

    /** Whether its tables are a vessel's, and so too small for screens to pay. */
    final boolean small;

    /** The roles that it may search in. */
    final List<Role> roles;

    final List<TableCode> tables = new ArrayList<>();

    Unit(GammaKernels kernels, List<Role> roles, boolean small) {
        plan = kernels.plan();
        schedule = kernels.schedule();
        traced = kernels.traced();
        this.small = small;
        this.roles = roles;
        writeDefinitions();
        out.line("").lines(Code.resource(Unit.class, "values.cl"));
        out.line("").lines(Code.resource(Unit.class, "store.cl"));
        for (Table table : plan.tables()) {
            tables.add(
                    new TableCode(table, plan.names(), !rolesOf(table.number()).isEmpty(), !small));
            tables.get(table.number()).writeFunctions(out);
        }
    }

    static void writeStates(Code out) {
        out.line("enum { ALIVE = " + Layout.ALIVE + ", QUEUED = " + Layout.QUEUED + ", WAITING = " + Layout.WAITING
                + ", LEADS = " + Layout.LEADS + ", EXCUSED = " + Layout.EXCUSED + ", RELAXED = " + Layout.RELAXED
                + " };");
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

    /** The first line of a kernel that takes the store, and then its own parameters. */
    String kernel(String name, String parameters) {
        StringBuilder head = new StringBuilder("kernel void " + name + "(");
        for (int bank = 0; bank < Math.min(Layout.MOST_BANKS, tables.size()); bank++) {
            head.append("global uchar* bank").append(bank).append(", ");
        }
        return head + "global int* ledger, " + parameters + ")";
    }

    String load(int table) {
        return "load_table(bank" + table % Layout.MOST_BANKS + ", ledger, " + table + ")";
    }

    /** Declares the store {@code s}, with its tables still to be set. */
    void declareStore() {
        out.line("Store store = {0}, *s = &store;");
    }

    void loadStore() {
        declareStore();
        tables.forEach(table -> out.line("s->table[" + table.number() + "] = " + load(table.number()) + ";"));
    }

    private void writeDefinitions() {
        Ledger ledger = new Ledger(plan);
        define("USES_DOUBLE", plan.usesDouble() ? 1 : 0);
        define("TABLES", plan.tables().size());
        define("REACTIONS", Math.max(1, plan.reactions().size()));
        define("SLOTS", GammaKernels.slots(plan));
        define("RECORD", GammaKernels.recordLength(plan));
        define("WANDER", schedule.isCpu() ? 8 : 64);
        define("TILE", Layout.TILE);
        define("FAN_BITS", Layout.FAN_BITS);
        define("PADDING", Layout.PADDING);
        define("STATE_PLACE", Layout.STATE);
        define("RING_PLACE", Layout.RING);
        define("CLAIMS_PLACE", Layout.CLAIMS);
        define("FIRED", ledger.fired(0));
        define("TABLE_FIELDS", ledger.field(0, Ledger.Field.OFFSET));
        define("FIELDS", Ledger.Field.values().length);
        define("ROW_STREAMS", ledger.rowStream(0));
        define("DRIVER_STREAMS", ledger.driverStream(0));
        writeStates(out);
        enumerate("", Kind.values());
        enumerate("", Ledger.Status.values());
        enumerate("L_", Ledger.Entry.values());
        enumerate("F_", Ledger.Field.values());
    }

    private void define(String name, int value) {
        out.line("#define " + name + " " + value);
    }

    private void enumerate(String prefix, Enum<?>[] constants) {
        StringJoiner names = new StringJoiner(", ", "enum { ", " };");
        for (Enum<?> constant : constants) {
            names.add(prefix + constant.name());
        }
        out.line(names.toString());
    }
}
