package dev.vitro.runtime.gamma.engine;

import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.Unpacker;
import java.util.List;

/**
 * How far a run is through its stages. With the memory, this is all that it needs to go on.
 *
 * @param stage how many stages come before the current one, counting each repetition
 * @param spent the places among the program's rules of the {@code @once} rules that have fired in the current stage
 */
public record Progress(long stage, List<Integer> spent) {
    public static final Progress START = new Progress(0, List.of());

    public static Progress readFrom(Unpacker in) {
        return new Progress(in.number(), in.list(each -> (int) each.number()));
    }

    public Packer writeTo(Packer out) {
        return out.number(stage).numbers(spent);
    }
}
