package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.RandomStream;
import dev.vitro.kernels.caos.graph.AgentOp;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.List;

/** Writes the nodes that only code that meets agents has. Such code is scalar, and sees what {@link AgentFrame} declares. */
final class AgentValues {
    private AgentValues() {}

    /** Whether {@link #term} writes the node. Scalar code would choose by branches, which agents take at random. */
    static boolean covers(Body body, Node node) {
        return node.op() instanceof AgentOp
                || node.op() instanceof Op.Select && !node.isReal() && body.cells() instanceof AgentFrame;
    }

    /** The operands are ints. */
    static LaneValues.Term term(Library library, Node node, List<String> operands) {
        Op op = node.op();
        String text;
        if (op instanceof AgentOp.Variable) {
            text = variable(node);
        } else if (op instanceof AgentOp.Member member) {
            text = (node.isReal() ? "" : "(int)")
                    + library.layout(member.kind()).value(member.value()).name() + "[" + operands.get(0) + "]";
        } else if (op instanceof AgentOp.Order order) {
            text = "vitro_order(" + library.layout(order.first()).identity().name() + "[" + operands.get(0) + "], "
                    + library.layout(order.second()).identity().name() + "[" + operands.get(1) + "])";
        } else if (op instanceof AgentOp.Crowd crowd) {
            text = "vitro_crowd(" + links(crowd.kind()) + ", " + operands.get(0) + ")";
        } else if (op instanceof AgentOp.Nth nth) {
            text = "vitro_nth(" + links(nth.kind()) + ", " + String.join(", ", operands) + ")";
        } else if (op instanceof AgentOp.Digits digits) {
            text = "(int)(" + bits(digits.place(), "drawer", operands.get(0)) + " >> "
                    + (Long.SIZE - RandomStream.DIGITS) + ")";
        } else if (op instanceof AgentOp.Normal normal) {
            library.useNormals(1);
            String bits = bits(normal.place(), "drawer", operands.get(0));
            text = "vitro_normal(" + bits + " >> 32, " + bits + ")";
        } else if (op instanceof Op.Select) {
            text = "vitro_select(" + String.join(", ", operands) + ")";
        } else if (op instanceof AgentOp.Share) {
            text = "(int)((long)" + String.join(" * ", operands) + " >> " + RandomStream.DIGITS + ")";
        } else {
            text = "self";
        }
        return new LaneValues.Term(text, type(node));
    }

    static Scalar type(Node node) {
        return node.isReal() ? Scalar.holding(node.type(), node.range()) : Scalar.INT;
    }

    static String variable(Node node) {
        return node.op() instanceof AgentOp.Variable variable ? "w" + variable.number() : "only_turn";
    }

    static String links(Symbol.Kind kind) {
        return AgentLayout.prefix(kind) + "_links";
    }

    static String bits(long place, String drawer, String salt) {
        return "vitro_bits(seed ^ 0x" + Long.toHexString(place) + "ul, " + drawer + ", t, " + salt + ")";
    }
}
