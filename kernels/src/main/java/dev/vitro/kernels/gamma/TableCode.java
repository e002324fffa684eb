package dev.vitro.kernels.gamma;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.kernels.gamma.plan.Table;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Writes the access to one table's rows, and the functions that keep its indexes and summaries. */
final class TableCode {
    private final Table table;
    private final Names names;
    private final Layout layout;
    private final boolean drives;
    private final List<Integer> summarised;

    /** A vessel is too small to need summaries. */
    TableCode(Table table, Names names, boolean drives, boolean withSummaries) {
        this.table = table;
        this.names = names;
        this.drives = drives;
        layout = new Layout(table);
        summarised = withSummaries
                ? table.summarised().stream()
                        .filter(column -> domain(column).width() > 0)
                        .toList()
                : List.of();
    }

    int number() {
        return table.number();
    }

    /** Whether any search starts from its terms. */
    boolean drives() {
        return drives;
    }

    List<Integer> summarised() {
        return summarised;
    }

    /** Ends the names of its functions. */
    String name() {
        String relation = table.shape().relation().map(Constant::toString).orElse("any");
        return Code.safe(relation.substring(0, Math.min(24, relation.length()))) + "_" + number();
    }

    /** A pointer to it in the store {@code s}. */
    String in() {
        return "&s->table[" + number() + "]";
    }

    String field(String field) {
        return "s->table[" + number() + "]." + field;
    }

    Domain domain(int column) {
        return table.columns().get(column);
    }

    List<Expr> index(int index) {
        return table.indexes().get(index);
    }

    String cellType(int column) {
        return domain(column).is(Kind.REAL) ? "double" : domain(column).width() == Integer.BYTES ? "int" : "long";
    }

    String cells(String t, int column) {
        return array(cellType(column), t, layout.cells(column));
    }

    String summary(String t, int column) {
        return array(domain(column).reals() ? "double" : "long", t, layout.summary(column));
    }

    String heads(String t, int index) {
        return array("int", t, layout.heads(index));
    }

    String next(String t, int index) {
        return array("int", t, layout.next(index));
    }

    Operand read(String t, int column, String row) {
        Domain domain = domain(column);
        String cell = cells(t, column) + "[" + row + "]";
        if (domain.is(Kind.REAL)) {
            return new Operand(domain, cell);
        }
        String bits = domain.width() == 0 ? Operand.literal(domain.bits().least()) : "(long)" + cell;
        return Operand.of(domain, array("uchar", t, layout.tags(column)) + "[" + row + "]", bits);
    }

    void write(Code out, int column, String row, Operand value) {
        Domain domain = domain(column);
        if (domain.width() > 0) {
            String cell = !domain.is(Kind.REAL)
                    ? value.bits()
                    : value.domain().is(Kind.REAL) ? value.code() : "as_double(" + value.bits() + ")";
            out.line(cells(in(), column) + "[" + row + "] = " + cell + ";");
        }
        if (domain.isMixed()) {
            out.line(array("uchar", in(), layout.tags(column)) + "[" + row + "] = " + value.kind() + ";");
        }
    }

    void touch(Code out, String row) {
        for (Layout.Array array : layout.rows()) {
            out.line("TOUCH(" + array("uchar", in(), array.place()) + " + " + array.width() + "L * " + row + ");");
        }
    }

    void writeAll(Code out, String row, List<Operand> values) {
        for (int column = 0; column < values.size(); column++) {
            write(out, column, row, values.get(column));
        }
    }

    /** Both sides of a join hash their keys this way. */
    static String bucket(String t, List<Expr> key, Scalars scalars) {
        String hash = "";
        for (int part = key.size() - 1; part >= 0; part--) {
            hash = "(ulong)" + scalars.value(key.get(part)).bits()
                    + (hash.isEmpty() ? "" : " + GOLDEN * (" + hash + ")");
        }
        return "bucket(" + t + ", " + hash + ")";
    }

