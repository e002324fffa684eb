package dev.vitro.kernels.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Statements under construction. What a method's {@link Runnable} adds to this block goes inside the new statement. */
public final class Block {
    private List<CStmt> statements = new ArrayList<>();

    public boolean isEmpty() {
        return statements.isEmpty();
    }

    /** Adds the statements that another block has by now, in the present scope. */
    public void add(Block other) {
        statements.addAll(other.statements);
    }

    /** Any text, a user's too. */
    public void comment(String text) {
        statements.add(new CStmt.Comment(text));
    }

    /** Declares a variable without a value. */
    public Variable declare(Variable variable) {
        statements.add(new CStmt.Declare(variable, Optional.empty()));
        return variable;
    }

    /** Declares a variable with a value. If nothing uses it and the value has no effect, it is not printed. */
    public Variable let(Variable variable, CExpr value) {
        statements.add(declaration(variable, value));
        return variable;
    }

    /** Declares a new variable of the value's type. */
    public Variable let(String name, CExpr value) {
        return let(new Variable(name, value.type()), value);
    }

    public void evaluate(CExpr effect) {
        statements.add(new CStmt.Evaluate(effect));
    }

    public void store(CExpr place, CExpr value) {
        evaluate(place.assign(value));
    }

    /** {@code place += value} and its kin. The place must have no effect of its own. */
    public void update(CExpr place, Operator operator, CExpr value) {
        store(place, place.apply(operator, value));
    }

    /** Calls one of OpenCL's functions, or one in a {@code .cl} file, for its effect. */
    public void call(String function, CExpr... arguments) {
        evaluate(C.call(CType.VOID, function, arguments));
    }

    /** Waits for the group, and for its stores to local memory. */
    public void barrier() {
        call("barrier", C.named(Scalar.INT, "CLK_LOCAL_MEM_FENCE"));
    }

    public void scope(Runnable body) {
        when(C.TRUE, body);
    }

    public void when(CExpr condition, Runnable then) {
        statements.add(new CStmt.Branch(scalar(condition), nested(then), List.of()));
    }

    public void branch(CExpr condition, Runnable then, Runnable otherwise) {
        statements.add(new CStmt.Branch(scalar(condition), nested(then), nested(otherwise)));
    }

    /** {@code for (variable = first; condition; step)}. */
    public void loop(Variable variable, CExpr first, CExpr condition, CExpr step, Runnable body) {
        statements.add(new CStmt.Loop(
                Optional.of(declaration(variable, first)), scalar(condition), Optional.of(step), nested(body)));
    }

    /** {@code for (; condition; step)}. */
    public void loop(CExpr condition, CExpr step, Runnable body) {
        statements.add(new CStmt.Loop(Optional.empty(), scalar(condition), Optional.of(step), nested(body)));
    }

    /** Counts from {@code first} up to {@code end}, which it does not reach. */
    public void count(Variable counter, CExpr first, CExpr end, CExpr stride, Runnable body) {
        loop(counter, first, counter.lt(end), counter.assign(counter.plus(stride)), body);
    }

    public void count(Variable counter, CExpr first, CExpr end, Runnable body) {
        loop(counter, first, counter.lt(end), counter.incremented(), body);
    }

    /** The same with a new counter, of the type of the ends' sum. */
    public void count(String name, CExpr first, CExpr end, Consumer<Variable> body) {
        Variable counter = new Variable(name, Operator.ADD.resultOf(first.type(), end.type()));
        count(counter, first, end, () -> body.accept(counter));
    }

    public void whileTrue(CExpr condition, Runnable body) {
        statements.add(new CStmt.Loop(Optional.empty(), scalar(condition), Optional.empty(), nested(body)));
    }

    public void breakLoop() {
        statements.add(new CStmt.Jump(CStmt.JumpKind.BREAK, Optional.empty()));
    }

    public void continueLoop() {
        statements.add(new CStmt.Jump(CStmt.JumpKind.CONTINUE, Optional.empty()));
    }

    public void returns() {
        statements.add(new CStmt.Jump(CStmt.JumpKind.RETURN, Optional.empty()));
    }

    public void returns(CExpr result) {
        statements.add(new CStmt.Jump(CStmt.JumpKind.RETURN, Optional.of(result)));
    }

    /** A label is a variable of the type {@link CType#VOID}. */
    public void goTo(Variable label) {
        statements.add(new CStmt.Jump(CStmt.JumpKind.GOTO, Optional.of(label)));
    }

    public void label(Variable label) {
        statements.add(new CStmt.Label(label));
    }

    /** What the body adds to this block, kept apart. */
    List<CStmt> nested(Runnable body) {
        List<CStmt> outer = statements;
        List<CStmt> inner = new ArrayList<>();
        statements = inner;
        body.run();
        statements = outer;
        return inner;
    }

    private static CStmt.Declare declaration(Variable variable, CExpr value) {
        if (!variable.type().accepts(value.type())) {
            throw new IllegalArgumentException(variable + " is " + variable.type() + ", not " + value.type());
        }
        return new CStmt.Declare(variable, Optional.of(value));
    }

    private static CExpr scalar(CExpr condition) {
        if (condition.type().lanes() > 1) {
            throw new IllegalArgumentException("a vector as a condition");
        }
        return condition;
    }
}
