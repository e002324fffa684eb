package dev.vitro.frontend.caos.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Evaluates expressions and statements as they are written. This class knows the language's pure core; a subclass
 * supplies what depends on the run or on a cell.
 */
public abstract class Interpreter {
    public static final int SALT_MULTIPLIER = 0x9E3779B1;

    private final int rank;
    private Map<Symbol.Local, Value[]> locals = new IdentityHashMap<>();
    private final List<Integer> turns = new ArrayList<>();
    private int salt;

    protected Interpreter(int rank) {
        this.rank = rank;
    }

    /** The value of a parameter, extent, time, total, coordinate, attribute, {@code let}, sample or linked call. */
    protected abstract Value input(Expr expression);

    protected abstract RuntimeException failure(Fault fault);

    protected void store(Symbol.Attribute attribute, int element, Value value) {
        throw new IllegalStateException("only a cell has attributes");
    }

    protected boolean chance(int site, double probability) {
        throw new IllegalStateException("only a cell draws");
    }

    protected int pick(int site, int count) {
        throw new IllegalStateException("only a cell draws");
    }

    protected void act(Stmt.WithAgents statement) {
        throw new IllegalStateException("only a cell or an agent meets agents");
    }

    /** Runs one turn of a loop whose draws go by {@code salt}, since kernels do not unroll it. */
    protected final void runRolled(int turn, Stmt body) {
        int outer = salt;
        salt = outer * SALT_MULTIPLIER + turn + 1;
        run(body);
        salt = outer;
    }

    /** Stands for the turns of the enclosing loops that are not unrolled. */
    protected final int salt() {
        return salt;
    }

    /** The turn of each enclosing {@code foreach}, outermost first. */
    protected final List<Integer> turns() {
        return turns;
    }

    public final Value value(Expr expression) {
        if (expression instanceof Expr.Literal literal) {
            return literal.value();
        }
        if (expression instanceof Expr.Binary binary) {
            return binary(binary);
        }
        if (expression instanceof Expr.LocalValue read) {
            return locals.get(read.local())[element(read.local(), read.index())];
        }
        if (expression instanceof Expr.Conditional choice) {
            return value(holds(choice.condition()) ? choice.then() : choice.otherwise());
        }
        if (expression instanceof Expr.Convert convert) {
            return converted(convert);
        }
        if (expression instanceof Expr.Unary unary) {
            return unary.op().apply(unary.type(), value(unary.operand()));
        }
        if (expression instanceof Expr.Offset offset) {
            return new Value.Int(((Value.Direction) value(offset.direction())).along(offset.axis()));
        }
        if (expression instanceof Expr.TableValue read) {
            List<Expr> elements = read.table().elements();
            return value(elements.get(position(read.index(), elements.size())));
        }
        if (expression instanceof Expr.MathCall call) {
            return call.function().apply(call.type(), values(call.arguments()));
        }
        if (expression instanceof Expr.RoutineCall call) {
            return called(call.function(), values(call.arguments()));
        }
        if (expression instanceof Expr.Choose choose) {
            return picked(choose.set(), choose.site()).orElseThrow();
        }
        return input(expression);
    }

    public final boolean holds(Expr condition) {
        return value(condition).isTrue();
    }

    /** The members of a set, in the order in which a {@code foreach} visits them. */
    public List<Value> members(ValueSet.Fixed set) {
        if (set instanceof ValueSet.Interval interval) {
            return FixedSets.interval(
                    value(interval.first()).asLong(), value(interval.last()).asLong(), set.span());
        }
        ValueSet.Neighbourhood ball = (ValueSet.Neighbourhood) set;
        return FixedSets.neighbourhood(ball.metric(), value(ball.radius()).asLong(), rank, set.span());
    }

    /** The number of a set's members, without listing them. */
    public final int count(ValueSet.Fixed set) {
        if (set instanceof ValueSet.Interval interval) {
            return FixedSets.intervalSize(
                    value(interval.first()).asLong(), value(interval.last()).asLong(), set.span());
        }
        ValueSet.Neighbourhood ball = (ValueSet.Neighbourhood) set;
        return FixedSets.neighbourhoodSize(ball.metric(), value(ball.radius()).asLong(), rank, set.span());
    }

