package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.MathFunction;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.syntax.Item;
import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.Suggestions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Binds prototypes to C's maths functions and to the functions of linked OpenCL files. */
final class ExternChecker {
    private final Diagnostics diagnostics;
    private final Scope scope;
    private final Map<String, List<LinkedFile.Definition>> definitions = new LinkedHashMap<>();
    private final List<Symbol.Linked> linked = new ArrayList<>();

    ExternChecker(CheckerState state, List<Source> files) {
        diagnostics = state.diagnostics();
        scope = state.scope();
        for (Source file : files) {
            for (LinkedFile.Definition definition : LinkedFile.definitions(file)) {
                definitions
                        .computeIfAbsent(definition.name(), name -> new ArrayList<>())
                        .add(definition);
            }
        }
    }

    /** As in C, a final {@code f} names the {@code float} version. */
    static Optional<MathFunction> maths(String name) {
        for (MathFunction function : MathFunction.values()) {
            if (name.equals(function.spelling())
                    || function != MathFunction.ABS && name.equals(function.spelling() + "f")) {
                return Optional.of(function);
            }
        }
        return Optional.empty();
    }

    private static String prototype(MathFunction function, String name) {
        String type = types(function, name).get(0).toString();
        return "extern " + type + " " + name + "(" + String.join(", ", Collections.nCopies(function.arity(), type))
                + ");";
    }

    static List<Type> types(MathFunction function, String name) {
        if (function == MathFunction.ABS) {
            return List.of(Type.Basic.INT);
        }
        return name.equals(function.spelling())
                ? List.of(Type.Basic.DOUBLE, Type.Basic.FLOAT)
                : List.of(Type.Basic.FLOAT);
    }

    List<Symbol.Linked> linked() {
        return List.copyOf(linked);
    }

    void declare(Item.Extern extern) {
        Meaning meaning = diagnostics.attempt(() -> bind(extern)).orElse(new Meaning.Invalid());
        Optional<Meaning> earlier = diagnostics.attempt(() -> Diagnostics.needed(scope.find(extern.name())));
        if (meaning instanceof Meaning.Maths added
                && earlier.orElse(null) instanceof Meaning.Maths first
                && !first.types().containsAll(added.types())) {
            scope.redefine(
                    extern.name(), new Meaning.Maths(first.function(), List.of(Type.Basic.DOUBLE, Type.Basic.FLOAT)));
        } else {
            scope.declare(extern.name(), meaning);
        }
    }

    private Meaning bind(Item.Extern extern) {
        Word name = extern.name();
        List<Word> written = extern.argumentTypes();
        boolean none = written.size() == 1 && written.get(0).text().equals("void");
        Type result = scope.writtenType(extern.type());
        List<Type> arguments = none ? List.of() : diagnostics.each(written, scope::writtenType);
        if (definitions.containsKey(name.text())) {
            return link(name, result, arguments);
        }
        MathFunction function = maths(name.text()).orElseThrow(() -> unknown(name));
        if (!types(function, name.text()).contains(result)
                || !arguments.equals(Collections.nCopies(function.arity(), result))) {
            boolean real = function == MathFunction.ABS && result.isReal();
            throw diagnostics.error(
                    name.span(),
                    "this is not the signature of C's " + name,
                    "write `" + (real ? prototype(MathFunction.FABS, "fabs") : prototype(function, name.text())) + "`");
        }
        return new Meaning.Maths(function, List.of(result));
    }

    private Meaning link(Word name, Type result, List<Type> arguments) {
        List<LinkedFile.Definition> found = definitions.get(name.text());
        LinkedFile.Definition definition = found.get(0);
        if (found.size() > 1
                && found.get(found.size() - 1).span().source()
                        != definition.span().source()) {
            throw diagnostics.error(
                    name.span(),
                    name + " is defined both at " + definition.span() + " and at "
                            + found.get(found.size() - 1).span());
        }
        List<Type> all = new ArrayList<>(arguments);
        all.add(0, result);
        if (!all.stream().allMatch(type -> type instanceof Type.Basic && type != Type.Basic.DIR)) {
            throw diagnostics.error(name.span(), "a linked function takes and gives only bool, int, float and double");
        }
        List<String> spelt = all.stream().map(Type::toString).toList();
        if (found.stream().noneMatch(each -> each.types().equals(spelt))) {
            throw diagnostics.error(
                    name.span(),
                    "this is not the signature of " + name + " at " + definition.span(),
                    "there it is `" + definition.signature() + "`");
        }
        Symbol.Linked symbol = new Symbol.Linked(
                name.text(),
                scope.precision().of(result),
                arguments.stream().map(scope.precision()::of).toList(),
                name.span());
        linked.add(symbol);
        return new Meaning.Linked(symbol);
    }

    private Diagnostics.Abandoned unknown(Word name) {
        List<String> known = new ArrayList<>(definitions.keySet());
        for (MathFunction function : MathFunction.values()) {
            known.add(function.spelling());
        }
        Diagnostic error = Diagnostic.error(
                        name.span(),
                        name + " is neither one of C's maths functions that Vitro knows nor defined in a linked file")
                .withHelp("define it as a CAOS function, or in an OpenCL file given with `--link FILE.cl`");
        return diagnostics.error(Suggestions.offer(error, name.text(), known));
    }
}
