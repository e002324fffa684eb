package dev.vitro.kernels.ir;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** Prints the kernel language as OpenCL C. A visited statement gives its lines, without the last line's end. */
final class Printer implements CExpr.Visitor<String>, CStmt.Visitor<String> {
    private static final int TIGHTEST = Operator.INDEX.precedence;
    private static final int ARGUMENT = Operator.ASSIGN.precedence;

    private final Map<Variable, String> labels = new HashMap<>();
    private NameScope names;
    private String indent = "";

    Printer(NameScope names) {
        this.names = names;
    }

    static String keyword(Enum<?> keyword) {
        return keyword.name().toLowerCase(Locale.ROOT);
    }

    static String spelling(CType type) {
        if (type instanceof CType.Named named) {
            return named.name();
        }
        return type.isAddress()
                ? qualifier(type.asPointer().space())
                        + spelling(type.asPointer().target()) + "*"
                : keyword(type.scalar()) + (type.lanes() > 1 ? type.lanes() : "");
    }

    /** A comment that no character of the text can end or continue. */
    static String comment(String text) {
        StringBuilder line = new StringBuilder("// ");
        for (char c : text.replace("??", "? ?").replace("??", "? ?").toCharArray()) {
            line.append(Character.isISOControl(c) || c == '\\' || c == '\u2028' || c == '\u2029' ? ' ' : c);
        }
        return line.toString();
    }

    /** Brings the variable into scope, and gives its type and name. */
    String declarator(Variable variable) {
        String name = names.declare(variable);
        CType type = variable.type();
        String space = type instanceof CType.Array array ? qualifier(array.space()) : "";
        while (type instanceof CType.Array array) {
            name += "[" + array.length() + "]";
            type = array.element();
        }
        return space + spelling(type) + " " + name;
    }

    /** Statements between braces, in a scope of their own. */
    String block(List<CStmt> statements) {
        NameScope outerNames = names;
        String outerIndent = indent;
        names = new NameScope(outerNames);
        indent += "  ";
        StringBuilder text = new StringBuilder("{\n");
        for (CStmt statement : statements) {
            text.append(indent).append(statement.accept(this)).append('\n');
        }
        names = outerNames;
        indent = outerIndent;
        return text.append(indent).append('}').toString();
    }

    @Override
    public String declare(CStmt.Declare declare) {
        String value =
                declare.value().isPresent() ? " = " + operand(declare.value().get(), ARGUMENT) : "";
        return declarator(declare.variable()) + value + ";";
    }

    @Override
    public String evaluate(CStmt.Evaluate evaluate) {
        return evaluate.effect().accept(this) + ";";
    }

    @Override
    public String branch(CStmt.Branch branch) {
        if (branch.condition() == C.TRUE) {
            return block(branch.then());
        }
        String head = "if (" + branch.condition().accept(this) + ") ";
        if (branch.otherwise().isEmpty()) {
            return head + body(branch.then());
        }
        boolean chains = branch.otherwise().size() == 1 && branch.otherwise().get(0) instanceof CStmt.Branch;
        return head + block(branch.then()) + " else "
                + (chains ? branch.otherwise().get(0).accept(this) : block(branch.otherwise()));
    }

    @Override
    public String loop(CStmt.Loop loop) {
        if (loop.start().isEmpty() && loop.step().isEmpty()) {
            return "while (" + loop.condition().accept(this) + ") " + body(loop.body());
        }
        NameScope outer = names;
        names = new NameScope(outer);
        String start = loop.start().map(this::declare).orElse(";");
        String condition = loop.condition().accept(this);
        String step = loop.step().map(expression -> expression.accept(this)).orElse("");
        String text = "for (" + start + " " + condition + "; " + step + ") " + body(loop.body());
        names = outer;
        return text;
    }

    @Override
    public String jump(CStmt.Jump jump) {
        String operand = jump.operand().isEmpty()
                ? ""
                : " "
                        + (jump.kind() == CStmt.JumpKind.GOTO
                                ? name((Variable) jump.operand().get())
                                : jump.operand().get().accept(this));
        return keyword(jump.kind()) + operand + ";";
    }

    @Override
    public String label(CStmt.Label label) {
        return name(label.label()) + ":;";
    }

    @Override
    public String comment(CStmt.Comment comment) {
        return comment(comment.text());
    }

    @Override
    public String variable(Variable variable) {
        return names.of(variable);
    }

    @Override
    public String literal(CExpr.Literal literal) {
        if (!literal.name().isEmpty()) {
            return literal.name();
        }
        long bits = literal.bits();
        return switch (literal.type().scalar()) {
            case BOOL, CHAR, SHORT, INT -> bits == Integer.MIN_VALUE ? "INT_MIN" : Long.toString(bits);
            case UCHAR -> Long.toString(bits & 0xFF);
            case USHORT -> Long.toString(bits & 0xFFFF);
            case UINT -> unsigned(bits & 0xFFFFFFFFL) + "u";
            case LONG -> bits == Long.MIN_VALUE ? "LONG_MIN" : bits + "L";
            case ULONG -> unsigned(bits) + "ul";
            case FLOAT, DOUBLE -> real(literal.type(), Double.longBitsToDouble(bits));
        };
    }