    void writeFunctions(Code out) {
        out.line("").line("// ---- Table " + number());
        out.block("INLINE void copy_" + name() + "(Table* to, int place, const Table* from, int row)", () -> {
            for (Layout.Array array : layout.values()) {
                String type = array.width() == 1 ? "uchar" : array.width() == Integer.BYTES ? "int" : "long";
                out.line(array(type, "to", array.place()) + "[place] = " + array(type, "from", array.place())
                        + "[row];");
            }
        });
        forIndexes(index -> out.block("INLINE int bucket" + index + "_" + name() + "(const Table* t, int row)", () -> {
            Scalars scalars = new Scalars(names);
            for (int column = 0; column < table.columns().size(); column++) {
                scalars.bind(Table.column(column), read("t", column, "row"));
            }
            out.line("int fault = 0;").line("return " + bucket("t", index(index), scalars) + ";");
        }));
        out.block(
                "INLINE void link_" + name() + "(Table* t, int row)",
                () -> forIndexes(index -> out.line("link_row(" + head(index) + ", " + next("t", index) + ", row);")));
        out.block(
                "INLINE void added_" + name() + "(Table* t)",
                () -> out.line("const int row = t->count++;")
                        .line("t->live++;")
                        .line("link_" + name() + "(t, row);")
                        .line(drives ? "enqueue(t, row);" : "STATE(t)[row] = ALIVE;"));
        out.block("INLINE void changed_" + name() + "(Table* t, int row, int mild)", () -> {
            for (int column : summarised) {
                out.line("if (row < t->covered && widen_" + cellType(column) + "(t, " + summary("t", column) + ", row, "
                        + cells("t", column) + "[row])) t->widened = LEAST(t->widened + 1, t->count);");
            }
            out.line(drives ? "requeue(t, row, mild);" : "");
        });
        writeRemove(out);
        out.block("INLINE void summarise_" + name() + "(const Table* t, int level, int first)", () -> {
            for (int column : summarised) {
                out.line("summarise_" + cellType(column) + "(t, " + summary("t", column) + ", " + cells("t", column)
                        + ", level, first);");
            }
        });
        writeTidy(out);
    }

    void forIndexes(IntConsumer action) {
        IntStream.range(0, table.indexes().size()).forEach(action);
    }

    private void writeRemove(Code out) {
        out.block("INLINE void remove_" + name() + "(Table* t, int row)", () -> {
            out.line("const int state = STATE(t)[row] &= QUEUED;").line("t->live--;");
            forIndexes(index -> out.line("unlink_if_first(t, " + head(index) + ", " + next("t", index) + ", row);"));
            // The last row heads its chains, so it has just left them and can be used again.
            out.line("if (row == t->count - 1 && !state) " + (table.indexes().isEmpty() ? "trim(t);" : "t->count--;"));
            if (!summarised.isEmpty()) {
                out.line("t->covered = LEAST(t->covered, t->count & -TILE);");
            }
        });
    }

    private void writeTidy(Code out) {
        out.block("INLINE void tidy_" + name() + "(Table* t)", () -> {
            out.block("if (t->live < t->count)", () -> {
                forIndexes(index -> out.line("for (int row = 0; row < t->count; row++) *(" + head(index) + ") = -1;"));
                out.lines("""
                        int kept = 0, cursor = 0, fence = 0, queued = 0;
                        for (int row = 0; row < t->count; row++) {
                          const int state = STATE(t)[row];
                          // The claims are borrowed, to renumber the ring.
                          if (state & QUEUED) CLAIMS(t)[row] = state & ALIVE ? kept : UNCLAIMED;
                          if (!(state & ALIVE)) continue;
                          copy_TABLE(t, kept, t, row);
                          STATE(t)[kept] = state;
                          link_TABLE(t, kept++);
                          cursor += row < t->cursor, fence += row < t->fence;
                        }
                        for (int i = 0; i < t->queued; i++) {
                          const int row = RING(t)[(t->front + i) & (t->capacity - 1)];
                          if (CLAIMS(t)[row] != UNCLAIMED) RING(t)[(t->front + queued++) & (t->capacity - 1)] = CLAIMS(t)[row];
                          CLAIMS(t)[row] = UNCLAIMED;
                        }
                        t->count = kept, t->cursor = cursor, t->fence = fence, t->queued = queued;
                        """.replace("TABLE", name()));
            });
            out.line("t->waste = t->widened = 0;");
            if (!summarised.isEmpty()) {
                out.line("t->covered = t->count & -TILE, t->levels = summary_levels(t->covered);")
                        .line("for (int level = 0; level < t->levels; level++)")
                        .line("  for (long first = 0; first < t->covered; first += run_length(level)) summarise_"
                                + name() + "(t, level, first);");
            }
        });
    }

    private String head(int index) {
        return heads("t", index) + " + bucket" + index + "_" + name() + "(t, row)";
    }

    private static String array(String type, String t, int place) {
        return "ARRAY(" + type + ", " + t + ", " + place + ")";
    }
}
