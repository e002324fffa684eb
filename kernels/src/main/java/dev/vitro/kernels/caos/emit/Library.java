package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.TABLES;
import static dev.vitro.kernels.ir.Scalar.DOUBLE;
import static dev.vitro.kernels.ir.Scalar.FLOAT;
import static dev.vitro.kernels.ir.Scalar.UINT;

import dev.vitro.frontend.caos.model.DatasetValues;
import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CFunction;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.TranslationUnit;
import dev.vitro.kernels.ir.Variable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** What the kernels of one program share: the fixed code, tables and functions that they ask for, and their faults. */
final class Library {
    /** Those that {@code totals.cl} declares. */
    private static final int OTHER_CONSTANTS = 2;

    private final Plan plan;
    private final TranslationUnit unit = new TranslationUnit();
    private final List<Fault> faults = new ArrayList<>();
    private final Map<List<CExpr>, CExpr> tables = new HashMap<>();
    private final Map<DatasetValues, CExpr> datasets = new HashMap<>();
    private final Map<Integer, CFunction> logic = new HashMap<>();
    private final Map<Integer, CFunction> linked = new TreeMap<>();
    private final Map<String, Variable> columns = new HashMap<>();
    private final Uniforms uniforms;
    private ByteBuffer largeTables;
    private long constantBytes;
    private int constants = OTHER_CONSTANTS;

    Library(Plan plan, boolean fastMath) {
        this.plan = plan;
        uniforms = new Uniforms(plan.dataflow(), realTotal());
        largeTables = Uniforms.contents(plan.dataflow());
        describeStorage();
        unit.define("FAST_MATH", fastMath);
        unit.define("RANK", plan.shape().rank());
        unit.define("GROUP", plan.schedule().groupSize());
        unit.define("LANES", lanes());
        unit.define("WORDS", plan.words());
        unit.define("FAULT_RECORDS", CaosKernels.faultRecords(plan));
        include("prelude", 1);
        include("exchange", 1);
        if (plan.schedule().representation() == Representation.PLANES) {
            include("lanes", lanes());
            include("philox", plan.words());
            include("words", plan.words());
        }
    }

    private void describeStorage() {
        unit.heading("Schedule " + plan.schedule() + " (" + plan.reason() + "), in tiles of "
                + plan.schedule().tiling().tile() + " cells.");
        Dataflow dataflow = plan.dataflow();
        for (int field = 0; field < dataflow.fields().size(); field++) {
            Field own = dataflow.fields().get(field);
            List<Plane> planes = plan.layout().planesOf(field);
            String storage = planes.isEmpty()
                    ? "not stored"
                    : planes.get(0).representation() == Representation.PLANES
                            ? "bit planes: " + planes.size()
                            : "as " + planes.get(0).element().name().toLowerCase(Locale.ROOT);
            unit.heading(
                    own + ": " + (own.type().isReal() ? "" : dataflow.ranges().get(field) + ", ") + storage);
        }
    }

    Plan plan() {
        return plan;
    }

    TranslationUnit unit() {
        return unit;
    }

    Uniforms uniforms() {
        return uniforms;
    }

    List<Fault> faults() {
        return faults;
    }

    ByteBuffer largeTables() {
        return largeTables.duplicate().flip();
    }

    /** The lanes of any code that draws, and of all that is not a behaviour. */
    int lanes() {
        return plan.schedule().threading().lanes();
    }

    Scalar realTotal() {
        return plan.device().hasDouble() ? DOUBLE : FLOAT;
    }

    void include(String file, int lanes) {
        unit.include(Library.class, file + ".cl", lanes);
    }

    void includeDraws() {
        include("lanes", lanes());
        include("philox", 1);
        include("philox", Math.min(4, lanes()));
        include("draws", lanes());
    }

    /** The pointer to a column of agents. */
    Variable column(AgentLayout.Column column) {
        return columns.computeIfAbsent(
                column.name(), name -> new Variable(name, column.element().global()));
    }

    /** The same in the table that they are written to. */
    Variable targetColumn(AgentLayout.Column column) {
        return columns.computeIfAbsent(
                column.name() + "_to",
                name -> new Variable(name, column.element().global()));
    }

    int numberOf(Fault fault) {
        if (!faults.contains(fault)) {
            faults.add(fault);
        }
        return faults.indexOf(fault);
    }

    static CExpr literal(CType type, Value value) {
        return type.scalar().isReal() ? C.real(type, value.asDouble()) : C.literal(type, value.asLong());
    }

