package dev.vitro.runtime.gamma.files;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.Counts;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * How the rows of a table or an array become terms.
 *
 * @param chosen empty if all the columns are taken
 */
record RowMapping(Constant relation, List<ColumnChoice> chosen, Path file) {
    static RowMapping of(String relation, Optional<String> columns, Path file) {
        if (relation.matches("[^\"]*[\\[\\]].*")) {
            throw VitroException.refused(Diagnostic.error("--infile has a stray bracket in `" + relation + "`")
                    .withHelp("columns are chosen as in --infile 'road[from, to]=" + file + "'"));
        }
        return new RowMapping(
                Infile.relation(relation), columns.map(ColumnChoice::parse).orElse(List.of()), file);
    }

    /**
     * The columns to take from rows of a width. They must all be there, and make terms that a filter could match.
     *
     * @param error places a problem in the file
     */
    List<ColumnChoice> columns(int width, Program program, Function<String, Diagnostic> error) {
        int arity = chosen.isEmpty() ? width : chosen.size();
        String rows = "the rows have " + Counts.of(width, "column");
        String tooFew = "columns are separated by commas, tabs or semicolons, and only numbers by spaces";
        for (ColumnChoice column : chosen) {
            if (column.header().isEmpty() && column.position(List.of()) >= width) {
                throw VitroException.refused(error.apply(rows + ", so there is no column " + column.text())
                        .withHelp(tooFew));
            }
        }
        Map<Pattern, String> readers = new LinkedHashMap<>();
        for (Rule rule : program.rules()) {
            rule.filters()
                    .forEach(filter ->
                            readers.putIfAbsent(filter.pattern(), "filter `" + filter + "` at " + filter.span()));
            rule.presences().forEach(sought -> readers.putIfAbsent(sought, "test `" + sought + "` at " + rule.span()));
        }
        Optional<Pattern> named = readers.keySet().stream()
                .filter(pattern -> pattern.relation().equals(relation))
                .findFirst();
        String taken = chosen.isEmpty() ? rows : "--infile takes " + Counts.of(arity, "column");
        if (named.isPresent()
                && readers.keySet().stream()
                        .noneMatch(pattern -> pattern.arity() == arity && pattern.mayHave(relation))) {
            int wanted = named.get().arity();
            throw VitroException.refused(error.apply(
                            taken + ", but the " + readers.get(named.get()) + " has " + Counts.of(wanted, "argument"))
                    .withHelp(wanted > width ? tooFew : howToChoose(wanted)));
        }
        if (arity > Term.MOST_ARGUMENTS) {
            throw VitroException.refused(
                    error.apply(taken + ", but a term may have at most " + Term.MOST_ARGUMENTS + " arguments")
                            .withHelp(howToChoose(2)));
        }
        return chosen.isEmpty() ? ColumnChoice.first(width) : chosen;
    }

    /** The option that takes some columns of this file, as it is typed in a shell. */
    String option(List<ColumnChoice> columns) {
        return "--infile '" + (relation.toString() + columns + "=" + file).replace("'", "'\\''") + "'";
    }

    private String howToChoose(int count) {
        return "choose columns by header or by number, as in " + option(ColumnChoice.first(Math.max(1, count)));
    }
}
