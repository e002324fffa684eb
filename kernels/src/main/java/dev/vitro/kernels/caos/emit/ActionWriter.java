package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.SELF;
import static dev.vitro.kernels.ir.Scalar.INT;

import dev.vitro.kernels.caos.graph.Action;
import dev.vitro.kernels.caos.graph.Check;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.TurnOp;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/** Writes a flow's actions, for cells and agents alike. The rows of a body go through each loop together. */
record ActionWriter(
        List<LaneValues> rows, BiConsumer<LaneValues, Action.Spawn> births, BiConsumer<LaneValues, Action.Give> gifts)
        implements Action.Visitor {
    /** Leaves the gifts to a kernel of their own. */
    ActionWriter(List<LaneValues> rows, BiConsumer<LaneValues, Action.Spawn> births) {
        this(rows, births, (values, give) -> {});
    }

    /** For code that meets no agents. */
    static void perform(List<Action> actions, List<LaneValues> rows) {
        new ActionWriter(rows, (values, spawn) -> {
                    throw new IllegalArgumentException("only code that meets agents spawns");
                })
                .perform(actions);
    }

    void perform(List<Action> actions) {
        for (Action action : actions) {
            action.accept(this);
        }
    }

    @Override
    public void visit(Action.Evaluate action) {
        rows.forEach(values -> values.evaluate(action.roots()));
    }

    @Override
    public void visit(Action.Store store) {
        rows.forEach(values -> values.store(store));
    }

    @Override
    public void visit(Action.Spawn spawn) {
        rows.forEach(values -> births.accept(values, spawn));
    }

    @Override
    public void visit(Action.Give give) {
        rows.forEach(values -> gifts.accept(values, give));
    }

    @Override
    public void visit(Action.Write write) {
        rows.forEach(values -> values.body.cells.turn().write(values, write));
    }

    @Override
    public void visit(Action.Remove remove) {
        rows.forEach(values -> values.body.cells.turn().remove(values, remove));
    }

    @Override
    public void visit(Action.Loop loop) {
        for (LaneValues values : rows) {
            values.keep(invariants(loop, values));
            loop.carried().forEach(carried -> values.declare(carried.variable(), carried.initial()));
        }
        Body body = rows.get(0).body;
        CExpr start = rows.get(0).scalar(loop.start());
        Variable turn = new Variable("turn", INT);
        if (loop.exit().isPresent()) {
            repeat(loop, loop.exit().get(), turn, start);
            return;
        } else if (loop.cursor().isEmpty()) {
            body.code.count(turn, C.of(0), start, turn(loop, turn, turn));
            return;
        }
        Variables.Table table = Variables.table(loop.cursor().get().kind());
        Variable row = new Variable("other", INT);
        boolean isLive = loop.cursor().get().isLive();
        CExpr advance =
                row.assign(isLive ? body.cells.turn().next(loop.cursor().get().kind(), row) : table.next(row));
        if (!isLive && body.plan.binning().hasRings(loop.cursor().get().kind())) {
            // Most agents are alone, and the compiler can simplify the turn in which one meets itself.
            body.code.when(start.ne(0), () -> {
                body.code.scope(turn(loop, C.of(0), SELF));
                body.code.loop(row, table.next(SELF), row.ne(SELF), advance, turn(loop, C.of(0), row));
            });
        } else {
            body.code.let(turn, C.of(0));
            body.code.loop(row, start, row.ne(0), advance.then(turn.incremented()), turn(loop, turn, row));
        }
    }

    /** One endless cell must stop the others, or each would make all its turns. */
    private void repeat(Action.Loop loop, Action.Exit exit, Variable turn, CExpr most) {
        List<CExpr> going = new ArrayList<>();
        for (LaneValues values : rows) {
            values.keep(List.of(exit.going()));
            CExpr truth = values.of(exit.going());
            going.add(truth.type().lanes() > 1 ? C.call(INT, "any", truth) : truth);
        }
        CExpr goesOn = turn.lt(most).and(C.join(Operator.OR, going));
        rows.get(0)
                .body
                .code
                .loop(
                        turn,
                        C.of(0),
                        exit.yields()
                                ? goesOn.and(C.call(INT, "vitro_may_go_on", Variables.FAULTS, Variables.STAGE, turn))
                                : goesOn,
                        turn.incremented(),
                        turn(loop, turn, turn));
        rows.forEach(values -> values.report(new Check(exit.going(), exit.fault())));
    }

    private Runnable turn(Action.Loop loop, CExpr number, CExpr row) {
        Body body = rows.get(0).body;
        return body.scoped(() -> {
            List<LaneValues> inner = rows.stream().map(LaneValues::nested).toList();
            for (LaneValues values : inner) {
                values.provide(loop.turn(), number);
                loop.cursor().ifPresent(cursor -> values.provide(cursor.row(), row));
            }
            new ActionWriter(inner, births, gifts).perform(loop.body().actions());
            Block assignments = new Block();
            for (LaneValues values : inner) {
                values.evaluate(loop.body().results());
                for (int i = 0; i < loop.carried().size(); i++) {
                    CExpr variable = values.of(loop.carried().get(i).variable());
                    assignments.store(
                            variable,
                            values.copy(
                                    loop.body().results().get(i),
                                    variable.type().scalar()));
                }
            }
            body.code.add(assignments);
        });
    }

    /**
     * What to compute before a loop, as no turn changes it: drivers do not move draws or the filling of an array out of
     * one. A visit to agents mostly makes no turn at all, so there it is only the arrays.
     */
    private static List<Node> invariants(Action.Loop loop, LaneValues values) {
        Set<Node> changing = new HashSet<>();
        List<Node> invariants = new ArrayList<>();
        for (Node node : Node.cone(loop.body().roots(), values::has)) {
            boolean isOwn = node.op() instanceof Op.Variable
                    || node.op() instanceof TurnOp
                    || node.op() instanceof Op.Array array && array.number() != 0
                    || node.op() instanceof Op.Element element && element.version() != 0;
            if (!values.has(node) && (isOwn || node.operands().stream().anyMatch(changing::contains))) {
                changing.add(node);
                invariants.addAll(node.operands());
            }
        }
        invariants.removeIf(
                node -> changing.contains(node) || loop.cursor().isPresent() && !(node.op() instanceof Op.Array));
        return invariants;
    }
}
