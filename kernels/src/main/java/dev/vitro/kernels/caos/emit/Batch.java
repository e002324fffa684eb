package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiConsumer;

/** The private arrays in which the loops over a batch of agents hand on values, and those loops. */
final class Batch {
    static final int SIZE = 64;
    static final Syntax SCALAR = new Syntax(1);
    static final Syntax VECTOR = new Syntax(Layout.LANES);

    private static final String VECTOR_OF_LANE =
            ".vectors[lane >> " + Integer.numberOfTrailingZeros(Layout.LANES) + "]";

    private final AgentFrame frame;
    private final Symbol.Kind kind;
    private final Code code = new Code();
    private final Map<Node, String> arrays = new LinkedHashMap<>();
    private List<Op.Load> toPrefetch;

    /** The first loop prefetches the loads. */
    Batch(AgentFrame frame, Symbol.Kind kind, List<Op.Load> loads) {
        this.frame = frame;
        this.kind = kind;
        toPrefetch = loads;
        locate(loads.isEmpty() ? 0 : AgentLayout.AHEAD);
    }

    /** Writes the arrays, and the loop over a work item's batches. */
    void finish() {
        Code kernel = frame.code();
        kernel.line(declaration(indexType(), SIZE + AgentLayout.AHEAD, "cells"));
        arrays.forEach((node, name) -> kernel.line(declaration(type(node), SIZE, name)));
        kernel.block(
                "for (long batch = first + begin; batch < first + end; batch += " + SIZE + ")",
                () -> kernel.line("const long size = MIN(" + SIZE + ", first + end - batch);")
                        .lines(code.toString()));
    }

    /** Finds the indices of the agents' cells, and of those of some agents after them. */
    void locate(int ahead) {
        AgentLayout layout = frame.layout(kind);
        StringJoiner index = new StringJoiner(" + ");
        for (int axis = 0; axis < layout.rank(); axis++) {
            AgentLayout.Column column = layout.position(axis);
            String positions =
                    frame.frame().library().vectorAt(column.element(), Layout.LANES, column.name() + "[batch + lane]");
            index.add(VECTOR.convert(column.element(), indexType(), positions) + " * ("
                    + indexType().of(1) + ")" + frame.plan().layout().pitch(axis));
        }
        index.add("(" + indexType().of(1) + ")ROW(" + frame.frame().rowAxes(axis -> "0", ", ") + ")");
        code.line("for (long lane = 0; lane < " + Syntax.plus("size", ahead) + "; lane += " + Layout.LANES + ")");
        code.line("  cells" + VECTOR_OF_LANE + " = " + index + ";");
    }

    /** Unsigned, as the terms of an index may wrap where their sum does not. */
    private Scalar indexType() {
        return frame.plan().layout().pitch(frame.frame().rank()) >> Integer.SIZE == 0 ? Scalar.UINT : Scalar.ULONG;
    }

    private static String declaration(Scalar type, int size, String name) {
        return "union { " + type.of(1) + " each[" + size + "]; " + VECTOR.type(type) + " vectors[" + size / Layout.LANES
                + "]; } " + name + ";";
    }

    /** Loops over the agents one by one, unless there is nothing to do. */
    void eachAgent(BiConsumer<Body, LaneValues> statements) {

        Body body = body();
        LaneValues values = new LaneValues(body, SCALAR, 0);
        arrays.keySet().forEach(node -> values.provide(node, held(node)));
        statements.accept(body, values);
        if (!body.code().toString().isEmpty()) {
            code.block("for (long lane = 0; lane < size; lane++)", () -> {
                code.line("const long self = batch + lane;");
                AgentFrame within = frame.writingTo(code);
                within.identify(kind, "cells.each[lane]");
                within.prefetch("cells.each[lane + " + AgentLayout.AHEAD + "]", toPrefetch);
                code.lines(body.code().toString());
            });
            toPrefetch = List.of();
        }
    }

    void eachVector(BiConsumer<Body, LaneValues> statements) {
        Body body = body();
        LaneValues values = new LaneValues(body, VECTOR, 0);
        arrays.keySet().forEach(node -> values.provide(node, new LaneValues.Term(vector(node), type(node))));
        statements.accept(body, values);
        code.block(
                "for (long lane = 0; lane < size; lane += " + Layout.LANES + ")",
                () -> code.line("const long self = batch + lane;")
                        .lines(body.code().toString()));
    }

    /** Keeps the values of some nodes for later loops. */
    void keep(Body body, LaneValues values, Syntax syntax, List<Node> nodes) {
        List<Node> missing = nodes.stream()
                .distinct()
                .filter(node -> !node.isConstant() && !arrays.containsKey(node))
                .toList();
        values.evaluate(missing);
        for (Node node : missing) {
            if (syntax.isVector()) {
                body.code().line(vector(node) + " = " + values.as(node, type(node)) + ";");
            } else {
                body.code()
                        .line(element(node) + " = " + (isTruth(node) ? "-" : "")
                                + values.as(node, AgentValues.type(node)) + ";");
            }
        }
    }

    private String element(Node node) {
        return array(node) + ".each[lane]";
    }

    private LaneValues.Term held(Node node) {
        String element = element(node);
        return new LaneValues.Term(
                node.isReal() ? element : isTruth(node) ? "(" + element + " & 1)" : "(int)" + element,
                AgentValues.type(node));
    }

    private Body body() {
        return new Body(frame.frame().library(), frame, false);
    }

    private static boolean isTruth(Node node) {
        return node.type() == Type.Basic.BOOL;
    }

    /** The arrays hold truths as vectors do: as masks. */
    private static Scalar type(Node node) {
        return isTruth(node) ? Scalar.CHAR : Scalar.holding(node.type(), node.range());
    }

    private String vector(Node node) {
        return array(node) + VECTOR_OF_LANE;
    }

    private String array(Node node) {
        return arrays.computeIfAbsent(
                node,
                same -> "b" + arrays.size()
                        + node.name().map(name -> "_" + Code.safe(name)).orElse(""));
    }
}
