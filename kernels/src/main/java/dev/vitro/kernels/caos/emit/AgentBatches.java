package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.graph.AgentOp;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Writes a CPU's loop over agents as three over a batch of them, which hand on their values in private arrays. The
 * first takes an agent at a time: it reads cells, visits other agents and draws. The second computes on vectors. The
 * third takes an agent at a time again, and stores to places that depend on the results. Since no store of the first
 * loop waits for a load, the cache misses of many agents overlap.
 */
final class AgentBatches {
    private static final int SIZE = 128;
    private static final Syntax SCALAR = new Syntax(1);
    private static final Syntax VECTOR = new Syntax(Layout.LANES);

    /** A part of the code for each agent. */
    interface Statements extends BiConsumer<Body, LaneValues> {}

    private final AgentFrame frame;
    private final Symbol.Kind kind;
    private final Code code;
    private final Map<Node, String> arrays = new LinkedHashMap<>();

    AgentBatches(AgentFrame frame, Symbol.Kind kind) {
        this.frame = frame;
        this.kind = kind;
        code = frame.code();
    }

    /**
     * @param loads those that the first loop prefetches
     * @param first runs the flow's loops and checks
     * @param stored the columns that the second loop assigns in place
     * @param needed what the third loop needs
     */
    void write(
            List<Op.Load> loads,
            Statements first,
            Map<AgentLayout.Column, Node> stored,
            List<Node> needed,
            Statements last) {
        List<Node> roots =
                Stream.concat(stored.values().stream(), needed.stream()).toList();
        List<Node> cone = Node.cone(roots, AgentBatches::isScalar);

        Body gathering = body();
        LaneValues scalars = new LaneValues(gathering, SCALAR, 0);
        first.accept(gathering, scalars);
        List<Node> inputs =
                cone.stream().filter(node -> isScalar(node) && !isOwn(node)).toList();
        scalars.evaluate(inputs);
        inputs.forEach(node -> gathering
                .code()
                .line(element(node) + " = " + (isTruth(node) ? "-" : "") + scalars.as(node, type(node)) + ";"));

        Body computing = body();
        LaneValues vectors = new LaneValues(computing, VECTOR, 0);
        for (Node node : cone) {
            if (isScalar(node)) {
                Scalar type = column(node).map(AgentLayout.Column::element).orElse(type(node));
                String place = column(node)
                        .map(column -> column.name() + "[self]")
                        .map(own -> vectorAt(type, own))
                        .orElseGet(() -> vector(node));
                vectors.provide(
                        node,
                        new LaneValues.Term(
                                computing.define(VECTOR.type(type), node.name().orElse(""), place), type));
            }
        }
        vectors.evaluate(roots);
        stored.forEach((column, node) -> computing
                .code()
                .line(vectorAt(column.element(), column.name() + "[self]") + " = " + vectors.as(node, column.element())
                        + ";"));
        List<Node> outputs =
                needed.stream().distinct().filter(node -> !node.isConstant()).toList();
        outputs.stream()
                .filter(node -> !inputs.contains(node))
                .forEach(node -> computing.code().line(vector(node) + " = " + vectors.as(node, type(node)) + ";"));

        Body storing = body();
        LaneValues results = new LaneValues(storing, SCALAR, 0);
        outputs.forEach(node -> results.provide(
                node,
                new LaneValues.Term(
                        node.isReal()
                                ? element(node)
                                : isTruth(node) ? "(" + element(node) + " & 1)" : "(int)" + element(node),
                        AgentValues.type(node))));
        last.accept(storing, results);

        arrays.forEach((node, name) -> code.line("union { " + type(node).of(1) + " each[" + SIZE + "]; "
                + VECTOR.type(type(node)) + " vectors[" + SIZE / Layout.LANES + "]; } " + name + ";"));
        code.block("for (long batch = first + begin; batch < first + end; batch += " + SIZE + ")", () -> {
            code.line("const long size = MIN(" + SIZE + ", first + end - batch);");
            eachAgent(1, gathering, () -> {
                frame.identify(kind);
                frame.prefetch(kind, loads);
            });
            eachAgent(Layout.LANES, computing, () -> {});
            eachAgent(1, storing, () -> frame.identify(kind));
        });
    }

    private void eachAgent(int lanes, Body body, Runnable preamble) {
        if (!body.code().toString().isEmpty()) {
            code.block("for (long lane = 0; lane < size; lane += " + lanes + ")", () -> {
                code.line("const long self = batch + lane;");
                preamble.run();
                code.lines(body.code().toString());
            });
        }
    }

    private Body body() {
        return new Body(frame.frame().library(), frame, false);
    }

    /** Whether vector code takes the node as given. */
    private static boolean isScalar(Node node) {
        return node.op() instanceof AgentOp
                || node.op() instanceof Op.Load
                || node.op() instanceof Op.LinkedCall
                || node.op() instanceof Op.Position;
    }

    private boolean isOwn(Node node) {
        return column(node).isPresent();
    }

    /** The column in which the agent's own row holds the node's value. */
    private Optional<AgentLayout.Column> column(Node node) {
        AgentLayout layout = frame.layout(kind);
        if (node.op() instanceof Op.Position position) {
            return Optional.of(layout.position(position.axis()));
        }
        return node.op() instanceof AgentOp.Member member && node.operand(0).op() instanceof AgentOp.Self
                ? Optional.of(layout.value(member.value()))
                : Optional.empty();
    }

    private static boolean isTruth(Node node) {
        return node.type() == Type.Basic.BOOL;
    }

    /** The arrays hold truths as vectors do: as masks. */
    private static Scalar type(Node node) {
        return isTruth(node) ? Scalar.CHAR : Scalar.holding(node.type(), node.range());
    }

    private String element(Node node) {
        return array(node) + ".each[lane]";
    }

    private String vector(Node node) {
        return array(node) + ".vectors[lane >> " + Integer.numberOfTrailingZeros(Layout.LANES) + "]";
    }

    private String array(Node node) {
        return arrays.computeIfAbsent(
                node,
                same -> "b" + arrays.size()
                        + node.name().map(name -> "_" + Code.safe(name)).orElse(""));
    }

    private String vectorAt(Scalar type, String element) {
        return frame.frame().library().vectorAt(type, Layout.LANES, element);
    }
}
