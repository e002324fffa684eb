package dev.vitro.frontend.caos.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The parts of expressions and statements, for analyses that treat most kinds alike. */
public final class Walk {
    private Walk() {}

    /** The expressions directly inside one. The bodies of functions, tables and {@code let}s are not among them. */
    public static List<Expr> operands(Expr expression) {
        if (expression instanceof Expr.Binary binary) {
            return List.of(binary.left(), binary.right());
        } else if (expression instanceof Expr.Unary unary) {
            return List.of(unary.operand());
        } else if (expression instanceof Expr.Convert convert) {
            return List.of(convert.operand());
        } else if (expression instanceof Expr.Conditional choice) {
            return List.of(choice.condition(), choice.then(), choice.otherwise());
        } else if (expression instanceof Expr.Offset offset) {
            return List.of(offset.direction());
        } else if (expression instanceof Expr.LocalValue read) {
            return present(read.index(), Optional.empty());
        } else if (expression instanceof Expr.AttributeValue read) {
            return present(read.index(), read.direction());
        } else if (expression instanceof Expr.AgentValue read) {
            return present(read.index(), Optional.empty());
        } else if (expression instanceof Expr.DerivedValue read) {
            return present(Optional.empty(), read.direction());
        } else if (expression instanceof Expr.TableValue read) {
            return List.of(read.index().position());
        } else if (expression instanceof Expr.MathCall call) {
            return call.arguments();
        } else if (expression instanceof Expr.LinkedCall call) {
            return call.arguments();
        } else if (expression instanceof Expr.RoutineCall call) {
            return call.arguments();
        }
        return expression instanceof Expr.Choose choose ? operands(choose.set()) : List.of();
    }

    public static List<Expr> operands(ValueSet set) {
        if (set instanceof ValueSet.Interval interval) {
            return List.of(interval.first(), interval.last());
        }
        return set instanceof ValueSet.Listed listed
                ? listed.members()
                : List.of(((ValueSet.Neighbourhood) set).radius());
    }

    /** The expressions that the statement itself evaluates. */
    public static List<Expr> operands(Stmt statement) {
        if (statement instanceof Stmt.Assign assign) {
            return present(assign.index(), Optional.of(assign.value()));
        } else if (statement instanceof Stmt.If branch) {
            return List.of(branch.condition());
        } else if (statement instanceof Stmt.With with) {
            return List.of(with.probability());
        } else if (statement instanceof Stmt.ForEach loop) {
            return operands(loop.set());
        } else if (statement instanceof Stmt.ForOne one) {
            return operands(one.set());
        } else if (statement instanceof Stmt.Visit visit) {
            return operands(visit.cells());
        } else if (statement instanceof Stmt.Move move) {
            return List.of(move.direction());
        }
        return statement instanceof Stmt.Return result ? List.of(result.value()) : List.of();
    }

    /** The statements directly inside one. */
    public static List<Stmt> bodies(Stmt statement) {
        if (statement instanceof Stmt.Block block) {
            return block.statements();
        } else if (statement instanceof Stmt.If branch) {
            return List.of(branch.then(), branch.otherwise());
        } else if (statement instanceof Stmt.With with) {
            return List.of(with.then(), with.otherwise());
        } else if (statement instanceof Stmt.ForEach loop) {
            return List.of(loop.body());
        } else if (statement instanceof Stmt.Visit visit) {
            return List.of(visit.body());
        } else if (statement instanceof Stmt.OfAgents behaviour) {
            return List.of(behaviour.body());
        } else if (statement instanceof Stmt.Spawn spawn) {
            return List.copyOf(spawn.assignments());
        }
        return statement instanceof Stmt.ForOne one ? List.of(one.body()) : List.of();
    }

    /** Whether the statement, or any inside it, is of a class. */
    public static boolean contains(Stmt statement, Class<? extends Stmt> wanted) {
        boolean found = wanted.isInstance(statement);
        for (Stmt body : bodies(statement)) {
            found = found || contains(body, wanted);
        }
        return found;
    }

    /** What an observer evaluates, at cells and apart from them. */
    public static List<Expr> operands(Observer observer) {
        List<Expr> all = new ArrayList<>();
        List<Observer.Entry> entries = List.of();
        if (observer instanceof Observer.Series series) {
            all.add(series.when());
            entries = series.entries();
        } else if (observer instanceof Observer.Snapshot snapshot) {
            all.add(snapshot.when());
            entries = snapshot.entries();
        } else if (observer instanceof Observer.Roster roster) {
            all.add(roster.when());
            entries = roster.entries();
        } else {
            all.add(((Observer.Until) observer).condition());
        }
        for (Observer.Entry entry : entries) {
            all.add(entry.value());
        }
        if (observer instanceof Observer.Reducing reducing) {
            for (Reduction reduction : reducing.reductions()) {
                all.add(reduction.operand());
            }
        }
        return all;
    }

    private static List<Expr> present(Optional<Expr.Index> index, Optional<Expr> other) {
        List<Expr> both = new ArrayList<>(2);
        if (index.isPresent()) {
            both.add(index.get().position());
        }
        if (other.isPresent()) {
            both.add(other.get());
        }
        return both;
    }
}
