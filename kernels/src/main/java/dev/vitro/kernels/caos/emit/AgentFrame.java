package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.AgentStream;
import dev.vitro.kernels.caos.graph.AgentOp;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the kernels that meet agents share: their arguments, and their loops over agents or cells. The work is {@code
 * count} agents from row {@code first}, or that many cells, and each work item takes {@code share} consecutive ones.
 */
record AgentFrame(Frame frame) implements Cells {
    private static final int MOST_PREFETCHES = 8;

    Code code() {
        return frame.code();
    }

    AgentFrame writingTo(Code other) {
        return new AgentFrame(new Frame(frame.library(), other));
    }

    Plan plan() {
        return frame.plan();
    }

    Program program() {
        return plan().dataflow().setup().program();
    }

    AgentLayout layout(Symbol.Kind kind) {
        return frame.library().layout(kind);
    }

    boolean isWhole() {
        return plan().partition().count() == 1;
    }

    void defineMacros() {
        code().line("")
                .line(
                        "// A kind's agents are read from its table and written to its target, which may be the same. Children go");
        code().line("// from row `end` on, with identities from `identity` on.");
        code().line(
                        "// The row that starts a list is stored with the kind's `epoch` added, so earlier lists need no wiping.");
        signature().define(code());
    }

    private Signature signature() {
        List<String> buffers = new ArrayList<>(List.of("global int* scratch"));
        List<String> numbers = new ArrayList<>(List.of("int first", "long count", "int share"));
        for (Symbol.Kind kind : program().kinds()) {
            String prefix = AgentLayout.prefix(kind);
            Stream.of("global uchar* #_table", "global uchar* #_target", "global int* #_links")
                    .forEach(each -> buffers.add(each.replace("#", prefix)));
            Stream.of("long #_room", "long #_target_room", "int #_epoch", "int #_end", "long #_identity")
                    .forEach(each -> numbers.add(each.replace("#", prefix)));
        }
        return frame.signature().extended("agent", buffers, numbers);
    }

    /** A kernel that sees each column by its name, and the target's with {@code _to}. */
    void kernel(String comment, String name, int passesDone, Runnable body) {
        frame.kernel(comment, name, signature(), passesDone, () -> {
            for (Symbol.Kind kind : program().kinds()) {
                for (AgentLayout.Column column : layout(kind).columns()) {
                    String type = "global " + column.element().of(1) + "*";
                    String start = " = (" + type + ")(#_table + #_room * " + column.offset() + ");";
                    code().line((type + " const " + column.name() + start).replace("#", AgentLayout.prefix(kind)));
                    code().line((type + " const " + column.name() + "_to"
                                    + start.replace("_table", "_target").replace("_room", "_target_room"))
                            .replace("#", AgentLayout.prefix(kind)));
                }
            }
            code().line("const int step = 0, t = now;").line("const long items = (count + share - 1) / share;");
            body.run();
        });
    }

    void eachItem(Runnable body) {
        code().block("for (long item = get_global_id(0); item < items; item += get_global_size(0))", () -> {
            code().line("const long begin = item * share, end = MIN(begin + share, count);");
            body.run();
        });
    }

    /** Loops over an item's agents, with the row in {@code self}. */
    void eachAgent(Symbol.Kind kind, Runnable body) {
        code().block("for (long self = first + begin; self < first + end; self++)", () -> {
            identify(kind);
            body.run();
        });
    }

    /** Declares where the agent is, with its cell's index in {@code at}, and whose draws it makes. */
    void identify(Symbol.Kind kind) {
        identify(kind, index(""));
    }

    /** The same where the cell's index is known. */
    void identify(Symbol.Kind kind, String index) {
        for (int axis = 0; axis < frame.rank(); axis++) {
            code().line("const int " + Syntax.axis(axis) + " = "
                    + (axis < program().rank() ? layout(kind).position(axis).name() + "[self]" : "0") + ";");
        }
        code().line("const long at = " + index + ";");
        code().line("const ulong drawer = " + layout(kind).identity().name() + "[self];");
    }

    /** Asks a CPU's cache for what an agent further down the table will need of some planes, which it cannot guess. */
    void prefetch(Symbol.Kind kind, List<Op.Load> loads) {
        if (plan().schedule().isGpu() || loads.isEmpty()) {
            return;
        }
        for (int axis = 0; axis < frame.rank(); axis++) {
            code().line("const int ahead_" + Syntax.axis(axis) + " = "
                    + (axis < program().rank()
                            ? layout(kind).position(axis).name() + "[self + " + AgentLayout.AHEAD + "]"
                            : "0")
                    + ";");
        }
        prefetch(index("ahead_"), loads);
    }

    /** The same, given the index of that agent's cell. */
    void prefetch(String index, List<Op.Load> loads) {
        loads.stream()
                .map(load -> "PREFETCH_NEAR("
                        + plan().layout().busiestPlaneOf(load.field()).name() + "_now["
                        + Syntax.plus(
                                index, distance(load.offset()) - load.offset().get(0)) + "]);")
                .distinct()
                .limit(MOST_PREFETCHES)
                .forEach(code()::line);
    }

