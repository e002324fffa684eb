package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Parameters.CONTROL;
import static dev.vitro.kernels.gamma.StoreCode.TABLE_TYPE;
import static dev.vitro.kernels.ir.Scalar.DOUBLE;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UCHAR;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Declaration;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Table;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.Variable;
import java.util.List;
import java.util.stream.IntStream;

/** The access to one table's fields and rows, through a pointer that is named after its relation. */
final class TableCode {
    final Variable self;
    final Table table;
    final Layout layout;
    private final boolean drives;
    private final List<Integer> summarised;

    TableCode(Table table, boolean drives, boolean withSummaries) {
        this.table = table;
        this.drives = drives;
        self = Variable.named(relation(), TABLE_TYPE.pointer());
        layout = new Layout(table);
        summarised = table.summarised().stream()
                .filter(column -> withSummaries && domain(column).width() > 0)
                .toList();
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

    /** As an identifier, which other tables may share. */
    String relation() {
        String relation = table.shape().relation().map(Constant::toString).orElse("any");
        return Variable.identifier(relation.substring(0, Math.min(24, relation.length())));
    }

    String functionName(String verb) {
        return verb + "_" + relation() + "_" + number();
    }

    /** Its description, read from the control block. */
    CExpr loaded() {
        return C.call(TABLE_TYPE, "load_table", Parameters.bufferOf(number()), CONTROL, C.of(number()));
    }

    CExpr get(Field field) {
        return StoreCode.field(self, field);
    }

    CExpr capacity() {
        return self.member("capacity", INT);
    }

    CExpr lacksRoomFor(int rows) {
        return get(Field.ROWS).plus(rows).gt(capacity());
    }

    CExpr state(CExpr row) {
        return StoreCode.state(self, row);
    }

    Domain domain(int column) {
        return table.columns().get(column);
    }

    Scalar cellType(int column) {
        return domain(column).is(Kind.REAL) ? DOUBLE : domain(column).width() == Integer.BYTES ? INT : LONG;
    }

    CExpr cells(int column) {
        return array(cellType(column), self, layout.cells(column));
    }

    CExpr summary(int column) {
        return array(domain(column).reals() ? DOUBLE : LONG, self, layout.summary(column));
    }

    CExpr heads(int index) {
        return array(INT, self, layout.heads(index));
    }

    CExpr next(int index) {
        return array(INT, self, layout.next(index));
    }

    static List<CExpr> keyBits(List<Expr> key, Expressions variables) {
        return key.stream().map(part -> variables.value(part).bits().to(ULONG)).toList();
    }

    CExpr bucket(List<Expr> key, Expressions variables) {
        return bucket(keyBits(key, variables));
    }

    /** Both sides of a join hash their keys this way. */
    CExpr bucket(List<CExpr> key) {
        CExpr hash = key.get(key.size() - 1);
        for (int part = key.size() - 2; part >= 0; part--) {
            hash = key.get(part).plus(C.named(ULONG, "GOLDEN").times(hash));
        }
        return C.call(INT, "bucket", self, hash);
    }

    Operand read(int column, CExpr row) {
        Domain domain = domain(column);
        CExpr cell = cells(column).at(row);
        return domain.is(Kind.REAL)
                ? new Operand(domain, cell)
                : Operand.of(
                        domain,
                        tag(column, row),
                        domain.width() == 0 ? C.of(domain.bits().least()) : cell.to(LONG));
    }

    void write(Block out, int column, CExpr row, Operand value) {
        Domain domain = domain(column);
        if (domain.width() > 0) {
            CExpr cell = !domain.is(Kind.REAL)
                    ? value.bits()
                    : value.domain().is(Kind.REAL) ? value.code() : value.bits().bitsAs(DOUBLE);
            out.store(cells(column).at(row), cell);
        }
        if (domain.isMixed()) {
            out.store(tag(column, row), value.kind());
        }
    }

    void writeAll(Block out, CExpr row, List<Operand> values) {
        for (int column = 0; column < values.size(); column++) {
            write(out, column, row, values.get(column));
        }
    }

    /** The values of a row, by column. */
    List<Operand> readAll(CExpr row) {
        return IntStream.range(0, table.columns().size())
                .mapToObj(column -> read(column, row))
                .toList();
    }

    /** Whether two terms of its declared relation have different keys. */
    CExpr keysDiffer(List<Operand> a, List<Operand> b) {
        return C.join(
                Operator.OR,
                table.keyColumns().stream()
                        .filter(column -> !a.get(column).equals(b.get(column)))
                        .map(column -> a.get(column).differsFrom(b.get(column)))
                        .toList());
    }

    /** Whether a term of its declared relation takes the place of one with the same key. */
    CExpr replaces(List<Operand> added, List<Operand> held) {
        int last = added.size() - 1;
        return !table.keepsBest()
                ? C.FALSE
                : table.declaration().orElseThrow().kind() == Declaration.Kind.LEAST
                        ? Expressions.precedes(added.get(last), held.get(last))
                        : Expressions.precedes(held.get(last), added.get(last));
    }

    static CExpr array(Scalar type, CExpr table, int place) {
        return C.call(type.global(), "ARRAY", C.type(type), table, C.of(place));
    }

    private CExpr tag(int column, CExpr row) {
        return array(UCHAR, self, layout.tags(column)).at(row);
    }
}
