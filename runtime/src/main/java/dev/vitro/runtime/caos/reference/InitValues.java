package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.Construct;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Reads;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.caos.engine.Population;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What the plain inits give one field at single cells, for which its file has no data. */
public final class InitValues {
    private final Setup setup;
    private final Field field;
    private final GridShape grid;
    private final CellInterpreter interpreter;
    private final double[] old;
    private final double[] next;

    /** By number, the other fields that come from files. */
    private final Field[] loaded;

    /** Of each init, the statements on which the field depends. */
    private final List<List<Stmt>> sections;

    private final boolean isUniform;
    private boolean isComputed;

    public InitValues(Setup setup, Field field, Set<Field> fromFiles) {
        this.setup = setup;
        this.field = field;
        Program program = setup.program();
        grid = new GridShape(setup);
        old = new double[grid.fields()];
        next = new double[grid.fields()];
        loaded = new Field[grid.fields()];
        fromFiles.stream().filter(other -> !other.equals(field)).forEach(other -> loaded[number(other)] = other);
        sections = slice(program, field.attribute());
        List<Construct> code = sections.stream()
                .flatMap(List::stream)
                .flatMap(InitValues::nodes)
                .toList();
        if (code.stream().anyMatch(node -> node instanceof Stmt.WithAgents || node instanceof Expr.Count)) {
            throw refusal("agents");
        }
        if (code.stream().anyMatch(Expr.LinkedCall.class::isInstance)) {
            throw refusal("linked OpenCL");
        }
        if (code.stream()
                .anyMatch(node ->
                        !new Reads().add(node).all(Expr.GlobalValue.class).isEmpty())) {
            throw refusal("a global");
        }
        if (program.inits().stream()
                .anyMatch(init -> init.pick().isPresent() && nodes(init.body()).anyMatch(code::contains))) {
            throw refusal("a `pick`");
        }
        isUniform = code.stream()
                .noneMatch(node ->
                        node instanceof Expr.AtCell || node instanceof Stmt.With || node instanceof Stmt.ForOne);
        interpreter = new CellInterpreter(
                setup,
                grid,
                new OneCell(),
                new AgentStore(program, grid, Population.NONE),
                List.of(),
                0,
                new RandomDraws(setup.seed(), 0, !program.kinds().isEmpty()));
    }

    /** Cells are numbered with the first axis fastest. */
    public double at(long cell) {
        if (!isComputed) {
            int[] position = new int[setup.extents().size()];
            long rest = cell;
            for (int axis = 0; axis < position.length; rest /= setup.extents().get(axis++)) {
                position[axis] = (int) (rest % setup.extents().get(axis));
            }
            Arrays.fill(next, 0);
            for (List<Stmt> section : sections) {
                System.arraycopy(next, 0, old, 0, old.length);
                interpreter.at(position);
                section.forEach(statement -> statement.accept(interpreter));
            }
            isComputed = isUniform;
        }
        return next[number(field)];
    }

    private int number(Field of) {
        return grid.field(of.attribute(), of.element());
    }

    /** Draws go by their site, so leaving statements out changes none. */
    private static List<List<Stmt>> slice(Program program, Symbol.Attribute attribute) {
        Set<Symbol> needed = new HashSet<>(Set.of(attribute));
        while (true) {
            List<List<Stmt>> sections = program.inits().stream()
                    .filter(Program.Init::isPlain)
                    .map(init -> statements(init.body())
                            .filter(statement -> nodes(statement).anyMatch(node -> sets(node, needed)))
                            .toList())
                    .toList();
            List<Symbol> read = sections.stream()
                    .flatMap(List::stream)
                    .flatMap(InitValues::nodes)
                    .flatMap(node -> reads(node, program))
                    .toList();
            if (!needed.addAll(read)) {
                return sections;
            }
        }
    }

    private static boolean sets(Construct node, Set<Symbol> symbols) {
        return node instanceof Stmt.Assign assignment && symbols.contains(assignment.target())
                || node instanceof Stmt.Declare declaration && symbols.contains(declaration.local());
    }

    private static Stream<Symbol> reads(Construct node, Program program) {
        if (node instanceof Expr.LocalValue value) {
            return Stream.of(value.local());
        }
        if (node instanceof Expr.AttributeValue value) {
            return Stream.of(value.attribute());
        }
        return node instanceof Expr.DerivedValue ? program.attributes().stream().map(Symbol.class::cast) : Stream.of();
    }

    private static Stream<Stmt> statements(Stmt body) {
        return body instanceof Stmt.Block block
                ? block.statements().stream().flatMap(InitValues::statements)
                : Stream.of(body);
    }

    private static Stream<Construct> nodes(Construct root) {
        return Stream.concat(Stream.of(root), root.children().stream().flatMap(InitValues::nodes));
    }

    private VitroException refusal(String cause) {
        return VitroException.refused(Diagnostic.error("`init` cannot fill the no-data cells of `" + field
                        + "`, as what it assigns depends on " + cause)
                .withHelp("load the raster into a `float`, where no data is NaN, and set `" + field + "` from that"));
    }

    private final class OneCell implements CellInterpreter.Storage {
        @Override
        public double old(int number, int[] position) {
            if (loaded[number] != null) {
                throw refusal("the file of `" + loaded[number] + "`");
            }
            return old[number];
        }

        @Override
        public double pending(int number, int[] position) {
            return next[number];
        }

        @Override
        public void assign(int number, int[] position, double value) {
            next[number] = value;
        }
    }
}