    /**
     * A kernel in which each work item looks at all the agents, and serves those in its own slice of the block. No two
     * items then touch one cell.
     */
    void slicedKernel(String comment, String name, Symbol.Kind kind, Runnable first, Runnable perAgent) {
        String axis = Syntax.axis(program().rank() - 1);
        kernel(comment, name, 0, () -> {
            code().line("const long begin = 0, end = count, slice = get_global_id(0), slices = get_global_size(0);");
            code().line("const int low = slice == 0 ? INT_MIN : start_# + (end_# - start_#) * slice / slices;"
                    .replace("#", axis));
            code().line(
                            "const int high = slice + 1 == slices ? INT_MAX : start_# + (end_# - start_#) * (slice + 1) / slices;"
                                    .replace("#", axis));
            first.run();
            eachAgent(kind, () -> code().block("if (# >= low && # < high)".replace("#", axis), perAgent));
        });
    }

    /** A kernel in which nothing lasts from one agent to the next. */
    void agentKernel(String comment, String name, Symbol.Kind kind, Runnable perAgent) {
        kernel(comment, name, 0, () -> eachItem(() -> eachAgent(kind, perAgent)));
    }

    /** Loops over an item's cells, a stretch of a row at a time. */
    void eachCell(Runnable body) {
        code().block("for (long done = begin; done < end;)", () -> {
            String rest = "done";
            for (int axis = 0; axis < frame.rank(); axis++) {
                code().line(("const int " + (axis == 0 ? "from_x" : "#") + " = start_# + " + rest
                                + " % (end_# - start_#);")
                        .replace("#", Syntax.axis(axis)));
                rest += " / (end_# - start_#)".replace("#", Syntax.axis(axis));
            }
            code().line("const int to_x = from_x + MIN(end_x - from_x, end - done);")
                    .line("done += to_x - from_x;");
            code().block("for (int x = from_x; x < to_x; x++)", () -> {
                code().line("const long at = " + index("") + ";");
                code().line("const ulong drawer = "
                        + folded(axis -> "0x" + Long.toHexString(AgentStream.AXIS_MULTIPLIER) + "ul") + ";");
                body.run();
            });
        });
    }

    /** The position as one number, with the first axis fastest and a radix for each. */
    String folded(IntFunction<String> radix) {
        String number = "(ulong)" + Syntax.axis(frame.rank() - 1);
        for (int axis = frame.rank() - 2; axis >= 0; axis--) {
            number = "(" + number + " * " + radix.apply(axis) + " + " + Syntax.axis(axis) + ")";
        }
        return number;
    }

    /** The index in any plane of the cell whose position is in the variables with this prefix. */
    String index(String prefix) {
        return "ROW(" + frame.rowAxes(axis -> "0", ", ") + ") + ("
                + frame.rowAxes(
                        axis -> prefix + Syntax.axis(axis) + " * "
                                + plan().layout().pitch(axis) + "L",
                        " + ") + " + " + prefix + "x)";
    }

    @Override
    public String old(Plane plane, List<Integer> offset) {
        return old(plane, Syntax.plus("at", distance(offset)));
    }

    /** The index that a gather reads at a position in its list. */
    String gathered(AgentOp.Gather gather, String position) {
        List<Value> distances = gather.loads().stream()
                .<Value>map(load -> new Value.Int(distance(load.offset())))
                .toList();
        return "at + " + frame.library().table(Scalar.LONG, distances) + "[(uint)" + position + " < " + distances.size()
                + "u ? " + position + " : 0]";
    }

    /** Of a ring, which each agent enters at its own row, there is only to say that it is not empty. */
    String old(Plane plane, String index) {
        String element = plane.name() + "_now[" + index + "]";
        return Bin.of(program()).stream()
                .filter(bin -> bin.lists() && bin.field(program()) == plane.field())
                .map(bin -> plan().binning().hasRings(bin.kind()) ? "1" : head(bin.kind(), element))
                .findFirst()
                .orElse(element);
    }

    /** The loads of a flow that reach memory, at a place that is known beforehand. */
    List<Op.Load> fetched(Flow flow) {
        List<Integer> rings = program().kinds().stream()
                .filter(plan().binning()::hasRings)
                .map(kind -> new Bin(kind, true).field(program()))
                .toList();
        return flow.nodes().stream()
                .filter(node -> node.op() instanceof Op.Load)
                .flatMap(node -> node.loads().stream())
                .filter(load -> !rings.contains(load.field()))
                .toList();
    }

    /** The row that an element of a kind's lists stands for. */
    String head(Symbol.Kind kind, String element) {
        return "vitro_head_row(" + element + ", " + epoch(kind) + ")";
    }

    String epoch(Symbol.Kind kind) {
        return AgentLayout.prefix(kind) + "_epoch";
    }

    @Override
    public void store(Body body, Plane plane, int row, int lanes, String value) {
        body.code().line(plane.name() + "_next[at] = " + value + ";");
    }

    private long distance(List<Integer> offset) {
        return IntStream.range(0, offset.size())
                .mapToLong(axis -> offset.get(axis) * plan().layout().pitch(axis))
                .sum();
    }
}
