package dev.vitro.kernels.ir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Drops the declarations that nothing uses, and the branches that this leaves empty. A writer can so declare all that a
 * kernel might need, and the printed kernel has only what it does need.
 */
final class UnusedVariables implements CStmt.Visitor<Optional<CStmt>> {
    /** What the later statements of the scope use, and do not declare. */
    private final Set<Variable> used = new HashSet<>();

    private UnusedVariables() {}

    static List<CStmt> droppedFrom(List<CStmt> body) {
        return new UnusedVariables().scope(body);
    }

    private List<CStmt> scope(List<CStmt> statements) {
        UnusedVariables inner = new UnusedVariables();
        List<CStmt> kept = new ArrayList<>();
        for (int i = statements.size() - 1; i >= 0; i--) {
            statements.get(i).accept(inner).ifPresent(kept::add);
        }
        Collections.reverse(kept);
        used.addAll(inner.used);
        return kept;
    }

    @Override
    public Optional<CStmt> declare(CStmt.Declare declare) {
        if (!used.remove(declare.variable())
                && (declare.value().isEmpty() || isPure(declare.value().get()))) {
            return Optional.empty();
        }
        declare.value().ifPresent(this::use);
        return Optional.of(declare);
    }

    @Override
    public Optional<CStmt> evaluate(CStmt.Evaluate evaluate) {
        use(evaluate.effect());
        return Optional.of(evaluate);
    }

    @Override
    public Optional<CStmt> branch(CStmt.Branch branch) {
        CStmt.Branch kept = new CStmt.Branch(branch.condition(), scope(branch.then()), scope(branch.otherwise()));
        if (kept.then().isEmpty() && kept.otherwise().isEmpty() && isPure(kept.condition())) {
            return Optional.empty();
        }
        use(kept.condition());
        return Optional.of(kept);
    }

    @Override
    public Optional<CStmt> loop(CStmt.Loop loop) {
        UnusedVariables inner = new UnusedVariables();
        List<CStmt> body = inner.scope(loop.body());
        inner.use(loop.condition());
        loop.step().ifPresent(inner::use);
        if (loop.start().isPresent()) {
            inner.used.remove(loop.start().get().variable());
            loop.start().get().value().ifPresent(inner::use);
        }
        used.addAll(inner.used);
        return Optional.of(new CStmt.Loop(loop.start(), loop.condition(), loop.step(), body));
    }

    @Override
    public Optional<CStmt> jump(CStmt.Jump jump) {
        jump.operand().ifPresent(this::use);
        return Optional.of(jump);
    }

    @Override
    public Optional<CStmt> label(CStmt.Label label) {
        return Optional.of(label);
    }

    @Override
    public Optional<CStmt> comment(CStmt.Comment comment) {
        return Optional.of(comment);
    }

    private void use(CExpr expression) {
        if (expression instanceof Variable variable) {
            used.add(variable);
        }
        for (CExpr operand : expression.operands()) {
            use(operand);
        }
    }

    /** OpenCL 1.2 has no global variables, so a call can change only what its pointers lead to. */
    private static boolean isPure(CExpr expression) {
        for (CExpr operand : expression.operands()) {
            if (!isPure(operand)
                    || expression instanceof CExpr.Call && operand.type().isAddress()) {
                return false;
            }
        }
        return !(expression instanceof CExpr.Operation operation)
                || operation.operator() != Operator.ASSIGN
                        && operation.operator() != Operator.POST_INCREMENT
                        && operation.operator() != Operator.POST_DECREMENT;
    }
}
