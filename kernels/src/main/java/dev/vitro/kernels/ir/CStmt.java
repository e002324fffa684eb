package dev.vitro.kernels.ir;

import java.util.List;
import java.util.Optional;

/** A statement of OpenCL C. A {@link Block} makes them. */
sealed interface CStmt {
    <T> T accept(Visitor<T> visitor);

    interface Visitor<T> {
        T declare(Declare declare);

        T evaluate(Evaluate evaluate);

        T branch(Branch branch);

        T loop(Loop loop);

        T jump(Jump jump);

        T label(Label label);

        T comment(Comment comment);
    }

    record Declare(Variable variable, Optional<CExpr> value) implements CStmt {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.declare(this);
        }
    }

    /** An assignment or a call. */
    record Evaluate(CExpr effect) implements CStmt {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.evaluate(this);
        }
    }

    /** With the condition {@link C#TRUE}, it is a plain scope. */
    record Branch(CExpr condition, List<CStmt> then, List<CStmt> otherwise) implements CStmt {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.branch(this);
        }
    }

    record Loop(Optional<Declare> start, CExpr condition, Optional<CExpr> step, List<CStmt> body) implements CStmt {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.loop(this);
        }
    }

    enum JumpKind {
        BREAK,
        CONTINUE,
        RETURN,
        GOTO
    }

    /** The operand is the result of a return, or the label of a goto. */
    record Jump(JumpKind kind, Optional<CExpr> operand) implements CStmt {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.jump(this);
        }
    }

    record Label(Variable label) implements CStmt {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.label(this);
        }
    }

    record Comment(String text) implements CStmt {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.comment(this);
        }
    }
}
