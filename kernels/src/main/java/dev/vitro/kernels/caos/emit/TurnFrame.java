package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.DRAWER;
import static dev.vitro.kernels.caos.emit.Variables.SELF;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.UCHAR;
import static dev.vitro.kernels.ir.Scalar.UINT;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.AgentStream;
import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.graph.Action;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Slot;
import dev.vitro.kernels.caos.graph.Turn;
import dev.vitro.kernels.caos.graph.TurnOp;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.RecordLayout;
import dev.vitro.kernels.caos.plan.TurnPlan;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Where a turn finds the cells and agents of its window, and how it reads and changes them. */
final class TurnFrame implements CellAccess {
    /** The window's description, and the index of the turn's cell. */
    static final Variable SHAPE = new Variable("w", new CType.Named("vitro_region"));

    static final Variable HOME = new Variable("home", INT);

    /** Memory of one core that nothing reads. */
    static final Variable SINK = new Variable("sink", INT.global());

    private static final Variable POINT = new Variable("point", new CType.Named("vitro_point"));

    private final TurnPlan plan;
    private final Turn turn;
    private final Shape shape;
    private final Map<Symbol.Kind, Variable> agents = new LinkedHashMap<>();
    private final Map<Integer, Variable> fields = new HashMap<>();

    TurnFrame(TurnPlan plan) {
        this.plan = plan;
        turn = plan.turn();
        shape = plan.plan().shape();
        plan.used().forEach(kind -> agents.put(kind, Variable.named(kind.name(), new CType.Named("vitro_agents"))));
        plan.planes()
                .forEach(plane -> fields.put(
                        plane.field(),
                        new Variable(plane.name(), plane.element().global())));
    }

    /** Declares what all the turns share. */
    void declare(Block code) {
        code.let(SHAPE, TurnKernels.WINDOW.dereferenced());
        for (Plane plane : plan.planes()) {
            Variable field = fields.get(plane.field());
            code.let(
                    field,
                    TurnKernels.FIELDS
                            .plus(TurnKernels.CELL_ROOM.times(plan.bytesBefore(plane)))
                            .to(field.type()));
        }
        agents.forEach((kind, variable) -> {
            TurnKernels.KindParameters given = TurnKernels.parameters(kind);
            List<CExpr> parts = new ArrayList<>(List.of(
                    given.records(),
                    given.lists(),
                    given.nodes(),
                    TurnKernels.VACANCIES,
                    C.of(plan.record(kind).stride())));
            Stream.of(turn.visits(kind), turn.finds(kind), turn.claimsAny(kind), !turn.rearranges(kind))
                    .forEach(flag -> parts.add(flag ? C.TRUE : C.FALSE));
            code.let(variable, C.compound(variable.type(), parts));
        });
    }

    /** Declares where an actor is and whose draws it makes, and passes over one that has been removed. */
    void identify(Block code, CExpr actor) {

        code.let(SELF, actor.plus(1));
        code.let(HOME, homeOf(actor));
        if (turn.actor().filter(turn::removes).isPresent()) {
            code.when(HOME.lt(0), code::continueLoop);
        }
        code.let(POINT, C.call(POINT.type(), "vitro_point_of", SHAPE.address(), HOME));
        CExpr drawer = C.literal(ULONG, 0);
        for (int axis = shape.rank() - 1; axis >= 0; axis--) {
            Variable position = Variables.axis(axis).position;
            code.let(position, C.call(INT, "vitro_position", SHAPE.address(), POINT, C.of(axis)));
            drawer = drawer.times(C.literal(ULONG, AgentStream.AXIS_MULTIPLIER)).plus(position);
        }
        code.let(
                DRAWER,
                turn.actor()
                        .map(kind -> record(kind, SELF).member("identity", ULONG))
                        .orElse(drawer));
    }

    /** The index of an actor's cell. */
    CExpr homeOf(CExpr actor) {
        return turn.actor()
                .map(kind -> record(kind, actor.plus(1)).member("cell", INT))
                .orElse(actor);
    }

    /** That of the cell at an offset from another, unless it wraps. */
    CExpr beside(CExpr cell, List<Integer> offset) {
        CExpr beside = cell.to(UINT);
        for (int axis = 0; axis < offset.size(); axis++) {
            beside = offset.get(axis) == 0 ? beside : beside.plus(scaled(C.of(offset.get(axis)), axis));
        }
        return beside;
    }

    private CExpr scaled(CExpr step, int axis) {
        return axis == 0
                ? step
                : step.times(SHAPE.member("pitch", INT.array(shape.rank())).at(axis));
    }

    CExpr record(Symbol.Kind kind, CExpr row) {
        return C.call(new CType.Named("vitro_record").global(), "RECORD", agents(kind), row);
    }

