package dev.vitro.runtime.gamma.files;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.gamma.engine.Input;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** One source of initial terms: a text of terms or, with a relation, a table or an array. */
public record Infile(Optional<Constant> relation, Path file) {
    private static final String STANDARD_INPUT = "-";

    /** From {@code FILE} or {@code RELATION=FILE}. */
    public static Infile of(String text) {
        int mark = text.indexOf('=');
        return mark <= 0 || Files.exists(Path.of(text))
                ? new Infile(Optional.empty(), Path.of(text))
                : new Infile(Optional.of(relation(text.substring(0, mark))), Path.of(text.substring(mark + 1)));
    }

    /** A number, or else a name, which needs no quotes here. */
    public static Constant relation(String text) {
        boolean quoted = text.matches("\"([^\"\\\\]|\\\\[\"\\\\n])*\"");
        return Constant.number(text).orElseGet(() -> quoted ? Constant.Name.unquote(text) : new Constant.Name(text));
    }

    public void read(Input input, Heading heading, InputStream standardInput) {
        boolean array = TableOutput.isArray(file);
        if (relation.isPresent() && array) {
            new TableInput(file, relation.get(), input).readArray();
        } else if (relation.isPresent()) {
            new TableInput(file, relation.get(), input).readTable(heading);
        } else if (array) {
            throw VitroException.refused(Diagnostic.error("the rows of " + file + " need a relation")
                    .withHelp("write --infile RELATION=" + file));
        } else {
            boolean piped = file.toString().equals(STANDARD_INPUT);
            try (InputStream opened = piped ? null : Files.newInputStream(file)) {
                TermReader.read(piped ? "<stdin>" : file.toString(), piped ? standardInput : opened, input);
            } catch (IOException e) {
                throw FileErrors.reading(file, e);
            }
        }
    }
}
