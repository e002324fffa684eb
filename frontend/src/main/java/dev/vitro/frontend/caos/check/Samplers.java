package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.syntax.CaosSyntax;
import dev.vitro.frontend.caos.syntax.Item;
import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The built-in draws that are written in CAOS, so that every engine makes them alike. */
final class Samplers {
    private static final String FILE = "samplers.caos";
    private static final List<Item> ITEMS = CaosSyntax.parse(source());

    private Samplers() {}

    /** The function for one use, with draw sites of its own. */
    static Meaning.Routine instance(CheckerState outer, Word name) {
        outer.require(CodeKind.Capability.DRAW, name.toString(), name.span());
        return outer.apart(state -> {
            DeclarationChecker declarations = new DeclarationChecker(state, new ExpressionChecker(state));
            for (Item item : ITEMS) {
                if (item instanceof Item.Constants constants) {
                    constants.declarators().forEach(declarations::constant);
                } else {
                    declarations.routine((Item.Routine) item, CodeKind.SAMPLER);
                }
            }
            return (Meaning.Routine) state.scope().value(name);
        });
    }

    private static Source source() {
        try (InputStream in = Samplers.class.getResourceAsStream(FILE)) {
            return new Source(FILE, new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
