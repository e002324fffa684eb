package dev.vitro.runtime.caos.picture;

import dev.vitro.frontend.caos.model.Colour;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.runtime.plot.Colours;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A state or a kind of agent, with its colour as {@code 0xRRGGBB}: the program's, or else a default. */
public record Swatch(String name, int colour) {
    public static Swatch of(Symbol.Kind kind) {
        return new Swatch(kind.name(), kind.colour().map(Colour::rgb).orElse(Colours.agent(kind.number())));
    }

    public static List<Swatch> ofKinds(Program program) {
        return program.kinds().stream().map(Swatch::of).toList();
    }

    /** A number has none. */
    public static List<Swatch> ofStates(Type type) {
        List<String> names = type.states();
        Map<Integer, Colour> declared = declared(type);
        return IntStream.range(0, names.size())
                .mapToObj(state -> new Swatch(
                        names.get(state),
                        declared.containsKey(state) ? declared.get(state).rgb() : byDefault(state, names.size())))
                .toList();
    }

    /** The colours that the program gives a type's states, by their positions. */
    public static Map<Integer, Colour> declared(Type type) {
        return type instanceof Type.Enumeration enumeration ? enumeration.colours() : Map.of();
    }

    private static int byDefault(int state, int states) {
        return state == 0 ? Colours.EMPTY : states == 2 ? Colours.share(1) : Colours.distinct(state - 1);
    }
}
