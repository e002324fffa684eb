package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.MathFunction;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.RandomStream;
import dev.vitro.kernels.caos.graph.AgentOp;
import dev.vitro.kernels.caos.graph.Check;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Writes the nodes of one row with a lane for each cell. A vector's integers are as narrow as their ranges allow and
 * its truths are masks; a scalar's integers and truths are ints.
 *
 * <p>Lanes also compute on padding, whose values may lie outside every range, so nothing here may trap or read out of
 * bounds on any input.
 */
final class LaneValues {
    private static final int LONGEST_INLINE = 70;

    /** An expression that needs no further parentheses. */
    record Term(String text, Scalar type) {}

    private final Body body;
    private final Syntax syntax;
    private final int row;
    private final LaneInputs inputs;
    private final Map<Node, Term> terms = new HashMap<>();

    LaneValues(Body body, Syntax syntax, int row) {
        this.body = body;
        this.syntax = syntax;
        this.row = row;
        inputs = new LaneInputs(body, syntax, row);
    }

    /** For an inner block, which sees the values so far. */
    LaneValues nested() {
        LaneValues nested = new LaneValues(body, syntax, row);
        nested.terms.putAll(terms);
        return nested;
    }

    /** Takes a node's value from elsewhere. */
    void provide(Node node, Term term) {
        terms.put(node, term);
    }

    void evaluate(List<Node> roots) {
        Map<Node, Integer> uses = Node.uses(roots);
        for (Node node : Node.cone(roots, terms::containsKey)) {
            if (!node.isConstant() && !terms.containsKey(node)) {
                Term term = compute(node);
                boolean standsAlone = uses.get(node) > 1
                        || node.name().isPresent()
                        || node.op() instanceof Op.Sum
                        || term.text.length() > LONGEST_INLINE;
                terms.put(
                        node,
                        standsAlone
                                ? new Term(
                                        body.let(
                                                syntax.type(term.type),
                                                node.name().orElse(""),
                                                term.text),
                                        term.type)
                                : term);
            }
        }
    }

    /** An evaluated node as another type; an integer keeps its low bits. */
    String as(Node node, Scalar type) {
        if (node.isConstant()) {
            boolean isMask = node.type() == Type.Basic.BOOL && syntax.isVector();
            return isMask ? syntax.literal(type, -node.range().lo()) : syntax.literal(type, node.value());
        }
        return syntax.convert(terms.get(node).type, type, terms.get(node).text);
    }

    void report(Check check) {
        Scalar type = syntax.isVector() ? terms.get(check.failed()).type : Scalar.INT;
        String failed = variable(check.failed(), type);
        StringJoiner any = new StringJoiner(" | ");
        StringBuilder first = new StringBuilder();
        for (int lane = 0; lane < syntax.lanes(); lane++) {
            any.add(syntax.lane(failed, lane));
            first.append(lane + 1 < syntax.lanes() ? syntax.lane(failed, lane) + " ? " + lane + " : " : lane);
        }
        body.report(check.fault(), row, any.toString(), first.toString());
    }

    private String variable(Node node, Scalar type) {
        return body.let(syntax.type(type), "", as(node, type));
    }

    private Scalar natural(Node node) {
        return node.isReal() || syntax.isVector() ? Scalar.holding(node.type(), node.range()) : Scalar.INT;
    }

    private Scalar holding(Range range) {
        return syntax.isVector() ? Scalar.holding(range) : Scalar.INT;
    }

    /** What comparing values of a type gives. */
    private Scalar truth(Scalar compared) {
        return syntax.isVector() ? compared.signed() : Scalar.INT;
    }