    CExpr agents(Symbol.Kind kind) {
        return agents.get(kind);
    }

    /** That of the turn's cell, in the whole grid. */
    CExpr cellNumber() {
        return C.call(ULONG, "vitro_number_of", SHAPE.address(), POINT);
    }

    /** The index of the cell at these offsets, which have been evaluated. */
    CExpr cellAt(LaneValues values, List<Node> offsets) {
        CExpr cell = HOME;
        for (int axis = 0; axis < offsets.size(); axis++) {
            Node offset = offsets.get(axis);
            if (offset.is(0)) {
                continue;
            }
            CExpr step = values.as(offset, INT);
            if (shape.isCyclic(axis)) {
                int extent = shape.extent(axis);
                CExpr along = POINT.member("along", INT.array(shape.rank())).at(axis);
                CExpr near = offset.range().magnitude() < extent ? step : step.modulo(extent);
                step = C.call(INT, "vitro_periodic", along.plus(near), C.of(extent))
                        .minus(along);
            }
            cell = cell.plus(scaled(step, axis));
        }
        return cell;
    }

    /** Where a slot lies for the cell with an index, or for the agent in a row. */
    CExpr place(Slot slot, CExpr owner) {
        if (slot instanceof Slot.OfAgent member) {
            RecordLayout record = plan.record(member.kind());
            return C.call(UCHAR.global(), "vitro_values", agents(member.kind()), owner)
                    .plus(record.places().get(member.value()))
                    .to(record.table().value(member.value()).element().global())
                    .at(0);
        }
        return slot instanceof Slot.OfBin cell
                ? C.call(
                        INT,
                        cell.bin().lists() ? "HEAD" : "CROWD",
                        agents(cell.bin().kind()),
                        owner)
                : fields.get(((Slot.OfCell) slot).field()).at(owner);
    }

    /** The row after one in its list. */
    CExpr next(Symbol.Kind kind, CExpr row) {
        return C.call(INT, "vitro_next_living", agents(kind), row);
    }

    /** A field that is not stored can only be given the value that it has. */
    void write(LaneValues values, Action.Write write) {
        if (!(write.slot() instanceof Slot.OfCell cell) || fields.containsKey(cell.field())) {
            CExpr place = place(write.slot(), values.scalar(write.owner()));
            CExpr value = values.scalar(write.value());
            CExpr condition = values.scalar(write.condition());
            if (plan.sweepsTiles()) {
                // A core cannot predict the condition, and would stop fetching for later turns.
                CExpr address = place.address();
                values.body.code.store(
                        condition.select(address, SINK.to(address.type())).at(0), value);
            } else {
                values.body.code.when(condition, () -> values.body.code.store(place, value));
            }
        }
    }

    void remove(LaneValues values, Action.Remove remove) {
        CExpr row = values.scalar(remove.row());
        values.body.code.when(
                values.scalar(remove.condition()),
                () -> values.body.code.call("vitro_remove", agents(remove.kind()), row));
    }

    /** Writes a node whose operands have been evaluated. A read gets a variable of its own, as a write may follow. */
    TurnOp.TurnVisitor<CExpr> writerOf(LaneValues values, Node node) {
        List<CExpr> operands = node.operands().stream().map(values::of).toList();
        UnaryOperator<CExpr> now =
                read -> values.body.code.let(Body.variableFor(node, LaneValues.natural(node, 1)), read);
        return new TurnOp.TurnVisitor<>() {
            @Override
            public CExpr visit(TurnOp.Cell op) {
                return values.body.let("cell", cellAt(values, node.operands()));
            }

            @Override
            public CExpr visit(TurnOp.Read op) {
                return now.apply(place(op.slot(), operands.get(0)));
            }

            @Override
            public CExpr visit(TurnOp.Nth op) {
                return now.apply(C.call(INT, "vitro_nth_living", agents(op.kind()), operands.get(0), operands.get(1)));
            }

            @Override
            public CExpr visit(TurnOp.Order op) {
                return C.call(
                        INT,
                        "vitro_seniority",
                        agents(op.first()),
                        operands.get(0),
                        agents(op.second()),
                        operands.get(1),
                        C.of(Integer.signum(op.first().number() - op.second().number())));
            }
        };
    }

    @Override
    public TurnFrame turn() {
        return this;
    }

    @Override
    public CExpr old(Plane plane, List<Integer> offset) {
        throw new IllegalArgumentException("a turn reads no old values");
    }

    @Override
    public void store(Body body, Plane plane, int row, CExpr value) {
        throw new IllegalArgumentException("a turn writes in place");
    }

    @Override
    public boolean isScattered() {
        return true;
    }
}
