package dev.vitro.kernels.gamma;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.gamma.plan.Role;

/**
 * Writes {@code sweepN}, which tries a rule that rewrites two terms in place on every pair of rows a stride apart. The
 * pairs are disjoint, so there are no claims. It only hurries things on: whatever it passes over, a search will find.
 */
final class SweepKernel {
    /** What the search for a rule's other, kept terms may cost on one pair. */
    private static final int PROBES_A_PAIR = 64;

    private SweepKernel() {}

    static void write(Unit unit, int number) {
        Code out = unit.out;
        Role role = unit.plan.sweeps().get(number);
        String exchange = "exchange" + number;
        Search.write(unit, role, exchange, ", int row1", new Search.Use() {
            @Override
            public void exhausted(int step) {
                out.line("return false;");
            }

            @Override
            public void matched(Scalars variables, String overflowed) {
                Firing firing = new Firing(unit, role, variables, true);
                firing.compute(overflowed);
                out.line("if (fault) return false;");
                if (unit.traced) {
                    Firing.record(out, role, variables);
                }
                firing.forOverwritten((table, row, store) -> {
                    store.run();
                    String state = "STATE(" + table.in() + ")[" + row + "]";
                    out.line(state + " = " + state + " & QUEUED ? ALIVE | QUEUED : " + table.field("mark") + ";");
                });
                out.line("return true;");
            }
        });
        TableCode table = unit.table(role.table());
        out.line("");
        String parameters = "global long* records, int stride, int shift, int first, int count, int share";
        out.block(unit.kernel("sweep" + number, parameters), () -> {
            out.line("const int from = get_global_id(0) * share;").line("if (from >= count) return;");
            unit.loadStore();
            out.line("int fired = 0, within = (first + from) % stride;");
            out.line("long low = 2L * (first + from - within) + within + shift;");
            out.block("for (int i = from; i < LEAST(from + share, count); i++, low++, within++)", () -> {
                out.line("if (within == stride) within = 0, low += stride;");
                if (unit.traced) {
                    out.line("s->record = records + (long)i * RECORD, s->record[0] = -1, s->record[1] = 0;");
                }
                out.line("const long high = low + stride;");
                out.line("if (high >= " + table.field("count") + " || !(STATE(" + table.in() + ")[low] & STATE("
                        + table.in() + ")[high] & ALIVE)) continue;");
                out.line("s->fuel = " + PROBES_A_PAIR + ";");
                out.line("fired += " + exchange + "(s, low, high) || " + exchange + "(s, high, low);");
            });
            out.line("if (fired) atomic_add(ledger + FIRED + " + role.reaction().number() + ", fired);");
        });
    }
}
