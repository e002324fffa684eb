package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Source;
import dev.vitro.runtime.Monitor;
import java.util.List;

/** What the command line needs of a language. {@link Languages} lists them. */
public interface Language {
    /** The ending of its programs' files, in lower case and with the dot. */
    String ending();

    /** Its own options of {@code run}, beside the common ones. */
    List<Option<?>> options();

    /** Those of its options that {@code check} takes too. */
    default List<Option<?>> checkOptions() {
        return List.of();
    }

    /** Checks a program, or throws a {@code VitroException} with its errors. */
    Checked<Model> check(Source source, Arguments arguments);

    /** A checked program. */
    interface Model {
        List<Parameter> parameters();

        /** The other files that are part of the program. */
        default List<Source> linked() {
            return List.of();
        }

        /** The OpenCL that {@link #run} would build. */
        String emit(Request request);

        /** Runs to the end, or until the monitor asks for a stop, and writes the results. */
        Outcome run(Request request, Monitor monitor);
    }

    /** The type and the default are for the help, as a program would write them. */
    record Parameter(String name, String type, String defaultValue, String description) {}
}
