package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.caos.graph.Action;
import dev.vitro.kernels.caos.graph.AgentOp;
import dev.vitro.kernels.caos.graph.Check;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes the loops, births and checks of a section that meets agents, for one cell or agent.
 *
 * @param tallying whether it only counts the births
 */
record Actions(AgentFrame frame, AgentPass pass, boolean tallying) {
    /** A variable that holds a node's value as it is now. */
    static String value(Body body, LaneValues values, Node node) {
        values.evaluate(List.of(node));
        Scalar type = AgentValues.type(node);
        return body.define(type.of(1), node.name().orElse(""), values.as(node, type));
    }

    static List<String> results(Body body, LaneValues values, Flow flow) {
        values.evaluate(flow.results());
        return flow.results().stream()
                .map(result -> value(body, values, result))
                .toList();
    }

    /** The variable that counts a work item's survivors, with their children if they are staged. */
    String survivors() {
        return "tally" + pass.born().size();
    }

    /** The row from which a work item's agents are staged. */
    String stretch() {
        return "first + begin * " + (1 + pass.born().size());
    }

    /** Where the scratch buffer notes, after the tallies, how far down its stretch one of a work item's children lies. */
    String stagedChild(String number) {
        return "scratch[" + pass.tallies() + " * items + 1 + begin + " + number + "]";
    }

    /** What a birth cannot compute for itself. Births are rare, so a child's values wait for one. */
    List<Node> needs(Action.Spawn spawn) {
        Stream<Node> visited = Node.cone(tallying ? List.of() : spawn.values()).stream()
                .filter(node -> node.op() instanceof AgentOp.Variable);
        return Stream.concat(Stream.of(spawn.condition()), visited).toList();
    }

    void perform(Body body, LaneValues values, Flow flow) {
        for (Action action : flow.actions()) {
            if (action instanceof Action.Loop loop) {
                loop(body, values, loop);
            } else if (action instanceof Action.Spawn spawn) {
                String tally = "tally" + pass.born().indexOf(spawn.kind());
                String condition = value(body, values, spawn.condition());
                if (tallying) {
                    body.code().line(tally + " += " + condition + ";");
                } else {
                    body.block("if (" + condition + ")", () -> spawn(body, values.nested(), spawn, tally));
                }
            }
        }
        for (Check check : tallying ? List.<Check>of() : flow.checks()) {
            values.evaluate(List.of(check.failed()));
            values.report(check);
        }
    }

    private void loop(Body body, LaneValues values, Action.Loop loop) {
        for (Action.Carried carried : loop.carried()) {
            body.code()
                    .line(AgentValues.type(carried.variable()).of(1) + " " + AgentValues.variable(carried.variable())
                            + " = " + value(body, values, carried.initial()) + ";");
        }
        String start = value(body, values, loop.start());
        String turn = AgentValues.variable(loop.turn());
        Runnable takeTurn = () -> {
            LaneValues inner = values.nested();
            perform(body, inner, loop.body());
            List<String> next = results(body, inner, loop.body());
            for (int i = 0; i < next.size(); i++) {
                body.code().line(AgentValues.variable(loop.carried().get(i).variable()) + " = " + next.get(i) + ";");
            }
        };
        if (loop.cursor().isEmpty()) {
            body.block("for (int # = 0; # < ".replace("#", turn) + start + "; " + turn + "++)", takeTurn);
            return;
        }
        Action.Cursor cursor = loop.cursor().get();
        String row = AgentValues.variable(cursor.row());
        UnaryOperator<String> after = earlier -> "NEXT(" + AgentValues.links(cursor.kind()) + ", " + earlier + ")";
        if (frame.plan().binning().hasRings(cursor.kind())) {
            // Most agents are alone, and the compiler can simplify the turn in which one meets itself.
            body.block("if (" + start + " != 0)", () -> {
                body.block("", () -> {
                    body.code().line("const long " + row + " = self;");
                    takeTurn.run();
                });
                body.block(
                        "for (int " + row + " = " + after.apply("self") + "; " + row + " != self; " + row + " = "
                                + after.apply(row) + ")",
                        takeTurn);
            });
        } else {
            body.block(
                    "for (int " + turn + " = 0, " + row + " = " + start + "; " + row + " != 0; " + row + " = "
                            + after.apply(row) + ", " + turn + "++)",
                    takeTurn);
        }
    }

    /** A child that cannot be numbered yet holds the complement of its parent's place in the order. */
    private void spawn(Body body, LaneValues values, Action.Spawn spawn, String tally) {
        AgentLayout layout = frame.layout(spawn.kind());
        String prefix = AgentLayout.prefix(spawn.kind());
        String parent = pass.section().conduct().isPresent()
                ? "drawer"
                : frame.folded(axis -> "" + frame.plan().shape().extent(axis));
        List<String> words = new ArrayList<>(List.of(
                AgentKernels.numbersChildren(frame.plan(), pass) ? prefix + "_identity + " + tally : "~" + parent));
        IntStream.range(0, layout.rank()).mapToObj(Syntax::axis).forEach(words::add);
        spawn.values().forEach(node -> words.add(value(body, values, node)));
        if (pass.isStaged()) {
            body.code().line(stagedChild(tally) + " = " + survivors() + ";");
        }
        body.code()
                .line("const long row = "
                        + (pass.isStaged() ? stretch() + " + " + survivors() + "++" : prefix + "_end + " + tally)
                        + ";");
        for (int i = 0; i < layout.columns().size(); i++) {
            body.code()
                    .line(layout.columns().get(i).name() + "_to[row] = " + (i < words.size() ? words.get(i) : "0")
                            + ";");
        }
        body.code().line(tally + "++;");
    }
}
