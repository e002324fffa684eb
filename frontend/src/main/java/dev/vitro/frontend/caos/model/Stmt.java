package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Span;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A checked statement. Compound assignments are written out, a missing {@code else} is an empty block, and a {@code
 * break} sets a local that the rest of its loop tests.
 */
public sealed interface Stmt extends Construct {
    void accept(Visitor visitor);

    interface Visitor {
        void visit(Block statement);

        void visit(Declare statement);

        void visit(Assign statement);

        void visit(If statement);

        void visit(With statement);

        void visit(ForEach statement);

        void visit(While statement);

        void visit(ForOne statement);

        void visit(Return statement);

        void visit(OfAgents statement);

        void visit(Sequential statement);

        void visit(OfGlobals statement);

        void visit(WithAgents statement);
    }

    interface AgentVisitor {
        void visit(Visit statement);

        void visit(Move statement);

        void visit(Die statement);

        void visit(Spawn statement);

        void visit(ClaimAny statement);

        void visit(Kill statement);

        void visit(Put statement);

        void visit(Give statement);
    }

    /** What only code that meets agents does, or a {@link Sequential} section. */
    sealed interface WithAgents extends Stmt {
        void dispatch(AgentVisitor visitor);

        @Override
        default void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    record Block(List<Stmt> statements) implements Stmt {
        @Override
        public List<? extends Construct> children() {
            return statements;
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Sets a local, or each element of a local array, to zero. An initial value follows as an assignment. */
    record Declare(Symbol.Local local) implements Stmt {
        @Override
        public List<? extends Construct> children() {
            return List.of();
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    record Assign(Symbol.Variable target, Optional<Expr.Index> index, Expr value) implements Stmt {
        @Override
        public List<? extends Construct> children() {
            return Expr.Index.and(index, Optional.of(value));
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** A {@code switch} is a chain of these on a local that holds its subject, and a guard is one around a loop's body. */
    record If(Expr condition, Stmt then, Stmt otherwise) implements Stmt {
        @Override
        public List<? extends Construct> children() {
            return List.of(condition, then, otherwise);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** The probability is a {@code double} or a {@code float}. */
    record With(Expr probability, int site, Stmt then, Stmt otherwise) implements Stmt {
        @Override
        public List<? extends Construct> children() {
            return List.of(probability, then, otherwise);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    record ForEach(Symbol.Local variable, ValueSet set, Stmt body) implements Stmt {
        /** Whether it spawns over a range, which may be long: such a loop is never unrolled. */
        public boolean populates() {
            return set instanceof ValueSet.Interval && body.contains(Spawn.class);
        }

        @Override
        public List<? extends Construct> children() {
            return List.of(set, body);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /**
     * A loop whose turns only the run decides; a {@code foreach} between such bounds is one too. Each test belongs to
     * the turn that it would begin. The span is where an endless loop is reported.
     */
    record While(Expr condition, Stmt body, Span span) implements Stmt {
        @Override
        public List<? extends Construct> children() {
            return List.of(condition, body);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Does nothing if the set is empty. */
    record ForOne(Symbol.Local variable, ValueSet set, int site, Stmt body) implements Stmt {
        @Override
        public List<? extends Construct> children() {
            return List.of(set, body);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    record Return(Expr value) implements Stmt {
        @Override
        public List<? extends Construct> children() {
            return List.of(value);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** A whole behaviour that each agent of a kind runs. Its site is where rival claims are drawn. */
    record OfAgents(Symbol.Kind kind, int site, Stmt body) implements Stmt {
        @Override
        public List<? extends Construct> children() {
            return List.of(body);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** A whole section that runs once, after its reductions have been made. Only it assigns globals. */
    record OfGlobals(Observer.Feedback feedback, Stmt body) implements Stmt {

        @Override
        public List<? extends Construct> children() {
            return List.of(feedback, body);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** A loop over the agents on some cells, by cell and then by identity. With a site, it picks one of them. */
    record Visit(Symbol.Agent variable, ValueSet cells, OptionalInt site, Stmt body) implements WithAgents {
        @Override
        public List<? extends Construct> children() {
            return List.of(cells, body);
        }

        @Override
        public void dispatch(AgentVisitor visitor) {
            visitor.visit(this);
        }
    }

    record Move(Expr direction, boolean claims) implements WithAgents {
        @Override
        public List<? extends Construct> children() {
            return List.of(direction);
        }

        @Override
        public void dispatch(AgentVisitor visitor) {
            visitor.visit(this);
        }
    }

    record Die() implements WithAgents {
        @Override
        public List<? extends Construct> children() {
            return List.of();
        }

        @Override
        public void dispatch(AgentVisitor visitor) {
            visitor.visit(this);
        }
    }

    /** The assignments are to the child's attributes. */
    record Spawn(Symbol.Kind kind, List<Assign> assignments) implements WithAgents {
        @Override
        public List<? extends Construct> children() {
            return assignments;
        }

        @Override
        public void dispatch(AgentVisitor visitor) {
            visitor.visit(this);
        }
    }

    /** A whole behaviour that the agents of a kind, or else the cells, run one at a time. Its site is where their order is drawn. */
    record Sequential(Optional<Symbol.Kind> kind, int site, Stmt body, Span span) implements Stmt {
        @Override
        public List<? extends Construct> children() {
            return List.of(body);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** {@code claim any}, which draws at the site of its section. */
    record ClaimAny() implements WithAgents {
        @Override
        public List<? extends Construct> children() {
            return List.of();
        }

        @Override
        public void dispatch(AgentVisitor visitor) {
            visitor.visit(this);
        }
    }

    /** {@code die other}, which removes a visited agent at once. */
    record Kill(Symbol.Agent agent) implements WithAgents {
        @Override
        public List<? extends Construct> children() {
            return List.of();
        }

        @Override
        public void dispatch(AgentVisitor visitor) {
            visitor.visit(this);
        }
    }

    /** Any assignment to an attribute in a {@link Sequential} section. It takes effect at once. */
    record Put(Expr.Stored target, Expr value) implements WithAgents {
        @Override
        public List<? extends Construct> children() {
            return List.of(target, value);
        }

        @Override
        public void dispatch(AgentVisitor visitor) {
            visitor.visit(this);
        }
    }

    /** An agent's {@code +=} or {@code -=} on what is not its own. The amount has the target's type, and is added when the section ends. */
    record Give(Expr.Stored target, Expr amount) implements WithAgents {
        @Override
        public List<? extends Construct> children() {
            return List.of(target, amount);
        }

        @Override
        public void dispatch(AgentVisitor visitor) {
            visitor.visit(this);
        }
    }
}
