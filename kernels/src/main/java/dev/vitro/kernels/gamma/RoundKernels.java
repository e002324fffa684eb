package dev.vitro.kernels.gamma;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Role;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Writes {@code match}, {@code decide} and {@code react}, the kernels of a round; round.cl explains them. */
final class RoundKernels {
    private static final String PARAMETERS =
            "global uchar* drivers_bank, int drivers_table, global Candidate* candidates,"
                    + " global long* records, int count, int share, long seed";

    private final Unit unit;
    private final Code out;

    private RoundKernels(Unit unit) {
        this.unit = unit;
        out = unit.out;
    }

    static void write(Unit unit) {
        RoundKernels kernels = new RoundKernels(unit);
        unit.out.line("").lines(Code.resource(RoundKernels.class, "round.cl"));
        kernels.writeMatch();
        kernels.writeDecide();
        kernels.writeReact();
    }

    private void writeMatch() {
        for (Role role : unit.roles) {
            Search.write(unit, role, "role" + unit.number(role), ", global Candidate* c", new Claim(role));
        }
        List<TableCode> driving = unit.tables.stream().filter(TableCode::drives).toList();
        driving.forEach(table -> Drive.write(unit, table, true));
        writeKernel("match", ", int from_backlog, int afresh, int probes", () -> {
            out.line("int spent = 0, put_off = 0;");
            forCandidates(() -> {
                out.line("if (afresh) open_candidate(&drivers, c, i, from_backlog);");
                out.line("if (c->role != UNDECIDED) continue;");
                out.line("const int row = c->rows[0], state = STATE(&drivers)[row];");
                out.line("s->dice = scramble(seed + i), s->fuel = probes;");
                out.line("s->record[1] = priority_of(i, seed);");
                out.block(
                        "switch (drivers_table)",
                        () -> driving.forEach(table -> out.line("case " + table.number() + ": if (!drive_"
                                + table.name() + "(s, row, state, c)) c->role = NO_MATCH; break;")));
                out.line("spent += probes - s->fuel, put_off += c->role == UNDECIDED;");
            });
            out.line("if (spent) atomic_add(ledger + L_SPENT, spent);");
            out.line("if (put_off) atomic_add(ledger + L_PUT_OFF, put_off);");
        });
    }

    private void writeDecide() {
        writeKernel(
                "decide",
                ", int may_fire",
                () -> forCandidates(() -> {
                    out.line("const uint priority = priority_of(i, seed);");
                    out.line("bool holds = false, keeps_driver = false;");
                    forRoles(role -> {
                        StringJoiner holds = new StringJoiner(" && ", "holds = ", ";");
                        for (int step = 0; step < role.steps().size(); step++) {
                            Reaction.Slot slot = role.slot(role.steps().get(step));
                            holds.add(claim(slot, "c->rows[" + step + "]") + (slot.kept() ? " >= " : " == ")
                                    + "priority");
                        }
                        out.line(holds.toString())
                                .line("keeps_driver = " + role.driver().kept() + ";");
                    });
                    out.line("close_candidate(&drivers, c, holds && may_fire, keeps_driver);");
                    out.line("if (!c->won) s->record[0] = -1;");
                }));
    }

    private void writeReact() {
        writeKernel("react", ", global int* counts, global const int* starts, int items, int writing", () -> {
            out.line("const Tally tally = {counts + get_global_id(0), starts, items, writing};");
            forCandidates(() -> {
                out.line("if (c->drives_again) tally_driver(&tally, &drivers, drivers_table, c->rows[0]);");
                forRoles(this::writeReaction);
            });
        });
    }

    private void writeReaction(Role role) {
        for (int step = 0; step < role.steps().size(); step++) {
            Reaction.Slot slot = role.slot(role.steps().get(step));
            out.line("const int row" + step + " = c->rows[" + step + "];");
            if (!slot.kept()) {
                out.line("if (writing) " + claim(slot, "row" + step) + " = UNCLAIMED;");
            }
        }
        out.line("if (!c->won) break;").line("take(&tally, " + role.reaction().number() + ");");
        Firing firing = new Firing(unit, role, Firing.recall(unit, role), false);
        out.line("int fault;");
        firing.compute("c->overflowed");
        out.line("if (fault) atomic_min(ledger + L_FAULTY, i);");
        firing.forOverwritten((table, row, store) -> {
            out.line("if (!(STATE(" + table.in() + ")[" + row + "] & QUEUED)) " + queue(table, row));
            writeRow(table, row, store);
        });
        firing.forAdded((table, row, store) -> {
            out.line("const int " + row + " = " + table.field("count") + " + take(&tally, ROW_STREAMS + "
                    + table.number() + ");");
            out.line(table.drives() ? queue(table, row) : "");
            writeRow(table, row, store);
        });
        firing.forRemoved((table, row) -> out.line("if (writing) STATE(" + table.in() + ")[" + row + "] &= QUEUED;"));
    }

    private void writeRow(TableCode table, String row, Runnable store) {
        out.block("if (writing)", () -> {
            store.run();
            out.line("STATE(" + table.in() + ")[" + row + "] = ALIVE" + (table.drives() ? " | QUEUED;" : ";"));
        });
    }

    private static String queue(TableCode table, String row) {
        return "tally_driver(&tally, " + table.in() + ", " + table.number() + ", " + row + ");";
    }

    private String claim(Reaction.Slot slot, String row) {
        return "CLAIMS(" + unit.table(slot.table()).in() + ")[" + row + "]";
    }

    private void writeKernel(String name, String moreParameters, Runnable body) {
        out.line("");
        out.block(unit.kernel(name, PARAMETERS + moreParameters), () -> {
            out.line("const int from = get_global_id(0) * share;").line("if (from >= count) return;");
            unit.loadStore();
            out.line("const Table drivers = load_table(drivers_bank, ledger, drivers_table);");
            body.run();
        });
    }

    private void forCandidates(Runnable body) {
        out.block("for (int i = from; i < LEAST(from + share, count); i++)", () -> {
            out.line("global Candidate* c = candidates + i;").line("s->record = records + (long)i * RECORD;");
            body.run();
        });
    }

    private void forRoles(Consumer<Role> body) {
        out.block("switch (c->role)", () -> {
            for (Role role : unit.roles) {
                out.block("case " + unit.number(role) + ":", () -> {
                    body.accept(role);
                    out.line("break;");
                });
            }
        });
    }

    private final class Claim implements Search.Use {
        private final Role role;

        Claim(Role role) {
            this.role = role;
        }

        @Override
        public boolean resumes() {
            return true;
        }

        @Override
        public void exhausted(int step) {
            for (int loop = 1; loop <= step; loop++) {
                out.line("c->rows[" + loop + "] = row" + loop + ", c->starts[" + loop + "] = start" + loop + ";");
            }
            out.line("return true;");
        }

        @Override
        public void matched(Scalars variables, String overflowed) {
            out.line("c->role = " + unit.number(role) + ", c->overflowed = " + overflowed + ";");
            Firing.record(out, role, variables);
            for (int step = 0; step < role.steps().size(); step++) {
                Reaction.Slot slot = role.slot(role.steps().get(step));
                out.line("c->rows[" + step + "] = row" + step + ";");
                if (!slot.kept()) {
                    out.line("atomic_min(&" + claim(slot, "row" + step) + ", (uint)s->record[1]);");
                }
            }
            out.line("return true;");
        }
    }
}
