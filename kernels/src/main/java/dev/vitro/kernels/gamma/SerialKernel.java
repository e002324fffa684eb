package dev.vitro.kernels.gamma;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Relaxation;
import dev.vitro.kernels.gamma.plan.Role;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes the rewriter that one work item runs by itself, on the whole memory or on a vessel. It takes the newest
 * drivers first in, first out, and an old one only when there is no new one or they have had their share.
 */
final class SerialKernel {
    /** A drive that takes fewer probes is not worth the bookkeeping of waste. */
    private static final int CHEAP_DRIVE = 8;

    private final Unit unit;
    private final Code out;
    private final List<TableCode> tables;
    private final List<TableCode> driving;

    /** @param tables those that its reactions can touch */
    SerialKernel(Unit unit, List<TableCode> tables) {
        this.unit = unit;
        this.tables = tables;
        out = unit.out;
        driving = tables.stream().filter(TableCode::drives).toList();
        for (Role role : unit.roles) {
            Search.write(unit, role, "role" + unit.number(role), "", new FireAtOnce(role));
        }
        driving.forEach(table -> Drive.write(unit, table, false));
        driving.stream()
                .filter(table -> !Scout.roles(unit, table).isEmpty())
                .forEach(table -> Scout.write(unit, table));
    }

    /** The kernel {@code settle}, which runs one slice on the whole memory. With no probes it only does the upkeep. */
    void writeSettle() {
        out.line("");
        out.block(
                unit.kernel(
                        "settle",
                        "global long* records, long seed, int probes, int allowed, int patience, int scouting"),
                () -> {
                    unit.loadStore();
                    for (TableCode table : tables) {
                        out.line("for (int row = " + table.field("linked") + "; row < " + table.field("count")
                                        + "; row++)")
                                .line("  if (STATE(" + table.in() + ")[row] & ALIVE) link_" + table.name() + "("
                                        + table.in() + ", row);");
                    }
                    out.line("s->dice = seed, s->record = records;");
                    out.line("int hot_turns = ledger[L_HOT_TURNS], next_table = ledger[L_NEXT_TABLE];");
                    writeLoop(any(table -> table.field("cursor") + " < " + table.field("fence")), () -> {});
                    out.line("ledger[L_HOT_TURNS] = hot_turns, ledger[L_NEXT_TABLE] = next_table;");
                    writeReport("ledger");
                });
    }

    /**
     * Reacts until the store rests, or {@code probes} or {@code allowed} run out.
     *
     * @param hasOld whether old terms have yet to drive
     * @param admit brings in an old term, if that takes more than reading the backlog
     */
    void writeLoop(String hasOld, Runnable admit) {
        out.line("s->fuel = probes, s->overdraft = -" + unit.schedule.sliceProbes() + ", s->allowed = allowed;");
        out.line("int drives = 0;");
        out.block("for (bool untidy = true; untidy;)", () -> {
            out.line("s->status = BUSY;");
            for (TableCode table : driving) {
                out.block(
                        "if (is_untidy(" + table.in() + "))",
                        () -> out.line(
                                "if (" + table.field("count") + " <= " + unit.schedule.serialRows() + ") s->fuel -= "
                                        + table.field("count") + " / 4, tidy_" + table.name() + "(" + table.in()
                                        + "); else s->fuel = 0;"));
            }
            out.block("while (s->fuel-- > 0)", () -> {
                out.line("const bool hot = " + any(table -> table.field("queued")) + ";");
                out.block(
                        "if (!hot && !(" + hasOld + "))",
                        () -> out.line("s->status = RESTING;").line("break;"));
                out.line("hot_turns = hot ? hot_turns + 1 : 0;");
                out.line("const bool old = !hot || hot_turns > patience && hot_turns % 2;");
                admit.run();
                out.line("int row, state;");
                driving.forEach(this::writeTurn);
                out.line("next_table = 0;");
            });
            out.line("untidy = s->status == UNTIDY;");
        });
    }

    void writeReport(String ledger) {
        out.line(ledger + "[L_STATUS] = s->status, " + ledger + "[L_DETAIL] = s->detail, " + ledger
                + "[L_DRIVES] = drives;");
        out.line(ledger + "[L_SPENT] = probes - s->fuel, " + ledger
                + "[L_STREAK] = s->allowed_before_drive - s->allowed;");
        out.line(ledger + "[L_STOPPED_ROW] = s->stopped_row, " + ledger + "[L_STOPPED_STATE] = s->driver_state;");
        for (Reaction reaction : unit.plan.reactions()) {
            out.line(ledger + "[FIRED + " + reaction.number() + "] = s->fired[" + reaction.number() + "];");
        }
        tables.forEach(table -> out.line("save_table(" + table.in() + ", " + ledger + ", " + table.number() + ");"));
    }

