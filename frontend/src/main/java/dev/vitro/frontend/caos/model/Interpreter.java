package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.VitroException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Evaluates code as it is written. By itself it evaluates constants, before a run starts. Subclasses add the time step,
 * an observer's totals or a cell; the checker keeps code that needs those from the places that lack them.
 */
public class Interpreter implements Expr.Visitor<Value>, Stmt.Visitor {

    private final int rank;
    private final Map<Symbol.Parameter, Value> parameters;
    private final Map<Symbol.Dataset, DatasetValues> datasets;
    private final List<Integer> extents;
    private Map<Symbol.Local, Value[]> locals = new IdentityHashMap<>();

    /** Present from a {@code return} until its function has ended. */
    private Optional<Value> returned = Optional.empty();

    /** For code that reads no table from a file. */
    public Interpreter(int rank, Map<Symbol.Parameter, Value> parameters, List<Integer> extents) {
        this(rank, parameters, Map.of(), extents);
    }

    /** The parameters and extents are those known so far, and may still grow. */
    Interpreter(
            int rank,
            Map<Symbol.Parameter, Value> parameters,
            Map<Symbol.Dataset, DatasetValues> datasets,
            List<Integer> extents) {
        this.datasets = datasets;
        this.rank = rank;
        this.parameters = parameters;
        this.extents = extents;
    }

    public final Value value(Expr expression) {
        return expression.accept(this);
    }

    public final boolean holds(Expr condition) {
        return value(condition).isTrue();
    }

    protected RuntimeException failure(Fault fault) {
        return VitroException.refused(fault.describe(""));
    }

    protected void assign(Symbol.Attribute attribute, int element, Expr value) {
        throw unavailable(attribute);
    }

    protected void assign(Symbol.Global global, int element, Value value) {
        throw unavailable(global);
    }

    protected void iterate(Stmt.ForEach loop, int turn) {
        loop.body().accept(this);
    }

    protected void inTurn(int turn, Runnable body) {
        body.run();
    }

    protected List<Value> members(ValueSet set) {
        return set instanceof ValueSet.Fixed fixed ? fixed.members(this) : values(set.children());
    }

    protected final void bind(Symbol.Local variable, Value value) {
        locals.put(variable, new Value[] {value});
    }

    /** The element that an index selects, which is 0 for a variable that is no array. */
    protected final int element(Symbol.Variable variable, Optional<Expr.Index> index) {
        return index.isPresent() ? position(index.get(), variable.elements()) : 0;
    }

    @Override
    public Value visit(Expr.Literal literal) {
        return literal.value();
    }

    @Override
    public Value visit(Expr.ParameterValue read) {
        return parameters.get(read.parameter());
    }

    @Override
    public Value visit(Expr.Extent extent) {
        return new Value.Int(extents.get(extent.axis()));
    }

    @Override
    public Value visit(Expr.Timestep timestep) {
        throw unavailable(timestep);
    }

    @Override
    public Value visit(Expr.Timesteps timesteps) {
        throw unavailable(timesteps);
    }

    @Override
    public Value visit(Expr.Total total) {
        throw unavailable(total);
    }

    @Override
    public Value visit(Expr.GlobalValue read) {
        throw unavailable(read);
    }

    @Override
    public Value visit(Expr.AtCell expression) {
        throw unavailable(expression);
    }

    @Override
    public Value visit(Expr.Offset offset) {
        return new Value.Int(((Value.Direction) value(offset.direction())).along(offset.axis()));
    }

    @Override
    public Value visit(Expr.Displacement displacement) {
        List<Integer> offsets = values(displacement.offsets()).stream()
                .map(offset -> (int) offset.asLong())
                .toList();

        return new Value.Direction(offsets);
    }

    @Override
    public Value visit(Expr.LocalValue read) {
        return locals.get(read.local())[element(read.local(), read.index())];
    }

    @Override
    public Value visit(Expr.TableValue read) {
        return value(read.table()
                .elements()
                .get(position(read.indices(), read.table().shape())));
    }

    @Override
    public Value visit(Expr.DatasetValue read) {
        DatasetValues values = datasets.get(read.dataset());
        return values.get(position(read.indices(), values.shape()));
    }

    @Override
    public Value visit(Expr.DatasetLength length) {
        return new Value.Int(datasets.get(length.dataset()).shape().get(0));
    }

    @Override
    public Value visit(Expr.Unary unary) {
        return unary.op().apply(unary.type(), value(unary.operand()));
    }

    @Override
    public Value visit(Expr.Binary binary) {
        Value left = value(binary.left());
        Value right = value(binary.right());
        if (binary.op().divides() && !binary.type().isReal() && right.asLong() == 0) {
            throw failure(new Fault(Fault.Kind.DIVISION_BY_ZERO, binary.span()));
        }
        return binary.op().apply(binary.left().type(), left, right);
    }