    private Term compute(Node node) {
        Op op = node.op();
        if (op instanceof AgentOp.Gather gather) {
            return inputs.gather(gather, as(node.operand(0), Scalar.INT));
        } else if (!syntax.isVector() && AgentValues.covers(body, node)) {
            return AgentValues.term(
                    body.library(),
                    node,
                    node.operands().stream()
                            .map(operand -> as(operand, Scalar.INT))
                            .toList());
        } else if (op instanceof Op.Binary binary) {
            return binary(node, binary.operator());
        } else if (op instanceof Op.Sum) {
            return wrapping(node, "+");
        } else if (op instanceof Op.Negate) {
            Term operand = terms.get(node.operand(0));
            return new Term(
                    "(" + (node.isReal() ? "-" : syntax.isVector() ? "~" : "!") + operand.text + ")", operand.type);
        } else if (op instanceof Op.Select) {
            Scalar type = node.type() == Type.Basic.BOOL ? narrowestMask(node) : natural(node);
            return new Term(
                    "(" + as(node.operand(0), truth(type)) + " ? " + as(node.operand(1), type) + " : "
                            + as(node.operand(2), type) + ")",
                    type);
        } else if (op instanceof Op.Convert) {
            return convert(node);
        } else if (op instanceof Op.Threshold) {
            return threshold(node.operand(0));
        } else if (op instanceof Op.Call call) {
            return call(node, call.function());
        } else if (op instanceof Op.LinkedCall call) {
            return linked(node, call.function());
        } else if (op instanceof Op.Lookup lookup) {
            return lookup(node, lookup);
        } else if (op instanceof Op.Chance chance) {
            return inputs.chance(chance, as(node.operand(0), Scalar.INT));
        }
        return inputs.leaf(node);
    }

    private Scalar narrowestMask(Node node) {
        Scalar narrowest = syntax.isVector() ? Scalar.LONG : Scalar.INT;
        for (Node operand : node.operands()) {
            narrowest = !operand.isConstant() && terms.get(operand).type.bytes() < narrowest.bytes()
                    ? terms.get(operand).type
                    : narrowest;
        }
        return narrowest;
    }

    private Term binary(Node node, BinaryOp operator) {
        Node a = node.operand(0);
        Node b = node.operand(1);
        if (a.isReal() || a.type() == Type.Basic.BOOL || operator.compares()) {
            Scalar type = a.isReal()
                    ? natural(a)
                    : a.type() == Type.Basic.BOOL
                            ? narrowestMask(node)
                            : holding(a.range().join(b.range()));
            return new Term(joined(node, operator.symbol(), type), operator.compares() ? truth(type) : type);
        }
        return switch (operator) {
            case DIVIDE, REMAINDER -> divide(node, operator);
            case SHIFT_RIGHT -> {
                Scalar narrow = holding(a.range());
                Scalar type =
                        b.isConstant() && b.range().within(0, Byte.SIZE * narrow.bytes() - 1) ? narrow : Scalar.INT;
                yield new Term(joined(node, ">>", type), type);
            }
            case SHIFT_LEFT -> new Term(syntax.reinterpret(Scalar.INT, joined(node, "<<", Scalar.UINT)), Scalar.INT);
            case AND, OR, XOR -> new Term(joined(node, operator.symbol(), natural(node)), natural(node));
            default -> wrapping(node, operator.symbol());
        };
    }

    private String joined(Node node, String symbol, Scalar type) {
        StringJoiner joined = new StringJoiner(" " + symbol + " ", "(", ")");
        for (Node operand : node.operands()) {
            joined.add(as(operand, type));
        }
        return joined.toString();
    }

    /** The low bits of these operations depend on low bits alone, so they run in the result's type: unsigned if it may overflow. */
    private Term wrapping(Node node, String symbol) {
        Scalar type = natural(node);
        boolean mayOverflow = node.range().mayWrap()
                || type.bytes() < Integer.BYTES
                || node.operands().size() > 2 && node.range().magnitude() > 1 << 20;
        return mayOverflow
                ? new Term(syntax.convert(type.unsigned(), type, joined(node, symbol, type.unsigned())), type)
                : new Term(joined(node, symbol, type), type);
    }

    private Term divide(Node node, BinaryOp operator) {
        Node divisor = node.operand(1);
        if (divisor.isConstant() && divisor.range().magnitude() > 1) {
            Scalar type = holding(node.operand(0).range().join(divisor.range()).join(node.range()));
            return new Term(joined(node, operator.symbol(), type), type);
        }
        // Dividing by 0, or the least int by -1, traps on x86.
        String a = variable(node.operand(0), Scalar.INT);
        String b = variable(divisor, Scalar.INT);
        String result = "(" + a + " " + operator.symbol() + " ((" + b + " == 0) | (" + b + " == -1) ? "
                + syntax.literal(Scalar.INT, 1) + " : " + b + "))";
        String negated = syntax.reinterpret(Scalar.INT, "-" + syntax.reinterpret(Scalar.UINT, a));
        return new Term(
                operator == BinaryOp.DIVIDE ? "(" + b + " == -1 ? " + negated + " : " + result + ")" : result,
                Scalar.INT);
    }