    private void writeTurn(TableCode table) {
        if (!Scout.roles(unit, table).isEmpty()) {
            out.line("if (scouting) scout_" + table.name() + "(s, " + table.in() + ", old && " + table.field("cursor")
                    + " < " + table.field("fence") + ");");
        }
        String take = "(state = next_driver(" + table.in() + ", " + (unit.small ? "false" : "old") + ", &row))";
        out.block("if (next_table <= " + table.number() + " && " + take + ")", () -> {
            out.line("const int before = s->fuel;");
            out.line("drives++, s->allowed_before_drive = s->allowed, s->driver_state = state;");
            out.line("drive_" + table.name() + "(s, row, state);");
            Set<Integer> searched = new TreeSet<>();
            for (Role role : unit.rolesOf(table.number())) {
                role.steps().stream()
                        .skip(1)
                        .forEach(step -> searched.add(role.slot(step).table()));
            }
            searched.removeIf(other -> !tables.contains(unit.table(other)));
            for (int other : searched) {
                out.line("if (before - s->fuel > " + CHEAP_DRIVE + ") charge(s, "
                        + unit.table(other).in() + ", before - s->fuel, "
                        + !unit.table(other).summarised().isEmpty() + ");");
            }
            out.block(
                    "if (s->status != BUSY)",
                    () -> out.line("next_table = " + (table.number() + 1) + ";").line("break;"));
        });
    }

    private String any(Function<TableCode, String> condition) {
        return driving.isEmpty() ? "false" : driving.stream().map(condition).collect(Collectors.joining(" || "));
    }

    private final class FireAtOnce implements Search.Use {
        private final Role role;

        FireAtOnce(Role role) {
            this.role = role;
        }

        @Override
        public void exhausted(int step) {
            out.line(stop("PAUSED", unit.number(role)));
        }

        @Override
        public void matched(Scalars variables, String overflowed) {
            Firing firing = new Firing(unit, role, variables, true);
            out.line("if (s->allowed == 0) " + stop("LIMITED", unit.number(role)));
            firing.newRows().forEach((number, rows) -> {
                TableCode table = unit.table(number);
                out.line("if (" + table.field("count") + " + " + rows + " > " + table.field("capacity") + ") "
                        + stop("crowding(" + table.in() + ")", number));
            });
            firing.compute(overflowed);
            out.block(unit.traced ? "" : "if (fault)", () -> Firing.record(out, role, variables));
            out.line("if (fault) " + stop("FAULT", 0));
            out.line("s->allowed--, s->fired[" + role.reaction().number() + "]++"
                    + (unit.traced ? ", s->record += RECORD;" : ";"));
            firing.forOverwritten((table, row, store) -> {
                store.run();
                out.line("changed_" + table.name() + "(" + table.in() + ", " + row + ", " + mildStates() + ");");
            });
            // Rows are added before any is removed, so that a loop can still step on from a removed one.
            firing.forAdded((table, row, store) -> {
                out.line("const int " + row + " = " + table.field("count") + ";");
                store.run();
                out.line("added_" + table.name() + "(" + table.in() + ");");
            });
            firing.forRemoved(
                    (table, row) -> out.line("remove_" + table.name() + "(" + table.in() + ", " + row + ");"));
            int consumed = IntStream.range(0, role.steps().size())
                    .filter(step -> !role.slot(role.steps().get(step)).kept())
                    .findFirst()
                    .orElse(-1);
            if (consumed < 0) {
                out.line("requeue(" + unit.table(role.table()).in() + ", row0, 0);");
            }
            out.line(carriesOn() ? "goto next1;" : consumed > 0 ? "goto next" + consumed + ";" : "return true;");
        }

        /** A driver with many kept partners would otherwise go through them anew after each reaction. */
        @Override
        public boolean carriesOn() {
            return role.steps().size() > 1
                    && role.hosts().contains(OptionalInt.of(role.steps().get(0).slot()))
                    && role.slot(role.steps().get(1)).kept()
                    && !role.steps().get(1).once();
        }

        /** See requeue in store.cl. A reaction that improves a row overwrites no other. */
        private String mildStates() {
            for (int product = 0; product < role.hosts().size(); product++) {
                Optional<Relaxation> way = Relaxation.of(role, product);
                if (way.isPresent()
                        && way.equals(Relaxation.of(unit.plan, way.get().table()))) {
                    boolean excusesLeader = unit.roles.stream()
                            .anyMatch(other -> way.get().excuses(other) && unit.schedule.leads(unit.plan, other));
                    return excusesLeader ? "RELAXED" : "RELAXED | LEADS";
                }
            }
            return "0";
        }

        private String stop(String status, int detail) {
            return "return stop(s, " + unit.table(role.table()).in() + ", row0, " + status + ", " + detail + ");";
        }
    }
}
