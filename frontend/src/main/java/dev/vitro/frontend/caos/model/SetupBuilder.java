package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Settles a run's parameters, sizes and length. */
final class SetupBuilder {
    private final Program program;
    private final Overrides overrides;
    private final Map<Symbol.Dataset, DatasetValues> datasets;
    private final Map<Symbol.Parameter, Value> given = new IdentityHashMap<>();
    private final Map<Symbol.Parameter, Value> values = new LinkedHashMap<>();
    private final List<Integer> firsts = new ArrayList<>();
    private final List<Integer> extents = new ArrayList<>();
    private final Interpreter constants;
    private final CodeSize codeSize;

    SetupBuilder(Program program, Overrides overrides, Map<Symbol.Dataset, DatasetValues> datasets) {
        this.datasets = Map.copyOf(datasets);
        this.program = program;
        this.overrides = overrides;
        constants = new Interpreter(program.rank(), values, datasets, extents);
        codeSize = new CodeSize(set -> set.size(constants));
    }

    Setup build() {
        requireDatasets();
        readParameters();
        overrides.extents().ifPresent(this::bindSizes);
        for (Symbol.Parameter parameter : program.parameters()) {
            Value value = given.get(parameter);
            values.put(parameter, value != null ? value : evaluate(parameter.defaultValue()));
        }
        for (Program.Axis axis : program.axes()) {
            settle(axis);
        }
        int timesteps =
                overrides.timesteps().isPresent() ? overrides.timesteps().getAsInt() : whole(program.timesteps());
        if (timesteps < 0) {
            throw VitroException.refused(
                    Diagnostic.error("the run would have " + timesteps + " time steps; it needs 0 or more"));
        }
        limitCodeSize();
        return new Setup(
                program,
                Collections.unmodifiableMap(values),
                datasets,
                List.copyOf(firsts),
                List.copyOf(extents),
                timesteps,
                overrides.seed(),
                0,
                false);
    }

    /** Parameters decide the lengths of loops, so only now can a section's whole size be known. */
    private void limitCodeSize() {
        for (Program.Init init : program.inits()) {
            init.code().forEach(code -> codeSize.check(code, "with these parameters, an init"));
        }
        for (Stmt behaviour : program.behaviours()) {
            codeSize.check(behaviour, "with these parameters, a behaviour");
        }
        for (Observer observer : program.observers()) {
            codeSize.check(observer, "with these parameters, an observer");
        }
    }

    private void requireDatasets() {
        List<Diagnostic> missing = program.datasets().stream()
                .filter(dataset -> !datasets.containsKey(dataset))
                .map(dataset -> Diagnostic.error(
                                dataset.span(),
                                "no file is given for the table `" + dataset + "`"
                                        + (dataset.description().isEmpty() ? "" : ": " + dataset.description()))
                        .withHelp("add --infile " + dataset.name() + "=FILE, with a .npy file or a text table"))
                .toList();
        if (!missing.isEmpty()) {
            throw VitroException.refused(missing);
        }
    }

    private void readParameters() {
        Map<String, Symbol.Parameter> known = new LinkedHashMap<>();
        for (Symbol.Parameter parameter : program.parameters()) {
            known.put(parameter.name(), parameter);
        }
        List<Diagnostic> errors = new ArrayList<>();
        for (Map.Entry<String, String> override : overrides.parameters().entrySet()) {
            String name = override.getKey();
            if (!known.containsKey(name)) {
                errors.add(Suggestions.offer(
                        Diagnostic.error(program.source() + " has no parameter `" + name + "`"), name, known.keySet()));
                continue;
            }
            try {
                given.put(known.get(name), ValueText.parse(known.get(name), override.getValue()));
            } catch (VitroException wrong) {
                errors.addAll(wrong.diagnostics());
            }
        }
        if (!errors.isEmpty()) {
            throw VitroException.refused(errors);
        }
    }

    /** An axis that is sized by a bare parameter sets that parameter too. */
    private void bindSizes(List<Integer> sizes) {
        String shape = sizes.stream().map(String::valueOf).collect(Collectors.joining("x"));
        if (sizes.size() != program.rank()) {
            String axes = program.axes().stream().map(Program.Axis::name).collect(Collectors.joining(", "));
            throw VitroException.refused(Diagnostic.error(
                    "the size " + shape + " does not give one extent for each of the grid's axes (" + axes + ")"));
        }
        for (Symbol.Parameter parameter : program.parameters()) {
            Set<Value> wanted = new HashSet<>();
            for (int axis = 0; axis < sizes.size(); axis++) {
                if (isSizedBy(program.axes().get(axis), parameter)) {
                    wanted.add(new Value.Int(sizes.get(axis)));
                }
            }
            Value typed = given.get(parameter);
            if (typed != null && !wanted.isEmpty() && !wanted.contains(typed)) {
                throw VitroException.refused(Diagnostic.error("the parameter `" + parameter.name() + "` is set to "
                        + typed.asLong() + ", which disagrees with the grid's size of " + shape));
            }
            if (wanted.size() == 1) {
                given.put(parameter, wanted.iterator().next());
            } else if (wanted.size() > 1 && isReadElsewhere(parameter)) {
                throw VitroException.refused(Diagnostic.error(
                                parameter.span(),
                                "the size " + shape + " gives `" + parameter.name()
                                        + "` different values, and the program reads it")
                        .withHelp("give each axis a parameter of its own, or read `size(AXIS)` in place of `"
                                + parameter.name() + "`"));
            }
        }
    }

    private static boolean isSizedBy(Program.Axis axis, Symbol.Parameter parameter) {
        return axis.extent() instanceof Expr.ParameterValue read && read.parameter() == parameter;
    }

    private boolean isReadElsewhere(Symbol.Parameter parameter) {
        Reads reads = new Reads();
        program.parameters().stream()
                .filter(other -> !overrides.parameters().containsKey(other.name()))
                .forEach(other -> reads.add(other.defaultValue()));
        if (overrides.timesteps().isEmpty()) {
            reads.add(program.timesteps());
        }
        program.axes().forEach(axis -> reads.add(axis.first()));
        program.globals().forEach(global -> global.initial().forEach(reads::add));
        program.inits().forEach(init -> init.code().forEach(reads::add));
        program.behaviours().forEach(reads::add);
        program.observers().forEach(reads::add);
        program.appearance().show().ifPresent(show -> reads.add(show.entry().value()));
        return reads.all(Expr.ParameterValue.class).stream().anyMatch(read -> read.parameter() == parameter);
    }

    private void settle(Program.Axis axis) {
        int first = whole(axis.first());
        int extent =
                overrides.extents().isPresent() ? overrides.extents().get().get(extents.size()) : whole(axis.extent());
        Optional<Diagnostic> refusal = axis.refusalOf(extent);
        if (refusal.isPresent()) {
            throw VitroException.refused(refusal.get());
        }
        if ((long) first + extent - 1 > Integer.MAX_VALUE) {
            throw VitroException.refused(
                    Diagnostic.error(axis.span(), "the last coordinate of `" + axis.name() + "` does not fit an int"));
        }
        firsts.add(first);
        extents.add(extent);
    }

    private int whole(Expr expression) {
        return (int) evaluate(expression).asLong();
    }

    private Value evaluate(Expr expression) {
        codeSize.spend(expression);
        return constants.value(expression);
    }
}