    static long bits(Scalar type, Value value) {
        return type == DOUBLE
                ? Double.doubleToLongBits(value.asDouble())
                : type == FLOAT ? Float.floatToIntBits((float) value.asDouble()) : value.asLong();
    }

    /** A table to index. It lies in constant memory while the device has plenty left and no argument can have decided it, and else in a buffer. */
    CExpr table(Scalar type, List<Value> values) {
        List<CExpr> entries = new ArrayList<>();
        values.forEach(value -> entries.add(literal(type, value)));
        if (!tables.containsKey(entries)) {
            long bytes = (long) type.bytes() * entries.size();
            Setup setup = plan.dataflow().setup();
            boolean isFixed = setup.isSpecialised()
                    || setup.parameters().keySet().stream()
                            .noneMatch(parameter -> parameter.type().isReal());
            boolean fits = isFixed
                    && constants < plan.device().constantArguments()
                    && 2 * (constantBytes + bytes) <= plan.device().constantMemory();
            constants += fits ? 1 : 0;
            constantBytes += fits ? bytes : 0;
            tables.put(
                    entries,
                    fits ? unit.table("vitro_table", type, entries) : inBuffer(type, values.size(), values::get));
        }
        return tables.get(entries);
    }

    /** A file's values always lie in the buffer. */
    CExpr dataset(Scalar type, DatasetValues values) {
        return datasets.computeIfAbsent(values, same -> inBuffer(type, values.size(), values::get));
    }

    private CExpr inBuffer(Scalar type, int count, IntFunction<Value> values) {
        int start = (int) Layout.roundUp(largeTables.position(), Long.BYTES);
        ByteBuffer grown = ByteBuffer.allocate(start + count * type.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        largeTables = grown.put(largeTables.flip()).position(start);
        for (int position = 0; position < count; position++) {
            long bits = bits(type, values.apply(position));
            for (int i = 0; i < type.bytes(); i++) {
                largeTables.put((byte) (bits >> Byte.SIZE * i));
            }
        }
        return TABLES.plus(start).to(type.global());
    }

    /** The function of three words that has this truth table. */
    CFunction logic(int table) {
        return logic.computeIfAbsent(table, same -> {
            List<Variable> inputs = List.of(new Variable("a", UINT), new Variable("b", UINT), new Variable("c", UINT));
            return unit.inline(UINT, "vitro_logic_" + Integer.toHexString(table), inputs, () -> {
                if (plan.device().isNvidia()) {
                    unit.body().call("LOP3", C.of(table), inputs.get(0), inputs.get(1), inputs.get(2));
                }
                unit.body().returns(plan.device().isNvidia() ? inputs.get(0) : formula(table, inputs));
            });
        });
    }

    /** Expands a truth table on its inputs, the first being the most significant. */
    private static CExpr formula(int table, List<Variable> inputs) {
        if (inputs.isEmpty()) {
            return C.literal(UINT, -table);
        }
        int half = 1 << inputs.size() - 1;
        int ones = (1 << half) - 1;
        int low = table & ones;
        int high = table >> half;
        Variable input = inputs.get(0);
        List<Variable> rest = inputs.subList(1, inputs.size());
        if (low == high) {
            return formula(low, rest);
        }
        return (low ^ high) == ones
                ? input.bitXor(formula(low, rest))
                : input.bitAnd(formula(high, rest)).bitOr(input.complement().bitAnd(formula(low, rest)));
    }

    /** A function of the user's OpenCL files. They come last and are called through wrappers, so that none of their names or macros meets one of the kernels'. */
    CFunction linked(int number) {
        return linked.computeIfAbsent(number, same -> {
            Symbol.Linked function = plan.dataflow().setup().program().linked().get(number);
            List<Variable> arguments = new ArrayList<>();
            function.arguments()
                    .forEach(type -> arguments.add(new Variable("vitro_argument", Range.ANY.narrowest(type))));
            return unit.prototype(
                    new CFunction(Range.ANY.narrowest(function.type()), "vitro_linked_" + number, arguments));
        });
    }

    /** Ends the program. */
    String source() {
        Program program = plan.dataflow().setup().program();
        for (int i = 0; i < program.linkedSources().size(); i++) {
            unit.userFile(
                    CaosKernels.linkedName(i), program.linkedSources().get(i).text());
        }
        linked.forEach((number, wrapper) -> unit.function(
                wrapper.result(),
                wrapper.name(),
                wrapper.parameters(),
                () -> unit.body()
                        .returns(C.call(
                                wrapper.result(), program.linked().get(number).name(), wrapper.parameters()))));
        return unit.source();
    }
}