    @Override
    public Value visit(Expr.Conditional choice) {
        return value(holds(choice.condition()) ? choice.then() : choice.otherwise());
    }

    @Override
    public Value visit(Expr.Convert convert) {
        Value operand = value(convert.operand());
        if (convert.type() instanceof Type.Enumeration enumeration) {
            long position = operand.convertedTo(Type.Basic.LONG).asLong();
            if (position < 0 || position >= enumeration.values().size()) {
                throw failure(new Fault(Fault.Kind.NO_SUCH_ENUM_VALUE, convert.span()));
            }
        }
        if (convert.type() == Type.Basic.INT
                && convert.operand().type() == Type.Basic.LONG
                && operand.asLong() != (int) operand.asLong()) {
            throw failure(new Fault(Fault.Kind.TOTAL_TOO_LARGE, convert.span()));
        }
        return operand.convertedTo(convert.type());
    }

    @Override
    public Value visit(Expr.MathCall call) {
        return call.function().apply(call.type(), values(call.arguments()));
    }

    @Override
    public Value visit(Expr.RoutineCall call) {
        List<Value> arguments = values(call.arguments());
        Map<Symbol.Local, Value[]> callers = locals;
        locals = new IdentityHashMap<>();
        for (int i = 0; i < arguments.size(); i++) {
            bind(call.function().arguments().get(i), arguments.get(i));
        }
        call.function().body().accept(this);
        Value result = returned.orElseThrow();
        returned = Optional.empty();
        locals = callers;
        return result;
    }

    @Override
    public void visit(Stmt.Block block) {
        for (int i = 0; i < block.statements().size() && returned.isEmpty(); i++) {
            block.statements().get(i).accept(this);
        }
    }

    @Override
    public void visit(Stmt.Declare declare) {
        Value[] elements = new Value[declare.local().elements()];
        Arrays.fill(elements, Value.zero(declare.local().type(), rank));
        locals.put(declare.local(), elements);
    }

    @Override
    public void visit(Stmt.Assign assign) {
        int element = element(assign.target(), assign.index());
        if (assign.target() instanceof Symbol.Attribute attribute) {
            assign(attribute, element, assign.value());
        } else if (assign.target() instanceof Symbol.Global global) {
            assign(global, element, value(assign.value()));
        } else {
            locals.get(assign.target())[element] = value(assign.value());
        }
    }

    @Override
    public void visit(Stmt.If branch) {
        (holds(branch.condition()) ? branch.then() : branch.otherwise()).accept(this);
    }

    @Override
    public void visit(Stmt.ForEach loop) {
        List<Value> members = members(loop.set());
        for (int turn = 0; turn < members.size() && returned.isEmpty(); turn++) {
            bind(loop.variable(), members.get(turn));
            iterate(loop, turn);
        }
    }

    @Override
    public void visit(Stmt.While loop) {
        boolean[] goesOn = {true};
        for (int turn = 0; goesOn[0] && returned.isEmpty(); turn++) {
            inTurn(turn, () -> goesOn[0] = holds(loop.condition()));
            if (goesOn[0] && turn == Limits.TURNS) {
                throw failure(new Fault(Fault.Kind.ENDLESS_LOOP, loop.span()));
            } else if (goesOn[0]) {
                inTurn(turn, () -> loop.body().accept(this));
            }
        }
    }

    @Override
    public void visit(Stmt.Return exit) {
        returned = Optional.of(value(exit.value()));
    }

    @Override
    public void visit(Stmt.OfAgents behaviour) {
        behaviour.body().accept(this);
    }

    @Override
    public void visit(Stmt.Sequential behaviour) {
        behaviour.body().accept(this);
    }

    @Override
    public void visit(Stmt.OfGlobals section) {
        section.body().accept(this);
    }

    @Override
    public void visit(Stmt.With with) {
        throw unavailable(with);
    }

    @Override
    public void visit(Stmt.ForOne one) {
        throw unavailable(one);
    }

    @Override
    public void visit(Stmt.WithAgents statement) {
        throw unavailable(statement);
    }

    private int position(List<Expr.Index> indices, List<Integer> shape) {
        int position = 0;
        for (int i = 0; i < indices.size(); i++) {
            position = position * shape.get(i) + position(indices.get(i), shape.get(i));
        }
        return position;
    }

    private int position(Expr.Index index, int length) {
        long position = value(index.position()).asLong();
        if (position < 0 || position >= length) {
            throw failure(new Fault(Fault.Kind.INDEX_OUTSIDE_ARRAY, index.span()));
        }
        return (int) position;
    }

    private List<Value> values(List<Expr> expressions) {
        List<Value> values = new ArrayList<>(expressions.size());
        for (Expr expression : expressions) {
            values.add(value(expression));
        }
        return values;
    }

    private static IllegalStateException unavailable(Object code) {
        return new IllegalStateException("the checker should have refused this here: " + code);
    }
}