    /** Runs a statement, and gives the value of a {@code return} if it meets one. */
    protected final Optional<Value> run(Stmt statement) {
        if (statement instanceof Stmt.Block block) {
            for (Stmt each : block.statements()) {
                Optional<Value> returned = run(each);
                if (returned.isPresent()) {
                    return returned;
                }
            }
        } else if (statement instanceof Stmt.Assign assign) {
            assign(assign);
        } else if (statement instanceof Stmt.If branch) {
            return run(holds(branch.condition()) ? branch.then() : branch.otherwise());
        } else if (statement instanceof Stmt.Declare declare) {
            Value[] elements = new Value[declare.local().elements()];
            Arrays.fill(elements, Value.zero(declare.local().type(), rank));
            locals.put(declare.local(), elements);
        } else if (statement instanceof Stmt.ForEach loop) {
            return loop(loop);
        } else if (statement instanceof Stmt.With with) {
            return run(chance(with.site(), value(with.probability()).asDouble()) ? with.then() : with.otherwise());
        } else if (statement instanceof Stmt.ForOne one) {
            Optional<Value> member = picked(one.set(), one.site());
            if (member.isPresent()) {
                locals.put(one.variable(), new Value[] {member.get()});
                return run(one.body());
            }
        } else if (statement instanceof Stmt.WithAgents action) {
            act(action);
        } else {
            return Optional.of(value(((Stmt.Return) statement).value()));
        }
        return Optional.empty();
    }

    /** The element that an index selects, which is 0 for a variable that is no array. */
    protected final int element(Symbol.Variable variable, Optional<Expr.Index> index) {
        return index.isPresent() ? position(index.get(), variable.elements()) : 0;
    }

    private int position(Expr.Index index, int length) {
        long position = value(index.position()).asLong();
        if (position < 0 || position >= length) {
            throw failure(new Fault(Fault.Kind.INDEX_OUTSIDE_ARRAY, index.span()));
        }
        return (int) position;
    }

    private void assign(Stmt.Assign assign) {
        int element = element(assign.target(), assign.index());
        Value value = value(assign.value());
        if (assign.target() instanceof Symbol.Attribute attribute) {
            store(attribute, element, value);
        } else {
            locals.get((Symbol.Local) assign.target())[element] = value;
        }
    }

    protected final List<Value> all(ValueSet set) {
        return set instanceof ValueSet.Listed listed ? values(listed.members()) : members((ValueSet.Fixed) set);
    }

    private Optional<Value> loop(Stmt.ForEach loop) {
        List<Value> members = all(loop.set());
        Optional<Value> returned = Optional.empty();
        boolean rolled = loop.populates();
        for (int turn = 0; turn < members.size() && returned.isEmpty(); turn++) {
            locals.put(loop.variable(), new Value[] {members.get(turn)});
            if (rolled) {
                runRolled(turn, loop.body());
            } else {
                turns.add(turn);
                returned = run(loop.body());
                turns.remove(turns.size() - 1);
            }
        }
        return returned;
    }

    private Optional<Value> picked(ValueSet set, int site) {
        if (set instanceof ValueSet.Listed listed) {
            return Optional.of(
                    value(listed.members().get(pick(site, listed.members().size()))));
        }
        List<Value> members = members((ValueSet.Fixed) set);
        return members.isEmpty() ? Optional.empty() : Optional.of(members.get(pick(site, members.size())));
    }

    private Value binary(Expr.Binary binary) {
        Value left = value(binary.left());
        Value right = value(binary.right());
        if (binary.op().divides() && !binary.type().isReal() && right.asLong() == 0) {
            throw failure(new Fault(Fault.Kind.DIVISION_BY_ZERO, binary.span()));
        }
        return binary.op().apply(binary.left().type(), left, right);
    }

    private Value converted(Expr.Convert convert) {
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

    private Value called(Symbol.Routine function, List<Value> arguments) {
        Map<Symbol.Local, Value[]> callers = locals;
        locals = new IdentityHashMap<>();
        for (int i = 0; i < arguments.size(); i++) {
            locals.put(function.arguments().get(i), new Value[] {arguments.get(i)});
        }
        Value result = run(function.body()).orElseThrow();
        locals = callers;
        return result;
    }

    private List<Value> values(List<Expr> expressions) {
        List<Value> values = new ArrayList<>(expressions.size());
        for (Expr expression : expressions) {
            values.add(value(expression));
        }
        return values;
    }
}
