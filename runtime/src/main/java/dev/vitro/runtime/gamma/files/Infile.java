package dev.vitro.runtime.gamma.files;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.InputFile;
import dev.vitro.runtime.format.TableReader;
import dev.vitro.runtime.gamma.engine.Input;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One source of initial terms: a text of terms or, with a relation, a table or an array. */
public final class Infile {
    private final Path file;
    private final Optional<RowMapping> mapping;

    private Infile(Path file, Optional<RowMapping> mapping) {
        this.file = file;
        this.mapping = mapping;
    }

    /** From {@code FILE}, {@code RELATION=FILE} or {@code RELATION[COLUMN, ...]=FILE}. */
    public static Infile of(String text) {
        Matcher parts = Pattern.compile("(" + ColumnChoice.QUOTED + "|[^=]+?)(?:\\[(.*?)]\\s*)?=(.*)")
                .matcher(text);
        if (!parts.matches() || new File(text).exists()) {
            return new Infile(Path.of(text), Optional.empty());
        }
        Path file = Path.of(parts.group(3));
        return new Infile(file, Optional.of(RowMapping.of(parts.group(1), Optional.ofNullable(parts.group(2)), file)));
    }

    /** A number, or else a name, which needs no quotes here. */
    public static Constant relation(String text) {
        return Constant.number(text)
                .orElseGet(() ->
                        text.matches(ColumnChoice.QUOTED) ? Constant.Name.unquote(text) : new Constant.Name(text));
    }

    public Path file() {
        return file;
    }

    public boolean isStandardInput() {
        return file.toString().equals("-");
    }

    /** @param program the one whose filters a table must fit */
    public void read(Input input, Program program, Heading heading, InputStream standardInput) {
        if (InputFile.ending(file).equals("npy")) {
            ArrayInput.read(
                    mapping.orElseThrow(
                            () -> VitroException.refused(Diagnostic.error("the rows of " + file + " need a relation")
                                    .withHelp("write --infile RELATION=" + file))),
                    program,
                    input);
            return;
        }
        try (InputStream opened = isStandardInput() ? null : InputFile.stream(file)) {
            InputStream in = isStandardInput() ? standardInput : opened;
            Path name = isStandardInput() ? Path.of("standard input") : file;
            if (mapping.isPresent()) {
                new TableInput(TableReader.of(name, in), mapping.get(), heading, input).read(program);
            } else {
                TermReader.read(name.toString(), in, input);
            }
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }
}
