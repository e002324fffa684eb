package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Construct;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Reads;
import dev.vitro.frontend.caos.model.Reduction;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.syntax.Declarator;
import dev.vitro.frontend.caos.syntax.Item;
import dev.vitro.frontend.caos.syntax.Word;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Checks globals, and the sections that assign them. */
final class GlobalChecker {
    static final String SECOND_SECTION =
            "reductions are made before their section runs: assign a global here, and reduce in a second global section";

    private final CheckerState state;
    private final Diagnostics diagnostics;
    private final ExpressionChecker expressions;
    private final List<Symbol.Global> globals = new ArrayList<>();

    GlobalChecker(CheckerState state, ExpressionChecker expressions) {
        this.state = state;
        this.expressions = expressions;
        diagnostics = state.diagnostics();
    }

    List<Symbol.Global> globals() {
        return List.copyOf(globals);
    }

    void declare(Declarator declarator) {
        Word name = declarator.name();
        state.scope().declare(name, () -> {
            Type type = state.scope().storedType(declarator.type(), "a global");
            Symbol.Global global = new Symbol.Global(
                    name.text(),
                    type,
                    expressions.shapes().length(declarator),
                    diagnostics.each(
                            declarator.values(),
                            value -> expressions.fixed(CodeKind.CONSTANT, value, type, name.toString())),
                    name.span());
            globals.add(global);
            if (globals.stream().mapToLong(Symbol.Global::elements).sum() > Limits.GLOBAL_VALUES) {
                throw diagnostics.error(
                        name.span(), "the globals may hold at most " + Limits.GLOBAL_VALUES + " values");
            }
            return new Meaning.Global(global);
        });
    }

    Stmt.OfGlobals section(Item.GlobalSection written) {
        Optional<Symbol.Kind> kind = written.kind().map(expressions.agents()::kind);
        Supplier<Stmt> check =
                () -> new BodyChecker(state, expressions, Optional.empty()).body(CodeKind.GLOBAL, written.body());
        Optional<Stmt> body = diagnostics.attempt(
                () -> kind.isPresent() ? expressions.agents().as(kind.get(), check) : check.get());
        List<Reduction> reductions = expressions.calls().takeReductions();
        for (Reduction reduction : reductions) {
            if (reduction.kind() == Reduction.Kind.PROD
                    && reduction.operand().type().isReal()) {
                diagnostics.error(
                        reduction.span(),
                        "a product of reals depends on the order of its factors, so a global section cannot use it",
                        "write `exp(sum(log(...)))`");
            }
        }
        refuseStaleReads(Diagnostics.needed(body), reductions, new HashSet<>());
        Stmt.OfGlobals section = new Stmt.OfGlobals(new Observer.Feedback(kind, reductions), body.orElseThrow());
        state.limit(section, "this " + written.keyword(), written.keyword().span());
        return section;
    }

    /** A boundary cell keeps its first value, and a resumed run could not work that out again. */
    void refuseChangingBoundaries(List<Program.Init> inits, List<Stmt> behaviours) {
        List<Symbol.Global> changing =
                new Reads().add(new Stmt.Block(behaviours)).assignedGlobals();
        inits.stream()
                .filter(init -> !init.edges().isEmpty())
                .flatMap(init -> read(init.body()).stream())
                .distinct()
                .filter(changing::contains)
                .forEach(global -> diagnostics.error(
                        global.span(),
                        "a boundary's `init` reads `" + global.name()
                                + "`, which a behaviour changes, but boundary cells never change",
                        "let the cells at the edge read the global in a behaviour"));
    }

    /** Goes through the code in the order in which it runs, and adds what it may assign. */
    private void refuseStaleReads(Construct code, List<Reduction> reductions, Set<Symbol.Global> assigned) {
        if (code instanceof Stmt.ForEach || code instanceof Stmt.While) {
            assigned.addAll(new Reads().add(code).assignedGlobals());
        }
        Set<Symbol.Global> afterBranches = new HashSet<>();
        for (Construct child : code.children()) {
            boolean isBranch = child instanceof Stmt && (code instanceof Stmt.If || code instanceof Stmt.With);
            Set<Symbol.Global> sofar = isBranch ? new HashSet<>(assigned) : assigned;
            refuseStaleReads(child, reductions, sofar);
            afterBranches.addAll(sofar);
        }
        assigned.addAll(afterBranches);
        if (code instanceof Stmt.Assign assign && assign.target() instanceof Symbol.Global global) {
            assigned.add(global);
        } else if (code instanceof Expr.Total total) {
            Reduction reduction = reductions.get(total.reduction());
            read(reduction.operand()).stream()
                    .filter(assigned::contains)
                    .findFirst()
                    .ifPresent(global -> diagnostics.error(
                            reduction.span(),
                            "this reduction reads `" + global.name() + "`, which its section may have assigned by now",
                            SECOND_SECTION));
        }
    }

    private static List<Symbol.Global> read(Construct code) {
        return new Reads()
                .add(code).all(Expr.GlobalValue.class).stream()
                        .map(Expr.GlobalValue::global)
                        .toList();
    }
}