    @Override
    public String call(CExpr.Call call) {
        return list(call.function() + "(", call.operands(), ")");
    }

    @Override
    public String member(CExpr.Member member) {
        CExpr owner = member.operands().get(0);
        return operand(owner, TIGHTEST) + (owner.type().isAddress() ? "->" : ".") + member.name();
    }

    @Override
    public String operation(CExpr.Operation operation) {
        Operator operator = operation.operator();
        List<CExpr> operands = operation.operands();
        CType type = operation.type();
        CExpr first = operands.get(0);
        return switch (operator) {
            case INDEX -> operand(first, TIGHTEST) + "[" + operands.get(1).accept(this) + "]";
            case POST_INCREMENT, POST_DECREMENT -> operand(first, TIGHTEST) + operator.symbol;
            case COMPOUND ->
                type.lanes() > 1 ? list("(" + spelling(type) + ")(", operands, ")") : list("{", operands, "}");
            case CONVERT ->
                type.lanes() > 1
                        ? list("CONVERT_LANES(" + spelling(type) + ", ", operands, ")")
                        : "(" + spelling(type) + ")" + operand(first, operator.precedence);
            case NEGATE, NOT, COMPLEMENT, ADDRESS, DEREFERENCE -> operator.symbol + operand(first, TIGHTEST);
            case SELECT ->
                operand(first, Operator.OR.precedence) + " ? " + operand(operands.get(1), Operator.OR.precedence)
                        + " : " + operand(operands.get(2), operator.precedence);
            case ASSIGN -> assignment(first, operands.get(1));
            case SEQUENCE -> first.accept(this) + ", " + operands.get(1).accept(this);
            default -> binary(operator, first, operands.get(1));
        };
    }

    private String assignment(CExpr place, CExpr value) {
        return value instanceof CExpr.Operation update
                        && update.operator().isBinary()
                        && !update.operator().compares()
                        && !update.operator().isLogical()
                        && update.operands().get(0) == place
                ? place.accept(this) + " " + update.operator().symbol + "= "
                        + operand(update.operands().get(1), ARGUMENT)
                : place.accept(this) + " = " + operand(value, ARGUMENT);
    }

    private String binary(Operator operator, CExpr left, CExpr right) {
        if (operator == Operator.ADD
                && isNegative(right)
                && right.type() == Scalar.INT
                && !right.is(Integer.MIN_VALUE)) {
            return binary(Operator.SUBTRACT, left, C.literal(Scalar.INT, -((CExpr.Literal) right).bits()));
        }
        return operand(left, precedenceUnder(operator, left)) + " " + operator.symbol + " "
                + operand(right, Math.max(operator.precedence + 1, precedenceUnder(operator, right)));
    }

    /** Few readers know how bitwise operators bind, so another operator beside one gets parentheses. */
    private static int precedenceUnder(Operator parent, CExpr operand) {
        boolean obscure = operand instanceof CExpr.Operation child
                && child.operator() != parent
                && child.operator().isBinary()
                && (parent.isBitwise()
                        || parent.isLogical() && !child.operator().compares());
        return obscure ? TIGHTEST : parent.precedence;
    }

    /** The expression, in parentheses if it binds less tightly than this. */
    private String operand(CExpr expression, int least) {
        int precedence = expression instanceof CExpr.Operation operation
                ? operation.operator().precedence
                : isNegative(expression) ? Operator.NEGATE.precedence : TIGHTEST;
        return precedence < least ? "(" + expression.accept(this) + ")" : expression.accept(this);
    }

    private static boolean isNegative(CExpr expression) {
        return expression instanceof CExpr.Literal literal && literal.bits() < 0;
    }

    private String list(String open, List<CExpr> parts, String close) {
        StringJoiner list = new StringJoiner(", ", open, close);
        for (CExpr part : parts) {
            list.add(operand(part, ARGUMENT));
        }
        return list.toString();
    }

    private String body(List<CStmt> statements) {
        boolean isSimple = statements.size() == 1
                && (statements.get(0) instanceof CStmt.Evaluate || statements.get(0) instanceof CStmt.Jump);
        return isSimple ? statements.get(0).accept(this) : block(statements);
    }

    private String name(Variable label) {
        labels.putIfAbsent(label, label.name() + "_" + labels.size());
        return labels.get(label);
    }

    private static String qualifier(CType.Space space) {
        return space == CType.Space.PRIVATE ? "" : keyword(space) + " ";
    }

    private static String unsigned(long bits) {
        return bits >>> Short.SIZE == 0 ? Long.toString(bits) : "0x" + Long.toHexString(bits);
    }

    private static String real(CType type, double number) {
        double rounded = type == Scalar.FLOAT ? (float) number : number;
        if (!Double.isFinite(rounded)) {
            return "(" + spelling(type) + ")"
                    + (Double.isNaN(rounded) ? "NAN" : rounded < 0 ? "-INFINITY" : "INFINITY");
        }
        return type == Scalar.FLOAT ? (float) number + "f" : Double.toString(number);
    }
}
