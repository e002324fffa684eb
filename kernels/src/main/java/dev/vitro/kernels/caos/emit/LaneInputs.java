package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.kernels.caos.RandomStream;
import dev.vitro.kernels.caos.emit.LaneValues.Term;
import dev.vitro.kernels.caos.graph.AgentOp;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/** Writes what the lanes of one row take from outside the graph: old values, positions, draws and the launch's own. */
record LaneInputs(Body body, Syntax syntax, int row) {
    Term leaf(Node node) {
        Op op = node.op();
        if (op instanceof Op.Load load) {
            return promoted(
                    body.plan().schedule().representation() == Representation.ARRAYS
                            ? element(load)
                            : unpacked(load, node.range()));
        } else if (op instanceof Op.Position position) {
            return new Term(
                    position.axis() == 0
                            ? body.wrapped(0, syntax, syntax.counting("x", 1), 0)
                            : syntax.broadcast(Scalar.INT, body.position(position.axis(), row)),
                    Scalar.INT);
        } else if (op instanceof Op.Pick pick) {
            return new Term("vitro_pick(" + sliced(pick) + ", " + pick.count() + ")", Scalar.INT);
        } else if (op instanceof Op.Sample sample) {
            return new Term(sample(sample), Scalar.DOUBLE);
        }
        return switch ((Op.Given) op) {
            case TIMESTEP -> new Term(syntax.broadcast(Scalar.INT, "t"), Scalar.INT);
            case TIMESTEPS -> new Term(syntax.broadcast(Scalar.INT, "timesteps"), Scalar.INT);
            case OWNED -> new Term(owned(), Scalar.INT);
            case STAGED -> new Term("staged", node.isReal() ? Scalar.holding(node.type(), node.range()) : Scalar.INT);
        };
    }

    String owned() {
        String x = syntax.counting("x", 1);
        String ownsRow = syntax.isVector() ? syntax.broadcast(Scalar.INT, "-" + body.ownsRow(row)) : body.ownsRow(row);
        return "((" + x + " >= lo_x) & (" + x + " < hi_x) & " + ownsRow + ")";
    }

    Term chance(Op.Chance chance, String threshold) {
        return promoted(new Term("vitro_chance(" + sliced(chance) + ", " + threshold + ")", Scalar.SHORT));
    }

    private Term promoted(Term term) {
        return syntax.isVector() || term.type().isReal()
                ? term
                : new Term(syntax.convert(term.type(), Scalar.INT, term.text()), Scalar.INT);
    }

    private Term element(Op.Load load) {
        return element(
                load.field(),
                plane -> body.cells().old(plane, body.plan().schedule().fromRow(load.offset(), row)));
    }

    Term gather(AgentOp.Gather gather, String position) {
        AgentFrame frame = (AgentFrame) body.cells();
        String index = body.let("long", "there", frame.gathered(gather, body.let("int", "", position)));
        return promoted(element(gather.loads().get(0).field(), plane -> frame.old(plane, index)));
    }

    private Term element(int field, Function<Plane, String> place) {
        List<Plane> planes = body.plan().layout().planesOf(field);
        Plane plane = planes.get(planes.size() - 1);
        String value = body.load(plane, place.apply(plane), syntax.lanes());
        if (planes.size() == 1) {
            return new Term(value, plane.element());
        }
        String low = syntax.convert(plane.element(), Scalar.INT, value);
        String high = body.library().vectorAt(Scalar.INT, syntax.lanes(), place.apply(planes.get(0)));
        return new Term("(crowded ? " + low + " + " + high + " : " + low + ")", Scalar.INT);
    }

    private Term unpacked(Op.Load load, Range range) {
        Scalar type = syntax.isVector() ? Scalar.holding(range) : Scalar.INT;
        List<Integer> offset = body.plan().schedule().fromRow(load.offset(), row);
        offset.set(0, 0);
        StringJoiner sum = new StringJoiner(" + ", "(", ")").add(syntax.literal(type.unsigned(), range.lo()));
        int bit = range.shift();
        for (Plane plane : body.plan().layout().planesOf(load.field())) {
            String truth = "vitro_spread(vitro_window(&" + body.cells().old(plane, offset) + ", "
                    + Syntax.plus("(x & 31)", load.offset().get(0)) + "))";
            sum.add("(" + syntax.convert(Scalar.SHORT, type.unsigned(), truth) + " & "
                    + syntax.literal(type.unsigned(), 1L << bit++) + ")");
        }
        return new Term(body.let(syntax.type(type), "", syntax.convert(type.unsigned(), type, sum.toString())), type);
    }

    private String firstCell() {
        return body.wrapped(0, new Syntax(1), "x", 0);
    }

    /** The arguments that say which sliced draw is meant. */
    private String sliced(Op.Draw draw) {
        String where = body.spot(draw.place(), row) + ", " + firstCell();
        return where + ", " + body.let(syntax.type(Scalar.SHORT), "head", "vitro_head(" + where + ")");
    }

    private String sample(Op.Sample sample) {
        if (sample.distribution() == Expr.Distribution.UNIFORM) {
            return "(" + syntax.convert(Scalar.UINT, Scalar.DOUBLE, word(sample, 0)) + " * 0x1p-32)";
        }
        body.library().useNormals(syntax.lanes());
        return syntax.instantiate("vitro_normal$N(") + word(sample, 0) + ", " + word(sample, 1) + ")";
    }

    private String word(Op.Sample sample, int number) {
        return "vitro_word(" + body.spot(RandomStream.wordPlace(sample.place(), number), row) + ", " + firstCell()
                + ")";
    }
}
