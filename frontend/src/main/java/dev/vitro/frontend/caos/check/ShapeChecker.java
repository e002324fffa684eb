package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.syntax.Declarator;
import dev.vitro.frontend.caos.syntax.Declarator.Initialiser;
import dev.vitro.frontend.caos.syntax.Declarator.Several;
import dev.vitro.frontend.caos.syntax.Expression;
import dev.vitro.frontend.caos.syntax.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Checks the lengths of arrays and tables, and that their values agree with them. */
record ShapeChecker(Diagnostics diagnostics, ExpressionChecker expressions) {
    /** Of an attribute or a local. */
    OptionalInt length(Declarator declarator) {
        if (declarator.dimensions().size() > 1) {
            throw diagnostics.error(
                    declarator.name().span(),
                    "only a table may have several indices",
                    "make one array of all the elements, and index it as in `[row * columns + column]`");
        }
        return shape(declarator).stream().mapToInt(Integer::intValue).findFirst();
    }

    /** The length along each dimension; none for a single value. */
    List<Integer> shape(Declarator declarator) {
        Word name = declarator.name();
        List<Initialiser> level = declarator.initialiser().stream().toList();
        List<Integer> shape = new ArrayList<>();
        long total = 1;
        for (Optional<Expression> written : declarator.dimensions()) {
            List<Several> lists = level.stream()
                    .map(each -> listed(each, name, shape.isEmpty()))
                    .toList();
            long length = written.isPresent()
                    ? written(written.get())
                    : lists.isEmpty() ? 0 : lists.get(0).elements().size();
            total *= length;
            if (length < 1 || total > Limits.ARRAY_LENGTH) {
                throw diagnostics.error(
                        name.span(), name + " needs a length from 1 to " + Limits.ARRAY_LENGTH + ", not " + total);
            }
            for (Several list : lists) {
                int count = list.elements().size();
                if (count != length) {
                    throw shape.isEmpty()
                            ? diagnostics.error(
                                    name.span(), name + " has a length of " + length + ", but its list has " + count)
                            : diagnostics.error(
                                    list.span(),
                                    "a row of " + name + " has a length of " + length + ", but this list has " + count);
                }
            }
            shape.add((int) length);
            level = lists.stream().flatMap(list -> list.elements().stream()).toList();
        }
        for (Initialiser each : level) {
            if (each instanceof Several list) {
                throw shape.isEmpty()
                        ? diagnostics.error(
                                name.span(),
                                name + " is given a list, but is not an array",
                                "write `" + name.text() + "[" + list.elements().size() + "]`")
                        : diagnostics.error(list.span(), "an element of " + name + " is one value, not a list");
            }
        }
        return List.copyOf(shape);
    }

    /** The lengths of a table from a file, with 1 for a first length that is left to the file. */
    List<Integer> ofDataset(Word name, List<Optional<Expression>> dimensions) {
        List<Integer> shape = new ArrayList<>();
        long total = 1;
        for (Optional<Expression> written : dimensions) {
            if (written.isEmpty() && !shape.isEmpty()) {
                throw diagnostics.error(name.span(), "only the first length of " + name + " may be left to its file");
            }
            long length = written.map(this::written).orElse(1L);
            total *= length;
            if (length < 1 || total > Limits.DATASET_VALUES) {
                throw diagnostics.error(
                        name.span(), name + " may hold from 1 to " + Limits.DATASET_VALUES + " values, not " + total);
            }
            shape.add((int) length);
        }
        return List.copyOf(shape);
    }

    private long written(Expression syntax) {
        if (!(expressions.fixed(CodeKind.CONSTANT, syntax, Type.Basic.INT, "an array's length")
                instanceof Expr.Literal literal)) {
            throw diagnostics.error(
                    syntax.span(),
                    "an array's length cannot depend on a parameter or the grid's size",
                    "use a `const`");
        }
        return literal.value().asLong();
    }

    private Several listed(Initialiser initialiser, Word name, boolean outermost) {
        if (initialiser instanceof Several list) {
            return list;
        }
        throw outermost
                ? diagnostics.error(name.span(), name + " is an array, so its values go in a list", "write `[a, b, c]`")
                : diagnostics.error(
                        initialiser.values().get(0).span(),
                        "each row of " + name + " goes in a list of its own",
                        "write `[[a, b], [c, d]]`");
    }
}