    private Term convert(Node node) {
        Term operand = terms.get(node.operand(0));
        if (node.operand(0).type() == Type.Basic.BOOL) {
            return syntax.isVector() ? new Term("(-" + operand.text + ")", operand.type) : operand;
        }
        if (node.isReal()) {
            return new Term(as(node.operand(0), natural(node)), natural(node));
        }
        String value = variable(node.operand(0), operand.type);
        String least = syntax.literal(operand.type, Integer.MIN_VALUE);
        String zero = syntax.literal(operand.type, 0);
        String tooLarge = body.let(syntax.type(truth(operand.type)), "", value + " >= -" + least);
        String inRange = "(" + tooLarge + " | (" + value + " != " + value + ") ? " + zero + " : " + value + " > "
                + least + " ? " + value + " : " + least + ")";
        return new Term(
                "(" + syntax.convert(truth(operand.type), Scalar.INT, tooLarge) + " ? "
                        + syntax.literal(Scalar.INT, Integer.MAX_VALUE) + " : "
                        + syntax.convert(operand.type, Scalar.INT, inRange) + ")",
                Scalar.INT);
    }

    private Term threshold(Node probability) {
        Scalar type = natural(probability);
        String p = variable(probability, type);
        String zero = syntax.literal(type, 0);
        String one = syntax.literal(type, 1);
        String scaled = "((" + p + " > " + zero + " ? (" + p + " < " + one + " ? " + p + " : " + one + ") : " + zero
                + ") * " + syntax.literal(type, 1 << RandomStream.DIGITS) + ")";
        return new Term(syntax.convert(type, Scalar.INT, scaled), Scalar.INT);
    }

    private Term call(Node node, MathFunction function) {
        Scalar type = natural(node);
        List<String> arguments =
                node.operands().stream().map(operand -> variable(operand, type)).toList();
        String a = arguments.get(0);
        String text =
                switch (function) {
                    case FABS -> syntax.reinterpret(type, syntax.reinterpret(type.unsigned(), a) + " << 1 >> 1");
                    case FMIN, FMAX ->
                        "((" + arguments.get(1) + (function == MathFunction.FMIN ? " < " : " > ") + a + ") | (" + a
                                + " != " + a + ") ? " + arguments.get(1) + " : " + a + ")";
                    default -> function.spelling() + "(" + String.join(", ", arguments) + ")";
                };
        return new Term(text, type);
    }

    private Term linked(Node node, int function) {
        List<String> operands = node.operands().stream()
                .map(operand -> variable(operand, operand.isReal() ? natural(operand) : Scalar.INT))
                .toList();
        Scalar type = natural(node);
        return new Term(
                syntax.gather(type, lane -> {
                    List<String> own = operands.stream()
                            .map(operand -> syntax.lane(operand, lane))
                            .toList();
                    return own.get(0) + " ? " + LinkedFunctions.wrapper(function) + "("
                            + String.join(", ", own.subList(1, own.size())) + ") : 0";
                }),
                type);
    }

    private Term lookup(Node node, Op.Lookup lookup) {
        Scalar type = node.type() == Type.Basic.BOOL ? truth(Scalar.CHAR) : natural(node);
        List<Value> entries = node.type() == Type.Basic.BOOL && syntax.isVector()
                ? lookup.table().stream()
                        .<Value>map(entry -> new Value.Int(-entry.asLong()))
                        .toList()
                : lookup.table();
        String table = body.library().table(type, entries);
        String unsigned = syntax.type(Scalar.UINT);
        String raw = body.let(
                unsigned,
                "",
                "(" + as(node.operand(0), Scalar.UINT) + " - "
                        + syntax.literal(Scalar.UINT, lookup.domain().lo()) + ") >> "
                        + lookup.domain().shift());
        String position = body.let(
                unsigned, "", raw + " < " + entries.size() + "u ? " + raw + " : " + syntax.literal(Scalar.UINT, 0));
        return new Term(syntax.gather(type, lane -> table + "[" + syntax.lane(position, lane) + "]"), type);
    }
}
