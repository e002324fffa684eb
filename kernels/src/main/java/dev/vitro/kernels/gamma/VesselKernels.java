package dev.vitro.kernels.gamma;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.gamma.plan.Plan;
import java.util.List;

/**
 * Writes {@code brew}, in which each work item feeds its vessel {@code share} places of the source and lets them react,
 * and {@code pour}, which adds the outcome to the whole memory. Until then the memory is untouched.
 */
final class VesselKernels {
    private static final String PARAMETERS =
            "global uchar* vessels, global int* reports, int count, long first, int share, long end";

    private final Unit unit;
    private final Code out;
    private final Vessel vessel;
    private final List<TableCode> tables;

    private VesselKernels(Unit unit, Vessel vessel) {
        this.unit = unit;
        this.vessel = vessel;
        out = unit.out;
        tables = vessel.tables().stream().map(unit::table).toList();
    }

    static void write(Unit unit, Vessel vessel) {
        VesselKernels kernels = new VesselKernels(unit, vessel);
        kernels.writeBrew(new SerialKernel(unit, kernels.tables));
        kernels.writePour();
    }

    private void writeBrew(SerialKernel serial) {
        out.line("");
        out.block(
                unit.kernel("brew", PARAMETERS + ", global long* records, long seed, int probes, int allowed"), () -> {
                    writeShare();
                    unit.declareStore();
                    for (TableCode table : tables) {
                        out.line("s->table[" + table.number() + "] = " + own(table) + ";");
                        table.forIndexes(index -> out.line("for (int i = 0; i < " + table.field("capacity") + "; i++) "
                                + table.heads(table.in(), index) + "[i] = -1;"));
                    }
                    vessel.roles().stream()
                            .flatMap(role -> vessel.shared(role).stream())
                            .distinct()
                            .forEach(table -> out.line("s->table[" + table + "] = " + unit.load(table) + ";"));
                    if (vessel.feed() instanceof Vessel.Stored stored) {
                        out.line("const Table source = " + unit.load(stored.table()) + ";");
                    }
                    out.line("s->dice = scramble(seed + item);");
                    out.line("s->record = records + item * RECORD" + (unit.traced ? " * (allowed + 1L);" : ";"));
                    out.line("int fed = 0, taken = 0, hot_turns = 0, next_table = 0;");
                    out.line("const int patience = probes / 8;");
                    serial.writeLoop("fed < places", () -> out.block("if (old && fed < places)", this::writeFeed));
                    out.line("report[L_FED] = fed, report[L_TAKEN] = taken;");
                    serial.writeReport("report");
                });
    }

    private void writeFeed() {
        if (vessel.feed() instanceof Vessel.Stored stored) {
            TableCode table = unit.table(stored.table());
            out.block("if (" + isDriver("from + fed") + ")", () -> {
                writeRoomCheck(table, 1);
                out.line("copy_" + table.name() + "(" + table.in() + ", " + table.field("count")
                        + ", &source, from + fed);");
                out.line("added_" + table.name() + "(" + table.in() + "), taken++;");
            });
        } else {
            GenerateKernel generator = generator();
            source().termsByTable().forEach((table, terms) -> writeRoomCheck(unit.table(table), terms));
            generator.compute("from + fed");
            // The pour will meet the fault again, and report it.
            out.block("if (fault)", () -> out.line("s->status = FULL;").line("break;"));
            generator.store(table -> "added_" + table.name() + "(" + table.in() + "), taken++;");
        }
        out.line("fed++;");
    }

    private void writeRoomCheck(TableCode table, int rows) {
        out.block(
                "if (" + table.field("count") + " + " + rows + " > " + table.field("capacity") + ")",
                () -> out.line("s->status = crowding(" + table.in() + ");").line("break;"));
    }

    /** The host has put, in each report, the row of the memory at which that vessel's terms start. */
    private void writePour() {
        out.line("");
        out.block(unit.kernel("pour", PARAMETERS), () -> {
            writeShare();
            unit.loadStore();
            for (TableCode table : tables) {
                String fields = "report[TABLE_FIELDS + " + table.number() + " * FIELDS + ";
                out.block("", () -> {
                    out.line("const Table own = " + own(table) + ";");
                    out.line(table.field("count") + " = " + fields + "F_OFFSET];");
                    out.block(
                            "for (int row = 0; row < " + fields + "F_COUNT]; row++)",
                            () -> out.line("if (!(STATE(&own)[row] & ALIVE)) continue;")
                                    .line("copy_" + table.name() + "(" + table.in() + ", " + table.field("count")
                                            + ", &own, row);")
                                    .line(GenerateKernel.mark(table)));
                });
            }
            if (vessel.feed() instanceof Vessel.Stored stored) {
                out.line("const Table source = " + unit.load(stored.table()) + ";");
                out.line("for (long row = from; row < from + report[L_FED]; row++)");
                out.line("  if (" + isDriver("row") + ") STATE(&source)[row] &= QUEUED;");
            } else {
                out.block(
                        "for (long place = from + report[L_FED]; place < from + places; place++)",
                        () -> generator().writeInBulk("place", "place - first"));
            }
        });
    }

    private void writeShare() {
        out.line("const long item = get_global_id(0), from = first + item * share;");
        out.line("if (item >= count) return;");
        out.line("const int places = MOST(0, LEAST(share, end - from));");
        out.line("global int* report = reports + item * " + new Ledger(unit.plan).size() + ";");
    }

    private GenerateKernel generator() {
        return new GenerateKernel(unit, source());
    }

    private Plan.Generator source() {
        return unit.plan.generators().get(((Vessel.Generated) vessel.feed()).generator());
    }

    private static String isDriver(String row) {
        return "STATE(&source)[" + row + "] & ALIVE && STATE(&source)[" + row + "] != ALIVE";
    }

    private String own(TableCode table) {
        return "empty_table(vessels + item * " + vessel.bytes(unit.plan, unit.schedule, tables.size()) + "L + "
                + vessel.bytes(unit.plan, unit.schedule, tables.indexOf(table)) + "L, " + unit.schedule.vesselBits()
                + ")";
    }
}
