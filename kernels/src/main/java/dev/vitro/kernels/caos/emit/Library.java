package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.Algorithms;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What the kernels of one program use, gathered while they are written and put before them. */
final class Library {
    private final Plan plan;
    private final List<Measure> measures = new ArrayList<>();
    private final List<Fault> faults = new ArrayList<>();
    private final Set<String> vectorTypes = new TreeSet<>();
    private final Map<String, String> tables = new LinkedHashMap<>();
    private final Set<Integer> ternaryFunctions = new TreeSet<>();
    private boolean draws;
    private final Set<Integer> normals = new TreeSet<>();
    private final Map<Symbol.Kind, AgentLayout> layouts = new HashMap<>();

    Library(Plan plan) {
        this.plan = plan;
        // The fused pass keeps consecutive totals.
        measures.addAll(plan.fusedMeasures());
        for (Measure measure : plan.dataflow().measures()) {
            if (measures.stream().noneMatch(fused -> fused == measure)) {
                measures.add(measure);
            }
        }
    }

    Plan plan() {
        return plan;
    }

    List<Measure> measures() {
        return measures;
    }

    List<Fault> faults() {
        return faults;
    }

    /** The lanes of any code that draws, and of all that is not a behaviour. */
    int lanes() {
        return plan.schedule().isGpu() ? 1 : Layout.LANES;
    }

    Scalar realTotal() {
        return plan.device().hasDouble() ? Scalar.DOUBLE : Scalar.FLOAT;
    }

    int numberOf(Fault fault) {
        if (!faults.contains(fault)) {
            faults.add(fault);
        }
        return faults.indexOf(fault);
    }

    /** The vector that starts at an element, to read or to assign. */
    String vectorAt(Scalar type, int lanes, String element) {
        if (lanes == 1) {
            return element;
        }
        vectorTypes.add(type.of(lanes));
        return "AT(" + type.of(lanes) + ", " + element + ")";
    }

    String table(Scalar type, List<Value> values) {
        String entries =
                values.stream().map(value -> Syntax.scalarLiteral(type, value)).collect(Collectors.joining(", "));
        return tables.computeIfAbsent(
                "constant " + type.of(1) + " $NAME[] = {" + entries + "};", unused -> "vitro_table" + tables.size());
    }

    String ternaryFunction(int table) {
        ternaryFunctions.add(table);
        return "vitro_logic_" + Integer.toHexString(table);
    }

    void useDraws() {
        draws = true;
    }

    AgentLayout layout(Symbol.Kind kind) {
        return layouts.computeIfAbsent(kind, same -> AgentLayout.of(kind, plan.dataflow()));
    }

    void useNormals(int lanes) {
        normals.add(lanes);
    }

    String source(boolean fastMath) {
        Code code = new Code();
        if (plan.device().hasDouble()) {
            code.line("#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
        }
        code.line("#pragma OPENCL FP_CONTRACT " + (fastMath ? "ON" : "OFF"));
        code.line("#define RANK " + plan.shape().rank());
        code.line("#define GROUP " + plan.schedule().groupSize());
        code.line("#define LANES " + lanes());
        code.line("#define WORDS " + plan.words());
        code.line("#define FAULT_RECORDS " + CaosKernels.faultRecords(plan));
        include(code, "prelude", 1);
        vectorTypes.remove("uchar16");
        vectorTypes.forEach(type -> code.line("ANYWHERE(" + type + ");"));
        include(code, "exchange", 1);
        if (plan.schedule().lockstep()) {
            include(code, "lockstep", 1);
        }
        include(code, "lanes", lanes());
        boolean hasCircuits = plan.schedule().representation() == Representation.PLANES;
        for (int lanes : new TreeSet<>(List.of(1, lanes() == 1 ? 1 : 4, hasCircuits ? plan.words() : 1))) {
            if (draws || hasCircuits && lanes == plan.words()) {
                include(code, "philox", lanes);
            }
        }
        if (draws) {
            include(code, "draws", lanes());
        }
        for (int lanes : normals) {
            include(code, "normal", lanes);
        }
        if (plan.dataflow().hasAgents()) {
            code.line("");
            code.line("#define POCL_CPU "
                    + (plan.device().name().startsWith("pthread")
                                    || plan.device().name().startsWith("cpu-")
                            ? 1
                            : 0));
            code.line("#define SCANS_TALLIES " + (plan.schedule().isGpu() ? 1 : 0));
            code.line("").lines(Algorithms.source());
            include(code, "agents", 1);
        }
        if (hasCircuits) {
            include(code, "words", plan.words());
        }
        ternaryFunctions.forEach(table -> defineTernary(code, table));
        if (measures.stream().anyMatch(measure -> !measure.folds().isEmpty())) {
            Totals.define(code, this);
            include(code, "totals", 1);
        }
        tables.forEach((definition, name) -> code.line(definition.replace("$NAME", name)));
        return code.toString();
    }

    private static void include(Code code, String resource, int lanes) {
        code.line("").lines(new Syntax(lanes).instantiate(Code.resource(Library.class, resource + ".cl")));
    }

    private void defineTernary(Code code, int table) {
        code.block("INLINE uint " + ternaryFunction(table) + "(uint a, uint b, uint c)", () -> {
            if (plan.device().isNvidia()) {
                code.line("uint result;");
                code.line("__asm__(\"lop3.b32 %0, %1, %2, %3, " + table
                        + ";\" : \"=r\"(result) : \"r\"(a), \"r\"(b), \"r\"(c));");
                code.line("return result;");
            } else {
                code.line("return " + formula(table, 0) + ";");
            }
        });
    }

    /** Expands a truth table on its inputs from number {@code input} on, the first being the most significant. */
    private static String formula(int table, int input) {
        if (input == 3) {
            return table == 0 ? "0u" : "~0u";
        }
        int half = 4 >> input;
        int ones = (1 << half) - 1;
        int low = table & ones;
        int high = table >> half;
        String name = "abc".substring(input, input + 1);
        if (low == high) {
            return formula(low, input + 1);
        }
        return (low ^ high) == ones
                ? "(" + name + " ^ " + formula(low, input + 1) + ")"
                : "((" + name + " & " + formula(high, input + 1) + ") | (~" + name + " & " + formula(low, input + 1)
                        + "))";
    }
}
